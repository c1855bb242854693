// How a log is played. A profile says so in its parameters, which can be set and varied.
#pragma once

#include "harness/results/record.h"
#include "harness/workload/profile.h"

namespace fernbench::replay {

constexpr auto speedParameter = "speed";
constexpr auto connectionsParameter = "connections";

struct Speed {
    enum class Kind { Serial, Max, Paced };

    Kind kind = Kind::Max;
    double factor = 1; ///< Of the log's own pace.

    /// `serial`, `max`, or a factor such as `2` or `0.5`.
    static Result<Speed> parse(std::string_view text);
    bool isSerial() const { return kind == Kind::Serial; }
    bool isPaced() const { return kind == Kind::Paced; }
};

struct PlayOptions {
    Speed speed;
    /// The most sessions that are open at once.
    std::size_t connections = 256;
    std::uint64_t statementLimit = UINT64_MAX;

    /// Of a profile whose main phase plays a log. It refuses a setting that would change nothing.
    static Result<PlayOptions> of(const workload::Profile& profile);
};

/// False for the settings that a log decides itself, such as `threads`.
bool appliesToReplay(std::string_view setting);
/// Refuses a change of one of those.
Status checkChangesToReplay(const results::Choices& changes);

} // namespace fernbench::replay
