// What is known of a run. A live run and one reopened from the history are the same record, built
// from the same updates. Histories hold the enums as numbers, so new values go at the end.
#pragma once

#include "engine/base/result.h"
#include "harness/results/answer.h"
#include "harness/results/histogram.h"
#include "harness/results/index_shape.h"
#include "harness/results/metrics.h"
#include "harness/results/operation_figures.h"
#include "harness/results/published.h"
#include "harness/results/review.h"
#include "harness/results/stall_causes.h"
#include "harness/results/tuning.h"

#include <array>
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
    /// Of a stall: the seconds of each kind of wait, and those for which the whole worker stood
    /// still.
    std::array<double, waitNames.size()> waited{};
    double pausedSeconds = 0;
};

/// Something that happened at one moment.
struct Mark {
    enum class Kind { Change, RefusedChange, Outgrown, Overload, Note, Fault, Warning, Busy };
    Kind kind = Kind::Note;
    double seconds = 0;
    std::string text;
    std::pair<std::string, std::string> setting; ///< Of a change: its name and new value.
};

/// Settings or parameters, with a value for each.
using Choices = std::vector<std::pair<std::string, std::string>>;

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

/// What kept the machine from a trial. What could not be measured is absent.
struct OthersUse {
    double cores = absent; ///< Used by other programs.
    double diskBytesPerSecond = absent;
    double stolenCores = absent; ///< Withheld by the host of a virtual machine.
};

/// That use during a phase and its drain, judged about once a second.
struct Interference {
    double watchedSeconds = 0;
    double busySeconds = 0; ///< Those in which it was enough to disturb the trial.
    OthersUse mean;
    OthersUse peak;

    /// Whether no finding may be drawn from the phase.
    bool disturbs() const { return busySeconds > 0 && 10 * busySeconds >= watchedSeconds; }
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
    /// The start of the phase, which `rows` and `seconds` include and all else leaves out.
    double warmupSeconds = 0;
    double warmupRows = 0;
    Histogram latencies;
    double peakLogBytes = absent;
    /// Transactions, the warm-up's too. One that is tried again is a failure and a new attempt.
    double attempts = absent;
    double commits = absent;
    double failures = absent;
    Interference interference;
    /// So much of the data is only in memory that `diskBytes` does not tell its size.
    bool awaitsWriting = false;
    /// Own transactions or replayed statements that ended in an error, and statements that were not
    /// sent. Neither are among the `rows`.
    double errors = 0;
    double leftOut = 0;
    /// The gaps in a watch, in which its server may have stalled unseen.
    double unwatchedSeconds = 0;

    /// Attempts that were under way when the phase was cut off, or whose answer was lost.
    double unknownOutcomes() const { return attempts - commits - failures; }

    /// Null unless it ran one statement, to its end.
    const Answer* answer() const {
        return groups.size() == 1 && groups.front().answer ? &*groups.front().answer : nullptr;
    }

    double measuredSeconds() const { return seconds - warmupSeconds; }
    double rowsPerSecond() const {
        return measuredSeconds() > 0 && !isOneOff ? (rows - warmupRows) / measuredSeconds()
                                                  : absent;
    }
    double drainedRowsPerSecond() const {
        return isOneOff ? absent : (rows - warmupRows) / (measuredSeconds() + drainSeconds);
    }
    /// Its time if it is one piece of work, and else its rate.
    std::string headline() const;
    /// Absent while it `awaitsWriting`, and for so little data that the files' headers decide it.
    double compressionRatio() const;
};

/// A table's rows as they were read back. The digest does not depend on their order.
struct TableContents {
    std::string table;
    std::uint64_t rows = 0;
    std::uint64_t digest = 0;

    bool operator==(const TableContents&) const = default;
};

/// The last step of a trial: writing on, a kill, and opening the data again.
struct Recovery {
    double wroteSeconds = absent;
    double logBytes = absent; ///< At the kill.
    double seconds = absent;
    /// The worker is writing, and asks its parent to kill it.
    bool awaitsKill = false;
    double rowsChecked = absent; ///< Read and verified after the recovery.
    double shareOfPeak = absent; ///< `logBytes` ÷ the largest log seen.
};

