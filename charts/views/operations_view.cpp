// Each of a phase's busiest operations along the axis of the course.
#include "charts/figure/table_picture.h"
#include "charts/views/course_tracks.h"
#include "charts/views/figure_parts.h"
#include "charts/views/view.h"
#include "harness/results/analysis/class_comparison.h"
#include "harness/results/tables/operation_tables.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace fernbench::charts {

namespace {

using results::Metric;
using results::OperationSample;

/// One operation on all the lanes.
struct ChartedOperation {
    std::string title;
    /// By lane. Empty for a lane that lacks it, or whose own samples stand for it.
    std::vector<std::vector<const OperationSample*>> samples;
    std::vector<bool> isAllOfLane;
};

/// In the order of the first list that has them.
std::vector<ChartedOperation> chartedOperations(const Course& course) {
    constexpr std::size_t titleLimitBytes = 70;
    const std::size_t lanes = course.entries.size();
    std::vector<ChartedOperation> all;
    std::map<std::pair<std::string_view, std::string_view>, std::size_t> places;
    const auto chartOf = [&](const results::OperationFigures& one) -> ChartedOperation& {
        const auto [known, isNew] = places.try_emplace({one.group, one.name}, all.size());
        if (isNew) {
            all.push_back({results::withoutMiddle(one.title(), titleLimitBytes)});
            all.back().samples.resize(lanes);
            all.back().isAllOfLane.resize(lanes);
        }
        return all[known->second];
    };
    for (std::size_t lane = 0; lane < lanes; ++lane) {
        const results::Trial& trial = *course.entries[lane].trial;
        const std::size_t phase = *course.entries[lane].findPhase(course.options.phase);
        const std::span<const results::OperationFigures> list = trial.operationsOf(phase);
        std::map<std::size_t, std::vector<const OperationSample*>> byPlace;
        for (const OperationSample& sample : trial.operationSamples) {
            if (sample.phase == phase && sample.operation < list.size()) {
                byPlace[sample.operation].push_back(&sample);
            }
        }
        for (auto& [place, samples] : byPlace) {
            chartOf(list[place]).samples[lane] = std::move(samples);
        }
        if (byPlace.empty() && list.size() == 1 && list.front().group.empty()) {
            chartOf(list.front()).isAllOfLane[lane] = true;
        }
    }
    // Runs of different profiles may have more between them.
    all.resize(std::min(all.size(), 2 * results::chartedOperationLimit));
    return all;
}

/// The mean of those whose ends lie within a window around each. Samples are of equal length.
std::vector<results::Point> operationPoints(const std::vector<const OperationSample*>& samples,
                                            float OperationSample::* figure,
                                            const results::PhaseSeries& series, double window) {
    std::vector<const OperationSample*> known;
    std::vector<double> sums{0};
    for (const OperationSample* sample : samples) {
        if (results::isKnown(sample->*figure)) {
            known.push_back(sample);
            sums.push_back(sums.back() + sample->*figure);
        }
    }
    std::vector<results::Point> points;
    points.reserve(known.size());
    std::size_t first = 0;
    std::size_t end = 0;
    for (const OperationSample* sample : known) {
        while (known[first]->seconds < sample->seconds - window / 2) {
            ++first;
        }
        while (end < known.size() && known[end]->seconds <= sample->seconds + window / 2) {
            ++end;
        }
        points.push_back({series.position(sample->seconds),
                          window > 0 ? (sums[end] - sums[first]) / static_cast<double>(end - first)
                                     : sample->*figure});
    }
    return points;
}

/// Thinned samples are extremes, so their mean would be made up.
double operationWindow(const Course& course) {
    if (std::ranges::any_of(course.entries, [](const results::Entry& entry) {
            return results::isKnown(entry.trial->thinnedUntil);
        })) {
        return 0;
    }
    const double window = std::exp2(std::floor(std::log2(course.shownSeconds / 50)));
    return course.options.averageSeconds.value_or(window >= 1 ? window : 0);
}

/// What a kind of track shows.
struct OperationTrackKind {
    std::optional<Metric> metric; ///< The same figure of a whole phase.
    float OperationSample::* figure;
    std::string_view help;
};

constexpr auto operationTrackKinds = std::to_array<OperationTrackKind>({
    {Metric::LatencyMax, &OperationSample::latencyMaxMs, "slowest in each sample"},
    {Metric::LatencyP99, &OperationSample::latencyP99Ms, "p99 of each sample"},
    {Metric::LatencyMedian, &OperationSample::latencyMedianMs, "median of each sample"},
    {Metric::RowsPerSecond, &OperationSample::perSecond, "rate"},
    {std::nullopt, &OperationSample::errorsPerSecond, "errors a second"},
});

Track operationTrack(const Course& course, const ChartedOperation& operation,
                     const OperationTrackKind& kind) {
    const bool isLatency = kind.metric && kind.metric != Metric::RowsPerSecond;
    const double window = isLatency ? 0 : operationWindow(course);
    Track track{operation.title,
                std::string(kind.help) + (window > 0 ? fmt::format(", {} s average", window) : ""),
                {.unit = isLatency ? results::Unit::Milliseconds : results::Unit::PerSecond}};
    track.name = kind.metric ? infoOf(*kind.metric).name : "errors_per_second";
    track.marksStalls = kind.metric == Metric::LatencyMax;
    track.hasHalos = true;
    for (std::size_t lane = 0; lane < course.series.size(); ++lane) {
        const results::PhaseSeries& series = course.series[lane];
        std::vector<results::Point> points;
        if (!operation.isAllOfLane[lane]) {
            points = operationPoints(operation.samples[lane], kind.figure, series, window);
        } else if (kind.metric) {
            points = window > 0 ? series.averageThroughput(window) : series.points(*kind.metric);
        }
        if (!points.empty()) {
            track.curves.push_back(
                {lane, std::move(points), window > 0 ? Curve::Style::Bold : Curve::Style::Thin});
        }
    }
    return fitted(std::move(track), isLatency);
}

/// So that the operations' latencies can be held against each other by eye.
void shareLatencyScale(std::span<Track> tracks) {
    double least = INFINITY;
    double most = 0;
    for (const Track& track : tracks) {
        if (track.scale.isLogarithmic) {
            least = std::min(least, track.scale.low);
            most = std::max(most, track.scale.high);
        }
    }
    for (Track& track : tracks) {
        if (track.scale.isLogarithmic) {
            track.scale.low = least;
            track.scale.high = most;
        }
    }
}

bool hasAnyAboveZero(const Track& track) {
    return std::ranges::any_of(track.curves, [](const Curve& curve) {
        return std::ranges::any_of(curve.points,
                                   [](const results::Point& point) { return point.y > 0; });
    });
}

Figure operationFigure(std::span<const results::Run> runs, const FigureOptions& given) {
    const FigureOptions options = leadersOnly(runs, given);
    Course course{runs, options, shownVariants(runs, options)};
    Figure figure = courseFrame(course);
    if (options.hidden != given.hidden) {
        figure.caveat = "Only the first repeat of each target's fastest settings is drawn.";
    }
    const std::vector<ChartedOperation> operations = chartedOperations(course);
    const std::vector<Metric> wanted = options.operationTracks.empty()
                                           ? std::vector{Metric::LatencyMax, Metric::RowsPerSecond}
                                           : options.operationTracks;
    // While a run goes on, an empty track keeps its place, so that the others do not jump.
    const bool isLive = std::ranges::any_of(runs, &results::Run::runningTrial);
    for (const OperationTrackKind& kind : operationTrackKinds) {
        if (std::ranges::count(wanted, kind.metric.value_or(Metric::RowsPerSecond)) == 0) {
            continue;
        }
        const std::size_t first = figure.tracks.size();
        for (const ChartedOperation& operation : operations) {
            if (Track track = operationTrack(course, operation, kind);
                (kind.metric && isLive) || hasAnyAboveZero(track)) {
                figure.tracks.push_back(std::move(track));
            }
        }
        shareLatencyScale(std::span(figure.tracks).subspan(first));
    }
    if (figure.tracks.empty()) {
        Track& none = figure.tracks.emplace_back(
            Track{"Operations", std::string(whyNoOperations(runs)), Scale::linear(0, {})});
        none.name = "operations";
    }
    return figure;
}

std::vector<ReportChart> operationCharts(std::span<const results::Run> runs,
                                         const FigureOptions& options) {
    FigureOptions latencies = options;
    latencies.operationTracks = {Metric::LatencyMax};
    FigureOptions rates = options;
    rates.operationTracks = {Metric::RowsPerSecond};
    const std::size_t charted = operationFigure(runs, latencies).tracks.size();
    if (charted < 2) {
        return {};
    }
    const bool hasMore = std::ranges::any_of(entriesOf(runs), [&](const results::Entry& entry) {
        return entry.trial->operationsOf(entry.findPhase(options.phase).value_or(SIZE_MAX)).size() >
               charted;
    });
    const QString caption =
        hasMore ? "The busiest are charted, and the tables have the others." : "";
    return {{ReportChart::Place::Behaviour, "The latency of each operation", caption, latencies},
            {ReportChart::Place::Behaviour, "The rate of each operation", caption, rates}};
}

AnyPicture operationTablePane(std::span<const results::Run> runs, const FigureOptions& options) {
    std::vector<results::TextTable> tables =
        operationTables(runs, shownVariants(runs, options), options.phase);
    if (tables.empty()) {
        tables.push_back({.title = "Operations", .note = std::string(whyNoOperations(runs))});
    }
    return AnyPicture::of(TablePicture(std::move(tables)));
}

} // namespace

ViewDescriptor describeOperations() {
    return {.name = "operations",
            .title = "Operations",
            .tooltip =
                "The latency, rate and errors of the busiest operations or classes over time",
            .controls = {.axis = true, .average = true, .operationTracks = true},
            .followsCourse = true,
            .figure = operationFigure,
            .reportCharts = operationCharts};
}

ViewDescriptor describeClasses() {
    return {.name = "classes",
            .title = "Classes side by side",
            .tooltip =
                "Each operation and class of statement: faster, slower, failed, and its plan",
            .panes = {{"classTables", "Operations and classes", operationTablePane}}};
}

} // namespace fernbench::charts
