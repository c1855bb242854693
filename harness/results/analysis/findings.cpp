#include "harness/results/analysis/findings.h"

#include "engine/base/text.h"
#include "harness/results/analysis/overtaking.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

namespace fernbench::results {

namespace {

constexpr auto withinSpread = ", which is within the spread of the repeats";

std::string duel(const Variant& first, const Variant& other, std::string_view phase) {
    const auto ratioOf = [&](Outcome outcome) {
        return spreadOf(first, outcome, phase).centre / spreadOf(other, outcome, phase).centre;
    };
    const PhaseSummary* ours = first.entries.front().phase(phase);
    const PhaseSummary* theirs = other.entries.front().phase(phase);
    if (ours == nullptr || theirs == nullptr) {
        return {};
    }
    const Outcome pace = ours->isOneOff ? Outcome::Time : Outcome::Rate;
    const double speed = ours->isOneOff ? 1 / ratioOf(pace) : ratioOf(pace);
    if (!std::isfinite(speed)) {
        return {};
    }
    const auto nameOf = [](const Variant& variant) {
        const Entry& entry = variant.entries.front();
        const std::string values = describe(entry.values);
        return values.empty() ? variant.label()
                              : fmt::format("{} at its fastest ({})",
                                            variant.label().substr(0, variant.label().size() -
                                                                          values.size() - 2),
                                            values);
    };
    std::string text = fmt::format(
        "{} ran {}at {} the {} of {}{}", nameOf(first),
        ours->isOneOff ? "“" + ours->name + "” " : "", formatFigure(speed, Unit::Ratio),
        ours->isOneOff ? "speed" : "rate", nameOf(other),
        isWithinSpread(spreadOf(first, pace, phase), spreadOf(other, pace, phase)) ? withinSpread
                                                                                   : "");
    // A faster target holds more after a timed phase, so space is compared for each logical byte.
    const double space = 1 / ratioOf(Outcome::Compression);
    const auto heldBy = [&](const Variant& variant) {
        return spreadOf(variant, Outcome::Logical, phase).centre;
    };
    const bool holdTheSame = !(std::abs(ratioOf(Outcome::Logical) - 1) > 0.02);
    if (std::isfinite(space) && isKnown(ours->drainSeconds) &&
        std::max(ours->diskBytes, theirs->diskBytes) >= leastTellingBytes) {
        text += fmt::format(", in {} of its disk space{}", formatFigure(100 * space, Unit::Percent),
                            holdTheSame ? "" : " for each byte of data");
    }
    if (!holdTheSame) {
        text +=
            fmt::format("; it held {} of data against {}", formatFigure(heldBy(first), Unit::Bytes),
                        formatFigure(heldBy(other), Unit::Bytes));
    }
    const auto recoveryOf = [&](const Variant& variant) {
        return fmt::format(
            "{} for {} of log",
            formatFigure(spreadOf(variant, Outcome::Recovery, phase).centre, Unit::Seconds),
            formatFigure(spreadOf(variant, Outcome::LogAtKill, phase).centre, Unit::Bytes));
    };
    if (isKnown(ratioOf(Outcome::Recovery))) {
        text += fmt::format(". Recovery after a kill took it {}, against {}{}{}", recoveryOf(first),
                            recoveryOf(other),
                            first.first().isEmbedded != other.first().isEmbedded
                                ? " (the server's start-up included)"
                                : "",
                            isWithinSpread(spreadOf(first, Outcome::Recovery, phase),
                                           spreadOf(other, Outcome::Recovery, phase))
                                ? withinSpread
                                : "");
    }
    const auto wasTuned = [](const Variant& variant) {
        return std::ranges::count(variant.first().marks, Mark::Kind::Change, &Mark::kind) > 0;
    };
    return text +
           (wasTuned(first) || wasTuned(other) ? ". Settings were changed in mid-run." : ".");
}

/// Empty unless two of the variants have the outcome.
std::string rangeOf(std::vector<Variant> variants, Outcome outcome, std::string_view noun,
                    std::string_view phase) {
    const auto centreOf = [&](const Variant& variant) {
        return spreadOf(variant, outcome, phase).centre;
    };
    std::erase_if(variants, [&](const Variant& variant) { return !isKnown(centreOf(variant)); });
    if (variants.size() < 2) {
        return {};
    }
    // The two extremes, in the order in which the values were given.
    const auto extremes = std::ranges::minmax_element(variants, {}, centreOf);
    const auto [from, to] = std::minmax(extremes.min, extremes.max);
    const Unit unit = outcome == Outcome::Rate ? Unit::PerSecond : infoOf(outcome).unit;
    const auto figureOf = [&](const Variant& variant) {
        return formatFigure(centreOf(variant), unit);
    };
    if (figureOf(*from) == figureOf(*to)) {
        return fmt::format("{} was {} for each.", noun, figureOf(*from));
    }
    const auto nameOf = [](const Variant& variant) {
        const Entry& entry = variant.entries.front();
        return entry.values.empty() ? fmt::format("#{}", entry.run->summary.id)
                                    : describe(entry.values);
    };
    return fmt::format(
        "{} went from {} ({}) to {} ({}){}.", noun, figureOf(*from), nameOf(*from), figureOf(*to),
        nameOf(*to),
        isWithinSpread(spreadOf(*from, outcome, phase), spreadOf(*to, outcome, phase))
            ? withinSpread
            : "");
}

/// Empty unless several variants of the target have finished.
std::string effectsOn(const TrialSummary& target, std::span<const Run> runs,
                      std::string_view phase) {
    std::vector<Variant> own = variantsOf(runs);
    const auto finishedOf = [](const Variant& variant) {
        return std::ranges::count(variant.entries, State::Finished,
                                  [](const Entry& entry) { return entry.trial->summary.state; });
    };
    std::erase_if(own, [&](const Variant& variant) {
        return variant.first().title != target.title || finishedOf(variant) == 0;
    });
    std::vector<std::string> sentences;
    for (const auto& [outcome, noun] :
         {isOneOff(runs, phase) ? std::pair(Outcome::Time, "The time")
                                : std::pair(Outcome::Rate, "Throughput"),
          std::pair(Outcome::Stalled, "Time stalled"),
          std::pair(Outcome::Written, "Bytes written per row"),
          std::pair(Outcome::Recovery, "Recovery")}) {
        if (std::string text = rangeOf(own, outcome, noun, phase); !text.empty()) {
            sentences.push_back(std::move(text));
        }
    }
    if (sentences.empty()) {
        return {};
    }
    if (std::ranges::min(own | std::views::transform(finishedOf)) == 1) {
        sentences.emplace_back("Without repeats, a difference may be noise.");
    }
    return target.title + ": " + join(sentences, " ");
}

std::vector<std::string> comparisons(std::span<const Run> runs, std::string_view phase) {
    const std::vector<Variant> fastest = fastestVariants(runs, phase);
    std::vector<std::string> sentences;
    for (std::size_t i = 1; i < fastest.size(); ++i) {
        sentences.push_back(duel(fastest[0], fastest[i], phase));
    }
    for (const Overtaking& found : overtakingsIn(runs, phase)) {
        sentences.push_back(fmt::format(
            "{} overtook {} at about {} rows, and was faster from there on.", found.winner.label,
            found.loser.label, formatFigure(found.rows, Unit::Count)));
    }
    for (const Variant& variant : fastest) {
        sentences.push_back(effectsOn(variant.first(), runs, phase));
    }
    return sentences;
}

} // namespace

std::vector<std::string> findings(std::span<const Run> runs, std::string_view phase) {
    const bool oneProfile = shareOneProfile(runs);
    std::vector<std::string> sentences =
        oneProfile
            ? comparisons(runs, phase)
            : std::vector<std::string>{
                  "The runs are of different profiles, so only those within a run are compared."};
    for (const Run& run : runs) {
        std::vector<std::string> own =
            oneProfile ? std::vector<std::string>() : comparisons({&run, 1}, phase);
        own.insert(own.end(), {run.summary.contentsNote, run.summary.answersNote});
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
