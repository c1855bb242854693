// Paints what follows the pointer: the cursor, the tracks' headings with their values there, a
// selection, and the overview's window.
#pragma once

#include "charts/figure/figure_layout.h"

#include <QPainter>

namespace fernbench::charts {

void paintCursor(QPainter& painter, const FigureFrame& frame, std::optional<double> cursor,
                 std::optional<Stretch> selection);

/// The measured point nearest to a position, if the curve reaches that far; null otherwise.
const results::Point* pointAt(const Curve& curve, double position, const Scale& axis);

} // namespace fernbench::charts
