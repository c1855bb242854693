// Every cause that a stall can be given: a wait that the engine timed, or a sign of strain.
#pragma once

#include "harness/results/metrics.h"

#include <array>
#include <string_view>

namespace fernbench::results {

/// What an engine made a client wait for. Histories hold these by position, so new ones go last.
enum class Wait { Checkpoint, LogSync, LogWrite, FlushDebt, WriteBack, CacheMiss, Lock };
constexpr std::array waitNames{"checkpoint", "log sync",   "log write", "flush debt",
                               "write-back", "cache miss", "lock"};

/// A server does not time its waits, so a reading counts as a sign of strain from some level on.
struct Sign {
    /// The level is that of the highest reading, of their sum, of their sum for each second, or of
    /// the highest as a multiple of what was usual before.
    enum class Kind { Level, Count, Rate, Burst };

    Metric metric;
    std::string_view name;
    Kind kind;
    double level;

    bool isCounted() const { return kind == Kind::Count || kind == Kind::Rate; }
};

/// The first that holds is the cause. `signsFor` gives them a server's own levels.
constexpr auto signs = std::to_array<Sign>({
    {Metric::CheckpointAge, "checkpoint age", Sign::Kind::Level, 87.5},
    {Metric::FreePageWaits, "free-page waits", Sign::Kind::Count, 1},
    {Metric::LogWaits, "log waits", Sign::Kind::Count, 1},
    {Metric::WriteRate, "flush burst", Sign::Kind::Burst, 4},
    {Metric::DirtyPages, "dirty pages", Sign::Kind::Level, 90},
    {Metric::CacheMisses, "page reads", Sign::Kind::Rate, 1000},
});

} // namespace fernbench::results
