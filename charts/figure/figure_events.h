// Paints what happened along a figure's axis: checkpoints, stalls, warm-ups, drains and flags.
#pragma once

#include "charts/figure/figure_layout.h"

#include <QPainter>

namespace fernbench::charts {

/// The key, the lanes, and the bands that lie behind the curves.
void paintEvents(QPainter& painter, const FigureFrame& frame);
void paintFlags(QPainter& painter, const FigureFrame& frame);

} // namespace fernbench::charts
