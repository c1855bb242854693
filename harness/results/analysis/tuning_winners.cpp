#include "harness/results/analysis/tuning_winners.h"

#include "harness/results/analysis/evidence.h"
#include "harness/results/analysis/limits.h"
#include "harness/results/analysis/notes.h"
#include "harness/results/analysis/operation_findings.h"
#include "harness/results/analysis/tuning_answer.h"

#include <fmt/format.h>

#include <algorithm>

namespace fernbench::results {

namespace {

/// The largest factor by which it is on the wrong side of a limit.
double shortfallOf(const Winner& winner) {
    double worst = 1;
    for (const Limit& limit : winner.missed) {
        const double ratio = winner.figures[limit.figure] / limit.value;
        worst = std::fmax(worst, limit.isUpper ? ratio : 1 / ratio);
    }
    return worst;
}

std::string contestOf(const Run& run, const Winner& first, const Winner& other) {
    const Limit::Figure goal = run.summary.tuning->goal.figure;
    const Spread ours = spreadOf(run, first.trials, goal);
    const Spread theirs = spreadOf(run, other.trials, goal);
    const double wide = advantageOf(ours.most, theirs.least, goal);
    const double narrow = advantageOf(ours.least, theirs.most, goal);
    const double ratio = advantageOf(first.figures[goal], other.figures[goal], goal);
    const bool wereRepeated = ours.values.size() > 1 && theirs.values.size() > 1;
    const std::string figures =
        fmt::format("{} against {}", formatFigure(first.figures[goal], goal),
                    formatFigure(other.figures[goal], goal));
    std::string text;
    if (ratio == 1 || isWithinSpread(ours, theirs)) {
        text = fmt::format("Each at its best, {} and {} cannot be told apart in {}: {}, which is "
                           "within the spread "
                           "of their rounds.",
                           first.target->title, other.target->title, nameOf(goal), figures);
    } else {
        text = fmt::format("Each at its best, {} beats {} in {}: {}", first.target->title,
                           other.target->title, nameOf(goal), figures);
        if (!wereRepeated) {
            text += ". Without repeats, that may be noise.";
        } else if (std::isfinite(ratio + wide + narrow)) {
            text +=
                fmt::format(", or {} over the rounds.",
                            formatGain({ratio, std::min(wide, narrow), std::max(wide, narrow)}));
        } else {
            text += ".";
        }
    }
    for (const auto& [loser, rival] : {std::pair(&first, &other), std::pair(&other, &first)}) {
        if (const std::vector<std::string> losses = lossesOf(run, *loser, *rival);
            !losses.empty()) {
            text += fmt::format(" {} is worse in {}.", loser->target->title, withAnd(losses));
        }
    }
    return text;
}

} // namespace

std::vector<Winner> winnersOf(const Run& run) {
    using enum TargetTuning::Verdict;
    std::vector<Winner> winners;
    if (!run.summary.tuning) {
        return winners;
    }
    const Limit::Figure goal = run.summary.tuning->goal.figure;
    for (const TargetTuning& target : run.summary.tuning->targets) {
        const Rounds rounds = roundsOf(run, target);
        const bool isFinalist = target.verdict != NoBetter && !target.changes.empty();
        const Winner winner{&target, isFinalist ? rounds.finalist : rounds.baseline,
                            isFinalist ? target.finalist : target.baseline,
                            isFinalist ? target.missedByFinalist : target.brokenByBaseline};
        if (target.verdict != Open && isKnown(winner.figures[goal])) {
            winners.push_back(winner);
        }
    }
    const auto rankOf = [&](const Winner& winner) {
        const double sign = run.summary.tuning->goal.isMaximized ? -1 : 1;
        return std::pair(!winner.missed.empty(),
                         winner.missed.empty() ? sign * winner.figures[goal] : shortfallOf(winner));
    };
    // Their places in the list of targets settle a tie.
    std::ranges::sort(winners, {},
                      [&](const Winner& one) { return std::pair(rankOf(one), one.target); });
    return winners;
}

const TargetTuning* leadingTarget(const Run& run) {
    if (!run.summary.tuning || run.summary.tuning->targets.empty()) {
        return nullptr;
    }
    if (const std::vector<Winner> winners = winnersOf(run); !winners.empty()) {
        return winners.front().target;
    }
    const std::vector<TargetTuning>& targets = run.summary.tuning->targets;
    const auto tried = std::ranges::find_if(
        targets, [&](const TargetTuning& target) { return !trialsOf(run, target).empty(); });
    return tried != targets.end() ? &*tried : &targets.front();
}

std::vector<std::string> lossesOf(const Run& run, const Winner& ours, const Winner& theirs) {
    constexpr double margin = 1.05;
    std::vector<std::string> losses;
    for (const Limit::Figure figure : allFigures) {
        const bool growsWithRows =
            (figure == Limit::Figure::Size || figure == Limit::Figure::Written) &&
            hasTimedTrials(run);
        const double moreRows = growsWithRows ? ours.figures[Limit::Figure::Throughput] /
                                                    theirs.figures[Limit::Figure::Throughput]
                                              : 1;
        const double expected = figure == Limit::Figure::Written ? std::fmax(moreRows, 1) : 1;
        if (figure != run.summary.tuning->goal.figure &&
            advantageOf(theirs.figures[figure], ours.figures[figure], figure) > margin * expected &&
            !doRoundsOverlap(run, ours.trials, theirs.trials, figure)) {
            losses.push_back(fmt::format(
                "{} ({} against {}{})", nameOf(figure), formatFigure(ours.figures[figure], figure),
                formatFigure(theirs.figures[figure], figure),
                moreRows > margin ? fmt::format(", for {} the rows", formatGain({moreRows})) : ""));
        }
    }
    return losses;
}

std::vector<std::string> compareWinners(const Run& run) {
    const std::vector<Winner> winners = winnersOf(run);
    if (winners.size() < 2) {
        return {};
    }
    const Winner& first = winners.front();
    if (!first.missed.empty()) {
        return {fmt::format("No target meets the limits. {} comes nearest.", first.target->title)};
    }
    const Limit::Figure goal = run.summary.tuning->goal.figure;
    std::vector<std::string> sentences;
    for (const Winner& other : std::span(winners).subspan(1)) {
        sentences.push_back(
            other.missed.empty()
                ? contestOf(run, first, other)
                : fmt::format("{} meets the limits, and {} does not. In {}, it had {} against {}.",
                              first.target->title, other.target->title, nameOf(goal),
                              formatFigure(first.figures[goal], goal),
                              formatFigure(other.figures[goal], goal)));
        sentences.back() += unequalWork(variantOf(run, first.trials, first.target->title),
                                        variantOf(run, other.trials, other.target->title), "");
    }
    if (const std::string caveat = caveatOf({&run, 1}); !caveat.empty()) {
        sentences.back() += " They are not called alike. " + caveat;
    }
    return sentences;
}

} // namespace fernbench::results
