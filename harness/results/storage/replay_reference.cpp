#include "harness/results/storage/replay_reference.h"

#include "harness/results/analysis/class_comparison.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <utility>

namespace fernbench::results {
namespace {

/// With only its finished trials that have the settings which were asked for, and their classes.
Run withPlainTrials(Run run, History& history) {
    std::vector<Trial> all = std::exchange(run.trials, {});
    run.summary.review.baseline.reset();
    for (std::size_t place = 0; place < all.size(); ++place) {
        if (all[place].summary.state == State::Finished && all[place].summary.variation.empty()) {
            run.trials.emplace_back(std::move(all[place])).operations =
                history.operationsOf(run.summary.id, place).value_or(OperationLists());
        }
    }
    return run;
}

/// Over its repeats, as the replay's own table has them.
std::vector<OperationFigures> classesOf(const Variant& variant) {
    const OperationComparison alone = compareOperations({variant}, "");
    std::vector<OperationFigures> list(alone.rows.size());
    std::ranges::transform(alone.rows, list.begin(), &ComparedOperation::first);
    return list;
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
        const Run plain = withPlainTrials(run, history);
        for (const Variant& variant : variantsOf({&plain, 1})) {
            if (copyReplayed(reference, variant.first().target, classesOf(variant))) {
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
