// The client threads of one phase, and what they count.
#pragma once

#include "harness/results/histogram.h"
#include "harness/run/logical_size.h"
#include "harness/targets/target.h"

#include <deque>
#include <future>

namespace fernbench::run {

/// What the clients did in some stretch of time.
struct Tally {
    struct Gap {
        TimePoint start;
        TimePoint end;
    };

    std::uint64_t rows = 0;
    results::Histogram latencies;
    /// Times between completions: the longest, and those long enough to be stalls.
    Duration longestGap{};
    std::vector<Gap> longGaps;
    /// Since when a transaction has been under way with none completing.
    std::optional<TimePoint> waitingSince;
    /// At a fixed rate, the operations that are due and not done.
    double backlog = results::absent;
};

class ClientGroup {
public:
    /// Starts a thread for each client. The stream and the size must outlive the group. `rate` is
    /// the operations to offer each second; with zero, each follows the last at once.
    ClientGroup(std::vector<std::unique_ptr<targets::Client>> clients,
                workload::PhaseStream& stream, LogicalSize& size, std::uint64_t rate);
    ~ClientGroup() { stop(); }

    /// Makes each client end after its current transaction.
    void stop() { stopping_ = true; }
    /// Whether all have done their timed work, after waiting until this time at most.
    bool waitUntil(TimePoint time);
    /// The first error of any client.
    Status outcome();

    /// Since the last call.
    Tally takeTally();
    TimePoint lastCompletion() const { return lastCompletion_; }

private:
    struct Member {
        std::unique_ptr<targets::Client> client;
        std::mutex mutex;
        Tally tally;
        /// Before its thread ends, if it has the rest of an unwanted result to discard.
        std::once_flag once;
        std::promise<void> timedWork;
        std::future<void> timedWorkDone = timedWork.get_future();
        std::future<Status> work; ///< Last, so that it is waited for before the rest is destroyed.

        void endTimedWork() {
            std::call_once(once, [this] { timedWork.set_value(); });
        }
    };

    Status work(Member& member);
    /// Returns the time from which the transaction's latency counts: when its last operation is
    /// due.
    TimePoint awaitTurn(std::uint64_t operations);
    Status scan(Member& member, std::size_t table, TimePoint start);
    /// Returns the time of the completion before.
    TimePoint noteCompletion(TimePoint now);
    /// `start` is given when a transaction has ended.
    void count(Member& member, std::uint64_t rows, std::optional<TimePoint> start);

    workload::PhaseStream& stream_;
    LogicalSize& size_;
    const double rate_;
    const TimePoint start_ = systemClock().now();
    std::atomic<std::uint64_t> scheduled_ = 0;
    std::atomic<std::uint64_t> done_ = 0;
    std::atomic<int> busy_ = 0;
    std::atomic<bool> stopping_ = false;
    std::atomic<TimePoint> lastCompletion_ = start_;
    std::deque<Member> members_;
};

} // namespace fernbench::run
