// Paints all of a figure but its curves: grids, labels, bands and the cursor.
#pragma once

#include "charts/figure_layout.h"
#include "charts/lettering.h"

namespace fernbench::charts {

struct FigureFrame {
    const Figure& figure;
    const FigureLayout& layout;
    const Theme& theme;

    void paintBehindCurves(QPainter& painter) const;
    /// `cursor` is a position on the axis, at which each track then shows its values.
    void paintOverCurves(QPainter& painter, std::optional<double> cursor) const;
};

} // namespace fernbench::charts
