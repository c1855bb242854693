// The words at the top of an export.
#pragma once

#include "charts/export/drawing.h"
#include "charts/figure/lettering.h"
#include "harness/results/record.h"

namespace fernbench::charts {

/// "iibench: Fractal tree against InnoDB"
QString titleOf(std::span<const results::Run> runs);
/// The runs' numbers, date and machine.
QString subtitleOf(std::span<const results::Run> runs);
Drawing textDrawing(const QString& text, const Lettering& lettering, double width);

} // namespace fernbench::charts
