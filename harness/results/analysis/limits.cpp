#include "harness/results/analysis/limits.h"

#include "engine/base/text.h"
#include "harness/results/analysis/evidence.h"
#include "harness/settings/units.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace fernbench::results {

namespace {

struct LimitedFigure {
    std::string_view name;
    std::string_view otherNames; ///< Between bars.
    Unit unit;
    std::string_view example;
};

// In the order of `Limit::Figure`.
constexpr auto limitedFigures = std::to_array<LimitedFigure>({
    {"throughput", "|rate|", Unit::PerSecond, "5000/s"},
    {"p99", "|p99 latency|latency p99|", Unit::Seconds, "20ms"},
    {"recovery", "|recovery time|", Unit::Seconds, "3s"},
    {"stalled", "|stalled time|time stalled|stall time|", Unit::Seconds, "1s"},
    {"size", "|on disk|disk|", Unit::Bytes, "2GiB"},
    {"written", "|bytes written|", Unit::Bytes, "10GiB"},
    {"memory", "|peak memory|", Unit::Bytes, "1GiB"},
});

const LimitedFigure& limited(Limit::Figure figure) {
    return limitedFigures.at(static_cast<std::size_t>(figure));
}

std::string replacedIn(std::string text, std::string_view from, std::string_view to) {
    for (std::size_t at = text.find(from); at != std::string::npos;
         at = text.find(from, at + to.size())) {
        text.replace(at, from.size(), to);
    }
    return text;
}

/// With one spelling for each sign, and without the quotes that a shell needs.
std::string plainLimitText(std::string_view typed) {
    std::string text(typed);
    for (const auto& [from, to] : {std::pair("≤", "<"),
                                   {"≥", ">"},
                                   {"<=", "<"},
                                   {">=", ">"},
                                   {"µ", "u"},
                                   {"μ", "u"},
                                   {"\u00a0", " "},
                                   {"'", ""},
                                   {"\"", ""}}) {
        text = replacedIn(std::move(text), from, to);
    }
    return std::string(trimmed(text));
}

/// What one of that unit comes to. The unit is in lower case.
std::optional<double> factorOf(std::string unit, Unit kind) {
    if (kind == Unit::PerSecond) {
        for (const std::string_view word : {"/sec", "/s", "rows", "ops"}) {
            unit = replacedIn(std::move(unit), word, "");
        }
        const auto count = workload::parseCount("1" + unit);
        return count ? std::optional<double>(*count) : std::nullopt;
    }
    if (kind == Unit::Bytes) {
        const auto bytes = workload::parseBytes("1" + unit);
        return bytes && !unit.empty() ? std::optional<double>(*bytes) : std::nullopt;
    }
    if (unit == "us") {
        return 1e-6;
    }
    const auto time = workload::parseDuration("1" + unit);
    return time ? std::optional(toSeconds(*time)) : std::nullopt;
}

Result<double> parseLimitValue(std::string_view text, const LimitedFigure& figure) {
    std::size_t end = std::min(text.find_first_not_of("0123456789.,_"), text.size());
    if (end + 1 < text.size() && (text[end] == 'e' || text[end] == 'E') && isDigit(text[end + 1])) {
        end = std::min(text.find_first_not_of("0123456789", end + 1), text.size());
    }
    const std::string unit = lowered(trimmed(text.substr(end)));
    const auto number = workload::parseWeight(text.substr(0, end));
    if (number && *number == 0 && unit.empty()) {
        return 0.0;
    }
    const std::optional<double> factor =
        unit.empty() || !isDigit(unit.front()) ? factorOf(unit, figure.unit) : std::nullopt;
    if (number && !factor && unit.empty()) {
        return invalid("{} has no unit; write it like {}", excerpt(text), figure.example);
    }
    if (!number || !factor || *number * *factor > 1e15) {
        return invalid("'{}' is no value for {}; write it like {}", excerpt(text), figure.name,
                       figure.example);
    }
    const double value = *number * *factor;
    return figure.unit == Unit::Bytes ? std::round(value) : std::round(value * 1e9) / 1e9;
}

/// They are parted by commas, semicolons, "and" or spaces. A comma in a number parts nothing.
std::vector<std::string> splitLimits(std::string_view typed) {
    std::string text = plainLimitText(typed);
    for (const std::string_view word : {" and ", " AND ", "&&"}) {
        text = replacedIn(std::move(text), word, ";");
    }
    std::size_t lastSign = std::string::npos;
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (text[i] == ';' || (text[i] == ',' && !isDigit(text[i + 1]))) {
            text[i] = ';';
            lastSign = std::string::npos;
        } else if (text[i] == '<' || text[i] == '>') {
            if (lastSign != std::string::npos) {
                const std::size_t gap = text.rfind(' ', text.find_last_not_of(' ', i - 1));
                if (gap != std::string::npos && gap > lastSign) {
                    text[gap] = ';';
                }
            }
            lastSign = i;
        }
    }
    std::vector<std::string> parts = split(text, ';');
    std::erase_if(parts, [](const std::string& part) { return trimmed(part).empty(); });
    return parts;
}

