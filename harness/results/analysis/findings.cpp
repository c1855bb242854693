#include "harness/results/analysis/findings.h"

#include "engine/base/text.h"
#include "harness/results/analysis/duels.h"
#include "harness/results/analysis/evidence.h"
#include "harness/results/analysis/likeness.h"
#include "harness/results/analysis/operation_findings.h"
#include "harness/results/analysis/overtaking.h"
#include "harness/results/analysis/steadiness.h"
#include "harness/results/analysis/tuning_answer.h"
#include "harness/results/analysis/verdicts.h"
#include "harness/settings/setting_table.h"
#include "harness/settings/units.h"

#include <fmt/format.h>

#include <algorithm>

namespace fernbench::results {

namespace {

Unit unitInWords(Outcome outcome) {
    return outcome == Outcome::Rate ? Unit::PerSecond : infoOf(outcome).unit;
}

/// Empty unless two of the variants have the outcome.
std::string rangeOf(std::vector<Variant> variants, Outcome outcome, std::string_view noun,
                    std::string_view phase) {
    const auto centreOf = [&](const Variant& variant) {
        return spreadOf(variant, outcome, phase).centre;
    };
    std::erase_if(variants, [&](const Variant& variant) {
        return !isKnown(centreOf(variant)) ||
               (outcome == Outcome::Recovery && wereKilledEarly(variant, phase));
    });
    if (variants.size() < 2) {
        return {};
    }
    // The two extremes, in the order in which the values were given.
    const auto extremes = std::ranges::minmax_element(variants, {}, centreOf);
    const auto [from, to] = std::minmax(extremes.min, extremes.max);
    const Unit unit = unitInWords(outcome);
    const auto figureOf = [&](const Variant& variant) {
        return formatFigure(centreOf(variant), unit);
    };
    if (figureOf(*from) == figureOf(*to)) {
        return fmt::format("{} was {} for each.", noun, figureOf(*from));
    }
    return fmt::format(
        "{} went from {} ({}) to {} ({}){}.", noun, figureOf(*from), variantName(*from),
        figureOf(*to), variantName(*to),
        isWithinSpread(spreadOf(*from, outcome, phase), spreadOf(*to, outcome, phase))
            ? withinSpread
            : "");
}

/// The mean distance between an outcome's extremes, among variants that differ only in one setting.
double swingOf(const std::vector<Variant>& variants, std::size_t setting, Outcome outcome,
               std::string_view phase) {
    std::map<Choices, std::vector<double>> groups;
    for (const Variant& variant : variants) {
        Choices others = variant.entries.front().values;
        others.erase(others.begin() + static_cast<std::ptrdiff_t>(setting));
        if (const double centre = spreadOf(variant, outcome, phase).centre; isKnown(centre)) {
            groups[others].push_back(centre);
        }
    }
    std::erase_if(groups, [](const auto& group) { return group.second.size() < 2; });
    double sum = 0;
    for (const auto& [others, centres] : groups) {
        sum += std::ranges::max(centres) - std::ranges::min(centres);
    }
    return groups.empty() ? absent : sum / static_cast<double>(groups.size());
}

/// Of three or more varied settings, the one that moved the outcome most.
std::string strongestSetting(const std::vector<Variant>& variants, Outcome outcome,
                             std::string_view phase) {
    const Choices& values = variants.front().entries.front().values;
    const auto variesTheSame = [&](const Variant& variant) {
        return std::ranges::equal(variant.entries.front().values, values, {},
                                  &Choices::value_type::first, &Choices::value_type::first);
    };
    if (values.size() < 3 || !std::ranges::all_of(variants, variesTheSame)) {
        return {};
    }
    std::pair<double, std::string> strongest;
    for (std::size_t setting = 0; setting < values.size(); ++setting) {
        if (const double swing = swingOf(variants, setting, outcome, phase);
            swing > strongest.first) {
            strongest = {swing, shortName(values[setting].first)};
        }
    }
    return strongest.second.empty()
               ? ""
               : fmt::format(" It moved most with {}, by {} on average.", strongest.second,
                             formatFigure(strongest.first, unitInWords(outcome)));
}

/// Whether it is compared by the size of its redo log, and wrote too little to fill that once.
bool leftRedoUnfilled(const Variant& variant, std::string_view phase) {
    const Entry& entry = variant.entries.front();
    const auto redo =
        std::ranges::find(entry.values, settingOf(&workload::Settings::innodbRedoBytes).name,
                          &Choices::value_type::first);
    return redo != entry.values.end() && entry.phase(phase) != nullptr &&
           entry.phase(phase)->writtenBytes <
               static_cast<double>(workload::parseBytes(redo->second).value_or(0));
}

/// Empty unless findings may be drawn from several variants of the target.
std::string effectsOn(const TrialSummary& target, std::span<const Run> runs,
                      std::string_view phase) {
    std::vector<Variant> own = calmVariants(runs, phase);
    for (Variant& variant : own) {
        std::erase_if(variant.entries, [&](const Entry& entry) {
            return unseenInterval(entry, phase) || !unconfirmedSetting(entry).empty();
        });
    }
    std::erase_if(own, [&](const Variant& variant) {
        return variant.entries.empty() || variant.first().title != target.title;
    });
    const bool isPaced = std::ranges::all_of(
        own, [&](const Variant& variant) { return offeredRate(variant, phase) > 0; });
    const bool isOnePiece = isOneOff(runs, phase);
    std::vector<std::string> sentences;
    const auto addRange = [&](Outcome outcome, std::string_view noun) {
        if (const std::string text = rangeOf(own, outcome, noun, phase); !text.empty()) {
            const bool mayLead = outcome != Outcome::Written && outcome != Outcome::Recovery;
            sentences.push_back(text + (mayLead ? strongestSetting(own, outcome, phase) : ""));
        }
    };
    if (isOnePiece) {
        addRange(Outcome::Time, "The time");
    } else if (!isPaced) {
        addRange(Outcome::Rate, "Throughput");
    }
    addRange(Outcome::Stalled, "Time stalled");
    if (const std::string stalls = own.size() > 1 ? stallFinding(own, phase) : "";
        !stalls.empty()) {
        sentences.push_back(stalls);
    }
    if (!isOnePiece) {
        addRange(Outcome::P99, "The p99");
    }
    addRange(Outcome::Written, "Bytes written per row");
    addRange(Outcome::Recovery, "Recovery");
    if (sentences.empty()) {
        return {};
    }
    std::vector<std::string> unfilled;
    for (const Variant& variant : own) {
        if (leftRedoUnfilled(variant, phase)) {
            unfilled.push_back(describe(variant.entries.front().values));
        }
    }
    if (!unfilled.empty()) {
        sentences.push_back(
            fmt::format("The redo log never filled ({}), so a longer trial may be slower.",
                        join(unfilled, "; ")));
    }
    if (std::ranges::any_of(own,
                            [](const Variant& variant) { return variant.entries.size() == 1; })) {
        sentences.emplace_back("Without repeats, a difference may be noise.");
    }
    return target.title + ": " + join(sentences, " ") + unequalWork(own, phase);
}

bool wasPacedByLog(const Entry& entry, std::string_view phase) {
    const RunSummary& run = entry.run->summary;
    if (!run.replay || entry.findPhase(phase) != run.mainPhase) {
        return false;
    }
    const std::string speed = setupOf(entry)["speed"];
    return !speed.empty() && speed != "serial" && speed != "max";
}

/// Nobody chose a watched server's load, so its rate is no speed, and it is in no contest.
std::vector<std::string> watchFindings(std::span<const Run> runs, std::string_view phase) {
    std::vector<std::string> sentences;
    for (const Variant& variant : variantsOf(runs)) {
        const PhaseSummary* seen = variant.entries.front().phase(phase);
        if (seen == nullptr || !isKnown(seen->rowsPerSecond())) {
            continue;
        }
        sentences.push_back(
            fmt::format("{} wrote {} rows a second for {}{}.{}", variant.label(),
                        formatFigure(seen->rowsPerSecond(), Unit::Count),
                        formatElapsed(seen->seconds, 1, seen->seconds >= 600),
                        seen->unwatchedSeconds > 0
                            ? ", of which " + formatFigure(seen->unwatchedSeconds, Unit::Seconds) +
                                  " could not be watched"
                            : "",
                        isKnown(seen->stalls) ? " " + loneFinding(variant, phase) : ""));
    }
    if (sentences.size() > 1) {
        sentences.emplace_back("The load was the server's own, so a higher rate is no more speed.");
    }
    return sentences;
}

std::vector<std::string> comparisons(std::span<const Run> runs, std::string_view phase) {
    if (areWatches(runs)) {
        return watchFindings(runs, phase);
    }
    const std::vector<Variant> calm = calmVariants(runs, phase);
    std::vector<Variant> fair = calm;
    std::erase_if(fair, [](const Variant& variant) {
        return isSubject(variant) || !variant.first().storesRows;
    });
    const std::vector<Variant> fastest = contenders(runs, phase);
    std::vector<std::string> sentences = whatIsPassedOver(runs, phase);
    const bool isOfAll = sentences.empty();
    // To leave out a subject that held the rate would suggest that it had not.
    std::vector<Variant> offered = calm;
    std::erase_if(offered, [&](const Variant& variant) {
        return isSubject(variant) && !heldItsRate(variant, phase);
    });
    std::ranges::copy(rateFindings(offered, phase), std::back_inserter(sentences));
    std::ranges::copy(pacedDuels(fair, phase), std::back_inserter(sentences));
    std::ranges::copy(duels(fastest, phase, isOfAll), std::back_inserter(sentences));
    if (!fastest.empty() && wasPacedByLog(fastest.front().entries.front(), phase)) {
        sentences.emplace_back("The log set the pace, so rates differ only where a target fell "
                               "behind. Compare the latencies.");
    }
    std::ranges::copy(classFindings(fair, phase), std::back_inserter(sentences));
    for (const Overtaking& found : overtakingsIn(runs, phase)) {
        sentences.push_back(fmt::format(
            "{} overtook {} at about {} rows, and was faster from there on.{}", found.winner.label,
            found.loser.label, formatFigure(found.rows, Unit::Count),
            unequalWork(Variant{{found.winner}}, Variant{{found.loser}}, phase)));
    }
    for (const Variant& leader : fastestAmong(calm, phase)) {
        std::vector<Variant> subjects = calm;
        std::erase_if(subjects, [&](const Variant& variant) {
            return !isSubject(variant) || variant.first().title != leader.first().title;
        });
        sentences.push_back(subjectFinding(subjects, phase));
        const auto own = std::ranges::count(calm, leader.first().title, [](const Variant& variant) {
            return variant.first().title;
        });
        if (own == 1 && subjects.empty() && offeredRate(leader, phase) > 0) {
            sentences.push_back(loneFinding(leader, phase));
        }
        sentences.push_back(effectsOn(leader.first(), runs, phase));
    }
    return sentences;
}

} // namespace

std::vector<std::string> findings(std::span<const Run> runs, std::string_view phase) {
    if (runs.size() == 1 && runs.front().summary.tuning) {
        return tuningFindings(runs.front());
    }
    const bool oneProfile = shareOneProfile(runs);
    std::vector<std::string> sentences =
        oneProfile
            ? comparisons(runs, phase)
            : std::vector<std::string>{
                  "The runs are of different profiles, so only those within a run are compared."};
    sentences.insert(sentences.begin(), verdictFinding(runs, phase));
    for (const Run& run : runs) {
        std::vector<std::string> own =
            oneProfile || run.summary.tuning ? tuningFindings(run) : comparisons({&run, 1}, phase);
        own.insert(own.end(), {likenessFinding(run), conditionFinding(run),
                               run.summary.contentsNote, run.summary.answersNote});
        std::erase(own, "");
        if (runs.size() == 1) {
            sentences.insert(sentences.end(), own.begin(), own.end());
        } else if (!own.empty()) {
            sentences.push_back(fmt::format("#{}: {}", run.summary.id, join(own, " ")));
        }
    }
    std::erase(sentences, "");
    return sentences;
}

} // namespace fernbench::results
