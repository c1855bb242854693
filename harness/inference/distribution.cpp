// The simplest generator wins whose cumulative shares stay near the sample's, as in the test of
// Kolmogorov and Smirnov, and which repeats its values about as often.

#include "harness/inference/distribution.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <numbers>
#include <numeric>

namespace fernbench::inference {
namespace {

constexpr std::size_t fewChoices = 8;
constexpr std::size_t stretchLimit = 8;
/// A difference in cumulative share that is not worth a longer formula.
constexpr double negligibleShare = 0.01;

/// One value of a sample, with the shares of the sample below it and up to it.
struct Stair {
    double place = 0;
    double below = 0;
    double upTo = 0;
};

/// The share of the draws that are below a place.
using Cumulative = std::function<double(double)>;

/// Nearly the sum of 1 / k^skew, for k from 1 to `count`.
double harmonic(double count, double skew) {
    if (count < 1) {
        return 0;
    }
    const double power = 1 - skew;
    return 1 + (std::abs(power) < 1e-6
                    ? std::log((count + 0.5) / 1.5)
                    : (std::pow(count + 0.5, power) - std::pow(1.5, power)) / power);
}

/// Where a rising function passes zero.
double zeroOf(const std::function<double(double)>& function, double low, double high) {
    for (int halving = 0; halving < 16; ++halving) {
        const double middle = (low + high) / 2;
        (function(middle) < 0 ? low : high) = middle;
    }
    return (low + high) / 2;
}

class DistributionFit {
public:
    DistributionFit(std::vector<double> places, const Extent& extent, Int128 first)
        : extent_(extent), first_(first), size_(static_cast<double>(places.size())),
          count_(static_cast<double>(extent.count)),
          tolerance_(negligibleShare + chanceDeviation(places.size())) {
        std::ranges::sort(places);
        for (std::size_t i = 0; i < places.size(); ++i) {
            if (stairs_.empty() || stairs_.back().place != places[i]) {
                stairs_.push_back({places[i], static_cast<double>(i) / size_});
            }
            stairs_.back().upTo = static_cast<double>(i + 1) / size_;
        }
    }

    std::string formula() const {
        if (stairs_.size() == 1 && extent_.count > 1) {
            return fmt::format("{}", first_ + wholeOf(stairs_.front().place));
        }
        if (distanceTo([&](double place) { return place / count_; }) <= tolerance_ &&
            !repeatsMoreThan(distinctAmong(count_, 1))) {
            return extent_.drawAny(first_);
        }
        if (stairs_.size() <= fewChoices && size_ >= 3 * distinct()) {
            return choices();
        }
        if (std::optional<std::string> named = namedLaw()) {
            return *std::move(named);
        }
        return stretches();
    }

private:
    /// The stairs from one to another, drawn evenly.
    struct Stretch {
        std::size_t from = 0;
        std::size_t to = 0;
        double deviation = 0;
        std::size_t cut = 0; ///< Where the second part would start.
    };

    static Int128 wholeOf(double place) { return static_cast<Int128>(place); }
    double distinct() const { return static_cast<double>(stairs_.size()); }

    /// The different values to expect, where so many get that share of the draws evenly.
    double distinctAmong(double values, double share) const {
        return -values * std::expm1(-size_ * share / values);
    }

    double distinctUnder(const Cumulative& law) const {
        double expected = 0;
        for (double start = 0; start < count_;) {
            const double end = std::min(count_, std::floor(start * 1.2) + 1);
            expected += distinctAmong(end - start, law(end) - law(start));
            start = end;
        }
        return expected;
    }

    bool repeatsMoreThan(double expectedDistinct) const {
        return distinct() + std::sqrt(expectedDistinct) / 2 < 0.8 * expectedDistinct;
    }

    double distanceTo(const Cumulative& law) const {
        double distance = 0;
        for (const Stair& stair : stairs_) {
            distance = std::max({distance, std::abs(law(stair.place) - stair.below),
                                 std::abs(law(stair.place + 1) - stair.upTo)});
        }
        return distance;
    }

    /// Above zero if the law draws lower places than the sample has.
    double leadOf(const Cumulative& law) const {
        double lead = 0;
        for (std::size_t i = 0; i < stairs_.size(); i += 1 + stairs_.size() / 200) {
            lead += law(stairs_[i].place + 1) - stairs_[i].upTo;
        }
        return lead;
    }

    /// A few hot rows among many stay those few. A few that are most of the rows grow with them.
    std::string choices() const {
        std::vector<Alternative> all;
        all.reserve(stairs_.size());
        for (const Stair& stair : stairs_) {
            const Int128 place = wholeOf(stair.place);
            all.push_back({stair.upTo - stair.below, 2 * distinct() > count_
                                                         ? extent_.drawAmong(place, place, first_)
                                                         : fmt::format("{}", first_ + place)});
        }
        return weightedChoice(all);
    }

