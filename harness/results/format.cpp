#include "harness/results/format.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <span>

namespace fernbench::results {
namespace {

std::string digits(double figure, bool trim) {
    const double size = std::abs(figure);
    int decimals = 0;
    for (double least = 99.95; size > 0 && size < least && decimals < 6; least /= 10) {
        ++decimals;
    }
    std::string text = fmt::format("{:.{}f}", figure, decimals);
    if (trim && decimals > 0) {
        text.erase(text.find_last_not_of('0') + 1);
        text.erase(text.find_last_not_of('.') + 1);
    }
    return text;
}

std::string scaled(double figure, double step, std::span<const char* const> suffixes, bool trim) {
    std::size_t power = 0;
    for (; std::abs(figure) >= 999.5 && power + 1 < suffixes.size(); ++power) {
        figure /= step;
    }
    return digits(figure, trim || (power == 0 && figure == std::floor(figure))) + suffixes[power];
}

std::string format(double figure, Unit unit, bool trim) {
    static constexpr std::array counts{"", "K", "M", "G", "T"};
    static constexpr std::array bytes{" B", " KiB", " MiB", " GiB", " TiB"};
    static constexpr std::array times{" µs", " ms", " s"};
    if (!isKnown(figure)) {
        return "–";
    }
    if (figure == 0 && trim) {
        return "0";
    }
    switch (unit) {
    case Unit::Count:
        return scaled(figure, 1000, counts, trim);
    case Unit::Exact:
        return formatExactly(figure);
    case Unit::BytesPerSecond:
        return scaled(figure, 1024, bytes, trim) + "/s";
    case Unit::Nines:
        return fmt::format("{:.{}f}%", 100 * (1 - std::pow(10, -figure)),
                           std::max(0, static_cast<int>(std::ceil(figure)) - (trim ? 2 : 1)));
    case Unit::PerSecond:
        return scaled(figure, 1000, counts, trim) + "/s";
    case Unit::Bytes:
        return scaled(figure, 1024, bytes, trim);
    case Unit::Seconds:
        return figure == 0 || figure >= 1 || trim ? digits(figure, trim) + " s"
                                                  : scaled(figure * 1e6, 1000, times, trim);
    case Unit::Milliseconds:
        return scaled(figure * 1000, 1000, times, trim);
    case Unit::Ratio:
        return digits(figure, trim) + "×";
    case Unit::Percent:
        return digits(figure, trim) + "%";
    }
    return {};
}

} // namespace

std::string formatFigure(double figure, Unit unit) {
    return format(figure, unit, false);
}

std::string formatTick(double figure, Unit unit) {
    return format(figure, unit, true);
}

std::string formatExactly(double count) {
    if (!isKnown(count)) {
        return formatFigure(count, Unit::Count);
    }
    std::string text = fmt::format("{:.0f}", count);
    for (std::size_t end = text.size(); end > 3; end -= 3) {
        text.insert(end - 3, ",");
    }
    return text;
}

std::string formatElapsed(double seconds, double step, bool onClock) {
    const int decimals = std::clamp(static_cast<int>(std::ceil(-std::log10(step) - 1e-9)), 0, 3);
    if (!onClock) {
        return fmt::format("{:.{}f} s", seconds, decimals);
    }
    const double unit = std::pow(10, decimals);
    seconds = std::round(seconds * unit) / unit;
    return fmt::format("{:.0f}:{:02.0f}:{:0{}.{}f}", std::floor(seconds / 3600),
                       std::floor(std::fmod(seconds, 3600) / 60), std::fmod(seconds, 60),
                       decimals > 0 ? decimals + 3 : 2, decimals);
}

std::string counted(std::uint64_t count, std::string_view one, std::string_view many) {
    return fmt::format("{} {}{}", formatExactly(static_cast<double>(count)),
                       count == 1 || many.empty() ? one : many,
                       count != 1 && many.empty() ? "s" : "");
}

} // namespace fernbench::results
