// The latency percentiles of a phase and its repeats.
#include "charts/views/figure_parts.h"
#include "charts/views/track_levels.h"
#include "charts/views/view.h"
#include "harness/results/analysis/outcomes.h"
#include "harness/results/analysis/replay_words.h"

#include <algorithm>
#include <cmath>

namespace fernbench::charts {

namespace {

Figure percentileFigure(std::span<const results::Run> runs, const FigureOptions& options) {
    constexpr double stepNines = 0.025;
    Figure figure{.axisTitle = inWordsOf(runs, options.phase, "Percentile of the transactions")};
    Track track{"Latency",
                inWordsOf(runs, options.phase, "each curve ends at its slowest transaction"),
                {.unit = results::Unit::Milliseconds}};
    track.name = "latency_ms";
    track.levels = limitLevels(runs, options, results::Metric::LatencyP99);
    for (Level& limit : track.levels) {
        limit.along = {0, 2}; // A curve that passes has not crossed it by 99%.
    }
    double extent = 2;
    for (const results::Variant& variant : shownVariants(runs, options)) {
        const results::Histogram latencies = latenciesOf(variant, options.phase);
        if (latencies.count() == 0) {
            continue;
        }
        const double end = std::log10(static_cast<double>(latencies.count()));
        Curve& curve = track.curves.emplace_back(Curve{figure.lanes.size()});
        figure.lanes.push_back({identityOf(variant.entries.front()), variant.label()});
        for (int step = 1; step * stepNines < end; ++step) {
            curve.points.push_back(
                {step * stepNines, latencies.percentile(1 - std::pow(10, -step * stepNines))});
        }
        curve.points.push_back({end, latencies.maximum()});
        extent = std::max(extent, end);
    }
    if (areWatches(runs)) {
        track.help = "a watched server tells no latencies";
    }
    figure.whole = {0, std::ceil(extent), false, results::Unit::Nines};
    figure.tracks.push_back(fitted(std::move(track), true));
    return figure;
}

std::vector<ReportChart> percentileCharts(std::span<const results::Run> runs,
                                          const FigureOptions& options) {
    if (results::isOneOff(runs, options.phase) || percentileFigure(runs, options).lanes.empty()) {
        return {};
    }
    return {{ReportChart::Place::Behaviour, "Latency percentiles",
             QString(playsLog(runs, options.phase) ? "Single statements" : "Whole transactions") +
                 ", from the merged histograms of the repeats.",
             options}};
}

} // namespace

ViewDescriptor describePercentiles() {
    return {.name = "percentiles",
            .title = "Latency percentiles",
            .tooltip = "A curve from the merged histograms of each trial's repeats",
            .figure = percentileFigure,
            .sheetHeight = 600,
            .reportCharts = percentileCharts};
}

} // namespace fernbench::charts
