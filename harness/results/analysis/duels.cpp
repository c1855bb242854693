#include "harness/results/analysis/duels.h"

#include "harness/results/analysis/evidence.h"
#include "harness/results/analysis/operation_findings.h"
#include "harness/results/analysis/steadiness.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <tuple>

namespace fernbench::results {
namespace {

std::vector<std::pair<const Variant*, const Variant*>>
opponentsAmong(const std::vector<Variant>& variants) {
    std::vector<std::pair<const Variant*, const Variant*>> pairs;
    for (std::size_t i = 1; i < variants.size(); ++i) {
        pairs.emplace_back(&variants.front(), &variants[i]);
    }
    const auto twin = std::ranges::find_if(variants, [&](const Variant& variant) {
        const TrialSummary& first = variants.front().first();
        return first.isEmbedded && variant.first().target == first.twin;
    });
    for (const Variant& other : variants) {
        if (twin != variants.end() && !other.first().serverVariables.empty()) {
            pairs.emplace_back(&*twin, &other);
        }
    }
    return pairs;
}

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

/// "3.00 ms against 9.00 ms"; empty unless both have it.
std::string sideBySide(const Variant& first, const Variant& other, Outcome outcome,
                       std::string_view phase) {
    const Spread ours = spreadOf(first, outcome, phase);
    const Spread theirs = spreadOf(other, outcome, phase);
    return isKnown(ours.centre + theirs.centre)
               ? fmt::format("{} against {}{}", formatFigure(ours.centre, infoOf(outcome).unit),
                             formatFigure(theirs.centre, infoOf(outcome).unit),
                             isWithinSpread(ours, theirs) && ours.centre != theirs.centre
                                 ? " (within the spread of the repeats)"
                                 : "")
               : "";
}

/// The end of a sentence that compares two targets, and what follows it.
std::string afterDuel(const Variant& first, const Variant& other, std::string_view phase) {
    const auto recoveryOf = [&](const Variant& variant) {
        return fmt::format(
            "{} for {} of log{}",
            formatFigure(spreadOf(variant, Outcome::Recovery, phase).centre, Unit::Seconds),
            formatFigure(spreadOf(variant, Outcome::LogAtKill, phase).centre, Unit::Bytes),
            wereKilledEarly(variant, phase) ? ", which was short of its peak" : "");
    };
    const Spread ours = spreadOf(first, Outcome::Recovery, phase);
    const Spread theirs = spreadOf(other, Outcome::Recovery, phase);
    std::string text;
    if (isKnown(ours.centre / theirs.centre)) {
        text = fmt::format(". Recovery after a kill took it {}, against {}{}{}", recoveryOf(first),
                           recoveryOf(other),
                           first.first().isEmbedded != other.first().isEmbedded
                               ? " (the server's start-up included)"
                               : "",
                           isWithinSpread(ours, theirs) ? withinSpread : "");
    }
    const auto wasTuned = [](const Variant& variant) {
        return std::ranges::count(variant.first().marks, Mark::Kind::Change, &Mark::kind) > 0;
    };
    return text +
           (wasTuned(first) || wasTuned(other) ? ". Settings were changed in mid-run." : ".") +
           unequalWork(first, other, phase);
}

std::string duel(const Variant& first, const Variant& other, std::string_view phase, bool isOfAll) {
    const PhaseSummary* ours = first.entries.front().phase(phase);
    const PhaseSummary* theirs = other.entries.front().phase(phase);
    if (ours == nullptr || theirs == nullptr) {
        return {};
    }
    const Outcome pace = ours->isOneOff ? Outcome::Time : Outcome::Rate;
    const double ratio = spreadOf(first, pace, phase).centre / spreadOf(other, pace, phase).centre;
    const double speed = ours->isOneOff ? 1 / ratio : ratio;
    if (!std::isfinite(speed)) {
        return {};
    }
    const auto nameOf = [&](const Variant& variant) {
        const std::string values = describe(variant.entries.front().values);
        const std::string& label = variant.label();
        return values.empty() || !isOfAll || !label.ends_with(", " + values)
                   ? label
                   : fmt::format("{} at its fastest ({})",
                                 label.substr(0, label.size() - values.size() - 2), values);
    };
    std::string text = fmt::format(
        "{} ran {}at {} the {} of {}{}", nameOf(first),
        ours->isOneOff ? "“" + ours->name + "” " : "", formatFigure(speed, Unit::Ratio),
        ours->isOneOff ? "speed" : "rate", nameOf(other),
        isWithinSpread(spreadOf(first, pace, phase), spreadOf(other, pace, phase)) ? withinSpread
                                                                                   : "");
    text += spaceOf(first, other, phase);
    if (const std::string p99 = sideBySide(first, other, Outcome::P99, phase);
        !p99.empty() && !ours->isOneOff) {
        text += ". Its p99 was " + p99;
    }
    return text + afterDuel(first, other, phase);
}

/// At one offered rate, at which the rates say nothing.
std::string pacedDuel(const Variant& first, const Variant& other, std::string_view phase) {
    const std::string p99 = sideBySide(first, other, Outcome::P99, phase);
    return fmt::format("Beside {} at {} a second, {} {}stalled for {}{}{}", other.label(),
                       formatExactly(offeredRate(first, phase)), first.label(),
                       p99.empty() ? "" : fmt::format("had a p99 of {}, and ", p99),
                       sideBySide(first, other, Outcome::Stalled, phase),
                       spaceOf(first, other, phase), afterDuel(first, other, phase));
}

} // namespace

bool wereKilledEarly(const Variant& variant, std::string_view phase) {
    return wasKilledEarly(spreadOf(variant, Outcome::ShareOfPeak, phase).centre / 100);
}

std::vector<std::string> duels(const std::vector<Variant>& fastest, std::string_view phase,
                               bool isOfAll) {
    std::vector<std::string> sentences;
    for (const auto& [first, other] : opponentsAmong(fastest)) {
        sentences.push_back(duel(*first, *other, phase, isOfAll));
    }
    return sentences;
}

std::vector<std::string> pacedDuels(const std::vector<Variant>& variants, std::string_view phase) {
    const auto rankOf = [&](const Variant& variant) {
        return std::tuple(unseenInterval(variant.entries.front(), phase).value_or(Duration()),
                          !heldItsRate(variant, phase),
                          spreadOf(variant, Outcome::P99, phase).centre);
    };
    std::map<double, std::vector<Variant>> steadiest;
    for (const Variant& variant : variants) {
        if (offeredRate(variant, phase) == 0 ||
            !isKnown(spreadOf(variant, Outcome::Stalled, phase).centre)) {
            continue;
        }
        std::vector<Variant>& atRate = steadiest[offeredRate(variant, phase)];
        const auto known = std::ranges::find_if(atRate, [&](const Variant& other) {
            return other.first().title == variant.first().title;
        });
        if (known == atRate.end()) {
            atRate.push_back(variant);
        } else if (rankOf(variant) < rankOf(*known)) {
            *known = variant;
        }
    }
    std::vector<std::string> sentences;
    for (const auto& [rate, atRate] : steadiest) {
        for (const auto& [first, other] : opponentsAmong(atRate)) {
            sentences.push_back(pacedDuel(*first, *other, phase));
        }
    }
    return sentences;
}

} // namespace fernbench::results