void putLimit(std::vector<Limit>& limits, const Limit& limit) {
    const auto same = std::ranges::find_if(limits, [&](const Limit& other) {
        return other.figure == limit.figure && other.isUpper == limit.isUpper;
    });
    (same != limits.end() ? *same : limits.emplace_back()) = limit;
}

std::string spellLimitValue(const Limit& limit, std::string_view gap) {
    const Unit unit = limited(limit.figure).unit;
    if (unit == Unit::PerSecond) {
        return fmt::format("{:.15g}/s", limit.value);
    }
    if (unit == Unit::Bytes) {
        std::string text =
            limit.value == 0 ? "0B" : workload::spellBytes(std::llround(limit.value));
        return text.insert(text.find_first_not_of("0123456789"), gap);
    }
    return limit.value > 0 && limit.value < 1 ? fmt::format("{:.12g}{}ms", 1000 * limit.value, gap)
                                              : fmt::format("{:.15g}{}s", limit.value, gap);
}

std::string listOfLimits(const std::vector<Limit>& limits, std::string (*textOf)(const Limit&)) {
    std::vector<std::string> parts(limits.size());
    std::ranges::transform(limits, parts.begin(), textOf);
    return join(parts, ", ");
}

} // namespace

std::string_view nameOf(Limit::Figure figure) {
    return limited(figure).name;
}

Result<Limit::Figure> parseFigure(std::string_view name) {
    const std::string word = replacedIn(lowered(trimmed(name)), "_", " ");
    std::vector<std::string> names;
    for (const LimitedFigure& figure : limitedFigures) {
        if (word == figure.name ||
            figure.otherNames.find(fmt::format("|{}|", word)) != std::string_view::npos) {
            return static_cast<Limit::Figure>(names.size());
        }
        names.emplace_back(figure.name);
    }
    return invalid("there is no figure '{}'; the figures are {}", excerpt(trimmed(name)),
                   join(names, ", "));
}

double figureOf(const TrialSummary& trial, std::size_t mainPhase, Limit::Figure figure) {
    if (trial.state != State::Finished || mainPhase >= trial.phases.size() ||
        !trial.phases[mainPhase].whySkipped.empty()) {
        return absent;
    }
    const PhaseSummary& main = trial.phases[mainPhase];
    switch (figure) {
    case Limit::Figure::Throughput:
        return main.drainedRowsPerSecond();
    case Limit::Figure::P99:
        return main.latencyP99Ms / 1000;
    case Limit::Figure::Recovery:
        return trial.recovery.seconds;
    case Limit::Figure::Stalled:
        return main.isOneOff ? absent : main.stalledSeconds;
    case Limit::Figure::Size:
        return main.awaitsWriting ? absent : main.diskBytes;
    case Limit::Figure::Written:
        return main.writtenBytes;
    case Limit::Figure::Memory:
        return trial.peakMemoryBytes;
    }
    return absent;
}

std::string formatFigure(double value, Limit::Figure figure) {
    return formatFigure(value, limited(figure).unit);
}

Result<Limit> parseLimit(std::string_view text) {
    const std::string plain = plainLimitText(text);
    const std::size_t sign = plain.find_first_of("<>");
    if (sign == std::string::npos || sign == 0 || sign != plain.find_last_of("<>") ||
        sign + 1 == plain.size()) {
        return invalid("'{}' is not a limit; write a figure, then < or >, then a value, like "
                       "p99<20ms",
                       excerpt(trimmed(text)));
    }
    const std::string_view whole = plain;
    const Limit::Figure figure = FB_TRY(parseFigure(whole.substr(0, sign)));
    const double value = FB_TRY(parseLimitValue(trimmed(whole.substr(sign + 1)), limited(figure)));
    return Limit{figure, plain[sign] == '<', value};
}

