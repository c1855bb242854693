// Paints a figure's grids, axes, titles and bands.
#pragma once

#include "charts/figure/figure_layout.h"

#include <QPainter>

namespace fernbench::charts {

void paintFrame(QPainter& painter, const FigureFrame& frame);

QColor translucent(QColor color, int alpha);

} // namespace fernbench::charts
