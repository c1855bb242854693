#include "harness/results/analysis/tuning_answer.h"

#include "engine/base/text.h"
#include "harness/results/analysis/evidence.h"
#include "harness/results/analysis/limits.h"
#include "harness/results/analysis/operation_findings.h"
#include "harness/results/analysis/tuning_winners.h"
#include "harness/settings/setting_table.h"

#include <fmt/format.h>

#include <algorithm>

namespace fernbench::results {

namespace {

std::string missesOf(const Run& run, const TrialPlaces& trials, const Figures& figures,
                     const std::vector<Limit>& limits) {
    std::vector<std::string> parts(limits.size());
    std::ranges::transform(limits, parts.begin(), [&](const Limit& limit) {
        return describeMiss(run, trials, figures, limit);
    });
    return withAnd(parts);
}

/// "throughput from 30.1K/s to 54.2K/s"
std::string goalMove(const Goal& goal, const TargetTuning& target) {
    const char* noun = goal.figure == Limit::Figure::Written   ? "the bytes "
                       : goal.figure == Limit::Figure::Stalled ? "the time "
                                                               : "";
    return fmt::format("{}{} from {} to {}", noun, nameOf(goal.figure),
                       formatFigure(target.baseline[goal.figure], goal.figure),
                       formatFigure(target.finalist[goal.figure], goal.figure));
}

std::string improvementOf(const Run& run, const TargetTuning& target) {
    const Tuning& tuning = *run.summary.tuning;
    const std::string changes = counted(target.changes.size(), "change");
    const char* ending = target.changes.size() == 1 ? "s" : "";
    if (!isKnown(target.baseline[tuning.goal.figure])) {
        return fmt::format("With {}, {} is {}. The baseline did not finish its rounds, so no gain "
                           "can be given.",
                           changes, nameOf(tuning.goal.figure),
                           formatFigure(target.finalist[tuning.goal.figure], tuning.goal.figure));
    }
    const std::string broken =
        missesOf(run, roundsOf(run, target).baseline, target.baseline, target.brokenByBaseline);
    if (broken.empty() || target.gain.least > 1) {
        return fmt::format("{} take{} {}, a gain of {}{}.{}", changes, ending,
                           goalMove(tuning.goal, target), formatGain(target.gain),
                           tuning.limits.empty() ? "" : ", within the limits",
                           broken.empty() ? "" : fmt::format(" The baseline misses {}.", broken));
    }
    return fmt::format("{} meet{} the limits, where the baseline misses {}. That takes {}, {} {}.",
                       changes, ending, broken, goalMove(tuning.goal, target),
                       target.gain.most < 1 ? "a loss at" : "which may be noise at",
                       formatGain(target.gain));
}

/// What became of the finalist, as the end of a sentence.
std::string fateOfFinalist(const Run& run, const TargetTuning& target, const Rounds& rounds) {
    if (!isKnown(target.finalist[run.summary.tuning->goal.figure])) {
        return "failed";
    }
    if (!target.missedByFinalist.empty()) {
        return "missed " + missesOf(run, rounds.finalist, target.finalist, target.missedByFinalist);
    }
    if (!std::isfinite(target.gain.centre)) {
        return "had no baseline to be compared with";
    }
    const char* doubt = target.gain.least > 1 ? "but the notes give a reason to doubt it"
                                              : "which is no proven gain";
    return fmt::format("gave {}, {}", formatGain(target.gain),
                       target.gain.most < 1 ? "which is a loss" : doubt);
}

std::string noImprovementOf(const Run& run, const TargetTuning& target) {
    const Limit::Figure goal = run.summary.tuning->goal.figure;
    const Rounds rounds = roundsOf(run, target);
    const std::size_t tried = triedCount(run, target);
    if (tried == 0) {
        return fmt::format(
            "The budget was too short to {}, so nothing better than what you have is known.",
            isKnown(spreadOf(run, trialsOf(run, target), goal).centre) ? "try other settings"
                                                                       : "measure anything");
    }
    std::string text = "No better than what you have";
    if (rounds.baseline.size() < 2) {
        text += ", but the budget was too short to confirm other settings.";
    } else if (rounds.finalist.empty()) {
        text += fmt::format(". In {} of other settings, none was shown to beat its {} of {}.",
                            counted(tried, "trial"), nameOf(goal),
                            formatFigure(target.baseline[goal], goal));
    } else {
        text += fmt::format(". In {}, the finalist {}.", counted(rounds.count(), "fresh round"),
                            fateOfFinalist(run, target, rounds));
    }
    const std::string broken =
        missesOf(run, rounds.baseline, target.baseline, target.brokenByBaseline);
    return broken.empty() ? text : fmt::format("{} The baseline misses {}.", text, broken);
}

std::string nearestMissOf(const Run& run, const TargetTuning& target) {
    const Rounds rounds = roundsOf(run, target);
    const std::size_t tried = triedCount(run, target);
    const bool isBaseline = target.changes.empty();
    const std::string misses = missesOf(run, isBaseline ? rounds.baseline : rounds.finalist,
                                        target.finalist, target.missedByFinalist);
    return fmt::format(
        "Nothing meets these limits{}. The nearest miss{} {}.",
        tried == 0 ? ", but the budget was too short to try other settings"
                   : fmt::format(" in {} of other settings", counted(tried, "trial")),
        isBaseline ? " is the baseline, which"
                   : fmt::format(", with {},", counted(target.changes.size(), "change")),
        misses.empty() ? "did not finish its rounds" : "misses " + misses);
}

std::string openAnswerOf(const Run& run, const TargetTuning& target, Reader reader) {
    using Stage = TargetTuning::Stage;
    for (const Trial& trial : run.trials) {
        if (trial.summary.target == target.target && trial.summary.state == State::Skipped) {
            return fmt::format("It was skipped: {}.", worded(trial.summary.message, reader));
        }
    }
    const TrialPlaces own = trialsOf(run, target);
    const auto countOf = [&](State state) -> std::size_t {
        return std::ranges::count(own, state,
                                  [&](std::size_t at) { return run.trials[at].summary.state; });
    };
    const std::size_t ended = countOf(State::Finished) + countOf(State::Failed);
    const State state = run.summary.state;
    if (target.stage == Stage::Done || state == State::Finished) {
        if (countOf(State::Finished) == 0 && countOf(State::Failed) > 0) {
            return fmt::format("No answer, since no trial finished: {}.",
                               worded(run.trials[own.back()].summary.message, reader));
        }
        return fmt::format("No answer: the budget was too short to {}.",
                           ended == 0 ? "measure anything" : "confirm anything");
    }
    if (state == State::Running) {
        return target.stage == Stage::Waiting
                   ? "It waits for its turn."
                   : fmt::format("No answer yet, after {}. Only the confirming rounds give one.",
                                 counted(ended, "trial"));
    }
    return fmt::format("No answer yet: the run {} {}. Nothing is confirmed.",
                       state == State::Failed ? "failed" : fmt::format("was {}", nameOf(state)),
                       ended == 0 ? "before a trial had ended"
                                  : "after " + counted(ended, "trial"));
}

/// Empty unless other work disturbed half of the confirming trials or more.
std::string doubtAbout(const Run& run, const TargetTuning& target) {
    auto [trials, others] = roundsOf(run, target);
    trials.insert(trials.end(), others.begin(), others.end());
    const std::size_t disturbed = std::ranges::count_if(
        trials, [&](std::size_t place) { return wasDisturbed({&run, &run.trials[place]}, ""); });
    return disturbed > 0 && 2 * disturbed >= trials.size()
               ? fmt::format(
                     " The machine was busy with other work in {} of {}, so check this on a "
                     "quiet one.",
                     disturbed, counted(trials.size(), "confirming trial"))
               : "";
}

/// Whether the finalist failed or left out more of its work than the baseline, or less.
std::string unequalRounds(const Run& run, const TargetTuning& target) {
    const Rounds rounds = roundsOf(run, target);
    return unequalWork(variantOf(run, rounds.finalist, target.title + " after"),
                       variantOf(run, rounds.baseline, target.title + " before"), "");
}

/// What an improvement costs in the other figures, and in safety.
std::string priceOf(const Run& run, const TargetTuning& target) {
    const Rounds rounds = roundsOf(run, target);
    const std::vector<std::string> losses =
        lossesOf(run, {&target, rounds.finalist, target.finalist},
                 {&target, rounds.baseline, target.baseline});
    std::string text = losses.empty() ? "No other figure is clearly worse."
                                      : fmt::format("Worse than before: {}.", withAnd(losses));
    if (!isKnown(target.baseline[run.summary.tuning->goal.figure])) {
        text = "The cost in the other figures is unknown.";
    } else if (!isKnown(target.finalist[Limit::Figure::Recovery])) {
        text += " Recovery was not timed, so the effect on it is unknown.";
    }
    std::vector<std::string> givenUp;
    for (const SettingChange& change : target.changes) {
        addOnce(givenUp, change.givesUp);
    }
    std::erase(givenUp, "");
    if (givenUp.empty()) { // A user can have any variable of a server searched.
        const bool areAllOurs =
            std::ranges::all_of(target.changes, [](const SettingChange& change) {
                return workload::findSetting(change.setting) != nullptr;
            });
        return text +
               (areAllOurs ? " No safety is given up." : " No change is known to cost safety.");
    }
    return text + " Given up: " + join(givenUp, " ");
}

/// Whether it is no better only for want of rounds or of trials.
bool mayImproveWithTime(const Run& run, const TargetTuning& target) {
    constexpr double notableGain = 1.1;
    const bool isPromising = target.gain.centre >= notableGain && target.missedByFinalist.empty();
    return target.verdict == TargetTuning::Verdict::NoBetter &&
           (isPromising || triedCount(run, target) == 0 ||
            roundsOf(run, target).baseline.size() < 2);
}

/// Empty unless the run has ended, and more time is worth while.
std::string howToGoOn(const Run& run, Reader reader) {
    constexpr double leastSeconds = 10;
    const Tuning& tuning = *run.summary.tuning;
    const State state = run.summary.state;
    const bool wasCut = state == State::Stopped || state == State::Interrupted;
    const bool wasShort = state == State::Finished &&
                          std::ranges::any_of(tuning.targets, [&](const TargetTuning& target) {
                              return mayImproveWithTime(run, target);
                          });
    if (!(wasCut || wasShort) || run.summary.isImported) {
        return {};
    }
    const std::string reason =
        wasCut ? "No finished trial is lost." : "More time may give another answer.";
    const bool hasTime = wasCut && tuning.budgetSeconds - tuning.spentSeconds > leastSeconds;
    if (reader == Reader::Terminal) {
        return fmt::format("{} To go on: fernbench tune --resume {}{}", reason, run.summary.id,
                           hasTime ? "" : " --budget TIME");
    }
    if (reader == Reader::Window) {
        return fmt::format("{} Press {} to go on.", reason, wasCut ? "Resume" : "More time");
    }
    return reason + " The run can be resumed.";
}

} // namespace

Result<Goal> parseGoal(std::string_view figure, bool isMaximized) {
    const Goal goal{FB_TRY(parseFigure(figure)), isMaximized};
    if (const Goal sensible{goal.figure, goal.figure == Limit::Figure::Throughput};
        goal != sensible) {
        return invalid("{} is better when {}, so it cannot be {}; ask for {}", nameOf(goal.figure),
                       isMaximized ? "lower" : "higher", isMaximized ? "maximized" : "minimized",
                       describe(sensible));
    }
    return goal;
}

std::string describe(const Goal& goal) {
    // In the order of `Limit::Figure`.
    static constexpr std::array<std::string_view, allFigures.size()> wishes{
        "the most throughput",    "the lowest p99",    "the shortest recovery",
        "the least time stalled", "the smallest size", "the fewest bytes written",
        "the least memory"};
    return std::string(wishes.at(static_cast<std::size_t>(goal.figure)));
}

std::string questionOf(const Tuning& tuning) {
    std::vector<std::string> limits(tuning.limits.size());
    std::ranges::transform(tuning.limits, limits.begin(),
                           [](const Limit& limit) { return describe(limit); });
    return "T" + describe(tuning.goal).substr(1) + (limits.empty() ? "" : ", with ") +
           withAnd(limits);
}

std::string formatGain(const Estimate& gain) {
    if (!std::isfinite(gain.centre)) {
        return formatFigure(absent, Unit::Ratio);
    }
    // One decimal must not hide on which side of 1 an end is, nor how wide the interval is.
    const double nearest = std::fmin(std::abs(gain.centre - 1),
                                     std::fmin(std::abs(gain.least - 1), std::abs(gain.most - 1)));
    const bool isFine = nearest < 0.2 || gain.most - gain.least < 0.3 || gain.centre < 1;
    const int decimals = gain.centre >= 100 ? 0 : (isFine ? 2 : 1);
    const std::string centre = fmt::format("{:.{}f}×", gain.centre, decimals);
    return std::isfinite(gain.least + gain.most)
               ? fmt::format("{} ({:.{}f} to {:.{}f})", centre, gain.least, decimals, gain.most,
                             decimals)
               : centre;
}

std::string_view nameOf(Role role) {
    static constexpr std::array names{"", "baseline", "search", "pruning", "confirming"};
    const auto index = static_cast<std::size_t>(role);
    return index < names.size() ? names[index] : "";
}

std::string answerOf(const Run& run, const TargetTuning& target, Reader reader) {
    switch (run.summary.tuning ? target.verdict : TargetTuning::Verdict::Open) {
    case TargetTuning::Verdict::Improved:
        return improvementOf(run, target) + unequalRounds(run, target) + doubtAbout(run, target);
    case TargetTuning::Verdict::NoBetter:
        return noImprovementOf(run, target) + doubtAbout(run, target);
    case TargetTuning::Verdict::Infeasible:
        return nearestMissOf(run, target) + doubtAbout(run, target);
    default:
        return openAnswerOf(run, target, reader);
    }
}

std::vector<std::string> tuningFindings(const Run& run, Reader reader) {
    if (!run.summary.tuning) {
        return {};
    }
    std::vector<std::string> sentences;
    for (const TargetTuning& target : run.summary.tuning->targets) {
        const bool isImproved = target.verdict == TargetTuning::Verdict::Improved;
        sentences.push_back(fmt::format("{}: {}{}", target.title, answerOf(run, target, reader),
                                        isImproved ? " " + priceOf(run, target) : ""));
    }
    std::ranges::copy(compareWinners(run), std::back_inserter(sentences));
    sentences.push_back(howToGoOn(run, reader));
    std::erase(sentences, "");
    return sentences;
}

std::string tuningHeadline(const Run& run) {
    if (!run.summary.tuning) {
        return {};
    }
    std::vector<std::string> parts;
    for (const TargetTuning& target : run.summary.tuning->targets) {
        std::string outcome;
        switch (target.verdict) {
        case TargetTuning::Verdict::Improved:
            outcome = target.brokenByBaseline.empty() || target.gain.least > 1
                          ? formatGain({target.gain.centre})
                          : "now within the limits";
            break;
        case TargetTuning::Verdict::NoBetter:
            outcome = "no better";
            break;
        case TargetTuning::Verdict::Infeasible:
            outcome = "misses the limits";
            break;
        default:
            outcome = "no answer";
        }
        parts.push_back(target.target + " " + outcome);
    }
    const std::string_view goal = nameOf(run.summary.tuning->goal.figure);
    return run.summary.state == State::Running
               ? fmt::format("tuning {}: {}", goal, counted(run.trials.size(), "trial"))
               : fmt::format("tuned {}: {}", goal, join(parts, ", "));
}

} // namespace fernbench::results
