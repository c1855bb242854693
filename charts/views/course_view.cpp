// A phase along the axis of time or of rows.
#include "charts/views/course_tracks.h"
#include "charts/views/figure_parts.h"
#include "charts/views/track_list.h"
#include "charts/views/view.h"
#include "charts/views/watch_gaps.h"
#include "harness/results/analysis/offered_rate.h"
#include "harness/results/analysis/overtaking.h"
#include "harness/results/analysis/replay_words.h"
#include "harness/results/analysis/stall_list.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace fernbench::charts {

namespace {

using results::Axis;
using results::isKnown;
using results::Mark;
using results::Metric;
using results::PhaseSeries;
using results::Unit;

/// An imported phase's seconds leave out the intervals that its log has spoiled.
double endOfWork(const results::Entry& entry, const results::PhaseSummary& phase,
                 const PhaseSeries& series) {
    const bool isFromLog = entry.run->summary.isImported && entry.run->summary.recipe.empty();
    return isFromLog && !isKnown(phase.drainSeconds) ? series.endSeconds()
                                                     : phase.start + phase.seconds;
}

void addLane(Figure& figure, const results::Entry& entry, const results::PhaseSummary& phase,
             const PhaseSeries& series) {
    const double workEnd = series.position(endOfWork(entry, phase, series));
    Lane lane{identityOf(entry),
              entry.label,
              entry.trial->summary.repeat,
              {0, workEnd},
              {0, phase.warmupSeconds > 0 ? series.position(phase.start + phase.warmupSeconds) : 0},
              {workEnd, series.position(series.endSeconds())}};
    lane.isFuzzy = !entry.trial->summary.takesCheckpointCommand;
    for (const results::Span& span : entry.trial->spans) {
        const double end = isKnown(span.end) ? span.end : series.endSeconds();
        if (end > phase.start && span.start < series.endSeconds()) {
            const bool isStall = span.kind == results::Span::Kind::Stall;
            (isStall ? lane.stalls : lane.checkpoints)
                .push_back({series.position(span.start),
                            isStall ? series.positionOfSample(end) : series.position(end)});
        }
    }
    for (const std::vector<Mark>* marks : {&entry.trial->summary.marks, &entry.trial->pins}) {
        for (const Mark& mark : *marks) {
            if (!(mark.seconds >= phase.start && mark.seconds <= series.endSeconds()) ||
                mark.kind == Mark::Kind::RefusedChange) {
                continue;
            }
            if (mark.kind == Mark::Kind::Outgrown) {
                lane.outgrown = series.position(mark.seconds);
            } else {
                figure.flags.push_back(
                    {figure.lanes.size(), series.position(mark.seconds), mark.text});
            }
        }
    }
    figure.lanes.push_back(std::move(lane));
}

/// The longest stalls on show, with their causes.
std::vector<StallCause> causesOf(const results::Entry& entry, const PhaseSeries& series,
                                 const FigureOptions& options) {
    constexpr std::size_t mostLabelled = 12;
    const std::size_t phase = *entry.findPhase(options.phase);
    std::vector<const results::Span*> spans = stallSpans(*entry.trial, phase);
    if (options.range) {
        std::erase_if(spans, [&](const results::Span* span) {
            return series.position(span->end) < options.range->start ||
                   series.position(span->start) > options.range->end;
        });
    }
    std::vector<const results::Span*> longest(std::min(spans.size(), mostLabelled));
    const auto lengthOf = [](const results::Span* span) { return span->end - span->start; };
    std::ranges::partial_sort_copy(spans, longest, std::greater(), lengthOf, lengthOf);
    std::vector<StallCause> causes;
    causes.reserve(longest.size());
    for (const results::Span* span : longest) {
        causes.push_back({{series.position(span->start), series.positionOfSample(span->end)},
                          lengthOf(span),
                          explain(*entry.trial, phase, *span).cause});
    }
    return causes;
}

bool isRunning(std::span<const results::Run> runs) {
    return std::ranges::any_of(
        runs, [](const results::Run& run) { return run.summary.state == results::State::Running; });
}

/// An axis that holds still is easier to watch than one that grows with each sample. That of a long
/// phase grows in a few steps, or its first minutes would be a sliver.
double plannedExtent(double planned, Axis axis, double reached) {
    constexpr double growth = 4;
    const double least = std::max(reached, axis == Axis::Rows ? 2e6 : 60);
    while (planned / growth >= least) {
        planned /= growth;
    }
    return std::max(planned, reached);
}

/// A phase that is sized in rows has a length too, if they come at an offered rate.
double plannedSeconds(const Course& course, const results::PhasePlan& plan) {
    double seconds = plan.seconds;
    for (const results::Entry& entry : course.entries) {
        const double rate = offeredRates(entry, course.options.phase).front().perSecond;
        seconds = std::fmax(seconds, rate > 0 ? plan.rows / rate : results::absent);
    }
    return seconds;
}

Scale wholeAxis(const Course& course, const results::PhasePlan& plan, Axis axis, double extent) {
    const Unit unit = axis == Axis::Rows ? Unit::Count : Unit::Seconds;
    if (isRunning(course.runs)) {
        const double planned = axis == Axis::Rows ? plan.rows : plannedSeconds(course, plan);
        extent = isKnown(planned) ? plannedExtent(planned, axis, extent)
                                  : Scale::linear(extent, unit).high;
    }
    return {0, extent > 0 ? extent : 1, false, unit};
}

void flagOvertakings(Figure& figure, std::span<const results::Run> runs,
                     const FigureOptions& options) {
    for (const results::Overtaking& found : overtakingsIn(runs, options.phase)) {
        const auto lane = std::ranges::find(figure.lanes, found.winner.label, &Lane::label);
        if (lane != figure.lanes.end()) {
            figure.flags.push_back({static_cast<std::size_t>(lane - figure.lanes.begin()),
                                    found.rows,
                                    found.winner.trial->summary.title + " overtakes " +
                                        found.loser.trial->summary.title});
        }
    }
}

/// Makes the first track into rows. Only throughput keeps those of trials that have no figures.
void addRows(Figure& figure, const Course& course, Metric metric, Track track) {
    const bool hasCurves = !track.curves.empty();
    figure.tracks.push_back(std::move(track));
    splitIntoRows(figure, course.variants);
    std::erase_if(figure.tracks, [&](const Track& row) {
        return hasCurves && row.curves.empty() && metric != Metric::RowsPerSecond;
    });
    for (Track& row : figure.tracks) {
        addLayers(row, course, metric);
    }
}

/// The kinds of several trials cannot be overlaid, so each variant has a track of its own.
void addTracksByKind(Figure& figure, const Course& course, Metric metric, const Track& all) {
    std::vector<Track> rows = rowsOf(all, figure.lanes, course.variants);
    std::erase_if(rows, [](const Track& row) { return row.curves.empty(); });
    for (Track& row : rows) {
        row.help = rows.size() > 1 ? row.title : all.help;
        row.title = all.title;
        row.identity.reset();
        row.marksStalls = false;
        addLayers(row, course, metric);
        figure.tracks.push_back(std::move(row));
    }
}

void addTracks(Figure& figure, const Course& course) {
    bool isFirst = true;
    for (const Metric metric : tracksFor(course.runs, course.options)) {
        Track track = courseTrack(course, figure.lanes, metric);
        const bool isOfFewTargets = metric == Metric::Backlog || metric == Metric::CheckpointAge;
        // While a run goes on, a usual track keeps its place, so that the others do not jump.
        const bool keepsPlace =
            isFirst ||
            (!isOfFewTargets && (isRunning(course.runs) || !course.options.tracks.empty()));
        if (std::exchange(isFirst, false) && !figure.drawsLanes) {
            addRows(figure, course, metric, std::move(track));
        } else if (hasParts(metric) && !track.curves.empty()) {
            addTracksByKind(figure, course, metric, track);
        } else if (!track.curves.empty() || keepsPlace) {
            figure.tracks.push_back(std::move(track));
        }
    }
}

/// All the rounds of a tuning run would be a tangle if overlaid. Keeps the latest of each variant
/// that is sound, and returns whether it dropped any.
bool keepLatestRounds(std::vector<results::Variant>& variants) {
    bool dropsAny = false;
    for (results::Variant& variant : variants) {
        results::Entry kept = variant.entries.front();
        for (const results::Entry& entry : variant.entries) {
            kept = entry.trial->summary.state <= results::State::Finished ? entry : kept;
        }
        if (kept.run->summary.tuning && variant.entries.size() > 1) {
            variant.entries = {kept};
            dropsAny = true;
        }
    }
    return dropsAny;
}

Figure courseFigure(std::span<const results::Run> runs, const FigureOptions& options) {
    Course course{runs, options, shownVariants(runs, options)};
    Figure figure = courseFrame(course);
    addTracks(figure, course);
    breakAtSilences(figure, course);
    return figure;
}

std::vector<ReportChart> courseCharts(std::span<const results::Run> runs,
                                      const FigureOptions& options) {
    using Place = ReportChart::Place;
    std::vector<ReportChart> charts;
    if (results::isOneOff(runs, options.phase)) {
        return charts;
    }
    if (hasVariants(runs, options)) {
        charts.push_back({Place::Summary, "The course of each trial",
                          "All rows have the same scales.", options});
        charts.back().options.inRows = true;
    }
    const QString leaders =
        isCrowded(runs, options) ? "The first repeat of each target's fastest settings." : "";
    const FigureOptions leading = leadersOnly(runs, options);
    if (areWatches(runs)) {
        charts.push_back({Place::Behaviour, "Throughput and checkpoints", leaders, leading});
        charts.push_back({Place::Resources, "Resources", leaders, leading});
        charts.back().options.tracks = {Metric::LogWriteRate, Metric::WriteRate, Metric::ReadRate,
                                        Metric::DirtyPages, Metric::CacheHitRate};
        return charts;
    }
    charts.push_back({Place::Behaviour, "Throughput, latency and size", leaders, leading});
    if (std::ranges::any_of(runs,
                            [](const results::Run& run) { return !run.summary.recipe.empty(); })) {
        charts.push_back({Place::Resources, "Resources", leaders, leading});
        charts.back().options.tracks = {Metric::Cpu, Metric::MemoryBytes, Metric::WriteRate,
                                        Metric::WriteAmplification, Metric::LogBytes};
        if (!isMeasured(runs, options, Metric::WriteAmplification)) { // As after SQL writes.
            std::erase(charts.back().options.tracks, Metric::WriteAmplification);
        }
    }
    return charts;
}

} // namespace

