// What stacked charts on one axis show, as plain data. The window and every export draw this.
#pragma once

#include "charts/figure/scale.h"
#include "charts/figure/theme.h"
#include "harness/results/analysis/entries.h"
#include "harness/results/analysis/series.h"

#include <set>

namespace fernbench::charts {

using results::Stretch;

/// A phase's course along an axis, its checkpoint cycles folded onto one, its latency percentiles,
/// its outcomes against what was varied, or all phases as bars and tables.
enum class View { Course, Cycles, Percentiles, Outcomes, Phases };

struct FigureOptions {
    std::string phase; ///< Empty for the main phase.
    std::optional<results::Axis> axis;
    bool logarithmic = false; ///< For throughput.
    std::string index;        ///< The tree to picture; empty for the most telling.
    std::optional<View> view;
    /// A row for each variant on identical scales, or else all overlaid.
    std::optional<bool> inRows;
    /// Empty for the usual ones. Rows show the first.
    std::vector<results::Metric> tracks;
    /// Of the moving average; by default about a fiftieth of what is on show.
    std::optional<double> averageSeconds;
    std::set<std::string> hidden; ///< Labels of variants, or of single repeats.
    std::optional<Stretch> range; ///< The part of the course's axis to show.
    std::optional<double> moment; ///< The position on that axis at which to picture the tree.
};

// What the options choose, or else the default.

/// The course, unless the phase is one statement or index build.
View viewFor(std::span<const results::Run> runs, const FigureOptions& options);
/// Rows for a phase that is sized in rows, where each target then holds the same data at each
/// point, and time otherwise.
results::Axis axisFor(std::span<const results::Run> runs, const FigureOptions& options);
/// Rows for cycles and for the course of a sweep.
bool isInRows(std::span<const results::Run> runs, const FigureOptions& options);
std::vector<results::Metric> tracksFor(std::span<const results::Run> runs,
                                       const FigureOptions& options);

Identity identityOf(const results::Entry& entry);
/// Those that have reached the phase and are not hidden.
std::vector<results::Variant> shownVariants(std::span<const results::Run> runs,
                                            const FigureOptions& options);

/// A trial's events along the shared axis, each list in order.
struct Lane {
    Identity identity;
    std::string label;
    std::size_t repeat = 1;
    Stretch work;
    Stretch warmup;
    Stretch drain;
    std::vector<Stretch> checkpoints;
    std::vector<Stretch> stalls;
    double outgrown = results::absent; ///< Where its data outgrew the memory.
};

/// A labelled moment, which crosses the tracks of its lane.
struct Flag {
    std::size_t lane = 0;
    double position = 0;
    std::string text;
};

struct Curve {
    /// Faint is for raw samples beneath their moving average, and thin for a line of spikes.
    enum class Style { Bold, Thin, Faint };

    std::size_t lane = 0;
    std::vector<results::Point> points;
    Style style = Style::Bold;
    /// The edges of a band around it, if it has one.
    std::vector<results::Point> low;
    std::vector<results::Point> high;
};

struct Track {
    std::string title;
    std::string help;
    Scale scale;
    double weight = 1; ///< Its share of the height.
    bool marksStalls = false;
    bool isAveraged = false;
    std::vector<Curve> curves;
    /// Set if it is the row of one variant. It then shows the events of its own curves' lanes
    /// alone.
    std::optional<Identity> identity;

    bool shows(std::size_t lane) const;
};

struct Figure {
    Scale whole;
    Scale axis; ///< The part of the whole that is on show.
    std::string axisTitle;
    /// What the rows show, or else the title of the lanes. With neither there is no key.
    std::string heading;
    std::string caveat;
    bool drawsLanes = false;
    bool hasOverview = false;
    std::vector<Lane> lanes;
    std::vector<Flag> flags; ///< In order.
    std::vector<Track> tracks;
};

/// For the course, the cycles or the percentiles.
Figure buildFigure(std::span<const results::Run> runs, const FigureOptions& options);

} // namespace fernbench::charts
