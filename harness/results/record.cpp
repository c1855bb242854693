#include "harness/results/record.h"

#include <fmt/chrono.h>

#include <algorithm>

namespace fernbench::results {

std::string_view nameOf(State state) {
    static constexpr std::array names{"waiting", "running",     "finished", "stopped",
                                      "failed",  "interrupted", "skipped"};
    const auto index = static_cast<std::size_t>(state);
    return index < names.size() ? names[index] : "failed";
}

const PhaseSummary* Trial::phase(std::size_t index) const {
    return index < summary.phases.size() ? &summary.phases[index] : nullptr;
}

std::span<const Sample> Trial::samplesOf(std::size_t phaseIndex) const {
    return std::ranges::equal_range(samples, phaseIndex, {}, &Sample::phase);
}

void TrialUpdate::add(const TrialUpdate& later) {
    summary = later.summary;
    samples.insert(samples.end(), later.samples.begin(), later.samples.end());
    spans.insert(spans.end(), later.spans.begin(), later.spans.end());
    if (!later.shapes.empty()) {
        shapes = later.shapes;
    }
}

void Run::apply(const RunUpdate& update) {
    if (update.summary) {
        summary = *update.summary;
    }
    if (!update.news) {
        return;
    }
    trials.resize(std::max(trials.size(), update.trial + 1));
    Trial& trial = trials[update.trial];
    const TrialUpdate& news = *update.news;
    trial.summary = news.summary;
    trial.samples.insert(trial.samples.end(), news.samples.begin(), news.samples.end());
    for (const Span& span : news.spans) {
        const auto known = std::find_if(trial.spans.rbegin(), trial.spans.rend(),
                                        [&](const Span& other) { return other.kind == span.kind; });
        if (known != trial.spans.rend() && known->start == span.start) {
            *known = span;
        } else {
            trial.spans.push_back(span);
        }
    }
    if (!news.shapes.empty()) {
        trial.shapes = news.shapes;
    }
}

const Trial* Run::runningTrial() const {
    const auto found = std::ranges::find_if(
        trials, [](const Trial& trial) { return trial.summary.state == State::Running; });
    return found != trials.end() ? &*found : nullptr;
}

std::string formatMoment(std::int64_t secondsSince1970) {
    const std::time_t time = secondsSince1970;
    std::tm local{};
    localtime_r(&time, &local);
    return fmt::format("{:%Y-%m-%d %H:%M}", local);
}

} // namespace fernbench::results
