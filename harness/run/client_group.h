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
};

class ClientGroup {
public:
    /// Starts a thread for each client. The stream and the size must outlive the group.
    ClientGroup(std::vector<std::unique_ptr<targets::Client>> clients,
                workload::PhaseStream& stream, LogicalSize& size);
    ~ClientGroup() { stop(); }

    /// Makes each client end after its current transaction.
    void stop() { stopping_ = true; }
    /// Whether all have ended, after waiting until this time at most.
    bool waitUntil(TimePoint time);
    /// The first error of any client. All must have ended.
    Status outcome();

    /// Since the last call.
    Tally takeTally();

private:
    struct Member {
        std::unique_ptr<targets::Client> client;
        std::mutex mutex;
        Tally tally;
        std::future<Status> work; ///< Last, so that it is waited for before the rest is destroyed.
    };

    Status work(Member& member);
    Status scan(Member& member, std::size_t table, TimePoint start);
    /// `start` is given when a transaction has ended.
    void count(Member& member, std::uint64_t rows, std::optional<TimePoint> start);

    workload::PhaseStream& stream_;
    LogicalSize& size_;
    std::atomic<bool> stopping_ = false;
    std::atomic<TimePoint> lastCompletion_;
    std::deque<Member> members_;
};

} // namespace fernbench::run
