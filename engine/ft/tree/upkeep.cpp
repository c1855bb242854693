#include "engine/ft/tree/upkeep.h"

#include <algorithm>
#include <thread>

namespace fernbench::ft {
namespace {

// Dirty runs, as shares of the memory budget.
constexpr double writeBackShare = 0.5;
constexpr double softDirtyShare = 0.56;
constexpr double hardDirtyShare = 0.76;
constexpr double usualResidentShare = 1.0 / 16;
// The inboxes together, in nodes' worth.
constexpr double softInboxNodes = 3;
constexpr double hardInboxNodes = 10;

} // namespace

double Upkeep::dirtyShare() const {
    // Arenas, nodes and a loader cannot be written back. Beyond their usual share they lower the
    // hard limit by what they take, and the others in proportion.
    const auto budget = static_cast<double>(options_.memoryBytes);
    const double excess =
        std::clamp(static_cast<double>(pool_.residentBytes()) / budget - usualResidentShare, 0.0,
                   hardDirtyShare / 2);
    return static_cast<double>(pool_.dirtyBytes()) / budget * hardDirtyShare /
           (hardDirtyShare - excess);
}

double Upkeep::memoryPressure() const {
    return (dirtyShare() - softDirtyShare) / (hardDirtyShare - softDirtyShare);
}

double Upkeep::inboxPressure() const {
    const auto nodeBytes =
        static_cast<double>(std::min(options_.nodeBytes, options_.memoryBytes / 24));
    return (static_cast<double>(forest_.inboxBytes()) / nodeBytes - softInboxNodes) /
           (hardInboxNodes - softInboxNodes);
}

// Halfway, it holds a writer to about 100 MB/s. Pauses too short to sleep are saved up.
void Upkeep::pause(std::uint64_t bytes, double pressure) {
    constexpr double secondsPerByte = 10e-9;
    constexpr double longestSeconds = 0.01;
    constexpr Duration shortest = std::chrono::microseconds(200);
    const double seconds = static_cast<double>(bytes) * secondsPerByte * pressure / (1 - pressure);
    owedPause_ += fromSeconds(std::min(seconds, longestSeconds)).count();
    if (owedPause_ >= shortest.count()) {
        std::this_thread::sleep_for(Duration(owedPause_.exchange(0)));
    }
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

bool Upkeep::isQuiet() {
    const TimePoint now = options_.clock->now();
    if (const std::uint64_t last = forest_.lastCommit(); last != lastSeenCommit_) {
        lastSeenCommit_ = last;
        lastSeenAt_ = now;
        hasServedReads_ = false;
    }
    return now - lastSeenAt_ >= std::chrono::milliseconds(100);
}

Result<bool> Upkeep::work(bool draining, bool mayServeReads) {
    FB_TRY(health());
    const auto mostUrgent = [&](const Version& version, const Claims& claimed) {
        auto job = planFlush(version, claimed, options_, draining || inboxPressure() > 0,
                             checkpointer_ == nullptr);
        // One at a time, which leaves the readers a processor.
        const bool quiet = isQuiet();
        if (!job && mayServeReads && claimed.empty()) {
            job = planFlushForReads(version, options_, pool_.slowPaths(), quiet);
            hasServedReads_ |= job && quiet;
        } else if (job && hasServedReads_) { // Such a flush has filled a node.
            job->isForReads = true;
        }
        return job;
    };
    const bool hurrying = checkpointer_ != nullptr && checkpointer_->isHurrying();
    const bool worked = (hurrying && FB_TRY(watch(checkpointer_->writeOneRun()))) ||
                        (dirtyShare() > writeBackShare && FB_TRY(watch(writeBack()))) ||
                        forest_.freezeOldArena() || FB_TRY(watch(forest_.flush(mostUrgent)));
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
    return work(false, true).value_or(false);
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

Status Upkeep::admit(std::uint64_t bytes) {
    const auto pressureNow = [this] { return std::max(memoryPressure(), inboxPressure()); };
    if (const double pressure = pressureNow(); pressure > 0) {
        const bool shortOfMemory = memoryPressure() > inboxPressure();
        const TimePoint start = options_.clock->now();
        const EventKind cause =
            checkpointer_ != nullptr && checkpointer_->isHurrying()
                ? EventKind::WaitedForCheckpoint
                : (shortOfMemory ? EventKind::WaitedForWriteBack : EventKind::WaitedForFlush);
        if (hasOwnThreads_ && bytes > 0 && pressure < 1) {
            pause(bytes, pressure);
        } else {
            do {
                FB_TRY(workOrWait(false));
            } while (pressureNow() >= 1);
        }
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
        failure_.kind = ErrorKind::EarlierFailure;
        failed_ = true;
    }
}

} // namespace fernbench::ft
