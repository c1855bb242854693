#include "engine/base/text.h"
#include "harness/results/analysis/class_comparison.h"
#include "harness/results/analysis/entries.h"
#include "harness/results/analysis/tuning_answer.h"
#include "harness/results/data_export.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

namespace fernbench::results {
namespace {

/// A spreadsheet would run a cell that starts like a formula; a leading quote keeps it text.
std::string cell(const std::string& text) {
    const std::string safe = text.find_first_of("=+-@\t\r") == 0 ? "'" + text : text;
    return safe.find_first_of(",\"\r\n") == std::string::npos ? safe : enclosed(safe, '"');
}

std::string cell(double figure) {
    if (!isKnown(figure)) {
        return {};
    }
    return fmt::format("{:.{}f}", figure, figure == std::floor(figure) ? 0 : 4);
}

/// Tells, for intervals that come in order, whether a span of one kind overlaps each.
class SpanWalk {
public:
    SpanWalk(const Trial& trial, Span::Kind kind) : rest_(trial.spans), kind_(kind) {}

    bool overlaps(double start, double end) {
        while (!rest_.empty() && (rest_.front().kind != kind_ || rest_.front().end <= start)) {
            rest_ = rest_.subspan(1);
        }
        return !rest_.empty() && rest_.front().start < end;
    }

private:
    std::span<const Span> rest_;
    Span::Kind kind_;
};

/// Scripts may count the columns, so the metrics after these stand behind all the others.
constexpr std::size_t leadingMetrics = static_cast<std::size_t>(Metric::LogWaits) + 1;
/// Those from here on stand behind `role`.
constexpr auto firstLateMetric = static_cast<std::size_t>(Metric::Statements);

void appendReadings(std::string& out, std::span<const double> readings) {
    for (const double reading : readings) {
        out += ',';
        out += cell(reading);
    }
}

void appendNames(std::string& out, std::span<const MetricInfo> some) {
    for (const MetricInfo& metric : some) {
        out += fmt::format(",{}", metric.name);
    }
}

/// The cells "varied,repeat".
std::string variationCells(const TrialSummary& trial) {
    std::vector<std::string> varied;
    varied.reserve(trial.variation.size());
    for (const auto& [name, value] : trial.variation) {
        varied.push_back(fmt::format("{}={}", name, value));
    }
    return fmt::format("{},{}", cell(join(varied, " ")), trial.repeat);
}

/// The cells "in_checkpoint,in_stall".
std::string eventCells(const Run& run, const PhaseSummary& phase, bool inCheckpoint, bool inStall) {
    return fmt::format("{},{}", isKnown(phase.checkpoints) ? cell(inCheckpoint ? 1 : 0) : "",
                       run.summary.isWatch && !isKnown(phase.stalls) ? "" : cell(inStall ? 1 : 0));
}

void appendSamples(std::string& out, const Run& run, std::size_t trialIndex) {
    const Trial& trial = run.trials[trialIndex];
    const std::string variation = variationCells(trial.summary);
    SpanWalk checkpoints(trial, Span::Kind::Checkpoint);
    SpanWalk stalls(trial, Span::Kind::Stall);
    double previous = 0;
    for (const Sample& sample : trial.samples) {
        const PhaseSummary* phase = trial.phase(sample.phase);
        if (phase == nullptr) {
            continue;
        }
        out += fmt::format("{},{},{},{},{},{}", run.summary.id, trialIndex + 1,
                           cell(trial.summary.target), sample.inDrain ? "drain" : cell(phase->name),
                           cell(sample.seconds), cell(sample.seconds - phase->start));
        const std::span readings(sample.readings.all());
        appendReadings(out, readings.first(leadingMetrics));
        out += fmt::format(",{},{}",
                           eventCells(run, *phase, checkpoints.overlaps(previous, sample.seconds),
                                      stalls.overlaps(previous, sample.seconds)),
                           variation);
        appendReadings(out, readings.first(firstLateMetric).subspan(leadingMetrics));
        out += fmt::format(",{}", nameOf(trial.summary.role));
        appendReadings(out, readings.subspan(firstLateMetric));
        out += '\n';
        previous = sample.seconds;
    }
}

constexpr std::string_view operationHeads =
    "run,trial,target,varied,repeat,phase,number,kind,group,name";

/// The cells under those heads.
std::string operationCells(const Run& run, std::size_t trialIndex, std::size_t phase,
                           std::size_t place, std::size_t nameLimit) {
    const Trial& trial = run.trials[trialIndex];
    const OperationFigures& one = trial.operationsOf(phase)[place];
    return fmt::format("{},{},{},{},{},{},{},{},{}", run.summary.id, trialIndex + 1,
                       cell(trial.summary.target), variationCells(trial.summary),
                       cell(trial.phase(phase)->name), place + 1,
                       one.kind == OperationFigures::Kind::Class ? "class" : "operation",
                       cell(one.group), cell(withoutMiddle(one.name, nameLimit)));
}

void appendOperations(std::string& out, const Run& run, std::size_t trialIndex) {
    const Trial& trial = run.trials[trialIndex];
    for (std::size_t phase = 0; phase < trial.summary.phases.size(); ++phase) {
        for (std::size_t place = 0; const OperationFigures& one : trial.operationsOf(phase)) {
            out += fmt::format("{},{},{},{},{}",
                               operationCells(run, trialIndex, phase, place++, SIZE_MAX),
                               one.count(), one.errors(), one.leftOut(), one.retries);
            appendReadings(out, std::array{one.perSecond, one.latency.median, one.latency.p95,
                                           one.latency.p99, one.latency.max, one.latency.mean});
            out += fmt::format(",{}\n", cell(one.plan));
        }
    }
}

void appendOperationSamples(std::string& out, const Run& run, std::size_t trialIndex) {
    const Trial& trial = run.trials[trialIndex];
    SpanWalk checkpoints(trial, Span::Kind::Checkpoint);
    SpanWalk stalls(trial, Span::Kind::Stall);
    double previous = 0;
    double reached = 0;
    for (const OperationSample& sample : trial.operationSamples) {
        const PhaseSummary* phase = trial.phase(sample.phase);
        if (phase == nullptr || sample.operation >= trial.operationsOf(sample.phase).size()) {
            continue;
        }
        if (sample.seconds > reached) {
            previous = std::max(std::exchange(reached, sample.seconds), phase->start);
        }
        out += operationCells(run, trialIndex, sample.phase, sample.operation, sampledNameLimit);
        appendReadings(out, std::array<double, 7>{sample.seconds, sample.seconds - phase->start,
                                                  sample.perSecond, sample.errorsPerSecond,
                                                  sample.latencyMedianMs, sample.latencyP99Ms,
                                                  sample.latencyMaxMs});
        out += fmt::format(",{}\n", eventCells(run, *phase, checkpoints.overlaps(previous, reached),
                                               stalls.overlaps(previous, reached)));
    }
}

std::string withEachTrial(std::string out, std::span<const Run> runs,
                          void (*append)(std::string&, const Run&, std::size_t)) {
    for (const Run& run : runs) {
        for (std::size_t trial = 0; trial < run.trials.size(); ++trial) {
            append(out, run, trial);
        }
    }
    return out;
}

} // namespace

std::string toCsv(std::span<const Run> runs) {
    std::string heads = "run,trial,target,phase,seconds,phase_seconds";
    appendNames(heads, std::span(metrics).first(leadingMetrics));
    heads += ",in_checkpoint,in_stall,varied,repeat";
    appendNames(heads, std::span(metrics).first(firstLateMetric).subspan(leadingMetrics));
    heads += ",role";
    appendNames(heads, std::span(metrics).subspan(firstLateMetric));
    return withEachTrial(heads + "\n", runs, appendSamples);
}

std::string toOperationCsv(std::span<const Run> runs) {
    return withEachTrial(
        fmt::format("{},count,errors,left_out,retries,per_second,latency_p50_ms,latency_p95_ms,"
                    "latency_p99_ms,latency_max_ms,latency_mean_ms,plan\n",
                    operationHeads),
        runs, appendOperations);
}

std::string toOperationSampleCsv(std::span<const Run> runs) {
    return withEachTrial(
        fmt::format("{},seconds,phase_seconds,per_second,errors_per_second,latency_p50_ms,"
                    "latency_p99_ms,latency_max_ms,in_checkpoint,in_stall\n",
                    operationHeads),
        runs, appendOperationSamples);
}

} // namespace fernbench::results
