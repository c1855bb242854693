#include "engine/ft/tree/upkeep.h"

#include <algorithm>

namespace fernbench::ft {
namespace {

// Dirty runs, in percent of the memory budget.
constexpr unsigned writeBackPercent = 50;
constexpr unsigned softDirtyPercent = 60;
constexpr unsigned hardDirtyPercent = 70;

// The inboxes together, in nodes' worth.
constexpr unsigned softInboxNodes = 4;
constexpr unsigned hardInboxNodes = 6;

} // namespace

bool Upkeep::dirtyOver(unsigned percent) const {
    // Arenas, nodes and a loader cannot be written back, so beyond their usual quarter they count
    // too.
    const std::uint64_t budget = options_.memoryBytes;
    const std::uint64_t excess =
        std::clamp(pool_.residentBytes(), budget / 4, budget * 5 / 8) - budget / 4;
    return pool_.dirtyBytes() + excess > budget / 100 * percent;
}

bool Upkeep::inboxOver(unsigned nodes) const {
    return forest_.inboxBytes() > nodes * std::min(options_.nodeBytes, options_.memoryBytes / 16);
}

Result<bool> Upkeep::writeBack() {
    // What a checkpoint waits for must be written anyway, so it goes first.
    if (checkpointer_ != nullptr && FB_TRY(checkpointer_->writeOneRun())) {
        return true;
    }
    const RunPtr run = pool_.takeDirty();
    if (run) {
        FB_TRY(run->write());
    }
    return run != nullptr;
}

Result<bool> Upkeep::work(bool draining) {
    FB_TRY(health());
    const auto mostUrgent = [&](const Version& version, const Claims& claimed) {
        return planFlush(version, claimed, options_, draining || inboxOver(softInboxNodes));
    };
    const bool hurrying = checkpointer_ != nullptr && checkpointer_->isHurrying();
    const bool worked = (hurrying && FB_TRY(watch(checkpointer_->writeOneRun()))) ||
                        (dirtyOver(writeBackPercent) && FB_TRY(watch(writeBack()))) ||
                        FB_TRY(watch(forest_.flush(mostUrgent)));
    if (worked) {
        {
            const std::lock_guard lock(mutex_);
            ++stepsDone_;
        }
        progressed_.notify_all();
    }
    return worked;
}

bool Upkeep::step() {
    return work(false).value_or(false);
}

Result<bool> Upkeep::workOrWait(bool draining) {
    const std::uint64_t seen = stepsDone_;
    if (FB_TRY(work(draining))) {
        return true;
    }
    // Memory is also freed without a step, when a snapshot ends, hence the time limit.
    std::unique_lock lock(mutex_);
    progressed_.wait_for(lock, std::chrono::milliseconds(2), [&] { return stepsDone_ != seen; });
    return false;
}

Status Upkeep::admit() {
    const bool shortOfMemory = dirtyOver(softDirtyPercent);
    if (shortOfMemory || inboxOver(softInboxNodes)) {
        const TimePoint start = options_.clock->now();
        const EventKind cause =
            checkpointer_ != nullptr && checkpointer_->isHurrying()
                ? EventKind::WaitedForCheckpoint
                : (shortOfMemory ? EventKind::WaitedForWriteBack : EventKind::WaitedForFlush);
        do {
            FB_TRY(workOrWait(false));
        } while (dirtyOver(hardDirtyPercent) || inboxOver(hardInboxNodes));
        events_.push({cause, start, options_.clock->now() - start});
    }
    return health();
}

Status Upkeep::settle() {
    while (true) {
        const std::uint64_t seen = stepsDone_;
        const bool wasIdle = !forest_.hasFlushUnderWay();
        if (!FB_TRY(workOrWait(true)) && wasIdle && !forest_.hasFlushUnderWay() &&
            stepsDone_ == seen) {
            return {};
        }
    }
}

Status Upkeep::health() const {
    if (!failed_) {
        return {};
    }
    const std::lock_guard lock(mutex_);
    return Failure(failure_);
}

void Upkeep::recordFailure(const Error& error) {
    const std::lock_guard lock(mutex_);
    if (!failed_) {
        failure_ = error;
        failed_ = true;
    }
}

} // namespace fernbench::ft
