// What a trial and its private `serve` say to each other beside SQL. No row and no definition
// goes this way. Both ends are the same program, so values cross as they lie in memory.
//
// The server's standard input is a socket for the questions that are answered at once, and its
// standard output one for those that may take long. So a drain delays no observation.
#pragma once

#include "engine/base/bytes.h"
#include "harness/targets/api/target.h"

namespace fernbench::targets {

/// A message is one of these and then its argument. The reply is an outcome.
enum class Question : char {
    Describe, ///< Gives a `TrialSummary` with what the store knows.
    Observe,
    Shapes, ///< Takes the limit of cells.
    Inspect,
    Change, ///< Takes all the settings.
    RequestCheckpoint,
    ArmHold,
    ReleaseHold,
    IsHolding,
    HoldBlocksCommits,
    CountWritesFromNow,

    // These may take long.
    Open,      ///< The first of all. Takes a `ServeOrder`, and tells whether it has direct I/O.
    WarmCache, ///< Takes the deadline.
    Drain,
    Checkpoint,
};

constexpr bool mayTakeLong(Question question) {
    return question >= Question::Open;
}

struct ServeOrder {
    std::string store;
    std::string scratch;
    std::string socket;
    bool createsStore = false;
    workload::Settings settings;
};

template <typename T>
std::string bytesOfPlain(const T& value) {
    static_assert(std::is_trivially_copyable_v<T>);
    std::string bytes;
    appendFixed(bytes, value);
    return bytes;
}

template <typename T>
T plainIn(Bytes bytes) {
    static_assert(std::is_trivially_copyable_v<T>);
    T value{};
    FB_CHECK(bytes.size() == sizeof value);
    std::memcpy(static_cast<void*>(&value), bytes.data(), sizeof value);
    return value;
}

std::string bytesOf(const Result<std::string>& outcome);
Result<std::string> outcomeIn(Bytes bytes);

/// Only those that our engine takes cross.
std::string bytesOf(const workload::Settings& settings);
Result<workload::Settings> settingsIn(Bytes bytes);

std::string bytesOf(const ServeOrder& order);
Result<ServeOrder> orderIn(Bytes bytes);

std::string bytesOf(const Observation& observation);
Observation observationIn(Bytes bytes);

std::string bytesOf(const std::vector<results::PartSize>& parts);
std::vector<results::PartSize> partsIn(Bytes bytes);

} // namespace fernbench::targets
