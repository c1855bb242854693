#include "harness/results/analysis/overtaking.h"

#include "harness/results/analysis/evidence.h"
#include "harness/results/analysis/offered_rate.h"
#include "harness/results/analysis/outcomes.h"
#include "harness/results/analysis/series.h"

#include <algorithm>

namespace fernbench::results {

std::optional<Overtaking> findOvertaking(const Entry& a, const Entry& b, std::string_view phase) {
    constexpr int stretches = 40;
    constexpr double margin = 1.05;
    constexpr double leastSeconds = 0.5;
    if (a.phase(phase) == nullptr || b.phase(phase) == nullptr || a.phase(phase)->isOneOff) {
        return std::nullopt;
    }
    const double rows = std::min(a.phase(phase)->rows, b.phase(phase)->rows);
    const double first = std::max(a.phase(phase)->warmupRows, b.phase(phase)->warmupRows);
    if (!(first < rows)) {
        return std::nullopt;
    }
    const auto rowsAt = [&](int stretch) {
        return std::lerp(first, rows, static_cast<double>(stretch) / stretches);
    };
    const auto time = [&](const Entry& entry, int from, int to) {
        const PhaseSeries series(*entry.trial, *entry.findPhase(phase), Axis::Rows);
        return series.secondsAt(rowsAt(to)) - series.secondsAt(rowsAt(from));
    };
    const bool aEndsFaster = time(a, stretches - 1, stretches) < time(b, stretches - 1, stretches);
    const Entry& winner = aEndsFaster ? a : b;
    const Entry& loser = aEndsFaster ? b : a;
    int turn = stretches;
    while (turn > 0 && time(winner, turn - 1, turn) < time(loser, turn - 1, turn)) {
        --turn;
    }
    const auto isClearlySlower = [&](const Entry& slow, const Entry& fast, int from, int to) {
        return to - from >= 2 &&
               time(slow, from, to) >= std::max(leastSeconds, margin * time(fast, from, to));
    };
    if (!isClearlySlower(winner, loser, 0, turn) ||
        !isClearlySlower(loser, winner, turn, stretches)) {
        return std::nullopt;
    }
    return Overtaking{winner, loser, rowsAt(turn)};
}

std::vector<Variant> fastestAmong(std::vector<Variant> variants, std::string_view phase) {
    const bool byTime =
        !variants.empty() && isOneOff({variants.front().entries.front().run, 1}, phase);
    const auto speedOf = [&](const Variant& variant) {
        const double centre =
            spreadOf(variant, byTime ? Outcome::Time : Outcome::Rate, phase).centre;
        return byTime ? 1 / centre : centre;
    };
    std::vector<Variant> fastest;
    for (Variant& variant : variants) {
        std::erase_if(variant.entries, [](const Entry& entry) {
            return entry.trial->summary.state != State::Finished;
        });
        if (variant.entries.empty() || !isKnown(speedOf(variant)) ||
            (byTime && !variant.first().storesRows)) {
            continue;
        }
        const auto known = std::ranges::find_if(fastest, [&](const Variant& other) {
            return other.first().title == variant.first().title;
        });
        if (known == fastest.end()) {
            fastest.push_back(variant);
        } else if (speedOf(variant) > speedOf(*known)) {
            *known = variant;
        }
    }
    return fastest;
}

std::vector<Variant> contenders(std::span<const Run> runs, std::string_view phase) {
    std::vector<Variant> calm = calmVariants(runs, phase);
    const auto wasHeldBack = [&](const Entry& entry) { return wasEverOffered(entry, phase); };
    std::erase_if(calm, [&](const Variant& variant) {
        return isSubject(variant) || !variant.first().storesRows ||
               std::ranges::any_of(variant.entries, wasHeldBack);
    });
    const auto unseenBy = [&](const Variant& variant) {
        return unseenInterval(variant.entries.front(), phase).value_or(Duration());
    };
    std::vector<Variant> fit;
    for (const Variant& variant : calm) {
        const auto isFitter = [&](const Variant& other) {
            return other.first().title == variant.first().title &&
                   (unseenBy(other) < unseenBy(variant) ||
                    (unseenBy(other) == unseenBy(variant) && unseenBy(other) > Duration::zero() &&
                     &other < &variant));
        };
        if (std::ranges::none_of(calm, isFitter)) {
            fit.push_back(variant);
        }
    }
    return fastestAmong(std::move(fit), phase);
}

std::vector<Overtaking> overtakingsIn(std::span<const Run> runs, std::string_view phase) {
    const std::vector<Variant> fastest = contenders(runs, phase);
    std::vector<Overtaking> found;
    for (std::size_t i = 1; i < fastest.size(); ++i) {
        const std::vector<Entry>& first = fastest[0].entries;
        const std::vector<Entry>& other = fastest[i].entries;
        std::optional<Overtaking> one =
            first[0].run->summary.profile == other[0].run->summary.profile
                ? findOvertaking(first[0], other[0], phase)
                : std::nullopt;
        for (std::size_t repeat = 1; one && repeat < std::min(first.size(), other.size());
             ++repeat) {
            const auto again = findOvertaking(first[repeat], other[repeat], phase);
            one = again && again->winner.variantLabel == one->winner.variantLabel ? one
                                                                                  : std::nullopt;
        }
        if (one) {
            found.push_back(*std::move(one));
        }
    }
    return found;
}

} // namespace fernbench::results
