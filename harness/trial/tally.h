// What client threads count, and the sampler takes from them ten times a second.
#pragma once

#include "harness/results/format.h"
#include "harness/results/histogram.h"

#include <atomic>
#include <deque>
#include <map>
#include <mutex>
#include <optional>

namespace fernbench::run {

/// Of one operation, or one class of statement.
struct OperationTally {
    std::uint64_t succeeded = 0;
    results::Histogram latencies;
    Duration time{}; ///< The sum of those latencies.
    std::map<int, std::uint64_t> errorsByNumber;
    std::uint64_t retries = 0;
    std::map<std::string, std::uint64_t> leftOutByReason;

    void merge(const OperationTally& other);
};

/// What the clients did in some stretch of time.
struct Tally {
    struct Gap {
        TimePoint start;
        TimePoint end;
        std::uint64_t rowsBefore = 0; ///< Since the phase began.
    };

    std::uint64_t rows = 0;
    results::Histogram latencies;
    /// Times between completions: the longest, and those long enough to be stalls.
    Duration longestGap{};
    std::vector<Gap> longGaps;
    /// The gap that has not ended, so far. There is none once the clients have run out of work.
    std::optional<Gap> openGap;
    /// At a fixed rate, the operations that are due and not done.
    double backlog = results::absent;
    /// Transactions since the phase began.
    std::uint64_t attempts = 0;
    std::uint64_t commits = 0;
    std::uint64_t failures = 0;
    /// By place in the phase's list of operations; only those that came up.
    std::map<std::size_t, OperationTally> operations;
};

/// Any thread may call any method. Clients count apart, so threads that use different ones do not
/// wait for each other.
class TallyCounter {
public:
    /// A transaction or a statement that has just ended.
    struct Ended {
        std::size_t operation = 0;
        /// From which its latency counts. A part of a scan has none.
        std::optional<TimePoint> start;
        std::uint64_t rows = 1;
        int error = 0; ///< MySQL's number. One that failed adds no rows and no latency.
        std::uint64_t retries = 0;
    };

    explicit TallyCounter(std::size_t clients) : clients_(clients) {}

    void count(std::size_t client, const Ended& ended);
    /// A statement of a transaction, which adds to its class and to nothing else.
    void countPart(std::size_t client, std::size_t operation, Duration time, int error);
    /// The reason is a clause with no literal in it, such as "it changes an account".
    void leaveOut(std::size_t client, std::size_t operation, const std::string& reason);
    /// Time in which nothing was asked of the target is no gap.
    void noteIdle(TimePoint now) { noteCompletion(now); }
    TimePoint lastCompletion() const { return lastCompletion_; }

    /// Since the last call, without the backlog and the counts of transactions. There is an open
    /// gap only if some client `isWorking`.
    Tally take(bool isWorking);

private:
    /// On cache lines of its own.
    struct alignas(64) Own {
        std::mutex mutex;
        Tally tally;
        std::map<std::size_t, OperationTally> parts;
    };

    /// Returns the time of the completion before.
    TimePoint noteCompletion(TimePoint now);

    std::deque<Own> clients_;
    std::atomic<std::uint64_t> rows_ = 0;
    std::atomic<TimePoint> lastCompletion_ = systemClock().now();
};

} // namespace fernbench::run