Result<std::vector<Limit>> parseLimits(std::string_view text, std::vector<Limit> limits) {
    constexpr std::size_t lengthLimit = 1000;
    if (text.size() > lengthLimit) {
        return invalid("a list of limits has at most {} characters", lengthLimit);
    }
    for (const std::string& part : splitLimits(text)) {
        if (equalIgnoringCase(trimmed(part), "none")) {
            limits.clear();
        } else {
            putLimit(limits, FB_TRY(parseLimit(part)));
        }
    }
    for (const Limit& upper : limits) {
        for (const Limit& lower : limits) {
            if (upper.figure == lower.figure && upper.isUpper && !lower.isUpper &&
                upper.value <= lower.value) {
                return invalid("no trial can meet both {} and {}; 'none' removes the limits so far",
                               spell(upper), spell(lower));
            }
        }
    }
    return limits;
}

std::string spell(const Limit& limit) {
    return fmt::format("{}{}{}", nameOf(limit.figure), limit.isUpper ? '<' : '>',
                       spellLimitValue(limit, ""));
}

std::string spell(const std::vector<Limit>& limits) {
    return listOfLimits(limits, spell);
}

std::string describe(const Limit& limit) {
    // 1.5 GiB is spelled in the next smaller unit, and an odd size in bytes.
    const std::string exact = spellLimitValue(limit, " ");
    const bool isLong = limited(limit.figure).unit == Unit::Bytes && exact.find(' ') > 3;
    return fmt::format("{} {} {}", nameOf(limit.figure), limit.isUpper ? '<' : '>',
                       isLong ? formatTick(limit.value, Unit::Bytes) : exact);
}

std::string describe(const std::vector<Limit>& limits) {
    return listOfLimits(limits, describe);
}

bool limitsRecovery(const std::vector<Limit>& limits) {
    return std::ranges::count(limits, Limit::Figure::Recovery, &Limit::figure) > 0;
}

// A bundle may hold anything.
std::vector<Limit> limitsOf(const RunSummary& run) {
    std::vector<Limit> limits;
    for (const Limit& limit : run.review.limits) {
        if (static_cast<std::size_t>(limit.figure) < limitedFigures.size() && limit.value >= 0 &&
            limit.value <= 1e15) {
            putLimit(limits, limit);
        }
    }
    return limits;
}

std::vector<Limit> limitsOf(std::span<const Run> runs) {
    std::vector<Limit> limits;
    for (const Run& run : runs) {
        for (const Limit& limit : limitsOf(run.summary)) {
            putLimit(limits, limit);
        }
    }
    return limits;
}

std::string requireOptions(const std::vector<Limit>& limits) {
    std::string options;
    for (const Limit& limit : limits) {
        options += fmt::format(" --require '{}'", spell(limit));
    }
    return options;
}

std::string commandOf(const RunSummary& run) {
    constexpr std::string_view option = " --require '";
    std::string command = run.command;
    for (std::size_t at = command.rfind(option);
         at != std::string::npos && command.find('\'', at + option.size()) == command.size() - 1;
         at = command.rfind(option)) {
        command.erase(at);
    }
    return command.empty() ? "" : command + requireOptions(limitsOf(run));
}

Verdict judge(const TrialSummary& trial, std::size_t mainPhase, const Limit& limit) {
    const double figure = figureOf(trial, mainPhase, limit.figure);
    if (!std::isfinite(figure)) {
        return Verdict::Unknown;
    }
    if (limit.figure == Limit::Figure::Stalled) {
        const double most = figure + trial.phases[mainPhase].unwatchedSeconds;
        if (limit.isUpper ? figure <= limit.value && most > limit.value
                          : figure < limit.value && most >= limit.value) {
            return Verdict::Unknown;
        }
    }
    if (limit.isUpper ? figure > limit.value : figure < limit.value) {
        return Verdict::Fails;
    }
    const bool mayTakeLonger = limit.figure == Limit::Figure::Recovery && limit.isUpper &&
                               wasKilledEarly(trial.recovery.shareOfPeak);
    return mayTakeLonger ? Verdict::Unknown : Verdict::Passes;
}

} // namespace fernbench::results
