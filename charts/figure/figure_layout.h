// Where the parts of a figure go. All the plots have the same left and right edges.
#pragma once

#include "charts/figure/figure.h"

#include <QRectF>

namespace fernbench::charts {

struct FigureLayout {
    static constexpr double headingHeight = 22;
    static constexpr double laneHeight = 11;
    static constexpr double flagHeight = 16;

    /// Below this, the plots are too low to read.
    static double leastHeight(const Figure& figure);

    FigureLayout() = default;
    FigureLayout(const Figure& figure, QSizeF size);

    double xOf(double share) const { return lanes.left() + share * lanes.width(); }
    double shareAt(double x) const { return (x - lanes.left()) / lanes.width(); }
    /// The line of text above a plot, or above the lanes.
    static QRectF headingOf(const QRectF& plot) {
        return {plot.left(), plot.top() - headingHeight, plot.width(), headingHeight - 3};
    }
    /// The pixels that stretches cover on an axis. Each is wide enough to be seen, and those that
    /// touch are merged.
    std::vector<Stretch> columnsOf(std::span<const Stretch> stretches, const Scale& axis) const;

    // A part that the figure lacks has no height.
    QRectF lanes;
    QRectF flags;
    std::vector<QRectF> plots;
    QRectF axisLabels;
    QRectF overview;
    QRectF caveat;
};

/// What the painters of a figure's parts need.
struct FigureFrame {
    const Figure& figure;
    const FigureLayout& layout;
    const Theme& theme;

    double xOf(double position) const { return layout.xOf(figure.axis.shareOf(position)); }
    bool isOnShow(double position) const {
        return position >= figure.axis.low && position <= figure.axis.high;
    }
};

} // namespace fernbench::charts
