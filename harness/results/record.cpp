#include "harness/results/record.h"

#include "engine/base/text.h"

#include <fmt/chrono.h>

#include <algorithm>
#include <utility>

namespace fernbench::results {
namespace {

template <typename Record>
void addOperations(Record& to, const TrialUpdate& news) {
    for (const auto& [phase, list] : news.operations) {
        to.operations[phase] = list;
    }
    to.operationSamples.insert(to.operationSamples.end(), news.operationSamples.begin(),
                               news.operationSamples.end());
}

} // namespace

std::string_view nameOf(State state) {
    static constexpr std::array names{"waiting", "running",     "finished", "stopped",
                                      "failed",  "interrupted", "skipped"};
    const auto index = static_cast<std::size_t>(state);
    return index < names.size() ? names[index] : "failed";
}

std::string PhaseSummary::headline() const {
    return isOneOff ? formatFigure(seconds, Unit::Seconds)
                    : formatFigure(rowsPerSecond(), Unit::PerSecond);
}

double PhaseSummary::compressionRatio() const {
    constexpr double leastLogicalBytes = 1 << 20;
    return diskBytes > 0 && logicalBytes >= leastLogicalBytes && !awaitsWriting
               ? logicalBytes / diskBytes
               : absent;
}

const PhaseSummary* Trial::phase(std::size_t index) const {
    return index < summary.phases.size() ? &summary.phases[index] : nullptr;
}

std::span<const Sample> Trial::samplesOf(std::size_t phaseIndex) const {
    return std::ranges::equal_range(samples, phaseIndex, {}, &Sample::phase);
}

std::span<const OperationFigures> Trial::operationsOf(std::size_t phaseIndex) const {
    const auto found = operations.find(phaseIndex);
    return found != operations.end() ? std::span<const OperationFigures>(found->second)
                                     : std::span<const OperationFigures>();
}

TrialUpdate Trial::asUpdate() const {
    return {summary, samples, spans, shapes, replay, operations, operationSamples};
}

void Trial::add(const TrialUpdate& news) {
    addOperations(*this, news);
    samples.insert(samples.end(), news.samples.begin(), news.samples.end());
    replay.insert(replay.end(), news.replay.begin(), news.replay.end());
    for (const Span& span : news.spans) {
        // Spans of one kind come in the order of their starts.
        const auto known = std::find_if(spans.rbegin(), spans.rend(), [&](const Span& other) {
            return other.kind == span.kind && other.start <= span.start;
        });
        if (known != spans.rend() && known->start == span.start) {
            *known = span;
        } else {
            spans.push_back(span);
        }
    }
    if (!news.shapes.empty()) {
        shapes = news.shapes;
    }
}

void TrialUpdate::add(const TrialUpdate& later) {
    summary = later.summary;
    addOperations(*this, later);
    samples.insert(samples.end(), later.samples.begin(), later.samples.end());
    spans.insert(spans.end(), later.spans.begin(), later.spans.end());
    replay.insert(replay.end(), later.replay.begin(), later.replay.end());
    if (!later.shapes.empty()) {
        shapes = later.shapes;
    }
}

void Run::apply(const RunUpdate& update) {
    if (update.summary) {
        RunSummary before = std::exchange(summary, *update.summary);
        if (before.id != 0 && before.id == summary.id) { // The user may have changed these since.
            summary.name = std::move(before.name);
            summary.review = std::move(before.review);
        }
    }
    if (!update.news) {
        return;
    }
    trials.resize(std::max(trials.size(), update.trial + 1));
    trials[update.trial].summary = update.news->summary;
    trials[update.trial].add(*update.news);
}

bool Run::isSweep() const {
    return summary.tuning || std::ranges::any_of(trials, [](const Trial& trial) {
               return !trial.summary.variation.empty() || trial.summary.repeat > 1;
           });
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

Result<std::string> checkedRunName(std::string_view name) {
    constexpr std::size_t lengthLimit = 80;
    name = trimmed(name);
    if (utf8Length(name).value_or(SIZE_MAX) > lengthLimit ||
        std::ranges::any_of(name, [](unsigned char c) { return c < ' '; })) {
        return invalid("a run's name is one line of at most {} characters, in UTF-8", lengthLimit);
    }
    return std::string(name);
}

bool matches(const RunSummary& run, std::string_view words) {
    const std::string text = lowered(fmt::format(
        "#{} {} {} {} {} {} {}", run.id, run.name, run.profile, formatMoment(run.startedAt),
        nameOf(run.state), run.isImported ? "imported" : "", run.command));
    return std::ranges::all_of(split(lowered(words), ' '), [&](const std::string& word) {
        return text.find(word) != std::string::npos;
    });
}

bool hasFault(const TrialSummary& trial) {
    return std::ranges::count(trial.marks, Mark::Kind::Fault, &Mark::kind) > 0 ||
           std::ranges::count(trial.conditions, ConditionResult::Outcome::Broken,
                              &ConditionResult::outcome) > 0;
}

bool Run::wentWrong() const {
    return summary.state == State::Failed || summary.state == State::Interrupted ||
           // To a search, a trial's fault is only a data point.
           (!summary.tuning && std::ranges::any_of(trials, hasFault, &Trial::summary));
}

} // namespace fernbench::results
