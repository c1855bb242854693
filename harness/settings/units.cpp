#include "harness/settings/units.h"

#include "engine/base/bytes.h"
#include "engine/base/text.h"

#include <array>
#include <charconv>
#include <cmath>
#include <span>

namespace fernbench::workload {
namespace {

struct Suffix {
    std::string_view spelling;
    std::string_view others; ///< Between spaces, in lower case.
    std::uint64_t factor;
};

// Largest first.
constexpr auto byteSuffixes = std::to_array<Suffix>({{"TiB", " t tb ", 1024 * gibibyte},
                                                     {"GiB", " g gb ", gibibyte},
                                                     {"MiB", " m mb ", mebibyte},
                                                     {"KiB", " k kb ", kibibyte},
                                                     {"B", "  bytes ", 1}});
constexpr auto millisecondSuffixes =
    std::to_array<Suffix>({{"h", " hr hour hours ", 3'600'000},
                           {"m", " min mins minute minutes ", 60'000},
                           {"s", " sec secs second seconds ", 1000},
                           {"ms", " msec ", 1}});
constexpr auto countSuffixes = std::to_array<Suffix>(
    {{"G", " b ", 1'000'000'000}, {"M", "", 1'000'000}, {"K", "", 1000}, {"", "", 1}});

/// Drops underscores, and commas that set off thousands. Any other comma is left, to be refused.
std::string withoutSeparators(std::string_view text) {
    std::string out;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const std::size_t run = std::min(text.find_first_not_of("0123456789", i + 1), text.size());
        if (text[i] != '_' && (text[i] != ',' || i == 0 || run != i + 4)) {
            out.push_back(text[i]);
        }
    }
    return out;
}

std::optional<double> parse(std::string_view text, std::span<const Suffix> suffixes) {
    const std::string plain = withoutSeparators(trimmed(text));
    double number = 0;
    const auto [end, error] = std::from_chars(plain.data(), plain.data() + plain.size(), number);
    const std::string unit = lowered(trimmed(end));
    for (const Suffix& suffix : suffixes) {
        const double value = number * static_cast<double>(suffix.factor);
        if ((equalIgnoringCase(unit, suffix.spelling) ||
             suffix.others.find(" " + unit + " ") != std::string_view::npos) &&
            error == std::errc() && value >= 0 && value < 9e15) {
            return value;
        }
    }
    return std::nullopt;
}

std::string spell(std::uint64_t value, std::span<const Suffix> suffixes) {
    while (suffixes.size() > 1 && (value == 0 || value % suffixes.front().factor != 0)) {
        suffixes = suffixes.subspan(1);
    }
    return fmt::format("{}{}", value / suffixes.front().factor, suffixes.front().spelling);
}

} // namespace

Result<std::uint64_t> parseBytes(std::string_view text) {
    if (const auto bytes = parse(text, byteSuffixes)) {
        return std::llround(*bytes);
    }
    return invalid("'{}' is not a size; write it like 64KiB, 128MiB or 1.5GiB", excerpt(text));
}

Result<Duration> parseDuration(std::string_view text) {
    if (const auto milliseconds = parse(text, millisecondSuffixes);
        milliseconds.value_or(1e12) < 1e12) {
        return std::chrono::milliseconds(std::llround(*milliseconds));
    }
    return invalid("'{}' is not a time; write it with a unit, like 500ms, 10s or 2m",
                   excerpt(text));
}

Result<std::uint64_t> parseCount(std::string_view text) {
    const auto count = parse(text, countSuffixes);
    if (count && std::abs(*count - std::round(*count)) < 1e-4) {
        return std::llround(*count);
    }
    return invalid("'{}' is not a count; write it like 5000, 200K, 10M or 1e6", excerpt(text));
}

Result<bool> parseSwitch(std::string_view text) {
    const std::string word = lowered(trimmed(text));
    const bool on = word == "on" || word == "true" || word == "yes" || word == "1";
    if (on || word == "off" || word == "false" || word == "no" || word == "0") {
        return on;
    }
    return invalid("'{}' is neither on nor off", excerpt(text));
}

Result<double> parseWeight(std::string_view text) {
    if (const auto weight = parse(text, std::span(countSuffixes).last(1))) {
        return *weight;
    }
    return invalid("'{}' is not a weight; write a number from 0 up", excerpt(text));
}

std::string spellBytes(std::uint64_t bytes) {
    return spell(bytes, byteSuffixes);
}

std::string spellDuration(Duration duration) {
    return duration == Duration::zero()
               ? "0s"
               : spell(std::chrono::duration_cast<std::chrono::milliseconds>(duration).count(),
                       millisecondSuffixes);
}

std::string spellCount(std::uint64_t count) {
    return count < 10'000 ? std::to_string(count) : spell(count, countSuffixes);
}

} // namespace fernbench::workload
