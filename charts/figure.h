// What the stacked charts of one phase show, as plain data. The window and every export draw this.
#pragma once

#include "charts/scale.h"
#include "charts/theme.h"
#include "harness/results/series.h"

namespace fernbench::charts {

/// A phase's course along an axis, or all phases as bars and tables.
enum class View { Course, Phases };

struct FigureOptions {
    std::string phase; ///< Empty for the main phase.
    /// By default rows for a phase that is sized in rows, where each target then holds the same
    /// data at each point, and time otherwise.
    std::optional<results::Axis> axis;
    bool logarithmic = false; ///< For throughput.
    std::string index;        ///< The tree to picture; empty for the most telling.
    /// By default the course, unless the phase is one statement or index build.
    std::optional<View> view;
};

/// A part of the shared axis.
struct Stretch {
    double start = 0;
    double end = 0;
};

/// A trial's events along the shared axis.
struct Lane {
    Identity identity;
    std::string label;
    Stretch work;
    Stretch drain;
    std::vector<Stretch> checkpoints;
    std::vector<Stretch> stalls;
};

struct Curve {
    std::size_t lane = 0;
    std::vector<results::Point> points;
    bool faint = false; ///< Raw samples beneath their moving average.
};

struct Track {
    std::string title;
    std::string help;
    Scale scale;
    double weight = 1; ///< Its share of the height.
    bool marksStalls = false;
    std::vector<Curve> curves;
};

struct Figure {
    Scale axis;
    std::string axisTitle;
    std::vector<Lane> lanes;
    std::vector<Track> tracks;
};

Figure buildFigure(std::span<const results::Run> runs, const FigureOptions& options);

View viewFor(std::span<const results::Run> runs, const FigureOptions& options);

} // namespace fernbench::charts
