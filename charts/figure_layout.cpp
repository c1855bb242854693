#include "charts/figure_layout.h"

namespace fernbench::charts {
namespace {
constexpr double leftMargin = 66;
constexpr double rightMargin = 18;
constexpr double axisHeight = 40;
constexpr double gap = 6;
} // namespace

FigureLayout::FigureLayout(const Figure& figure, QSizeF size) {
    const double width = std::max(size.width() - leftMargin - rightMargin, 10.0);
    lanes = {leftMargin, headingHeight, width,
             laneHeight * std::max(static_cast<double>(figure.lanes.size()), 2.0)};
    double weights = 0;
    for (const Track& track : figure.tracks) {
        weights += track.weight;
    }
    const double spare = size.height() - lanes.bottom() - axisHeight -
                         static_cast<double>(figure.tracks.size()) * (headingHeight + gap);
    double top = lanes.bottom();
    for (const Track& track : figure.tracks) {
        plots.emplace_back(leftMargin, top + gap + headingHeight, width,
                           std::max(std::floor(spare * track.weight / weights), 10.0));
        top = plots.back().bottom();
    }
    axisLabels = {leftMargin, top + 3, width, 16};
}

QRectF FigureLayout::rectOf(Stretch stretch, const Scale& axis, const QRectF& within) const {
    constexpr double leastWidth = 2;
    const double left = std::min(xOf(axis.shareOf(stretch.start)), lanes.right() - leastWidth);
    return {left, within.top(), std::max(xOf(axis.shareOf(stretch.end)) - left, leastWidth),
            within.height()};
}

} // namespace fernbench::charts
