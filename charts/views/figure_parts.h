// The builders behind `buildFigure`, and what they share.
#pragma once

#include "charts/figure/figure.h"

namespace fernbench::charts {

Figure courseFigure(std::span<const results::Run> runs, const FigureOptions& options);
Figure cycleFigure(std::span<const results::Run> runs, const FigureOptions& options);
Figure percentileFigure(std::span<const results::Run> runs, const FigureOptions& options);

/// The first run's plan of the phase.
results::PhasePlan planOf(std::span<const results::Run> runs, const FigureOptions& options);
/// Gives a track the scale that its curves need.
Track fitted(Track track, bool logarithmic);
/// Makes the figure's one track into a row for each variant.
void splitIntoRows(Figure& figure, const std::vector<results::Variant>& variants);

} // namespace fernbench::charts
