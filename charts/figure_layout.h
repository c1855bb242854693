// Where the parts of a figure go. All the plots have the same left and right edges.
#pragma once

#include "charts/figure.h"

#include <QRectF>

namespace fernbench::charts {

struct FigureLayout {
    static constexpr double headingHeight = 24;
    static constexpr double laneHeight = 11;

    FigureLayout() = default;
    FigureLayout(const Figure& figure, QSizeF size);

    double xOf(double share) const { return lanes.left() + share * lanes.width(); }
    /// At least wide enough to be seen.
    QRectF rectOf(Stretch stretch, const Scale& axis, const QRectF& within) const;

    QRectF lanes;
    std::vector<QRectF> plots;
    QRectF axisLabels;
};

} // namespace fernbench::charts
