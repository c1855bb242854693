#include "engine/ft/tree/checkpointer.h"

#include <algorithm>
#include <thread>

namespace fernbench::ft {
namespace {

/// Shorter free stretches are soon used again, so giving them back would only cost time.
constexpr std::uint64_t discardedLengthBytes = mebibyte;
/// Of old log, in one step. An idle task takes a hundred steps a second.
constexpr std::uint64_t removedLogBytes = 4 * mebibyte;
/// A checkpoint starts once a replay would take so much of the recovery target, and is paced to end
/// before it takes so much more. The rest is for opening the store, and for the estimate's error.
constexpr double startingTargetShare = 0.6;
constexpr double writingTargetShare = 0.2;
/// A recovery ends by writing what is dirty. That may take so much before it hastens the start.
constexpr double closingTargetShare = 0.1;

unsigned workingThreads(const LiveOptions& options) {
    static const unsigned processors = std::max(1U, std::thread::hardware_concurrency());
    return std::min(processors, options.flushThreads);
}

} // namespace

Checkpointer::Checkpointer(Forest& forest, RunPool& pool, LogWriter& log, EventQueue& events,
                           std::mutex& commitMutex, std::uint64_t generation, StoredVersion stored)
    : forest_(forest), pool_(pool), options_(pool.options()), log_(log), events_(events),
      commitMutex_(commitMutex), lastStart_(options_.clock->now()), storedReplayTime_(replayTime()),
      generation_(generation), stored_(std::move(stored)) {}

Status Checkpointer::begin() {
    FB_CHECK(!pending_);
    const Pacing pacing = options_.pacing;
    Pending pending{.start = options_.clock->now(), .replayTime = replayTime()};
    LogWriter::Segment segment = FB_TRY(log_.createSegment());
    pending.firstSegment = segment.number;
    {
        // The version and the log are cut at the same commit, or an upsert would replay twice.
        const std::lock_guard lock(commitMutex_);
        pending.pinned = forest_.sealArenas();
        FB_CHECK(pending.pinned.sequence == log_.lastSequence());
        log_.switchTo(std::move(segment));
        blocking_ = pacing == Pacing::Blocking;
    }
    events_.push({EventKind::CheckpointBegan, pending.start});
    std::vector<RunPtr> runs = dirtyRuns(*pending.pinned.version);
    pending.dirtyBytes = rawBytes(runs);
    lastStart_ = pending.start;
    hurrying_ = pacing != Pacing::Paced;

    const std::lock_guard lock(runsMutex_);
    FB_CHECK(unwritten_.empty() && unwrittenBytes_ == 0);
    unwritten_ = std::move(runs);
    unwrittenBytes_ = pending.dirtyBytes;
    pending_ = std::move(pending);
    return {};
}

Result<bool> Checkpointer::writeOneRun() {
    std::unique_lock lock(runsMutex_);
    if (unwritten_.empty()) {
        return false;
    }
    const auto replaced = std::ranges::find_if(unwritten_, &Run::isReplaced);
    if (replaced != unwritten_.end()) {
        std::swap(*replaced, unwritten_.back());
    }
    const RunPtr run = std::move(unwritten_.back());
    unwritten_.pop_back();
    unwrittenBytes_ -= rawBytes(run);
    lock.unlock();
    FB_TRY(run->write());
    return true;
}

// Flushes count too, since the space that they free is held until a checkpoint.
bool Checkpointer::isUpToDate() const {
    const Forest::Pinned now = forest_.pin();
    return storedSequence_ == now.sequence && storedVersion_.lock() == now.version;
}

// Flushing took what it would take again. Reading and sorting the log goes by its size.
Duration Checkpointer::replayTime() const {
    constexpr double secondsPerByte = 1.5e-9;
    return pool_.upkeepTime() / workingThreads(options_) +
           fromSeconds(secondsPerByte * static_cast<double>(log_.appendedBytes()));
}

double Checkpointer::targetShare(Duration since) const {
    const Duration target = options_.recoveryTarget;
    return target > Duration(0) ? toSeconds(replayTime() - since) / toSeconds(target) : 0;
}

bool Checkpointer::nearsTarget() const {
    constexpr double secondsPerDirtyByte = 2.5e-9;
    const Duration target = options_.recoveryTarget;
    if (target == Duration(0) || log_.lastSequence() == storedSequence_) {
        return false;
    }
    const double closing = secondsPerDirtyByte * static_cast<double>(pool_.dirtyBytes()) /
                           workingThreads(options_) / toSeconds(target);
    return targetShare(storedReplayTime_) + std::max(closing - closingTargetShare, 0.0) >=
           startingTargetShare;
}

bool Checkpointer::isAheadOfPace() const {
    const double timeUsed = std::max(toSeconds(options_.clock->now() - pending_->start) /
                                         (toSeconds(options_.checkpointInterval) / 2),
                                     targetShare(pending_->replayTime) / writingTargetShare);
    const auto left = static_cast<double>(unwrittenBytes_);
    return left > 0 && left < static_cast<double>(pending_->dirtyBytes) * (1 - timeUsed);
}

Status Checkpointer::finish() {
    FB_CHECK(pending_ && pending_->pinned.sequence >= storedSequence_.value_or(0));
    while (FB_TRY(writeOneRun())) {
    }
    hurrying_ = false;
    StoredVersion written = FB_TRY(writeVersion(*pending_->pinned.version, pool_));
    File& file = pool_.file().file();
    FB_TRY(file.sync());
    if (options_.beforeCheckpointEnds) {
        options_.beforeCheckpointEnds(pending_->start);
    }
    const Superblock superblock{++generation_, pending_->pinned.sequence, pending_->firstSegment,
                                written.directory};
    if (Status named = writeSuperblock(file, superblock); !named) {
        // The disk may now name either version, so neither's space may be reused.
        stored_.extents.insert(stored_.extents.end(), written.extents.begin(),
                               written.extents.end());
        return named;
    }
    // What the last checkpoint freed and nothing has used since. What this one frees will mostly be
    // used again soon.
    const Status discarded = pool_.file().discardFree(discardedLengthBytes);
    hasFreedSpace_ = true;
    stored_ = std::move(written);
    storedVersion_ = pending_->pinned.version;
    storedSequence_ = superblock.sequence;
    storedReplayTime_ = pending_->replayTime;
    const TimePoint start = pending_->start;
    pending_.reset();
    blocking_ = false;

    FB_TRY(discarded);
    FB_TRY(log_.removeRetired(UINT64_MAX));
    FB_TRY(log_.retire(superblock.sequence));
    FB_TRY(log_.removeRetired(removedLogBytes));
    events_.push({EventKind::CheckpointEnded, start, options_.clock->now() - start});
    return {};
}

Result<bool> Checkpointer::step() {
    const std::lock_guard lock(mutex_);
    FB_TRY(outcome_);
    const bool requested = requested_.exchange(false);
    const bool urgent = requested || log_.segmentBytes() >= options_.logLimitBytes;
    if (!pending_) {
        const bool due = options_.clock->now() - lastStart_ >= options_.checkpointInterval.load();
        if (!urgent && !nearsTarget() && !(due && !isUpToDate())) {
            outcome_ = due && std::exchange(hasFreedSpace_, false)
                           ? pool_.file().discardFree(discardedLengthBytes)
                           : log_.removeRetired(removedLogBytes);
            FB_TRY(outcome_);
            return false;
        }
        outcome_ = begin();
        FB_TRY(outcome_);
    }
    if (urgent || targetShare(storedReplayTime_) >= 1) {
        hurrying_ = true;
    }
    if (!hurrying_ && isAheadOfPace()) {
        return false;
    }
    if (!FB_TRY(writeOneRun())) {
        outcome_ = finish();
        FB_TRY(outcome_);
    }
    return true;
}

Status Checkpointer::awaitBlockingCheckpoint() {
    const std::lock_guard lock(mutex_);
    if (outcome_ && blocking_) {
        outcome_ = finish();
    }
    return outcome_;
}

Status Checkpointer::checkpointNow(bool leavesOldLog) {
    const std::lock_guard lock(mutex_);
    if (outcome_ && pending_) {
        hurrying_ = true;
        outcome_ = finish();
    }
    lastStart_ = options_.clock->now(); // The interval begins anew, also with nothing to write.
    if (outcome_ && !isUpToDate()) {
        outcome_ = begin();
        if (outcome_) {
            hurrying_ = true;
            outcome_ = finish();
        }
    }
    if (outcome_ && !leavesOldLog) {
        outcome_ = log_.removeRetired(UINT64_MAX);
    }
    if (outcome_ && std::exchange(hasFreedSpace_, false)) {
        outcome_ = pool_.file().discardFree(discardedLengthBytes);
    }
    return outcome_;
}

} // namespace fernbench::ft
