#include "harness/import/sysbench_reports.h"

#include "engine/base/text.h"
#include "harness/results/record.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <iterator>
#include <utility>

namespace fernbench::workload {

namespace {

using results::absent;
using results::isKnown;

bool lineHas(std::string_view line, std::string_view part) {
    return line.find(part) != std::string_view::npos;
}

/// Empty if the label is not there.
std::string_view textAfter(std::string_view line, std::string_view label) {
    const std::size_t at = line.find(label);
    return at == std::string_view::npos ? "" : trimmed(line.substr(at + label.size()));
}

/// Takes the number from the start of the text. It is absent if no figure can have that value.
double takeFigure(std::string_view& text) {
    double number = absent;
    text.remove_prefix(std::from_chars(text.data(), text.data() + text.size(), number).ptr -
                       text.data());
    return number >= 0 && number < 1e12 ? number : absent;
}

double numberAfter(std::string_view line, std::string_view label) {
    std::string_view rest = textAfter(line, label);
    return takeFigure(rest);
}

double millisecondsIn(std::string_view unit) {
    for (const auto& [name, milliseconds] :
         {std::pair("ms", 1.0), std::pair("us", 1e-3), std::pair("µs", 1e-3), std::pair("ns", 1e-6),
          std::pair("s", 1e3)}) {
        if (unit.starts_with(name)) {
            return milliseconds;
        }
    }
    return absent;
}

/// A time in milliseconds. A unit right after the number comes before the usual one.
double latencyAfter(std::string_view line, std::string_view label, std::string_view usualUnit) {
    std::string_view rest = textAfter(line, label);
    const double number = takeFigure(rest);
    const double own = millisecondsIn(rest);
    return number * (isKnown(own) ? own : millisecondsIn(usualUnit));
}

/// `[ 10s ] thds: 8 tps: 91.2 qps: 1824.0 (…) lat (ms,95%): 12.3 …`, or in version 0.5
/// `[  10s] threads: 8, tps: 91.2, reads: 1276.8, writes: 364.8, response time: 12.3ms (95%)`.
std::optional<SysbenchReport> textReportIn(std::string_view line) {
    const std::size_t threads = std::min(line.find("] thds:"), line.find("] threads:"));
    const std::size_t open = line.rfind('[', threads);
    if (threads == std::string_view::npos || open == std::string_view::npos) {
        return std::nullopt;
    }
    line.remove_prefix(open);
    std::string_view rate = textAfter(line, lineHas(line, "tps:") ? "tps:" : "eps:");
    const double transactions = takeFigure(rate);
    if (rate.empty()) { // The line may end in the middle of the number.
        return SysbenchReport();
    }
    const auto either = [&](std::string_view a, std::string_view b) {
        return std::fmax(numberAfter(line, a), numberAfter(line, b));
    };
    const std::string_view modern = textAfter(line, "lat (");
    return SysbenchReport{.seconds = numberAfter(line, "["),
                          .threads = either("thds:", "threads:"),
                          .transactions = transactions,
                          .queries = either(" reads:", "reads/s:") + either("writes:", "writes/s:"),
                          .latencyMs = modern.empty() ? latencyAfter(line, "response time:", "")
                                                      : latencyAfter(modern, "%):", modern),
                          .percentile = modern.empty()
                                            ? numberAfter(textAfter(line, "response time:"), "(")
                                            : numberAfter(modern, ","),
                          .queue = numberAfter(line, "queue length:")};
}

/// `10,8,91.20,1824.00,1276.80,364.80,182.40,12.30,0.00,0.00`, also as a spreadsheet saves it.
std::optional<SysbenchReport> csvReportIn(std::string_view line) {
    enum Cell { Time, Threads, Rate, Queries, Reads, Writes, Others, Latency, Count = 10 };
    constexpr std::size_t longestLine = 400;
    if (line.size() > longestLine) {
        return std::nullopt;
    }
    const char separator = lineHas(line, ";") ? ';' : (lineHas(line, "\t") ? '\t' : ',');
    std::vector<double> cells;
    for (std::string& cell : split(line, separator)) {
        std::erase(cell, '"');
        std::ranges::replace(cell, ',', '.');
        // A time stamp may come before the first cell.
        const auto number =
            numberIn<double>(cells.empty() ? cell.substr(cell.rfind(' ') + 1) : cell);
        if (number) {
            cells.push_back(*number >= 0 && *number < 1e12 ? *number : absent);
        } else if (!cell.empty()) {
            return std::nullopt;
        }
    }
    // The sum tells it from any other row of ten numbers.
    if (cells.size() != Count ||
        std::abs(cells[Reads] + cells[Writes] + cells[Others] - cells[Queries]) > 0.05) {
        return std::nullopt;
    }
    return SysbenchReport{.seconds = cells[Time],
                          .threads = cells[Threads],
                          .transactions = cells[Rate],
                          .latencyMs = cells[Latency]};
}

/// A whole row of mostly numbers, or the start of one.
bool looksLikeCsvReport(std::string_view line) {
    const auto separators =
        std::ranges::count_if(line, [](char c) { return c == ',' || c == ';' || c == '\t'; });
    return (separators >= 9 && std::ranges::count_if(line, isDigit) >= 8) ||
           (separators > 0 && isDigit(line.front()) &&
            line.find_first_not_of("0123456789.,;\t") == std::string_view::npos);
}

/// `sysbench 1.0.20 (using …)` or `sysbench 0.5:  multi-threaded …` gives its first two words.
std::string versionIn(std::string_view line) {
    const bool isBanner = line.starts_with("sysbench ") || lineHas(line, "(using ") ||
                          lineHas(line, "multi-threaded");
    if (!isBanner || !isKnown(numberAfter(line, "sysbench "))) {
        return {};
    }
    const std::string_view rest = textAfter(line, "sysbench ");
    return "sysbench " + excerpt(rest.substr(0, rest.find_first_of(" :")));
}

/// From "FATAL" on, as much as a message can hold.
std::string fatalMessageIn(std::string_view line) {
    constexpr std::size_t longest = 300;
    line.remove_prefix(line.find("FATAL:"));
    std::size_t end = std::min(line.size(), longest);
    while (end < line.size() && continuesCharacter(line[end])) {
        --end;
    }
    return std::string(line.substr(0, end)) + (end < line.size() ? "…" : "");
}

} // namespace

Status SysbenchReader::read(std::string_view line) {
    ++line_;
    line = trimmed(line);
    if (const auto report = textReportIn(line)) {
        return add(*report);
    }
    if (const auto report = csvReportIn(line)) {
        isInCsv_ = true;
        std::ranges::copy(std::exchange(earlyRows_, {}), std::back_inserter(spoiledLines_));
        return add(*report);
    }
    if (looksLikeCsvReport(line)) {
        (isInCsv_ ? spoiledLines_ : earlyRows_).push_back(line_);
        followsLostReport_ = isInCsv_;
    }
    readOther(line);
    return readJson(line);
}

Status SysbenchReader::add(SysbenchReport report) {
    report.line = line_;
    summaryUnit_.reset();
    if (!(report.seconds > 0 && report.seconds < 1e9)) {
        spoiledLines_.push_back(line_);
        followsLostReport_ = true;
        return {};
    }
    const std::vector<SysbenchReport>& earlier = run_.reports;
    // A script may print its summary like a report, once the threads have ended.
    if (!earlier.empty() && report.threads == 0 && !isKnown(report.percentile)) {
        run_.hasEnded = true;
        return {};
    }
    if (!run_.hasEnded && earlier.size() > 1 && report.seconds == earlier.back().seconds) {
        spoiledLines_.push_back(line_);
        return {};
    }
    // Where the headings are left out, a new run shows in the clock, or in more threads.
    if (run_.hasEnded ||
        (!earlier.empty() && (report.seconds <= earlier.back().seconds ||
                              (!run_.hasHeading && report.threads > earlier.front().threads)))) {
        endRun();
    }
    if (runs_.size() == results::trialLimit) {
        return invalid("line {}: it holds more than {} runs; split it", line_, results::trialLimit);
    }
    // A checkpoint report takes the latencies that this one would have had.
    if (std::exchange(followsCheckpoint_, false) && report.latencyMs == 0) {
        report.latencyMs = absent;
    }
    report.followsLostReport = std::exchange(followsLostReport_, false);
    run_.reports.push_back(report);
    return {};
}

void SysbenchReader::endRun() {
    SysbenchRun run = std::exchange(run_, {run_.version});
    if (!run.reports.empty()) {
        runs_.push_back(std::move(run));
    } else if (strayFatal_.empty()) {
        strayFatal_ = run.fatal;
    }
    awaitsCheckpointSummary_ = followsCheckpoint_ = false;
}

Status SysbenchReader::readJson(std::string_view line) {
    constexpr std::string_view first = "\"time\":";
    constexpr std::string_view last = "\"reconnects\":";
    constexpr std::size_t longestReport = 1000;
    if (json_.empty() && !lineHas(line, first)) {
        return {};
    }
    json_ += line;
    std::string_view rest = json_;
    for (std::size_t end = 0; (end = rest.find(last)) != std::string_view::npos;
         rest.remove_prefix(end + last.size())) {
        std::string_view report = rest.substr(0, end);
        report.remove_prefix(std::min(report.rfind(first), report.size()));
        FB_TRY(add({.seconds = numberAfter(report, first),
                    .threads = numberAfter(report, "\"threads\":"),
                    .transactions = numberAfter(report, "\"tps\":"),
                    .latencyMs = numberAfter(report, "\"latency\":")}));
    }
    json_ = std::string(lineHas(rest, first) && rest.size() < longestReport ? rest : "");
    return {};
}

void SysbenchReader::readOther(std::string_view line) {
    if (const std::string version = versionIn(line);
        !version.empty() || lineHas(line, "Threads started!")) {
        endRun();
        run_.version = version.empty() ? run_.version : version;
        run_.hasHeading = true;
        isInCsv_ = false;
    } else if (lineHas(line, "FATAL:")) {
        std::string& fatal = run_.hasEnded ? strayFatal_ : run_.fatal;
        fatal = fatal.empty() ? fatalMessageIn(line) : fatal;
    } else if (lineHas(line, "Checkpoint report:")) {
        run_.hasCheckpoints = awaitsCheckpointSummary_ = followsCheckpoint_ = true;
    } else if (lineHas(line, "queue length:") && !run_.reports.empty()) {
        run_.reports.back().queue = numberAfter(line, "queue length:");
    } else {
        readSummary(line);
    }
}

void SysbenchReader::readSummary(std::string_view line) {
    const std::string unit = summaryUnit_.value_or("ms");
    if (lineHas(line, "Latency (") || line.ends_with("response time:")) {
        summaryUnit_ = line.ends_with("):") ? textAfter(line, "Latency (") : "ms";
    } else if (line.starts_with("max:") || (summaryUnit_ && lineHas(line, " max:"))) {
        if (run_.hasEnded) { // It is the summary of a run that printed no reports.
            endRun();
        }
        run_.slowestMs = std::fmax(run_.slowestMs, latencyAfter(line, "max:", unit));
        run_.hasEnded = !std::exchange(awaitsCheckpointSummary_, false);
    } else if (const std::size_t at = line.find(" percentile:"); at != std::string_view::npos) {
        // `95th percentile:`, or in version 0.5 `approx.  95 percentile:`.
        std::string_view rank = line.substr(0, at);
        rank.remove_prefix(rank.rfind(' ') + 1);
        run_.percentile = takeFigure(rank);
        run_.percentileMs = latencyAfter(line, "percentile:", unit);
    }
}

} // namespace fernbench::workload