/// A reading at which the target changes what it does, such as a flush point of InnoDB.
struct Threshold {
    Metric metric = Metric::CheckpointAge;
    std::string name;
    double level = absent;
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
    bool isEmbedded = false; ///< It is called in the client's process, and not over a socket.
    std::vector<PhaseSummary> phases;
    double peakMemoryBytes = absent;
    std::vector<TableContents> contents;
    /// In a sweep: its own values of what is varied, and its round, counted from 1.
    Choices variation;
    std::size_t repeat = 1;
    double wallSeconds = 0;                ///< Since its worker was started.
    std::vector<std::string> liveSettings; ///< Those that can be changed while it runs.
    std::vector<Mark> marks;
    Recovery recovery;
    /// The clients of its last phase are at work: it is not draining or reading rows back, say.
    bool isInPhase = false;
    bool lostServer = false; ///< It failed as its server died, hung or could not be reached.
    /// What the target says it has made of a setting, by the setting's name: empty if it ignores
    /// the setting, and missing if it cannot say.
    std::map<std::string, std::string> settingsInEffect;
    std::vector<Threshold> thresholds;
    /// The settings that its profile chose poorly in order to study them. No finding compares such
    /// a trial with another target.
    Choices subjects;
    /// In a tuning run, whose `variation` is what differs from the baseline.
    Role role = Role::None;
    /// The target that has the same engine, reached the other way: through SQL if this one is
    /// embedded, and else by calls. Empty if there is none.
    std::string twin;
    std::vector<ConditionResult> conditions;

    /// Whether its figures come from inside the engine, which times its own waits. Those of any
    /// other server are only what SQL tells.
    bool isSeenFromWithin() const { return isEmbedded || !twin.empty(); }
};

/// A broken condition is one too.
bool hasFault(const TrialSummary& trial);

struct TrialUpdate;

struct Trial {
    TrialSummary summary;
    std::vector<Sample> samples;
    std::vector<Span> spans;
    std::vector<IndexShape> shapes; ///< The latest.
    std::vector<ShapeFrame> replay;
    std::vector<Mark> pins; ///< The user's notes.
    /// While a long run is under way, only some samples and spans before this time are in memory.
    double thinnedUntil = absent;
    OperationLists operations;
    /// In the order of time. A phase's only operation has none, since the phase's own say it all.
    std::vector<OperationSample> operationSamples;

    /// Null if the trial never reached it.
    const PhaseSummary* phase(std::size_t index) const;
    /// A phase's samples, those of its drain included.
    std::span<const Sample> samplesOf(std::size_t phaseIndex) const;
    /// Empty if the phase has none, as in a run from before they were counted.
    std::span<const OperationFigures> operationsOf(std::size_t phaseIndex) const;
    /// Adds all of an update but its summary.
    void add(const TrialUpdate& news);
    /// One update that says all but the pins.
    TrialUpdate asUpdate() const;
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
    std::string version; ///< Of the program that measured it.
    std::string recipe;  ///< What was asked for, encoded, so that it can be run again.
    bool isImported = false;
    std::string description; ///< The profile's.
    /// The parameters, the weights of the mix, the seed and the size.
    std::map<std::string, std::string> workload;
    bool timesRecovery = false;
    std::string name;         ///< The user's own; often empty.
    bool namedServer = false; ///< It was given a server of the user's.
    Review review;
    std::optional<Tuning> tuning;
    std::optional<ReplayFacts> replay; ///< If its main phase plays a log.
    Reference reference;               ///< It has classes if its profile was inferred from a log.
    /// It recorded a server under someone else's load: one trial, with no latencies or operations.
    bool isWatch = false;
};

/// News of one trial. Samples add to those before; a span replaces one with the same start.
struct TrialUpdate {
    TrialSummary summary;
    std::vector<Sample> samples;
    std::vector<Span> spans;
    std::vector<IndexShape> shapes; ///< Empty if there are no new ones.
    std::vector<ShapeFrame> replay;
    /// Only now and then. A phase's list replaces the one before.
    OperationLists operations;
    std::vector<OperationSample> operationSamples;

    /// Makes this say what it and a later update say together.
    void add(const TrialUpdate& later);
};

struct RunUpdate {
    std::optional<RunSummary> summary;
    std::size_t trial = 0;
    std::optional<TrialUpdate> news;
};

constexpr std::size_t trialLimit = 200;

struct Run {
    RunSummary summary;
    std::vector<Trial> trials;
    /// In a tuning run: a trial to show beside the baseline, in the best one's place. It is not
    /// stored.
    std::optional<std::size_t> openedTrial;

    void apply(const RunUpdate& update);
    /// Null between trials.
    const Trial* runningTrial() const;
    /// Whether some target has several trials.
    bool isSweep() const;
    /// Whether it ended otherwise than as planned, and not by the user's wish.
    bool wentWrong() const;
};

/// A time in the local zone: "2026-01-31 14:05".
std::string formatMoment(std::int64_t secondsSince1970);
/// A run's name as it is kept: one line of at most 80 characters.
Result<std::string> checkedRunName(std::string_view name);
/// Whether each of the words is in its number, name, profile, date, status or command, in any case.
bool matches(const RunSummary& run, std::string_view words);

} // namespace fernbench::results
