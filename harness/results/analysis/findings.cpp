#include "harness/results/analysis/findings.h"

#include "engine/base/text.h"
#include "harness/results/analysis/evidence.h"
#include "harness/results/analysis/overtaking.h"
#include "harness/settings/setting_table.h"
#include "harness/settings/units.h"

#include <fmt/format.h>

#include <algorithm>

namespace fernbench::results {

namespace {

/// With so little of its largest log that the recovery says little about its settings.
bool wasKilledEarly(const Variant& variant, std::string_view phase) {
    constexpr double leastPercent = 70;
    return spreadOf(variant, Outcome::ShareOfPeak, phase).centre < leastPercent;
}

constexpr auto withinSpread = ", which is within the spread of the repeats";

std::string spaceOf(const Variant& first, const Variant& other, std::string_view phase) {
    const auto figuresOf = [&](Outcome outcome) {
        return std::pair(spreadOf(first, outcome, phase).centre,
                         spreadOf(other, outcome, phase).centre);
    };
    const auto [ourData, theirData] = figuresOf(Outcome::Logical);
    const auto [ourDisk, theirDisk] = figuresOf(Outcome::Disk);
    const auto [ourRatio, theirRatio] = figuresOf(Outcome::Compression);
    const bool holdTheSame = !(std::abs(ourData / theirData - 1) > 0.02);
    std::string text;
    // A faster target holds more after a timed phase, so space is compared for each logical byte.
    if (const double space = theirRatio / ourRatio;
        std::isfinite(space) && isKnown(first.entries.front().phase(phase)->drainSeconds) &&
        !isTooSmallToCompare(std::min(ourData, theirData), std::max(ourDisk, theirDisk))) {
        text = fmt::format(", in {} of its disk space{}", formatFigure(100 * space, Unit::Percent),
                           holdTheSame ? "" : " for each byte of data");
    }
    if (!holdTheSame) {
        text += fmt::format("; it held {} of data against {}", formatFigure(ourData, Unit::Bytes),
                            formatFigure(theirData, Unit::Bytes));
    }
    return text;
}

/// `isOfAll` is false if some variants were passed over, and may have been faster.
std::string duel(const Variant& first, const Variant& other, std::string_view phase, bool isOfAll) {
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
    const auto nameOf = [&](const Variant& variant) {
        const Entry& entry = variant.entries.front();
        const std::string values = describe(entry.values);
        return values.empty() || !isOfAll
                   ? variant.label()
                   : fmt::format(
                         "{} at its fastest ({})",
                         variant.label().substr(0, variant.label().size() - values.size() - 2),
                         values);
    };
    std::string text = fmt::format(
        "{} ran {}at {} the {} of {}{}", nameOf(first),
        ours->isOneOff ? "“" + ours->name + "” " : "", formatFigure(speed, Unit::Ratio),
        ours->isOneOff ? "speed" : "rate", nameOf(other),
        isWithinSpread(spreadOf(first, pace, phase), spreadOf(other, pace, phase)) ? withinSpread
                                                                                   : "");
    text += spaceOf(first, other, phase);
    const auto recoveryOf = [&](const Variant& variant) {
        return fmt::format(
            "{} for {} of log{}",
            formatFigure(spreadOf(variant, Outcome::Recovery, phase).centre, Unit::Seconds),
            formatFigure(spreadOf(variant, Outcome::LogAtKill, phase).centre, Unit::Bytes),
            wasKilledEarly(variant, phase) ? ", which was short of its peak" : "");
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
    std::erase_if(variants, [&](const Variant& variant) {
        return !isKnown(centreOf(variant)) ||
               (outcome == Outcome::Recovery && wasKilledEarly(variant, phase));
    });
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
    return target.title + ": " + join(sentences, " ");
}

std::vector<std::string> comparisons(std::span<const Run> runs, std::string_view phase) {
    const std::vector<Variant> fastest = contenders(runs, phase);
    std::vector<std::string> sentences = whatIsPassedOver(runs, phase);
    const bool isOfAll = sentences.empty();
    for (std::size_t i = 1; i < fastest.size(); ++i) {
        sentences.push_back(duel(fastest[0], fastest[i], phase, isOfAll));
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
