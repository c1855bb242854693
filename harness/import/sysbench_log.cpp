#include "harness/import/sysbench_log.h"

#include "harness/import/sysbench_reports.h"
#include "harness/import/text_file.h"

#include <sys/stat.h>

#include <algorithm>
#include <cmath>

namespace fernbench::workload {

namespace {

using results::absent;
using results::isKnown;
using results::Metric;

std::optional<Metric> metricFor(double percentile) {
    for (const auto& [level, metric] :
         {std::pair(50, Metric::LatencyMedian), std::pair(95, Metric::LatencyP95),
          std::pair(99, Metric::LatencyP99), std::pair(100, Metric::LatencyMax)}) {
        if (percentile == level) {
            return metric;
        }
    }
    return std::nullopt;
}

/// The lower of the middle two; absent if there are none.
double middleOf(std::vector<double> values) {
    if (values.empty()) {
        return absent;
    }
    const auto middle = values.begin() + (std::ssize(values) - 1) / 2;
    std::ranges::nth_element(values, middle);
    return *middle;
}

/// "Line 4", or "Line 4 and 2 more".
std::string linesInWords(const std::vector<std::size_t>& lines) {
    return fmt::format("Line {}{}", lines.front(),
                       lines.size() > 1 ? fmt::format(" and {} more", lines.size() - 1) : "");
}

class SysbenchTrial {
public:
    explicit SysbenchTrial(const SysbenchRun& run)
        : run_(run),
          percentile_(isKnown(run.reports.front().percentile) ? run.reports.front().percentile
                                                              : run.percentile),
          // Version 0.5 counts no transactions for a script that commits each query by itself.
          countsQueries_(std::ranges::none_of(
                             run.reports, [](const auto& one) { return one.transactions > 0; }) &&
                         std::ranges::any_of(
                             run.reports, [](const auto& one) { return isKnown(one.queries); })) {}

    results::Trial make(const std::string& title) && {
        results::TrialSummary& summary = trial_.summary;
        summary = {.target = "sysbench",
                   .title = title,
                   .state = results::State::Finished,
                   .version = run_.version};
        results::PhaseSummary& phase =
            summary.phases.emplace_back(results::PhaseSummary{"sysbench"});
        addSamples(phase);
        phase.latencyMaxMs = run_.hasEnded ? run_.slowestMs : absent;
        if (!run_.hasCheckpoints) {
            phase.latencyMedianMs = run_.percentile == 50 ? run_.percentileMs : absent;
            phase.latencyP99Ms = run_.percentile == 99 ? run_.percentileMs : absent;
        }
        if (const double threads = run_.reports.front().threads; isKnown(threads)) {
            summary.settings["threads"] = fmt::format("{}", threads);
        }
        // With --forced-shutdown, a run that is late to end prints a FATAL line and its summary.
        if (!run_.fatal.empty() && run_.fatal.find("forcing shutdown") == std::string::npos) {
            summary.state = results::State::Failed;
            summary.message = run_.fatal;
        }
        addNotes(summary.notes);
        return std::move(trial_);
    }

private:
    /// One for each report. It is absent where a counter has wrapped around, or it is no number.
    std::vector<double> rates() const {
        std::vector<double> all;
        std::vector<double> busy;
        for (const SysbenchReport& report : run_.reports) {
            if (all.emplace_back(countsQueries_ ? report.queries : report.transactions) > 0) {
                busy.push_back(all.back());
            }
        }
        const double wild = std::fmax(1e7, 1000 * middleOf(std::move(busy)));
        std::ranges::replace_if(all, [&](double rate) { return rate > wild; }, absent);
        return all;
    }

    void addSamples(results::PhaseSummary& phase) {
        const std::vector<SysbenchReport>& all = run_.reports;
        // The log may be the tail of a longer one.
        phase.start = all.size() > 1 ? std::max(0.0, 2 * all[0].seconds - all[1].seconds) : 0;
        double previous = phase.start;
        for (auto report = all.begin(); const double rate : rates()) {
            double length = report->seconds - previous;
            if (report->followsLostReport && !lengths_.empty() && length > lengths_.back()) {
                length = lengths_.back();
                previous = report->seconds - length;
                trial_.samples.emplace_back(results::Sample{previous}).readings[Metric::Rows] =
                    phase.rows;
            }
            lengths_.push_back(length);
            results::Readings& readings =
                trial_.samples.emplace_back(results::Sample{report->seconds}).readings;
            if (isKnown(rate)) {
                phase.rows += rate * length;
                phase.seconds += length;
            } else {
                wildLines_.push_back(report->line);
            }
            readings[Metric::RowsPerSecond] = rate;
            readings[Metric::Rows] = phase.rows;
            readings[Metric::Backlog] = report->queue;
            if (const auto metric = metricFor(percentile_); metric && rate > 0) {
                readings[*metric] = report->latencyMs;
            }
            if (rate == 0) {
                if (trial_.spans.empty() || trial_.spans.back().end != previous) {
                    trial_.spans.push_back({results::Span::Kind::Stall, previous});
                }
                trial_.spans.back().end = report->seconds;
                phase.stalledSeconds += length;
            }
            previous = report++->seconds;
        }
        phase.stalls = static_cast<double>(trial_.spans.size());
    }

