#include "harness/inference/formula.h"

#include "engine/base/text.h"
#include "engine/schema/value.h"
#include "harness/inference/log_profile.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>

namespace fernbench::inference {

std::string Extent::scaled(Int128 number, Int128 added) const {
    if (!grows() || number == 0) {
        return fmt::format("{}", number + added);
    }
    const std::string scale = mostScale >= ampleScale
                                  ? std::string(scaleParameter)
                                  : fmt::format("least({}, {})", scaleParameter, mostScale);
    return plus(number == 1 ? scale : fmt::format("{} * {}", number, scale), added);
}

std::string Extent::range(Int128 from, Int128 to, Int128 first) const {
    return scaled(from, first) + ", " + scaled(to + 1, first - 1);
}

std::string Extent::drawAmong(Int128 from, Int128 to, Int128 first) const {
    return from == to && !grows() ? fmt::format("{}", first + from)
                                  : "uniform(" + range(from, to, first) + ")";
}

std::optional<std::int64_t> wholeIn(const std::string& formula) {
    return numberIn<std::int64_t>(formula);
}

std::string bracketed(const std::string& formula) {
    int depth = 0;
    for (const char c : formula) {
        depth += c == '(' ? 1 : 0;
        depth -= c == ')' ? 1 : 0;
        if (c == ' ' && depth == 0) {
            return "(" + formula + ")";
        }
    }
    return formula;
}

std::string plus(const std::string& formula, Int128 number) {
    if (const auto whole = wholeIn(formula)) {
        return fmt::format("{}", *whole + number);
    }
    if (number == 0) {
        return formula;
    }
    return fmt::format("{} {} {}", formula, number < 0 ? '-' : '+', number < 0 ? -number : number);
}

std::string timesRatio(const std::string& formula, Int128 numerator, Int128 denominator) {
    const Int128 common = std::gcd(static_cast<std::uint64_t>(numerator % denominator),
                                   static_cast<std::uint64_t>(denominator));
    numerator /= common;
    denominator /= common;
    if (const auto whole = wholeIn(formula)) {
        return fmt::format("{}", *whole * numerator / denominator);
    }
    if (numerator == denominator) {
        return formula;
    }
    return bracketed(formula) + (numerator == 1 ? "" : fmt::format(" * {}", numerator)) +
           (denominator == 1 ? "" : fmt::format(" div {}", denominator));
}

std::string withDecimals(const std::string& units, unsigned decimals) {
    if (decimals == 0) {
        return units;
    }
    if (const auto whole = wholeIn(units)) {
        return schema::formatValue({schema::TypeKind::Decimal, schema::decimalDigitLimit, decimals},
                                   Int128{*whole});
    }
    return fmt::format("{} / {}", bracketed(units), schema::powerOfTen(decimals));
}

std::string weightedChoice(std::vector<Alternative> alternatives) {
    constexpr double leastPercent = 0.001;
    std::erase_if(alternatives, [](const Alternative& one) { return !(one.weight > 0); });
    if (alternatives.size() == 1) {
        return alternatives.front().formula;
    }
    double all = 0;
    for (const Alternative& one : alternatives) {
        all += one.weight;
    }
    std::vector<std::string> parts;
    parts.reserve(alternatives.size());
    for (const Alternative& one : alternatives) {
        const double percent = std::max(100 * one.weight / all, leastPercent);
        parts.push_back(fmt::format("{:.3g}, {}", percent, one.formula));
    }
    return "weighted(" + join(parts, ", ") + ")";
}

std::string scattered(const std::string& formula, const std::string& count, std::size_t series) {
    constexpr auto primes = std::to_array<std::uint64_t>(
        {2654435761, 2246822519, 3266489917, 668265263, 374761393, 1610612741, 805306457});
    return fmt::format("{} * {} % {}", bracketed(formula), primes[series % primes.size()],
                       bracketed(count));
}

Int128 blurred(Int128 number) {
    constexpr Int128 kept = 10'000;
    Int128 unit = 1;
    while (number / unit >= kept || number / unit <= -kept) {
        unit *= 10;
    }
    return number / unit * unit;
}

} // namespace fernbench::inference