    Cumulative zipfianLaw(double skew) const {
        return [skew, all = harmonic(count_, skew)](double place) {
            return harmonic(place, skew) / all;
        };
    }

    Cumulative paretoLaw(double power) const {
        return [this, power](double place) { return std::pow(place / count_, 1 / power); };
    }

    /// As `Random::special` draws.
    double specialShareBelow(double place) const {
        const double last = count_ - 1;
        const double bell = std::erfc(-(place / last - 0.5) * 12 / std::numbers::sqrt2) / 2;
        return 0.25 * bell +
               std::clamp((place - 0.495 * last) / (0.01 * last + 1) - 0.25, 0.0, 0.75);
    }

    /// The nearest of sysbench's special, zipfian and pareto, the last two from either end.
    std::optional<std::string> namedLaw() const {
        const Int128 last = extent_.count - 1;
        std::optional<std::string> best;
        double nearest = tolerance_;
        const auto offer = [&](const Cumulative& law, double expectedDistinct, std::string text) {
            const double distance = distanceTo(law);
            if (distance <= nearest && !repeatsMoreThan(expectedDistinct)) {
                nearest = distance;
                best = std::move(text);
            }
        };
        offer([&](double place) { return specialShareBelow(place); }, 0,
              "special(" + extent_.range(0, last, first_) + ")");
        for (const bool isZipfian : {true, false}) {
            const auto rising = [&](double shape) {
                return isZipfian ? zipfianLaw(shape) : paretoLaw(shape);
            };
            const auto falling = [&](double shape) -> Cumulative {
                return
                    [this, law = rising(shape)](double place) { return 1 - law(count_ - place); };
            };
            const char* name = isZipfian ? "zipfian" : "pareto";
            const auto shapeFor = [&](const std::function<double(double)>& lead) {
                return isZipfian ? zeroOf(lead, 0.05, 4) : zeroOf(lead, 1, 20);
            };
            const double low = shapeFor([&](double shape) { return leadOf(rising(shape)); });
            offer(rising(low), distinctUnder(rising(low)),
                  fmt::format("{}({}, {:.3g})", name, extent_.range(0, last, first_), low));
            const double high = shapeFor([&](double shape) { return -leadOf(falling(shape)); });
            offer(falling(high), distinctUnder(rising(high)),
                  fmt::format("{} - {}({}, {:.3g})", extent_.scaled(last + 1, first_ - 1), name,
                              extent_.range(0, last, 0), high));
        }
        return best;
    }

    Stretch stretchOver(std::size_t from, std::size_t to) const {
        Stretch stretch{from, to};
        const Stair& start = stairs_[from];
        const double rise =
            (stairs_[to].upTo - start.below) / (stairs_[to].place + 1 - start.place);
        for (std::size_t cut = from + 1; cut <= to; ++cut) {
            const double even = stairs_[cut].below - start.below;
            const double deviation =
                std::max(std::abs(even - rise * (stairs_[cut].place - start.place)),
                         std::abs(even - rise * (stairs_[cut - 1].place + 1 - start.place)));
            if (deviation > stretch.deviation) {
                stretch = {from, to, deviation, cut};
            }
        }
        return stretch;
    }

    /// Hot spots, bells and parts of the range.
    std::string stretches() const {
        std::vector<Stretch> parts{stretchOver(0, stairs_.size() - 1)};
        while (parts.size() < stretchLimit) {
            const auto worst = std::ranges::max_element(parts, {}, &Stretch::deviation);
            if (worst->deviation <= tolerance_) {
                break;
            }
            const Stretch whole = *worst;
            *worst = stretchOver(whole.cut, whole.to);
            parts.insert(worst, stretchOver(whole.from, whole.cut - 1));
        }
        std::vector<Alternative> all;
        double expected = 0;
        for (const Stretch& part : parts) {
            const Stair& start = stairs_[part.from];
            const Stair& end = stairs_[part.to];
            expected += distinctAmong(end.place + 1 - start.place, end.upTo - start.below);
            all.push_back({end.upTo - start.below,
                           extent_.drawAmong(wholeOf(start.place), wholeOf(end.place), first_)});
        }
        return repeatsMoreThan(expected) ? plus(scattered(popularity(), extent_.text()), first_)
                                         : weightedChoice(all);
    }

