// What the views that build a figure share.
#pragma once

#include "charts/views/figure_options.h"

namespace fernbench::charts {

/// Gives a track the scale that its curves need.
Track fitted(Track track, bool logarithmic);
/// Makes the figure's one track into a row for each variant.
void splitIntoRows(Figure& figure, const std::vector<results::Variant>& variants);

} // namespace fernbench::charts
