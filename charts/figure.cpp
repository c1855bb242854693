#include "charts/figure.h"

#include "harness/results/comparison.h"

#include <fmt/core.h>

#include <algorithm>

namespace fernbench::charts {
namespace {

using results::Axis;
using results::isKnown;
using results::Metric;
using results::PhaseSeries;
using results::Unit;

Lane laneOf(const results::Entry& entry, const results::PhaseSummary& phase,
            const PhaseSeries& series) {
    const double workEnd = series.position(phase.start + phase.seconds);
    Lane lane{{entry.trial->summary.target, entry.variant},
              entry.label,
              {0, workEnd},
              {workEnd, series.position(series.endSeconds())}};
    for (const results::Span& span : entry.trial->spans) {
        const double end = isKnown(span.end) ? span.end : series.endSeconds();
        if (end > phase.start && span.start < series.endSeconds()) {
            const bool isStall = span.kind == results::Span::Kind::Stall;
            (isStall ? lane.stalls : lane.checkpoints)
                .push_back({series.position(span.start),
                            isStall ? series.positionOfSample(end) : series.position(end)});
        }
    }
    return lane;
}

Track trackOf(Metric metric, const std::vector<PhaseSeries>& series) {
    const results::MetricInfo& info = infoOf(metric);
    Track track{std::string(info.title), std::string(info.help), {.unit = info.unit}};
    for (std::size_t lane = 0; lane < series.size(); ++lane) {
        if (auto points = series[lane].points(metric); !points.empty()) {
            track.curves.push_back({lane, std::move(points)});
        }
    }
    return track;
}

Track fitted(Track track, bool logarithmic) {
    double least = results::absent;
    double most = results::absent;
    for (const Curve& curve : track.curves) {
        for (const results::Point& point : curve.points) {
            least = point.y > 0 ? std::fmin(least, point.y) : least;
            most = std::fmax(most, point.y);
        }
    }
    track.scale = logarithmic && isKnown(least) ? Scale::logarithmic(least, most, track.scale.unit)
                                                : Scale::linear(most, track.scale.unit);
    track.help += track.scale.isLogarithmic ? ", log scale" : "";
    return track;
}

Track throughputTrack(const std::vector<PhaseSeries>& series, double longestSeconds,
                      bool logarithmic) {
    Track track = trackOf(Metric::RowsPerSecond, series);
    // About a fiftieth of the phase, in powers of two so that it seldom changes while one watches.
    const double window = std::exp2(std::max(0.0, std::floor(std::log2(longestSeconds / 50))));
    for (Curve& curve : track.curves) {
        curve.faint = true;
    }
    for (std::size_t lane = 0; lane < series.size(); ++lane) {
        track.curves.push_back({lane, series[lane].averageThroughput(window)});
    }
    track.help += fmt::format(", {} s average over 100 ms samples", window);
    track.weight = 1.7;
    return fitted(std::move(track), logarithmic);
}

/// Where on the axis a trial's data has first been written out; at the end if it never has.
double firstWriteOut(const results::Trial& trial, const PhaseSeries& series) {
    const auto first =
        std::ranges::find(trial.spans, results::Span::Kind::Checkpoint, &results::Span::kind);
    const double seconds = first != trial.spans.end() ? std::fmin(first->end, series.endSeconds())
                                                      : series.endSeconds();
    return trial.summary.takesCheckpointCommand ? series.position(seconds) : 0;
}

/// Until data reaches the disk the ratio is huge, and would flatten the part that matters.
Track compressionTrack(const std::vector<PhaseSeries>& series,
                       const std::vector<double>& writeOuts) {
    Track track = trackOf(Metric::CompressionRatio, series);
    double settled = 1;
    for (const Curve& curve : track.curves) {
        for (const results::Point& point : curve.points) {
            settled = point.x > writeOuts[curve.lane] ? std::max(settled, point.y) : settled;
        }
        settled = std::max(settled, std::min(curve.points.back().y, 200.0));
    }
    const double limit = Scale::linear(2 * settled, Unit::Ratio).high;
    std::size_t dropped = 0;
    for (Curve& curve : track.curves) {
        dropped += std::erase_if(curve.points,
                                 [&](const results::Point& point) { return point.y > limit; });
    }
    track.help += dropped > 0 ? "; off the scale while most data is still in memory" : "";
    return fitted(std::move(track), false);
}

} // namespace

Figure buildFigure(std::span<const results::Run> runs, const FigureOptions& options) {
    const std::vector<results::Entry> entries = results::entriesOf(runs);
    results::PhasePlan plan;
    if (const auto index =
            entries.empty() ? std::nullopt : entries.front().findPhase(options.phase)) {
        plan = entries.front().run->summary.phases[*index];
    }
    const Axis axis = options.axis.value_or(isKnown(plan.rows) ? Axis::Rows : Axis::Seconds);

    Figure figure;
    std::vector<PhaseSeries> series;
    std::vector<double> writeOuts;
    double extent = 0;
    double longestSeconds = 0;
    for (const results::Entry& entry : entries) {
        if (const results::PhaseSummary* phase = entry.phase(options.phase)) {
            series.emplace_back(*entry.trial, *entry.findPhase(options.phase), axis);
            figure.lanes.push_back(laneOf(entry, *phase, series.back()));
            writeOuts.push_back(firstWriteOut(*entry.trial, series.back()));
            extent = std::max(extent, figure.lanes.back().drain.end);
            longestSeconds = std::max(longestSeconds, phase->seconds);
        }
    }
    const Unit unit = axis == Axis::Rows ? Unit::Count : Unit::Seconds;
    if (std::ranges::any_of(runs, [](const results::Run& run) {
            return run.summary.state == results::State::Running;
        })) {
        // An axis that holds still is easier to watch than one that grows with each sample.
        const double planned = axis == Axis::Rows ? plan.rows : plan.seconds;
        extent = isKnown(planned) ? std::max(planned, extent) : Scale::linear(extent, unit).high;
    }
    figure.axis = {0, extent > 0 ? extent : 1, false, unit};
    figure.axisTitle = fmt::format("{} in {}", axis == Axis::Rows ? "Rows done" : "Time",
                                   std::ranges::all_of(entries,
                                                       [&](const results::Entry& entry) {
                                                           return entry.findPhase(plan.name) ==
                                                                  entry.findPhase(options.phase);
                                                       })
                                       ? "phase “" + plan.name + "”"
                                       : "each run's main phase");

    figure.tracks.push_back(throughputTrack(series, longestSeconds, options.logarithmic));
    Track& latency = figure.tracks.emplace_back(fitted(trackOf(Metric::LatencyMax, series), true));
    latency.title = "Latency and stalls";
    latency.marksStalls = true;
    latency.weight = 1.3;
    for (const Metric metric : {Metric::Backlog, Metric::CheckpointAge}) {
        if (Track track = trackOf(metric, series); !track.curves.empty()) {
            track.weight = 0.6;
            figure.tracks.push_back(fitted(std::move(track), false));
        }
    }
    figure.tracks.push_back(compressionTrack(series, writeOuts));
    figure.tracks.push_back(fitted(trackOf(Metric::DiskBytes, series), false));
    return figure;
}

View viewFor(std::span<const results::Run> runs, const FigureOptions& options) {
    return options.view.value_or(results::isOneOff(runs, options.phase) ? View::Phases
                                                                        : View::Course);
}

} // namespace fernbench::charts