Figure courseFrame(Course& course) {
    const std::span<const results::Run> runs = course.runs;
    const FigureOptions& options = course.options;
    const results::PhasePlan plan = planOf(runs, options);
    const Axis axis = axisFor(runs, options);
    Figure figure{.heading = "Checkpoints", .drawsLanes = !isInRows(runs, options)};
    if (figure.drawsLanes && keepLatestRounds(course.variants)) {
        figure.caveat = "Of the confirming rounds, only the latest is drawn.";
    }
    double extent = 0;
    bool isOnePhase = true;
    for (const results::Variant& variant : course.variants) {
        for (const results::Entry& entry : variant.entries) {
            const results::PhaseSummary& phase = *entry.phase(options.phase);
            const PhaseSeries& own =
                course.series.emplace_back(*entry.trial, *entry.findPhase(options.phase), axis);
            addLane(figure, entry, phase, own);
            if (entry.run->summary.tuning && variant.entries.size() == 1) {
                figure.lanes.back().repeat = 1; // Or its lines would be thin.
            }
            course.entries.push_back(entry);
            figure.lanes.back().causes = causesOf(entry, own, options);
            extent = std::max(extent, figure.lanes.back().drain.end);
            course.shownSeconds = std::max(course.shownSeconds,
                                           options.range ? own.secondsAt(options.range->end) -
                                                               own.secondsAt(options.range->start)
                                                         : phase.seconds);
            isOnePhase = isOnePhase && phase.name == plan.name;
        }
    }
    if (axis == Axis::Rows) {
        flagOvertakings(figure, runs, options);
    }
    std::ranges::sort(figure.flags, {}, [](const Flag& flag) {
        return std::tie(flag.position, flag.lane, flag.text);
    });
    figure.whole = wholeAxis(course, plan, axis, extent);
    figure.axisTitle = fmt::format(
        "{} in {}", axis == Axis::Rows ? inWordsOf(runs, options.phase, "Rows done") : "Time",
        isOnePhase ? "phase “" + plan.name + "”" : "each run's main phase");
    return figure;
}

ViewDescriptor describeCourse() {
    return {.name = "course",
            .title = "Course",
            .tooltip = "One phase, with all tracks on one axis",
            .controls =
                {.axis = true, .average = true, .tracks = true, .rows = true, .logarithmic = true},
            .followsCourse = true,
            .figure = courseFigure,
            .sheetHeight = 700,
            .reportCharts = courseCharts};
}

} // namespace fernbench::charts
