// Makes a version durable: it pins one at a commit boundary, writes its dirty runs and nodes,
// syncs, names it in the superblock, and then trims the log. Only `Pacing::Blocking` stops the
// writers meanwhile.
#pragma once

#include "engine/ft/storage/log_writer.h"
#include "engine/ft/storage/superblock.h"
#include "engine/ft/tree/forest.h"
#include "engine/ft/tree/version_file.h"

namespace fernbench::ft {

/// Any thread may call any method. After an error it must not be used again.
class Checkpointer {
public:
    Checkpointer(Forest& forest, RunPool& pool, LogWriter& log, EventQueue& events,
                 std::mutex& commitMutex, std::uint64_t generation, StoredVersion stored);

    /// Does the next piece of the timed checkpoint, if one is due; false if none is.
    Result<bool> step();
    /// Finishes the checkpoint under way, and makes another if commits have come since it began.
    /// With `leavesOldLog`, `step` removes that, a little at a time.
    Status checkpointNow(bool leavesOldLog = false);
    /// Makes `step` start a checkpoint, or hurry the one under way.
    void request() { requested_ = true; }
    /// Of the last superblock that it has begun to write, or else of the one it started from.
    std::uint64_t generation() {
        const std::lock_guard lock(mutex_);
        return generation_;
    }

    /// Whether other background work should yield to the checkpoint's writes.
    bool isHurrying() const { return hurrying_; }
    /// Whether commits must wait for the checkpoint under way. It is set under the commit lock.
    bool blocksCommits() const { return blocking_; }
    /// Returns when that checkpoint has ended, and helps it there. Not under the commit lock.
    Status awaitBlockingCheckpoint();
    /// Writes one of the runs that the checkpoint is waiting for; false if there is none.
    Result<bool> writeOneRun();

private:
    struct Pending {
        Forest::Pinned pinned;
        std::uint64_t firstSegment = 0;
        TimePoint start;
        std::uint64_t dirtyBytes = 0;
        Duration replayTime{}; ///< At its start.
    };

    Status begin();
    bool isUpToDate() const;
    bool isAheadOfPace() const;
    /// About how long it would take to replay all commits since the opening.
    Duration replayTime() const;
    /// How much of the recovery target has been used since the replay time was `since`.
    double targetShare(Duration since) const;
    bool nearsTarget() const;
    Status finish();

    Forest& forest_;
    RunPool& pool_;
    const LiveOptions& options_;
    LogWriter& log_;
    EventQueue& events_;
    std::mutex& commitMutex_;
    std::atomic<bool> requested_ = false;
    std::atomic<bool> hurrying_ = false;
    std::atomic<bool> blocking_ = false;

    std::mutex mutex_;
    Status outcome_;
    std::optional<Pending> pending_;
    TimePoint lastStart_;
    Duration storedReplayTime_; ///< At the start of the last checkpoint that took effect.
    bool hasFreedSpace_ = false;
    std::uint64_t generation_;
    StoredVersion stored_;
    std::weak_ptr<const Version> storedVersion_;
    std::optional<std::uint64_t> storedSequence_; ///< Empty until the first since opening.

    std::mutex runsMutex_;
    std::vector<RunPtr> unwritten_;
    std::atomic<std::uint64_t> unwrittenBytes_ = 0;
};

} // namespace fernbench::ft
