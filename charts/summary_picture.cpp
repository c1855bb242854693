#include "charts/summary_picture.h"

#include "harness/results/comparison.h"

#include <fmt/format.h>

#include <algorithm>

namespace fernbench::charts {
namespace {

constexpr double headHeight = 22;
constexpr double lineHeight = 27;
constexpr int headPixels = 11;
constexpr int cellPixels = 13;

} // namespace

SummaryPicture::SummaryPicture(std::span<const results::Run> runs, std::string_view phase)
    : outcomes_(results::outcomes(runs, phase)) {
    if (runs.size() == 1) {
        caption_ = qt(fmt::format("#{} {}", runs.front().summary.id, runs.front().summary.profile));
    }
    for (const results::Entry& entry : results::entriesOf(runs)) {
        const results::TrialSummary& trial = entry.trial->summary;
        const bool isPlain =
            trial.state == results::State::Finished || trial.state == results::State::Running;
        Line line{{trial.target, entry.variant},
                  qt(entry.label),
                  qt(isPlain ? trial.version : nameOf(trial.state))};
        const results::PhaseSummary* figures = entry.phase(phase);
        for (const results::Outcome& outcome : outcomes_) {
            line.cells += figures != nullptr ? qt(outcome.text(*figures))
                                             : figureText(results::absent, results::Unit::Count);
        }
        lines_.push_back(std::move(line));
    }
}

double SummaryPicture::height() const {
    return headHeight + lineHeight * static_cast<double>(lines_.size());
}

std::vector<double> SummaryPicture::edges(const QRectF& box) const {
    std::vector<double> widths;
    double labels = 0;
    double needed = 0;
    for (const results::Outcome& outcome : outcomes_) {
        // A floor keeps the columns still while their figures change.
        double width = std::max(52.0, Lettering{{}, headPixels}.widthOf(qt(outcome.title)));
        for (const Line& line : lines_) {
            width = std::max(
                width, Lettering{{}, cellPixels, true}.widthOf(line.cells[std::ssize(widths)]));
            labels = std::max(labels, swatchWidth + Lettering{{}, cellPixels, true}.widthOf(
                                                        line.label + line.detail));
        }
        needed += widths.emplace_back(width + 10);
    }
    const double extra =
        std::clamp((box.width() - needed - labels) / static_cast<double>(widths.size()), 0.0, 50.0);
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
    for (std::size_t column = 0; column < outcomes_.size() && !lines_.empty(); ++column) {
        Lettering{theme.mutedText, headPixels}.draw(painter, cell(column, box.top(), headHeight),
                                                    qt(outcomes_[column].title), Qt::AlignRight);
    }
    Lettering{theme.mutedText, headPixels}.draw(
        painter, {box.left(), box.top(), edge.front() - box.left(), headHeight}, caption_);
    double top = box.top() + headHeight;
    for (const Line& line : lines_) {
        painter.fillRect(QRectF(box.left(), top, box.width(), 1), theme.grid);
        drawSwatch(painter, {box.left(), top + lineHeight / 2}, line.identity, theme);
        QRectF label(QPointF(box.left() + swatchWidth, top),
                     QPointF(edge.front(), top + lineHeight));
        label.adjust(Lettering{theme.text, cellPixels, true, Qt::ElideMiddle}.draw(painter, label,
                                                                                   line.label) +
                         8,
                     0, 0, 0);
        if (const Lettering detail{theme.mutedText, headPixels};
            detail.widthOf(line.detail) <= label.width()) {
            detail.draw(painter, label, line.detail);
        }
        for (qsizetype column = 0; column < line.cells.size(); ++column) {
            Lettering{theme.text, cellPixels, column == 1}.draw(
                painter, cell(column, top, lineHeight), line.cells[column], Qt::AlignRight);
        }
        top += lineHeight;
    }
}

QString SummaryPicture::helpAt(const QRectF& box, QPointF point) const {
    const std::vector<double> edge = edges(box);
    const auto column =
        static_cast<std::size_t>(std::ranges::lower_bound(edge, point.x()) - edge.begin());
    if (column > 0) {
        return column < edge.size() ? qt(outcomes_[column - 1].help) : QString();
    }
    const auto line =
        static_cast<std::size_t>(std::max(0.0, (point.y() - box.top() - headHeight) / lineHeight));
    return line < lines_.size() ? lines_[line].label + " " + lines_[line].detail : QString();
}

QString SummaryPicture::text() const {
    QStringList sentences;
    for (const Line& line : lines_) {
        QStringList parts;
        for (const results::Outcome& outcome : outcomes_) {
            parts += qt(outcome.title) + " " + line.cells[parts.size()];
        }
        sentences += line.label + ": " + parts.join(", ") + ".";
    }
    return sentences.join("\n");
}

} // namespace fernbench::charts
