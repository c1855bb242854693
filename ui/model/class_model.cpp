#include "ui/model/class_model.h"

#include "charts/figure/lettering.h"
#include "harness/results/visible_text.h"
#include "ui/model/plain_tip.h"

#include <algorithm>
#include <cmath>
#include <functional>

namespace fernbench::ui {

namespace {

QString shownLine(const std::string& text) {
    return charts::qt(results::visibleLine(text));
}

/// Other answers sort above all, and then the speed; what is not judged lies in the middle.
double rankOfChange(const results::LatencyChange& change) {
    using enum results::LatencyChange::Verdict;
    const bool isJudged = change.verdict == Faster || change.verdict == Slower;
    return change.answersDiffer ? HUGE_VAL : (isJudged ? change.speed : 1);
}

QString wordsOfChange(const results::LatencyChange& change) {
    return change.verdict == results::LatencyChange::Verdict::Unjudged && !change.answersDiffer
               ? "not judged"
               : charts::qt(change.brief());
}

} // namespace

void ClassModel::list(const results::OperationComparison& all) {
    using results::Unit;
    constexpr qsizetype tipLimit = 1000;
    const bool isOfMix = !all.rows.empty() && all.rows.front().first().kind ==
                                                  results::OperationFigures::Kind::Operation;
    QStringList labels;
    for (const results::Variant& side : all.sides) {
        labels += shownLine(side.label());
    }
    QStringList heads{isOfMix ? "Operation or class" : "Class"};
    for (qsizetype side = 0, base = static_cast<qsizetype>(all.base); side < labels.size();
         ++side) {
        if (side != base) {
            heads += labels[side] + "\nagainst " + labels[base];
        }
    }
    const auto wordColumns = static_cast<int>(heads.size());
    const auto addHeads = [&](const char* figure) {
        for (const QString& label : labels) {
            heads += label + "\n" + figure;
        }
    };
    addHeads("median");
    const auto firstCount = static_cast<int>(heads.size());
    heads += QStringList{"Failed", isOfMix ? "Retries" : "Left\nout", "Count"};
    addHeads("p99");
    addHeads("rate");

    std::vector<std::vector<Cell>> rows;
    rows.reserve(all.rows.size());
    for (const results::ComparedOperation& row : all.rows) {
        const QString name = shownLine(row.first().title());
        std::vector<Cell>& cells = rows.emplace_back(1, Cell{name, name, name.left(tipLimit)});
        const auto add = [&](double figure, Unit unit) {
            cells.push_back({charts::figureText(figure, unit), std::fmax(figure, -1.0)});
        };
        for (std::size_t side = 0; side < row.sides.size(); ++side) {
            if (side != all.base) {
                cells.push_back(
                    {wordsOfChange(row.changes[side]), rankOfChange(row.changes[side])});
            }
        }
        const auto addMost = [&](const auto& countOf) {
            double most = 0;
            QStringList each;
            for (std::size_t side = 0; side < row.sides.size(); ++side) {
                const auto count = static_cast<double>(std::invoke(countOf, row.sides[side]));
                most = std::max(most, count);
                each += labels[static_cast<qsizetype>(side)] + ": " +
                        charts::figureText(count, Unit::Exact);
            }
            cells.push_back({charts::figureText(most, Unit::Exact), most, each.join('\n')});
        };
        for (const results::OperationFigures& side : row.sides) {
            add(side.latency.median, Unit::Milliseconds);
        }
        addMost(&results::OperationFigures::errors);
        addMost([&](const results::OperationFigures& side) {
            return isOfMix ? side.retries : side.leftOut();
        });
        addMost(&results::OperationFigures::count);
        for (const results::OperationFigures& side : row.sides) {
            add(side.latency.p99, Unit::Milliseconds);
        }
        for (const results::OperationFigures& side : row.sides) {
            add(side.perSecond, Unit::PerSecond);
        }
    }
    refill(rows.size(), static_cast<std::size_t>(heads.size()), [&] {
        heads_ = std::move(heads);
        wordColumns_ = wordColumns;
        firstCount_ = firstCount;
        cells_ = std::move(rows);
    });
}

QVariant ClassModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) {
        return {};
    }
    const std::vector<Cell>& row = cells_.at(static_cast<std::size_t>(index.row()));
    const Cell& cell = row.at(static_cast<std::size_t>(index.column()));
    switch (role) {
    case Qt::DisplayRole:
        return cell.text;
    case Qt::ToolTipRole:
        return plainTip(cell.tip);
    case Qt::TextAlignmentRole:
        return static_cast<int>((index.column() < wordColumns_ ? Qt::AlignLeft : Qt::AlignRight) |
                                Qt::AlignVCenter);
    case sortRole:
        return cell.key;
    case nameRole:
        return row.front().text;
    default:
        return {};
    }
}

QVariant ClassModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal) {
        return {};
    }
    if (role == Qt::ToolTipRole && section >= firstCount_ && section < firstCount_ + 3) {
        return "The most on any side";
    }
    return role == Qt::DisplayRole ? heads_.value(section) : QVariant();
}

} // namespace fernbench::ui
