#include "charts/figure/figure_layout.h"

#include <algorithm>
#include <cmath>

namespace fernbench::charts {

namespace {

constexpr double leftMargin = 70;
constexpr double rightMargin = 22;
constexpr double axisHeight = 38;
constexpr double overviewHeight = 30;
constexpr double caveatHeight = 16;
constexpr double gap = 5;

double lanesHeight(const Figure& figure) {
    return figure.drawsLanes
               ? FigureLayout::laneHeight * std::max(static_cast<double>(figure.lanes.size()), 2.0)
               : 0;
}

/// Rows have their flags' labels in their headings, and a line of their own for what they show.
double flagsHeight(const Figure& figure) {
    return figure.drawsLanes
               ? FigureLayout::flagHeight *
                     static_cast<double>(std::min<std::size_t>(figure.flags.size(), 2))
               : 0;
}

double headHeightOf(const Figure& figure) {
    return figure.heading.empty()
               ? 0
               : FigureLayout::headingHeight + (figure.drawsLanes ? 0 : FigureLayout::flagHeight);
}

/// All but the plots themselves.
double fixedHeight(const Figure& figure) {
    return headHeightOf(figure) + lanesHeight(figure) + flagsHeight(figure) +
           static_cast<double>(figure.tracks.size()) * (FigureLayout::headingHeight + gap) +
           axisHeight + (figure.hasOverview ? overviewHeight + gap : 0) +
           (figure.caveat.empty() ? 0 : caveatHeight);
}

double weightOf(const Figure& figure) {
    double weights = 0;
    for (const Track& track : figure.tracks) {
        weights += track.weight;
    }
    return weights;
}

} // namespace

double FigureLayout::leastHeight(const Figure& figure) {
    return fixedHeight(figure) + 30 * weightOf(figure);
}

FigureLayout::FigureLayout(const Figure& figure, QSizeF size) {
    const double width = std::max(size.width() - leftMargin - rightMargin, 10.0);
    double top = headHeightOf(figure);
    const auto next = [&](double space, double height) {
        top += space + height;
        return QRectF(leftMargin, top - height, width, height);
    };
    lanes = next(0, lanesHeight(figure));
    flags = next(0, flagsHeight(figure));
    const double each = (size.height() - fixedHeight(figure)) / weightOf(figure);
    for (const Track& track : figure.tracks) {
        plots.push_back(next(gap + headingHeight, std::max(std::floor(each * track.weight), 10.0)));
    }
    axisLabels = next(3, 16);
    overview = next(axisHeight - 19, figure.hasOverview ? overviewHeight : 0);
    caveat = next(figure.hasOverview ? gap - 2 : -2, caveatHeight);
}

std::vector<Stretch> FigureLayout::columnsOf(std::span<const Stretch> stretches,
                                             const Scale& axis) const {
    constexpr double leastWidth = 2;
    std::vector<Stretch> columns;
    for (auto one = std::ranges::lower_bound(stretches, axis.low, {}, &Stretch::end);
         one != stretches.end() && one->start <= axis.high; ++one) {
        const double left = std::min(xOf(axis.shareOf(one->start)), lanes.right() - leastWidth);
        const double right = std::max(xOf(axis.shareOf(one->end)), left + leastWidth);
        if (!columns.empty() && left <= columns.back().end) {
            columns.back().end = right;
        } else {
            columns.push_back({left, right});
        }
    }
    return columns;
}

} // namespace fernbench::charts
