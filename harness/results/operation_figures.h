// The figures of each operation of a mix, and of each class of statement. They are kept apart from
// a trial's summary, which is sent ten times a second and read for every list of the history.
#pragma once

#include "harness/results/format.h"

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace fernbench::results {

/// In a phase. A replay counts the classes past it as one, named `otherClasses`.
constexpr std::size_t operationLimit = 1000;
constexpr std::string_view otherClasses = "(other classes)";
/// So many of a phase's operations, the busiest, also have figures over time.
constexpr std::size_t chartedOperationLimit = 8;

/// Of the transactions or statements that succeeded after the warm-up, in milliseconds.
struct OperationLatency {
    std::uint64_t samples = 0;
    double mean = absent;
    double median = absent;
    double p95 = absent;
    double p99 = absent;
    double max = absent;
    /// A 99% confidence interval of the median.
    double medianLeast = absent;
    double medianMost = absent;
};

/// What a log itself says of a class.
struct LoggedFigures {
    std::uint64_t count = 0;
    double seconds = absent;  ///< Of all its statements. A general log has no times.
    std::uint64_t errors = 0; ///< Statements that failed then, where the log tells that.
};

/// None of its texts may hold a literal from a log.
struct OperationFigures {
    /// An operation that is written in SQL is also counted by the classes of its statements.
    enum class Kind { Operation, Class };

    Kind kind = Kind::Operation;
    std::string name;  ///< The operation's, or the class's fingerprint.
    std::string group; ///< Empty for a phase's first group.
    /// How busy it is expected to be, in any unit. It is the same in all trials, so that they chart
    /// the same operations.
    double weight = 0;
    LoggedFigures logged; ///< In a replay.

    // What the clients counted. The warm-up is in the counts, and not in the rate or the latency.
    std::uint64_t succeeded = 0; ///< Operations, of which a transaction may have a batch.
    std::map<int, std::uint64_t> errorsByNumber; ///< By MySQL's numbers.
    std::uint64_t retries = 0;
    std::map<std::string, std::uint64_t> leftOutByReason; ///< Statements that were not sent.
    double perSecond = absent;
    OperationLatency latency;

    // What a replay adds.
    /// Over all its answers and errors in turn. Only a serial replay has one.
    std::optional<std::uint64_t> answerDigest;
    /// A clause such as "it reads the clock". Then the digests are not compared.
    std::string whyAnswersMayDiffer;
    /// Engines may differ in the AUTO_INCREMENT numbers that some of its statements use up.
    bool maySkipNumbers = false;
    std::string plan; ///< A line for each step. Empty if there is none.

    /// The name, after the group if that is not the first.
    std::string title() const { return group.empty() ? name : group + ": " + name; }
    std::uint64_t errors() const;
    std::uint64_t leftOut() const;
    /// All that came up, whether they succeeded, failed or were left out.
    std::uint64_t count() const { return succeeded + errors() + leftOut(); }
    /// Adds what the clients counted of another, but for its rate and its latency.
    void addCounts(const OperationFigures& other);
};

/// By phase.
using OperationLists = std::map<std::size_t, std::vector<OperationFigures>>;

/// One operation in a fraction of a second. Latencies are absent if none succeeded.
struct OperationSample {
    double seconds = 0; ///< The end of the interval that it covers.
    std::uint32_t phase = 0;
    std::uint32_t operation = 0; ///< Its place in the phase's list.
    float perSecond = 0;
    float errorsPerSecond = 0;
    float latencyMedianMs = 0;
    float latencyP99Ms = 0;
    float latencyMaxMs = 0;
};

/// A fingerprint as it is kept: one that is too long is cut, and ends in a hash of the whole.
std::string keptFingerprint(std::string fingerprint);

/// How a run played a log.
struct ReplayFacts {
    std::uint64_t statements = 0; ///< In the log.
    /// By target: the share of them that it was expected to run, from 0 to 1.
    std::map<std::string, double> coverage;
};

/// A class of statement in the log that a profile was inferred from.
struct ReferenceClass {
    /// What a replay of that log measured on one target.
    struct Replayed {
        std::uint64_t succeeded = 0;
        double medianMs = absent;
        double meanMs = absent;
    };

    std::string fingerprint; ///< As `digest` gives it.
    /// The fingerprint of the profile's statements that stand for it, if that is another.
    std::string sentAs;
    LoggedFigures logged;
    std::map<std::string, Replayed> replayed; ///< By target.
};

/// What an inferred profile is held against. The profile has the log's own figures, and the rest
/// is copied from the history when a run starts.
struct Reference {
    std::vector<ReferenceClass> classes; ///< At most `operationLimit`.
    std::int64_t replayRun = 0;          ///< Zero if the history had no replay of that log.
    std::string replaySpeed;
};

/// One of a profile's conditions, checked after the last phase.
struct ConditionResult {
    enum class Outcome { Held, Broken, NotChecked };

    std::string name;
    Outcome outcome = Outcome::NotChecked;
    std::string detail; ///< A clause on what was found, or on why it was not checked.
};

} // namespace fernbench::results
