// What stacked charts on one axis show, as plain data. The window and every export draw this.
#pragma once

#include "charts/figure/scale.h"
#include "charts/figure/theme.h"
#include "harness/results/analysis/series.h"

#include <optional>
#include <string>
#include <vector>

namespace fernbench::charts {

using results::Stretch;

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

} // namespace fernbench::charts
