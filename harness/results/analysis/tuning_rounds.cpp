#include "harness/results/analysis/tuning_rounds.h"

#include "engine/base/text.h"
#include "harness/results/analysis/limits.h"
#include "harness/results/analysis/series.h"
#include "harness/settings/settings.h"

#include <fmt/format.h>

#include <algorithm>

namespace fernbench::results {

namespace {

/// The variables that a server has read back for a setting, with their values.
Choices readBackOf(const Run& run, const TrialPlaces& trials, const std::string& setting) {
    Choices variables;
    for (const std::size_t place : trials) {
        for (const auto& [name, text] : run.trials[place].summary.settingsInEffect) {
            if (!workload::Settings::isSame(name, setting)) {
                continue;
            }
            for (const std::string& part : split(text, ',')) {
                if (const std::size_t equals = part.find('='); equals != std::string::npos) {
                    variables.emplace_back(trimmed(part.substr(0, equals)),
                                           part.substr(equals + 1));
                }
            }
            if (!variables.empty()) {
                return variables;
            }
        }
    }
    return variables;
}

} // namespace

const Trial* trialAt(const Run& run, std::optional<std::size_t> place) {
    return place && *place < run.trials.size() ? &run.trials[*place] : nullptr;
}

TrialPlaces trialsOf(const Run& run, const TargetTuning& target) {
    TrialPlaces places;
    for (std::size_t place = 0; place < run.trials.size(); ++place) {
        if (const TrialSummary& trial = run.trials[place].summary;
            trial.target == target.target && trial.state != State::Skipped) {
            places.push_back(place);
        }
    }
    return places;
}

std::size_t triedCount(const Run& run, const TargetTuning& target) {
    return std::ranges::count_if(trialsOf(run, target), [&](std::size_t place) {
        const TrialSummary& trial = run.trials[place].summary;
        return trial.role == Role::Search &&
               (trial.state == State::Finished || trial.state == State::Failed || hasFault(trial));
    });
}

Rounds roundsOf(const Run& run, const TargetTuning& target) {
    const TrialPlaces own = trialsOf(run, target);
    Rounds rounds;
    if (target.verdict != TargetTuning::Verdict::Open) {
        std::ranges::copy_if(own, std::back_inserter(rounds.baseline), [&](std::size_t place) {
            return std::ranges::count(target.baselineTrials, place) > 0;
        });
        std::ranges::copy_if(own, std::back_inserter(rounds.finalist), [&](std::size_t place) {
            return std::ranges::count(target.finalistTrials, place) > 0 &&
                   std::ranges::count(rounds.baseline, place) == 0;
        });
        return rounds;
    }
    for (const std::size_t place : own) {
        const TrialSummary& trial = run.trials[place].summary;
        if (trial.role != Role::Confirming) { // The search went on.
            rounds = {};
        } else if (trial.state == State::Interrupted ||
                   (trial.state == State::Stopped && !hasFault(trial))) {
            continue; // It is run again.
        } else if (trial.variation.empty()) {
            rounds.baseline.push_back(place);
        } else {
            std::erase_if(rounds.finalist, [&](std::size_t earlier) {
                return run.trials[earlier].summary.variation != trial.variation;
            });
            rounds.finalist.push_back(place);
        }
    }
    return rounds;
}

Variant variantOf(const Run& run, const TrialPlaces& trials, const std::string& label) {
    Variant variant;
    for (const std::size_t place : trials) {
        variant.entries.push_back({&run, &run.trials[place], label, 0, label});
    }
    return variant;
}

Spread spreadOf(const Run& run, const TrialPlaces& trials, Limit::Figure figure) {
    Spread spread;
    for (const std::size_t place : trials) {
        if (const double value = figureOf(run.trials[place].summary, run.summary.mainPhase, figure);
            std::isfinite(value)) {
            spread.values.push_back(value);
        }
    }
    if (!spread.values.empty()) {
        spread.least = std::ranges::min(spread.values);
        spread.most = std::ranges::max(spread.values);
        spread.centre = quantile(spread.values, 0.5);
    }
    return spread;
}

bool doRoundsOverlap(const Run& run, const TrialPlaces& some, const TrialPlaces& others,
                     Limit::Figure figure) {
    const Spread a = spreadOf(run, some, figure);
    const Spread b = spreadOf(run, others, figure);
    return a.least <= b.most && b.least <= a.most;
}

double advantageOf(double figure, double other, Limit::Figure kind) {
    if (figure == other) {
        return 1;
    }
    return kind == Limit::Figure::Throughput ? figure / other : other / figure;
}

bool hasTimedTrials(const Run& run) {
    const RunSummary& summary = run.summary;
    if (summary.tuning && !(summary.tuning->size.duration + summary.tuning->size.rows).empty()) {
        return !summary.tuning->size.duration.empty();
    }
    return summary.mainPhase < summary.phases.size() &&
           isKnown(summary.phases[summary.mainPhase].seconds);
}

std::string serverVariableOf(const Run& run, const TargetTuning& target,
                             const std::string& setting) {
    std::vector<std::string> names;
    for (const auto& variable : readBackOf(run, trialsOf(run, target), setting)) {
        addOnce(names, variable.first);
    }
    return join(names, ", ");
}

std::string serverValueOf(const Run& run, const TrialPlaces& trials, const std::string& setting) {
    const Choices variables = readBackOf(run, trials, setting);
    if (variables.size() != 1) {
        return {};
    }
    const std::string& value = variables.front().second;
    const std::optional<double> number = numberIn<double>(value);
    return number ? fmt::format("{:.15g}", *number) : value;
}

std::string describeMiss(const Run& run, const TrialPlaces& trials, const Figures& figures,
                         const Limit& limit) {
    const double figure = figures[limit.figure];
    if (limit.isUpper ? figure > limit.value : figure < limit.value) {
        const double percent = 100 * std::abs(figure / limit.value - 1);
        const std::string measured = formatFigure(figure, limit.figure);
        if (!std::isfinite(percent)) {
            return fmt::format("{} with {}", describe(limit), measured);
        }
        return percent >= 100
                   ? fmt::format("{} by a factor of {:.1f} ({})", describe(limit),
                                 figure / limit.value, measured)
                   : fmt::format("{} by {:.{}f}% ({})", describe(limit), std::max(percent, 0.1),
                                 percent < 9.95 ? 1 : 0, measured);
    }
    const auto broken = std::ranges::count_if(trials, [&](std::size_t place) {
        return judge(run.trials[place].summary, run.summary.mainPhase, limit) == Verdict::Fails;
    });
    if (broken > 0) {
        const Spread spread = spreadOf(run, trials, limit.figure);
        return fmt::format("{} in {} of {} (at worst {})", describe(limit), broken,
                           counted(trials.size(), "round"),
                           formatFigure(limit.isUpper ? spread.most : spread.least, limit.figure));
    }
    return isKnown(figure) ? fmt::format("{} (its {} is not sure to hold)", describe(limit),
                                         formatFigure(figure, limit.figure))
                           : fmt::format("{} (not measured)", describe(limit));
}

} // namespace fernbench::results