    void addNotes(std::vector<std::string>& notes) const {
        notes.push_back(
            fmt::format("It was imported from a sysbench log. A row is one of its {}, and only "
                        "stalls that fill a whole report interval can be seen.",
                        countsQueries_ ? "queries" : "transactions"));
        if (std::ranges::none_of(run_.reports,
                                 [](const auto& one) { return isKnown(one.latencyMs); })) {
            notes.emplace_back("Its reports have no latency in a known unit.");
        } else if (!isKnown(percentile_)) {
            notes.emplace_back("Its latency is left out, since the log has no summary to say which "
                               "percentile that is.");
        } else if (!metricFor(percentile_)) {
            notes.push_back(fmt::format(
                "Its latency is left out, since percentile {} is not one that is charted.",
                percentile_));
        }
        if (!wildLines_.empty()) {
            notes.push_back(fmt::format("{}: the rate cannot be true, so that interval is left out "
                                        "of the rows and the seconds.",
                                        linesInWords(wildLines_)));
        }
        // The times are rounded to seconds.
        if (const double longest = std::ranges::max(lengths_); longest > middleOf(lengths_) + 1) {
            notes.push_back(fmt::format("Its reports are up to {} s apart, and usually {} s. Each "
                                        "rate stands for all the time since the report before.",
                                        longest, middleOf(lengths_)));
        }
        if (run_.hasCheckpoints) {
            notes.emplace_back("Its percentiles start afresh at each checkpoint report, so those "
                               "of the whole run are not known.");
        }
        if (!run_.fatal.empty() && trial_.summary.message.empty()) {
            notes.push_back("sysbench printed: " + run_.fatal);
        } else if (run_.hasHeading && !run_.hasEnded && run_.fatal.empty()) {
            notes.emplace_back("The log has no summary of it, so it may have been cut off.");
        }
    }

    const SysbenchRun& run_;
    const double percentile_;
    const bool countsQueries_;
    results::Trial trial_;
    std::vector<double> lengths_;
    std::vector<std::size_t> wildLines_;
};

Result<results::Run> runOfReports(const SysbenchReader& log, const std::string& name) {
    if (log.runs().empty() && !log.strayFatal().empty()) {
        return invalid("sysbench ended before its first report: {}", log.strayFatal());
    }
    if (log.runs().empty()) {
        return invalid(
            "it is neither a bundle nor a sysbench log with reports like '[ 1s ] thds: 8 "
            "tps: …', or their CSV or JSON; run sysbench with --report-interval=1, and a "
            "test other than fileio or memory");
    }
    results::Run run{
        {.profile = "sysbench", .state = results::State::Finished, .phases = {{"sysbench"}}}};
    for (const SysbenchRun& one : log.runs()) {
        const std::string part =
            log.runs().size() > 1 ? fmt::format(", part {}", run.trials.size() + 1) : "";
        const results::Trial& trial = run.trials.emplace_back(SysbenchTrial(one).make(name + part));
        if (trial.summary.state == results::State::Failed) {
            run.summary.state = results::State::Failed;
        }
    }
    if (std::ranges::none_of(run.trials,
                             [](const auto& one) { return one.phase(0)->seconds > 0; })) {
        return invalid("line {} has no rate of transactions that can be true",
                       log.runs().front().reports.front().line);
    }
    if (!log.spoiledLines().empty()) {
        run.summary.notes.push_back(fmt::format(
            "{} of the log: the report is cut short, spoiled or repeated, and was left out.",
            linesInWords(log.spoiledLines())));
    }
    if (!log.strayFatal().empty()) {
        run.summary.notes.push_back("Outside the runs that have reports, sysbench printed: " +
                                    log.strayFatal());
    }
    return run;
}

Result<results::Run> readLogLines(const std::string& path) {
    constexpr std::size_t lineLimitBytes = 1 << 20;
    TextFile file = FB_TRY(TextFile::open(path));
    SysbenchReader reader;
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
    reader.endRun();
    return runOfReports(reader, stemOf(path));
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
