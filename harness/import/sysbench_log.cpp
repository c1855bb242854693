#include "harness/import/sysbench_log.h"

#include "engine/base/text.h"
#include "harness/import/text_file.h"

#include <sys/stat.h>

#include <algorithm>
#include <charconv>

namespace fernbench::workload {

namespace {

using results::absent;
using results::isKnown;
using results::Metric;

/// The number that follows a label, if both are there.
double numberAfter(std::string_view line, std::string_view label) {
    const std::size_t at = line.find(label);
    const std::string_view rest =
        at == std::string_view::npos ? "" : trimmed(line.substr(at + label.size()));
    double number = absent;
    std::from_chars(rest.data(), rest.data() + rest.size(), number);
    return number >= 0 && number < 1e12 ? number : absent;
}

struct Interval {
    double seconds = absent;
    double threads = absent;
    double transactions = absent; ///< These two are for each second.
    double queries = absent;
    double latencyMs = absent;
    double percentile = absent;
    double queue = absent;
};

/// `[ 10s ] thds: 8 tps: 91.2 qps: 1824.0 (…) lat (ms,95%): 12.3 …`, or in version 0.5
/// `[  10s] threads: 8, tps: 91.2, reads: 1276.8, writes: 364.8, response time: 12.3ms (95%)`.
std::optional<Interval> intervalIn(std::string_view line) {
    const std::size_t threads = std::min(line.find("] thds:"), line.find("] threads:"));
    const std::size_t open = line.rfind('[', threads);
    if (threads == std::string_view::npos || open == std::string_view::npos) {
        return std::nullopt;
    }
    line.remove_prefix(open);
    const auto either = [&](std::string_view a, std::string_view b) {
        return std::fmax(numberAfter(line, a), numberAfter(line, b));
    };
    return Interval{numberAfter(line, "["),
                    either("thds:", "threads:"),
                    either("tps:", "eps:"),
                    either(" reads:", "reads/s:") + either("writes:", "writes/s:"),
                    either("%):", "response time:"),
                    either("(ms,", "ms ("),
                    numberAfter(line, "queue length:")};
}

class LogReader {
public:
    explicit LogReader(std::string name) : name_(std::move(name)) {}

    Status read(std::string_view line) {
        ++lineNumber_;
        if (const auto interval = intervalIn(line)) {
            if (!(interval->seconds > 0 && interval->seconds < 1e9) ||
                !isKnown(interval->transactions)) {
                cutLine_ = cutLine_.value_or(lineNumber_);
                return {};
            }
            if (cutLine_) {
                return invalid("line {} has no time or no rate of transactions", *cutLine_);
            }
            if (parts_.empty() || interval->seconds <= parts_.back().intervals.back().seconds) {
                parts_.push_back({version_});
            }
            parts_.back().intervals.push_back(*interval);
        } else if (const std::string_view text = trimmed(line);
                   text.starts_with("sysbench ") && isKnown(numberAfter(text, "sysbench"))) {
            version_ = "sysbench " + split(split(text, ' ')[1], ':')[0];
        } else if (!parts_.empty()) {
            readTotal(text, parts_.back());
        }
        return {};
    }

    Result<results::Run> finish() const {
        if (parts_.empty()) {
            return invalid("it is neither a bundle nor a sysbench log with lines like '[ 1s ] "
                           "thds: 8 tps: …'; run sysbench with --report-interval=1");
        }
        results::Run run{
            {.profile = "sysbench", .state = results::State::Finished, .phases = {{"sysbench"}}}};
        for (const Part& part : parts_) {
            run.trials.push_back(trialOf(part));
            run.trials.back().summary.title +=
                parts_.size() > 1 ? fmt::format(", part {}", run.trials.size()) : "";
        }
        if (cutLine_) {
            run.summary.notes.push_back(
                fmt::format("Line {} of the log is cut short, and was left out.", *cutLine_));
        }
        return run;
    }

private:
    struct Part {
        std::string version;
        std::vector<Interval> intervals;
        double slowestMs = absent;
        double p99Ms = absent;
    };

    static void readTotal(std::string_view text, Part& part) {
        if (text.starts_with("max:") && !isKnown(part.slowestMs)) {
            part.slowestMs = numberAfter(text, "max:");
        }
        if ((text.starts_with("99th percentile:") ||
             text.find(" 99 percentile:") != std::string_view::npos) &&
            !isKnown(part.p99Ms)) {
            part.p99Ms = numberAfter(text, "percentile:");
        }
    }

