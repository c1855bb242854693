// What is known of a run. A live run and one reopened from the history are the same record, built
// from the same updates. Histories hold the enums as numbers, so new values go at the end.
#pragma once

#include "harness/results/answer.h"
#include "harness/results/index_shape.h"
#include "harness/results/metrics.h"
#include "harness/results/published.h"

#include <map>
#include <optional>
#include <span>

namespace fernbench::results {

enum class State { Waiting, Running, Finished, Stopped, Failed, Interrupted, Skipped };

std::string_view nameOf(State state);

/// Times are seconds since the trial's first phase began.
struct Sample {
    double seconds = 0; ///< The end of the interval that it covers.
    std::size_t phase = 0;
    bool inDrain = false;
    Readings readings;
};

struct Span {
    enum class Kind { Checkpoint, Stall };

    Kind kind = Kind::Checkpoint;
    double start = 0;
    double end = absent; ///< Absent while it lasts.
};

/// The bytes that a table's rows, or one of its indexes, take on disk.
struct PartSize {
    /// For an engine that keeps a table's indexes in one file.
    static constexpr std::string_view allIndexes = "*";

    std::string table;
    std::string index; ///< Empty for the rows.
    double bytes = 0;
};

/// Clients that did the same work. Times are seconds since the phase began.
struct GroupSummary {
    std::string name;
    double start = 0;
    double end = 0;
    double rows = 0;
    double latencyP99Ms = absent;
    double latencyMaxMs = absent;
    std::optional<Answer> answer; ///< If it ran a statement.
};

/// While a phase runs, these are its figures so far.
struct PhaseSummary {
    std::string name;
    double start = 0;
    double seconds = 0; ///< Without the drain.
    double drainSeconds = absent;
    double rows = 0;
    double latencyMedianMs = absent;
    double latencyP99Ms = absent;
    double latencyMaxMs = absent;
    double checkpoints = absent; ///< Begun before the drain.
    double stalls = 0;
    double stalledSeconds = 0;
    double logicalBytes = absent;
    double diskBytes = absent;
    double writtenBytes = absent;
    /// It is a statement or an index build, which has a time and no rate.
    bool isOneOff = false;
    std::string whySkipped;
    /// The figures above are those of the first.
    std::vector<GroupSummary> groups;
    std::vector<PartSize> sizes; ///< After the drain.

    /// Null unless it ran one statement, to its end.
    const Answer* answer() const {
        return groups.size() == 1 && groups.front().answer ? &*groups.front().answer : nullptr;
    }

    double rowsPerSecond() const { return seconds > 0 && !isOneOff ? rows / seconds : absent; }
    double drainedRowsPerSecond() const {
        return isOneOff ? absent : rows / (seconds + drainSeconds);
    }
    double compressionRatio() const { return diskBytes > 0 ? logicalBytes / diskBytes : absent; }
};

/// A table's rows as they were read back. The digest does not depend on their order.
struct TableContents {
    std::string table;
    std::uint64_t rows = 0;
    std::uint64_t digest = 0;

    bool operator==(const TableContents&) const = default;
};

struct TrialSummary {
    std::string target;
    std::string title;
    State state = State::Waiting;
    /// What it is doing; afterwards, why it failed or was skipped.
    std::string message;
    /// How much of that is done, from 0 to 1.
    double progress = absent;
    std::string version;
    std::map<std::string, std::string> settings;
    /// What a server says its own settings are.
    std::map<std::string, std::string> serverVariables;
    /// What a reader must know to judge the comparison.
    std::vector<std::string> notes;
    bool takesCheckpointCommand = false;
    bool storesRows = true;
    std::vector<PhaseSummary> phases;
    double peakMemoryBytes = absent;
    std::vector<TableContents> contents;
};

struct Trial {
    TrialSummary summary;
    std::vector<Sample> samples;
    std::vector<Span> spans;
    std::vector<IndexShape> shapes; ///< The latest.

    /// Null if the trial never reached it.
    const PhaseSummary* phase(std::size_t index) const;
    /// A phase's samples, those of its drain included.
    std::span<const Sample> samplesOf(std::size_t phaseIndex) const;
};

enum class Contents { NotCompared, Equal, Different };

struct PhasePlan {
    std::string name;
    double rows = absent; ///< Its size, unless that is a time.
    double seconds = absent;
    bool isOneOff = false;
};

struct RunSummary {
    std::int64_t id = 0;
    std::string profile;
    std::int64_t startedAt = 0; ///< Seconds since 1970.
    State state = State::Running;
    std::vector<PhasePlan> phases;
    std::size_t mainPhase = 0;
    Contents contents = Contents::NotCompared;
    std::string contentsNote;
    Contents answers = Contents::NotCompared;
    std::string answersNote;
    /// What a reader should know of the workload.
    std::vector<std::string> notes;
    Published published;
    std::string command; ///< The command that repeats it, without a password.
    std::string profileText;
    std::string machine;
    /// The process that runs it, by which to tell a run under way from one that was cut off.
    std::string owner;
};

/// News of one trial. Samples add to those before; a span replaces one with the same start.
struct TrialUpdate {
    TrialSummary summary;
    std::vector<Sample> samples;
    std::vector<Span> spans;
    std::vector<IndexShape> shapes; ///< Empty if there are no new ones.

    /// Makes this say what it and a later update say together.
    void add(const TrialUpdate& later);
};

struct RunUpdate {
    std::optional<RunSummary> summary;
    std::size_t trial = 0;
    std::optional<TrialUpdate> news;
};

struct Run {
    RunSummary summary;
    std::vector<Trial> trials;

    void apply(const RunUpdate& update);
    /// Null between trials.
    const Trial* runningTrial() const;
};

/// A time in the local zone: "2026-01-31 14:05".
std::string formatMoment(std::int64_t secondsSince1970);

} // namespace fernbench::results
