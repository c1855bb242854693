#include "harness/run/observer.h"

#include <algorithm>

namespace fernbench::run {
namespace {
constexpr std::chrono::milliseconds period{100};
constexpr int periodsPerShape = 3;
} // namespace

Observer::Observer(targets::Target& target, Control& control)
    : target_(target), control_(control),
      thread_([this](const std::stop_token& stop) { loop(stop); }) {}

void Observer::loop(const std::stop_token& stop) {
    std::mutex mutex;
    std::condition_variable_any never;
    for (int round = 0; !stop.stop_requested(); ++round) {
        const TimePoint start = systemClock().now();
        {
            const std::lock_guard lock(targetMutex_);
            if (control_.checkpoint.exchange(false)) {
                target_.requestCheckpoint();
            }
            read(round % periodsPerShape == 0);
        }
        // A target that is slow to answer is asked less often, so that asking stays a small load.
        const Duration taken = systemClock().now() - start;
        std::unique_lock lock(mutex);
        never.wait_until(lock, stop, start + std::clamp<Duration>(20 * taken, period, 5 * period),
                         [] { return false; });
    }
}

void Observer::read(bool withShapes) {
    const targets::Observation fresh = target_.observe();
    auto shapes = withShapes ? target_.shapes() : std::vector<results::IndexShape>();
    const std::lock_guard lock(seenMutex_);
    auto& checkpoints = seen_.observation.checkpoints;
    checkpoints.insert(checkpoints.end(), fresh.checkpoints.begin(), fresh.checkpoints.end());
    seen_.observation.readings = fresh.readings;
    if (withShapes) {
        seen_.shapes = std::move(shapes);
    }
}

Observer::Seen Observer::take() {
    const std::lock_guard lock(seenMutex_);
    return std::exchange(seen_, {});
}

void Observer::refresh() {
    const std::lock_guard lock(targetMutex_);
    read(true);
}

std::vector<results::PartSize> Observer::inspect() {
    const std::lock_guard lock(targetMutex_);
    return target_.inspect();
}

void Observer::describe(results::TrialSummary& summary) {
    const std::lock_guard lock(targetMutex_);
    target_.describe(summary);
}

} // namespace fernbench::run
