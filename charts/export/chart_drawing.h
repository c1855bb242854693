// The charts of one view as a drawing, with the legend that they need.
#pragma once

#include "charts/export/drawing.h"
#include "charts/figure.h"

namespace fernbench::charts {

/// With a height of zero, it takes what suits it. Where the height is too small for the usual
/// tracks, it shows the first few; it grows rather than become unreadable.
Drawing chartDrawing(std::span<const results::Run> runs, FigureOptions options, QSizeF size,
                     const Theme& theme, bool withLegend = true);

/// One page: the summary, the findings, the view, the trees, and how the runs were made.
Drawing sheetDrawing(std::span<const results::Run> runs, const FigureOptions& options,
                     const Theme& theme);

} // namespace fernbench::charts
