// Draws nothing for the times in which a watched server told nothing.
#pragma once

#include "charts/views/course_tracks.h"

namespace fernbench::charts {

/// Cuts the curves of each watched server at its gaps, and empties its layers there.
void breakAtSilences(Figure& figure, const Course& course);

} // namespace fernbench::charts