    static std::optional<Metric> metricFor(double percentile) {
        for (const auto& [level, metric] :
             {std::pair(50, Metric::LatencyMedian), std::pair(95, Metric::LatencyP95),
              std::pair(99, Metric::LatencyP99), std::pair(100, Metric::LatencyMax)}) {
            if (percentile == level) {
                return metric;
            }
        }
        return std::nullopt;
    }

    results::Trial trialOf(const Part& part) const {
        const std::vector<Interval>& all = part.intervals;
        // Version 0.5 counts no transactions for a script that commits each query by itself.
        const bool countsQueries = std::ranges::all_of(
            all, [](const Interval& one) { return one.transactions == 0 && isKnown(one.queries); });
        results::Trial trial{{.target = "sysbench",
                              .title = name_,
                              .state = results::State::Finished,
                              .version = part.version}};
        results::PhaseSummary& phase = trial.summary.phases.emplace_back(results::PhaseSummary{
            .name = "sysbench", .latencyP99Ms = part.p99Ms, .latencyMaxMs = part.slowestMs});
        // The log may be the tail of a longer one.
        phase.start = all.size() > 1 ? std::max(0.0, 2 * all[0].seconds - all[1].seconds) : 0;
        double previous = phase.start;
        for (const Interval& interval : all) {
            const double rate = countsQueries ? interval.queries : interval.transactions;
            results::Readings& readings =
                trial.samples.emplace_back(results::Sample{interval.seconds}).readings;
            readings[Metric::RowsPerSecond] = rate;
            readings[Metric::Rows] = phase.rows += rate * (interval.seconds - previous);
            readings[Metric::Backlog] = interval.queue;
            if (const auto metric = metricFor(interval.percentile); metric && rate > 0) {
                readings[*metric] = interval.latencyMs;
            }
            if (rate == 0 && (trial.spans.empty() || trial.spans.back().end != previous)) {
                trial.spans.push_back({results::Span::Kind::Stall, previous});
            }
            if (rate == 0) {
                trial.spans.back().end = interval.seconds;
                phase.stalledSeconds += interval.seconds - previous;
            }
            previous = interval.seconds;
        }
        phase.seconds = previous - phase.start;
        phase.stalls = static_cast<double>(trial.spans.size());
        if (isKnown(all.front().threads)) {
            trial.summary.settings["threads"] = fmt::format("{}", all.front().threads);
        }
        trial.summary.notes = {
            fmt::format("It was imported from a sysbench log. A row is one of its {}, and only "
                        "stalls that fill a whole report interval can be seen.",
                        countsQueries ? "queries" : "transactions")};
        if (isKnown(all.front().percentile) && !metricFor(all.front().percentile)) {
            trial.summary.notes.push_back(fmt::format(
                "Its latency is left out, since percentile {} is not one that is charted.",
                all.front().percentile));
        }
        return trial;
    }

    std::string name_;
    std::string version_;
    std::size_t lineNumber_ = 0;
    std::optional<std::size_t> cutLine_; ///< Only the last report may be incomplete.
    std::vector<Part> parts_;
};

Result<results::Run> readLogLines(const std::string& path) {
    constexpr std::size_t lineLimitBytes = 1 << 20;
    TextFile file = FB_TRY(TextFile::open(path));
    LogReader reader(stemOf(path));
    std::string text;
    for (bool hasMore = true; hasMore;) {
        hasMore = FB_TRY(file.read(text));
        std::string_view rest = text;
        for (std::size_t end = 0; (end = rest.find_first_of("\r\n")) != std::string_view::npos &&
                                  !(hasMore && rest.substr(end) == "\r");) {
            FB_TRY(reader.read(rest.substr(0, end)));
            rest.remove_prefix(end + (rest.substr(end).starts_with("\r\n") ? 2 : 1));
        }
        if (rest.size() > lineLimitBytes) {
            return invalid(
                "it is neither a bundle nor a sysbench log: a line is longer than 1 MiB");
        }
        text = std::string(rest);
    }
    FB_TRY(reader.read(text));
    return reader.finish();
}

} // namespace

Result<results::Run> readSysbenchLog(const std::string& path) {
    results::Run run = FB_TRY(within(path, readLogLines(path)));
    if (struct stat status{}; ::stat(path.c_str(), &status) == 0) {
        run.summary.startedAt = status.st_mtime;
    }
    return run;
}

} // namespace fernbench::workload
