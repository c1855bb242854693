#include "harness/trial/mark_keeper.h"

#include "harness/results/analysis/entries.h"

#include <algorithm>

namespace fernbench::run {

MarkKeeper::MarkKeeper(const workload::Profile& profile, const std::vector<TimedChange>& schedule,
                       Control& control)
    : settings_(profile.settings), mainPhase_(profile.mainPhase), control_(control) {
    for (const TimedChange& change : schedule) {
        schedule_.emplace(change.seconds, change);
    }
}

void MarkKeeper::follow(results::TrialSummary& trial, const results::Sample& sample,
                        const std::vector<Observer::Change>& changes, TimePoint origin) {
    using Kind = results::Mark::Kind;
    for (const Observer::Change& change : changes) {
        const std::string text = results::shortName(change.name) + " to " + change.value;
        const double seconds = std::max(0.0, toSeconds(change.time - origin));
        const bool isUntimely = change.setting != nullptr &&
                                change.setting->is(&workload::Settings::rate) &&
                                (sample.phase != mainPhase_ || sample.inDrain);
        const Status outcome =
            isUntimely ? invalid("a rate is offered only in the main phase") : change.outcome;
        if (outcome) {
            change.setting->copy(change.after, settings_);
            trial.marks.push_back({Kind::Change, seconds, text, {change.name, change.value}});
        } else {
            trial.marks.push_back(
                {Kind::RefusedChange, seconds,
                 fmt::format("{} was refused: {}", text, outcome.error().message)});
        }
        ++answered_;
    }
    const results::PhaseSummary& phase = trial.phases.back();
    for (; sample.phase == mainPhase_ && !sample.inDrain && !schedule_.empty() &&
           phase.seconds >= schedule_.begin()->first;
         schedule_.erase(schedule_.begin())) {
        control_.change(schedule_.begin()->second.name, schedule_.begin()->second.value);
        ++scheduled_;
    }
    if (!hasOutgrown_ && std::fmax(phase.logicalBytes, phase.diskBytes) >=
                             static_cast<double>(settings_.memoryBytes)) {
        hasOutgrown_ = true;
        trial.marks.push_back({Kind::Outgrown, sample.seconds, "data outgrows memory"});
    }
    // Overload begins a second's work behind, and ends when that has been made up.
    const auto batch = static_cast<double>(settings_.batch * settings_.threads);
    const double behind = sample.readings[results::Metric::Backlog] - batch;
    if (!isOverloaded_ && behind > static_cast<double>(settings_.rate) && settings_.rate > 0) {
        isOverloaded_ = true;
        trial.marks.push_back({Kind::Overload, sample.seconds, "overloaded"});
    }
    isOverloaded_ = isOverloaded_ && !(behind <= 0);
}

void MarkKeeper::addNotes(results::TrialSummary& trial) const {
    for (const auto& [seconds, change] : schedule_) {
        trial.notes.push_back(
            fmt::format("The main phase ended before {} was due to change.", change.name));
    }
    if (answered_ > scheduled_) {
        trial.notes.emplace_back("Its command does not repeat the changes that were made by hand.");
    }
}

} // namespace fernbench::run
