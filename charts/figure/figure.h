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

/// What is written beside a stall, where there is room.
struct StallCause {
    Stretch place;
    double seconds = 0;
    std::string cause;
};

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
    std::vector<StallCause> causes;    ///< Of the longest stalls on show, the longest first.
    /// Each of its checkpoints is a moment, and was first seen at the end of its stretch.
    bool isFuzzy = false;
    std::vector<Stretch> gaps; ///< In which nothing is known of it.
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

/// A labelled horizontal line. One that lies outside its track's scale is not drawn.
struct Level {
    /// A rate that was offered, a reading at which a target acts, or a user's limit.
    enum class Kind { Offered, Threshold, Limit };

    Kind kind = Kind::Threshold;
    double value = 0;
    std::string label;
    std::vector<std::size_t> lanes; ///< Those that it holds for; empty for all.
    std::optional<Stretch> along;   ///< Empty for the whole axis.
};

/// One kind among those that make up a track's figure. It is stacked on the layers before it.
struct Layer {
    std::string name;
    std::vector<results::Point> tops; ///< All of a track's layers have the same positions.
};

struct Track {
    std::string title;
    std::string help;
    Scale scale;
    double weight = 1; ///< Its share of the height.
    bool marksStalls = false;
    bool isAveraged = false;
    std::vector<Curve> curves;
    /// Set if it is the row of one variant.
    std::optional<Identity> identity;
    /// It never changes: the metric's name in a CSV export, or one like it. Tracks that show the
    /// same figure, as rows do, have the same.
    std::string name;
    std::vector<Level> levels;
    std::vector<Layer> layers;
    /// Where variants share it, each one's checkpoints lie along its line, as on the first track.
    bool hasHalos = false;

    /// Whether it has a curve of the lane.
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

    /// Where there are rows, their solid lines are the legend. Grey needs the dashes all the same.
    bool hasSolidLines(const Theme& theme) const {
        return !tracks.empty() && tracks.front().identity && !theme.isGrey;
    }
};

} // namespace fernbench::charts
