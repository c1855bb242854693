// The charts of one view as a drawing, with the legend that they need.
#pragma once

#include "charts/export/drawing.h"
#include "charts/views/view.h"

namespace fernbench::charts {

/// Trimmed to the first few of the usual tracks where the height is small; or whole; or whole and
/// without a legend.
enum class Fit { Trimmed, Whole, Bare };

/// With a height of zero, it takes what suits it. It grows rather than become unreadable.
Drawing chartDrawing(std::span<const results::Run> runs, FigureOptions options, QSizeF size,
                     const Theme& theme, Fit fit = Fit::Trimmed);

/// One page: the summary, the findings, the view, the trees, and how the runs were made.
Drawing sheetDrawing(std::span<const results::Run> runs, const FigureOptions& options,
                     const Theme& theme);

} // namespace fernbench::charts
