#include "charts/figure/table_layout.h"

#include "charts/figure/lettering.h"

#include <algorithm>
#include <numeric>

namespace fernbench::charts {

namespace {

constexpr double linePadding = 3;

Lettering letteringFor(std::size_t line, const Theme& theme) {
    return line == 0 ? Lettering{theme.mutedText, 11} : Lettering{theme.text, 12};
}

} // namespace

TableLayout::TableLayout(results::TextTable table, double width)
    : table_(std::move(table)), widths_(table_.heads.size()) {
    constexpr double leastGap = 12;
    constexpr double mostGap = 32;
    for (std::size_t line = 0; line < lines(); ++line) {
        for (std::size_t column = 0; column < widths_.size(); ++column) {
            widths_[column] =
                std::max(widths_[column],
                         std::ceil(letteringFor(line, {}).widthOf(qt(cellsOf(line)[column]))) + 2);
        }
    }
    const auto gaps = static_cast<double>(std::max<std::size_t>(widths_.size(), 2) - 1);
    const auto used = [this] { return std::accumulate(widths_.begin(), widths_.end(), 0.0); };
    // The widest columns give way first.
    for (int most = static_cast<int>(width); used() + leastGap * gaps > width && most > 20;
         most -= 4) {
        for (double& one : widths_) {
            one = std::min<double>(one, most);
        }
    }
    gap_ = std::clamp((width - used()) / gaps, leastGap, mostGap);
}

double TableLayout::heightOf(std::size_t line) const {
    double height = 0;
    for (std::size_t column = 0; column < widths_.size(); ++column) {
        height = std::max(
            height, letteringFor(line, {}).heightOf(qt(cellsOf(line)[column]), widths_[column]));
    }
    return height + 2 * linePadding;
}

void TableLayout::paint(QPainter& painter, QPointF corner, std::size_t line,
                        const Theme& theme) const {
    double left = corner.x();
    for (std::size_t column = 0; column < widths_.size(); left += widths_[column++] + gap_) {
        letteringFor(line, theme)
            .drawWrapped(painter, {left, corner.y() + linePadding, widths_[column], 0},
                         qt(cellsOf(line)[column]),
                         column < table_.wordColumns ? Qt::AlignLeft : Qt::AlignRight);
    }
    painter.fillRect(
        QRectF(corner.x(), corner.y() + heightOf(line) - 1, left - gap_ - corner.x(), 1),
        line == 0 ? theme.border : theme.grid);
}

} // namespace fernbench::charts
