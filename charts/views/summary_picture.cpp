#include "charts/views/summary_picture.h"

#include "charts/views/view.h"
#include "harness/results/analysis/evidence.h"
#include "harness/results/analysis/findings.h"
#include "harness/results/tables/figure_tables.h"

#include <fmt/format.h>

#include <algorithm>

namespace fernbench::charts {
namespace {

constexpr double headHeight = 22;

constexpr int headPixels = 11;
constexpr int cellPixels = 13;

std::string detailOf(const results::Variant& variant, std::string_view phase) {
    const auto finished =
        std::ranges::count(variant.entries, results::State::Finished,
                           [](const results::Entry& entry) { return entry.trial->summary.state; });
    const results::TrialSummary& trial = variant.first();
    if (std::string why = whyInDoubt(variant, phase); finished > 0 && !why.empty()) {
        return why;
    }
    if (finished > 0 && finished < std::ssize(variant.entries)) {
        return fmt::format("{} of {}", finished, variant.entries.size());
    }
    const bool isPlain =
        trial.state == results::State::Finished || trial.state == results::State::Running;
    return isPlain ? (trial.variation.empty() ? trial.version : "")
                   : std::string(nameOf(trial.state));
}

} // namespace

SummaryPicture::SummaryPicture(std::span<const results::Run> runs, const FigureOptions& options) {
    const bool isSelection = options.range && descriptorOf(viewFor(runs, options)).followsCourse;
    const results::TextTable table =
        isSelection ? selectionTable(runs, options.phase, axisFor(runs, options), *options.range)
                    : summaryTable(runs, options.phase);
    caption_ = qt(table.heads.front());
    hasSolidLines_ = isInRows(runs, options);
    std::transform(table.heads.begin() + 1, table.heads.end(), std::back_inserter(heads_), qt);
    std::transform(table.helps.begin() + 1, table.helps.end(), std::back_inserter(helps_), qt);
    strongColumn_ =
        !isSelection && summaryOutcomes(runs, options.phase).front() == results::Outcome::Rate ? 0
                                                                                               : 1;
    for (const results::Variant& variant : variantsOf(runs)) {
        Line line{identityOf(variant.entries.front()),
                  qt(variant.label()),
                  qt(detailOf(variant, options.phase)),
                  {},
                  options.hidden.contains(variant.label())};
        const std::vector<std::string>& row = table.rows[lines_.size()];
        std::transform(row.begin() + 1, row.end(), std::back_inserter(line.cells), qt);
        lines_.push_back(std::move(line));
    }
}

double SummaryPicture::lineHeight() const {
    return lines_.size() > 4 ? 20 : 27;
}

double SummaryPicture::height() const {
    return headHeight + lineHeight() * static_cast<double>(lines_.size());
}

std::vector<double> SummaryPicture::edges(const QRectF& box) const {
    std::vector<double> widths;
    double labels = 0;
    double needed = 0;
    for (const QString& head :
         heads_) { // A floor keeps the columns still while their figures change.
        double width = std::max(52.0, Lettering{{}, headPixels}.widthOf(head));
        for (const Line& line : lines_) {
            width = std::max(
                width, Lettering{{}, cellPixels, true}.widthOf(line.cells[std::ssize(widths)]));
            labels = std::max(
                labels, 2 + swatchWidth +
                            Lettering{{}, cellPixels, true}.widthOf(line.label + line.detail));
        }
        needed += widths.emplace_back(width + 10);
    }
    // Where room is short, the gaps give way before the labels do.
    const double extra = std::clamp(
        (box.width() - needed - labels) / static_cast<double>(widths.size()), -4.0, 50.0);
    std::vector<double> all{box.right() - needed - extra * static_cast<double>(widths.size())};
    for (const double width : widths) {
        all.push_back(all.back() + width + extra);
    }
    return all;
}

void SummaryPicture::paint(QPainter& painter, const QRectF& box, const Theme& theme) const {
    const std::vector<double> edge = edges(box);
    const auto cell = [&](std::size_t column, double top, double height) {
        return QRectF(edge[column], top, edge[column + 1] - edge[column], height);
    };
    for (std::size_t column = 0; column + 1 < edge.size() && !lines_.empty(); ++column) {
        Lettering{theme.mutedText, headPixels}.draw(painter, cell(column, box.top(), headHeight),
                                                    heads_[static_cast<qsizetype>(column)],
                                                    Qt::AlignRight);
    }
    Lettering{theme.mutedText, headPixels}.draw(
        painter, {box.left(), box.top(), edge.front() - box.left(), headHeight}, caption_);
    double top = box.top() + headHeight;
    for (const Line& line : lines_) {
        painter.fillRect(QRectF(box.left(), top, box.width(), 1), theme.grid);
        const QColor ink = theme.faded(theme.text, line.isHidden ? 0.35 : 1);
        if (!line.isHidden) {
            drawSwatch(painter, {box.left(), top + lineHeight() / 2}, line.identity, theme,
                       hasSolidLines_);
        }
        QRectF label(QPointF(box.left() + swatchWidth, top),
                     QPointF(edge.front(), top + lineHeight()));
        label.adjust(
            Lettering{ink, lines_.size() > 4 ? 12 : cellPixels, true, Qt::ElideMiddle}.draw(
                painter, label, line.label) +
                8,
            0, 0, 0);
        if (const Lettering detail{theme.mutedText, headPixels};
            detail.widthOf(line.detail) <= label.width()) {
            detail.draw(painter, label, line.detail);
        }
        for (qsizetype column = 0; column < line.cells.size(); ++column) {
            Lettering{ink, cellPixels, column == strongColumn_}.draw(
                painter, cell(column, top, lineHeight()), line.cells[column], Qt::AlignRight);
        }
        top += lineHeight();
    }
}

QString SummaryPicture::helpAt(const QRectF& box, QPointF point) const {
    const std::vector<double> edge = edges(box);
    const auto column =
        static_cast<std::size_t>(std::ranges::lower_bound(edge, point.x()) - edge.begin());
    if (column > 0) {
        return column < edge.size() ? helps_[static_cast<qsizetype>(column) - 1] : QString();
    }
    const QString label = labelAt(box, point);
    return label.isEmpty() ? label : label + "\nClick to hide or show it in the charts.";
}

QString SummaryPicture::labelAt(const QRectF& box, QPointF point) const {
    const double line = (point.y() - box.top() - headHeight) / lineHeight();
    return line >= 0 && line < static_cast<double>(lines_.size())
               ? lines_[static_cast<std::size_t>(line)].label
               : QString();
}

QString SummaryPicture::text() const {
    QStringList sentences{caption_};
    for (const Line& line : lines_) {
        QStringList parts;
        for (const QString& head : heads_) {
            parts += head + " " + line.cells[parts.size()];
        }
        sentences += line.label + ": " + parts.join(", ") + ".";
    }
    return sentences.join("\n");
}

} // namespace fernbench::charts
