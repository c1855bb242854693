// Makes the tracks of the course from the trials' samples.
#pragma once

#include "charts/views/figure_options.h"

namespace fernbench::charts {

/// The trials on show, in one phase. It refers to their runs.
struct Course {
    std::span<const results::Run> runs;
    const FigureOptions& options;
    std::vector<results::Variant> variants;
    // One of each for each lane.
    std::vector<results::Entry> entries;
    std::vector<results::PhaseSeries> series;
    double shownSeconds = 0; ///< The most of any trial.
};

/// Fills in the course's entries and series, and gives their lanes, flags and axis, with no tracks.
Figure courseFrame(Course& course);
/// With its levels and its scale. The lanes are those of the course's entries.
Track courseTrack(const Course& course, const std::vector<Lane>& lanes, results::Metric metric);
/// Adds the parts of a metric, if it has any, to a track that shows one variant.
void addLayers(Track& track, const Course& course, results::Metric metric);
bool hasParts(results::Metric metric);

} // namespace fernbench::charts
