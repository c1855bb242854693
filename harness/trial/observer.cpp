#include "harness/trial/observer.h"

#include "engine/base/text.h"
#include "harness/workspace/system_files.h"

#include <algorithm>

namespace fernbench::run {
namespace {
constexpr std::chrono::milliseconds period{100};
constexpr int periodsPerShape = 3;
/// A large tree is walked less often, so that its pictures take little of a core.
constexpr int restPerShape = 40;
constexpr Duration longestRest = std::chrono::seconds(5);
/// Enough to draw any level at the width of a panel.
constexpr std::size_t cellsPerLevel = 512;
constexpr std::size_t cellsPerFullLevel = 250'000;
} // namespace

void addDifferences(targets::Observation& seen, const targets::Observation& earlier) {
    using results::FromTotal;
    using results::Metric;
    const auto growth = [](double now, double before) {
        return now >= before ? now - before : results::absent;
    };
    const double seconds = toSeconds(seen.time - earlier.time);
    for (const results::MetricInfo& row : results::metrics) {
        const double grown = growth(seen.totals[row.metric], earlier.totals[row.metric]);
        if (row.fromTotal == FromTotal::Growth) {
            seen.readings[row.metric] = grown;
        } else if (row.fromTotal != FromTotal::Never && seconds >= toSeconds(period) / 2) {
            seen.readings[row.metric] =
                (row.fromTotal == FromTotal::PercentOfTime ? 100 : 1) * grown / seconds;
        }
    }
    if (const double requests = growth(seen.totals.cacheRequests, earlier.totals.cacheRequests);
        requests > 0) {
        seen.readings[Metric::CacheHitRate] =
            100 * std::max(1 - seen.readings[Metric::CacheMisses] / requests, 0.0);
    }
    for (std::size_t i = 0; i < results::waitNames.size(); ++i) {
        const auto kind = static_cast<results::Wait>(i);
        // A wait is counted when it ends, so a long one began before the earlier reading.
        if (const double waited = growth(seen.totals[kind], earlier.totals[kind]); waited > 0) {
            seen.waits.push_back(
                {kind, std::min(earlier.time, seen.time - fromSeconds(waited)), seen.time, waited});
        }
    }
}

Observer::Observer(targets::Target& target, Control& control, workload::Settings settings,
                   workload::SettingList live)
    : target_(target), control_(control), settings_(std::move(settings)), live_(std::move(live)),
      thread_([this](const std::stop_token& stop) { loop(stop); }) {}

void Observer::loop(const std::stop_token& stop) {
    std::mutex mutex;
    std::condition_variable_any never;
    TimePoint nextShapes;
    for (int round = 0; !stop.stop_requested(); ++round) {
        const TimePoint start = systemClock().now();
        {
            const std::lock_guard lock(targetMutex_);
            if (control_.checkpoint.exchange(false)) {
                target_.requestCheckpoint();
            }
            for (const auto& [name, value] : control_.takeChanges()) {
                change(name, value);
            }
            const TimePoint asked = systemClock().now();
            const bool withShapes = round % periodsPerShape == 0 && asked >= nextShapes;
            if (const Duration walked = read(withShapes); withShapes) {
                nextShapes = asked + std::min(restPerShape * walked, longestRest);
            }
        }
        // A target that is slow to answer is asked less often, so that asking stays a small load.
        const Duration taken = systemClock().now() - start;
        std::unique_lock lock(mutex);
        never.wait_until(lock, stop, start + std::clamp<Duration>(20 * taken, period, 5 * period),
                         [] { return false; });
    }
}

void Observer::change(const std::string& name, const std::string& value) {
    const TimePoint time = systemClock().now();
    const auto live = std::ranges::find(live_, name, &workload::SettingInfo::name);
    const workload::SettingInfo* setting = live != live_.end() ? *live : nullptr;
    const auto apply = [&]() -> Status {
        if (setting == nullptr) {
            return invalid("this target can change only {} while it runs",
                           join(namesOf(live_), ", "));
        }
        workload::Settings next = settings_;
        FB_TRY(next.set(name, value));
        if (next.memoryBytes > settings_.memoryBytes &&
            static_cast<double>(next.memoryBytes) > totalMemoryBytes()) {
            return invalid("this machine has only {} of memory",
                           formatFigure(totalMemoryBytes(), results::Unit::Bytes));
        }
        // The rate is the clients' own.
        FB_TRY(setting->is(&workload::Settings::rate) ? Status() : target_.change(next, *setting));
        settings_ = std::move(next);
        return {};
    };
    const Status outcome = apply();
    const std::lock_guard lock(seenMutex_);
    seen_.changes.push_back(
        {time, name, outcome ? setting->spell(settings_) : value, outcome, setting, settings_});
}

Duration Observer::read(bool withShapes) {
    const TimePoint time = systemClock().now();
    targets::Observation fresh = target_.observe();
    fresh.time = time;
    const TimePoint observed = systemClock().now();
    auto shapes = withShapes ? target_.shapes(cellsPerLevel) : std::vector<results::IndexShape>();
    const Duration walked = systemClock().now() - observed;
    const std::lock_guard lock(seenMutex_);
    const targets::Observation& untaken = seen_.observation;
    fresh.checkpoints.insert(fresh.checkpoints.begin(), untaken.checkpoints.begin(),
                             untaken.checkpoints.end());
    fresh.waits.insert(fresh.waits.end(), untaken.waits.begin(), untaken.waits.end());
    seen_.observation = std::move(fresh);
    if (withShapes) {
        seen_.shapes = std::move(shapes);
    }
    return walked;
}

Observer::Seen Observer::take() {
    const std::lock_guard lock(seenMutex_);
    if (seen_.observation.time > taken_.time) {
        addDifferences(seen_.observation, taken_);
        taken_ = {.totals = seen_.observation.totals, .time = seen_.observation.time};
    }
    return std::exchange(seen_, {});
}

std::vector<results::IndexShape> Observer::shapesInFull() {
    const std::lock_guard lock(targetMutex_);
    return target_.shapes(cellsPerFullLevel);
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
