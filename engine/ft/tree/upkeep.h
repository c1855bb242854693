// The work that keeps a store within its limits, and the back-pressure when it falls behind.
#pragma once

#include "engine/ft/tree/checkpointer.h"

#include <condition_variable>

namespace fernbench::ft {

/// Any thread may call any method.
class Upkeep {
public:
    Upkeep(Forest& forest, RunPool& pool, EventQueue& events, bool hasOwnThreads)
        : forest_(forest), pool_(pool), options_(pool.options()), events_(events),
          hasOwnThreads_(hasOwnThreads) {}

    /// There is none during recovery. Call this before other threads start.
    void attach(Checkpointer& checkpointer) { checkpointer_ = &checkpointer; }

    /// One write-back or flush, whichever is needed more, or else a flush for readers; false if
    /// there was nothing to do.
    bool step();

    /// Called before each commit. Above a soft limit the writer pauses, for longer the nearer the
    /// hard limit is, which slows it evenly to the rate at which work drains. Above that it does
    /// the work itself.
    Status admit(std::uint64_t bytes = 0);
    /// Returns when no flush is due or under way.
    Status settle();

    /// The first failure of any write, sync or flush, as an `EarlierFailure`. It stays.
    Status health() const;
    void recordFailure(const Error& error);
    /// Passes a result through, and keeps its error if it is the first.
    template <typename T>
    Result<T> watch(Result<T> result) {
        if (!result) {
            recordFailure(result.error());
        }
        return result;
    }

private:
    Result<bool> work(bool draining, bool mayServeReads = false);
    Result<bool> writeBack();
    /// Does a step, or else waits for another thread to finish one.
    Result<bool> workOrWait(bool draining);
    /// Whether no commit has come for a while. It needs the forest's lock.
    bool isQuiet();
    double dirtyShare() const;
    /// These two are 0 at the soft limit, and 1 at the hard one.
    double memoryPressure() const;
    double inboxPressure() const;
    void pause(std::uint64_t bytes, double pressure);

    Forest& forest_;
    RunPool& pool_;
    const LiveOptions& options_;
    EventQueue& events_;
    const bool hasOwnThreads_;
    Checkpointer* checkpointer_ = nullptr;
    std::atomic<Duration::rep> owedPause_ = 0;
    // Under the forest's lock.
    std::uint64_t lastSeenCommit_ = 0;
    TimePoint lastSeenAt_;
    bool hasServedReads_ = false; ///< Since that commit.

    mutable std::mutex mutex_;
    std::condition_variable progressed_;
    std::atomic<std::uint64_t> stepsDone_ = 0;
    std::atomic<bool> failed_ = false;
    Error failure_;
};

} // namespace fernbench::ft