    /// For hot places that lie all over the range: their ranks, from 0.
    std::string popularity() const {
        double collisions = 0;
        double loneShare = 0;
        for (const Stair& stair : stairs_) {
            const double times = std::round((stair.upTo - stair.below) * size_);
            collisions += times * (times - 1) / (size_ * (size_ - 1));
            loneShare += times == 1 ? 1 / size_ : 0;
        }
        const Int128 last = extent_.count - 1;
        const double skew = zeroOf(
            [&](double tried) {
                return harmonic(count_, 2 * tried) / std::pow(harmonic(count_, tried), 2) -
                       collisions;
            },
            0.05, 4);
        if (std::abs(distinctUnder(zipfianLaw(skew)) / distinct() - 1) < 0.15) {
            return fmt::format("zipfian({}, {:.3g})", extent_.range(0, last, 0), skew);
        }
        const double hotShare = 1 - loneShare;
        const double hot = std::clamp(std::round(hotShare * hotShare / collisions), 1.0, count_);
        return weightedChoice({{hotShare, extent_.drawAmong(0, wholeOf(hot) - 1, 0)},
                               {loneShare, extent_.drawAny()}});
    }

    const Extent extent_;
    const Int128 first_;
    const double size_;
    const double count_;
    const double tolerance_;
    std::vector<Stair> stairs_;
};

} // namespace

double chanceDeviation(std::size_t size) {
    return 1.63 / std::sqrt(static_cast<double>(size));
}

std::optional<double> slopeOf(const std::vector<double>& places, const std::vector<double>& turns) {
    constexpr std::size_t leastSize = 20;
    constexpr double leastCorrelation = 0.97;
    if (places.size() < leastSize) {
        return std::nullopt;
    }
    const auto size = static_cast<double>(places.size());
    const double meanPlace = std::accumulate(places.begin(), places.end(), 0.0) / size;
    const double meanTurn = std::accumulate(turns.begin(), turns.end(), 0.0) / size;
    double together = 0;
    double ofPlaces = 0;
    double ofTurns = 0;
    for (std::size_t i = 0; i < places.size(); ++i) {
        together += (places[i] - meanPlace) * (turns[i] - meanTurn);
        ofPlaces += (places[i] - meanPlace) * (places[i] - meanPlace);
        ofTurns += (turns[i] - meanTurn) * (turns[i] - meanTurn);
    }
    return together > leastCorrelation * std::sqrt(ofPlaces * ofTurns)
               ? std::optional(together / ofTurns)
               : std::nullopt;
}

std::string drawLike(std::vector<double> places, const Extent& extent, Int128 first) {
    return DistributionFit(std::move(places), extent, first).formula();
}

std::string drawInTurn(const std::vector<double>& places, const std::vector<double>& turns,
                       const Extent& extent, Int128 first) {
    constexpr double steps = 100;
    const double slope = slopeOf(places, turns).value_or(0);
    if (slope * steps < 1) {
        return drawLike(places, extent, first);
    }
    const double stride = slope < 0.9 ? std::round(slope * steps) : std::round(slope) * steps;
    const std::string place =
        plus(timesRatio("row", static_cast<Int128>(stride), static_cast<Int128>(steps)),
             static_cast<Int128>(std::ranges::min(places)));
    return plus(fmt::format("{} % {}", bracketed(place), bracketed(extent.text())), first);
}

std::string drawNumbersLike(std::vector<double> numbers, unsigned decimals) {
    constexpr double mostUnits = 4e18;
    constexpr Int128 finestSteps = 10'000;
    const auto unit = static_cast<double>(schema::powerOfTen(decimals));
    std::map<Int128, double> counts;
    for (double& number : numbers) {
        number = std::clamp(std::round(number * unit), -mostUnits, mostUnits);
        ++counts[static_cast<Int128>(number)];
    }
    const Int128 least = counts.begin()->first;
    const Int128 span = counts.rbegin()->first - least;
    if (counts.size() <= fewChoices && (span >= finestSteps || blurred(least) != least)) {
        std::vector<Alternative> all;
        all.reserve(counts.size());
        for (const auto& [number, count] : counts) {
            all.push_back({count, fmt::format("{}", blurred(number))});
        }
        return withDecimals(weightedChoice(all), decimals);
    }
    Int128 step = 1;
    while (span / step >= finestSteps) {
        step *= 10;
    }
    // A last step that is not whole could lead beyond a column's range.
    const Extent steps{static_cast<std::uint64_t>((span + 1) / step)};
    for (double& number : numbers) {
        number = static_cast<double>(
            std::min((static_cast<Int128>(number) - least) / step, Int128{steps.count} - 1));
    }
    if (step == 1) {
        return withDecimals(drawLike(std::move(numbers), steps, blurred(least)), decimals);
    }
    const std::string upperDigits = timesRatio(drawLike(std::move(numbers), steps), step, 1);
    const Int128 first = blurred(least);
    return withDecimals(fmt::format("{} + uniform({}, {})", upperDigits, first, first + step - 1),
                        decimals);
}

} // namespace fernbench::inference
