#include "harness/results/storage/replay_reference.h"

#include <map>
#include <ranges>

namespace fernbench::results {
namespace {

/// A target's first finished trial with the settings that were asked for.
bool standsForItsTarget(const TrialSummary& trial) {
    return trial.state == State::Finished && trial.variation.empty() && trial.repeat == 1;
}

/// Those of the reference's classes that the list has, with the same count in its log.
std::map<ReferenceClass*, const OperationFigures*>
matchedClasses(Reference& reference, const std::vector<OperationFigures>& list) {
    std::map<std::string_view, const OperationFigures*> byName;
    for (const OperationFigures& figures : list) {
        byName[figures.name] = &figures;
    }
    std::map<ReferenceClass*, const OperationFigures*> matched;
    for (ReferenceClass& one : reference.classes) {
        const auto found = byName.find(keptFingerprint(one.fingerprint));
        if (found != byName.end() && found->second->logged.count == one.logged.count) {
            matched[&one] = found->second;
        }
    }
    return matched;
}

/// False, with nothing copied, if the list is of another log.
bool copyReplayed(Reference& reference, const std::string& target,
                  const std::vector<OperationFigures>& list) {
    const auto matched = matchedClasses(reference, list);
    double balance = 0;
    for (ReferenceClass& one : reference.classes) {
        if (one.fingerprint != otherClasses) {
            balance += static_cast<double>(one.logged.count) * (matched.contains(&one) ? 1 : -1);
        }
    }
    if (balance <= 0) {
        return false;
    }
    for (const auto& [one, figures] : matched) {
        one->replayed[target] = {figures->succeeded, figures->latency.median,
                                 figures->latency.mean};
    }
    return true;
}

} // namespace

void addReplayedFigures(Reference& reference, History& history) {
    constexpr std::size_t searchedLimit = 50;
    if (reference.classes.empty()) {
        return;
    }
    const std::vector<Run> runs = history.list().value_or(std::vector<Run>());
    std::size_t searched = 0;
    for (const Run& run : runs | std::views::reverse) {
        const RunSummary& summary = run.summary;
        if (!summary.replay || summary.tuning || ++searched > searchedLimit) {
            continue;
        }
        for (std::size_t place = 0; place < run.trials.size(); ++place) {
            const TrialSummary& trial = run.trials[place].summary;
            if (standsForItsTarget(trial) &&
                copyReplayed(reference, trial.target,
                             history.operationsOf(summary.id, place)
                                 .value_or(OperationLists())[summary.mainPhase])) {
                reference.replayRun = summary.id;
            }
        }
        if (reference.replayRun != 0) {
            const auto speed = summary.workload.find("speed");
            reference.replaySpeed = speed != summary.workload.end() ? speed->second : "";
            return;
        }
    }
}

} // namespace fernbench::results
