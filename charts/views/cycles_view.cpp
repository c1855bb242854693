// Figures that gather a whole phase and its repeats: checkpoint cycles, and latency percentiles.
#include "charts/views/figure_parts.h"
#include "harness/results/analysis/cycles.h"
#include "harness/results/analysis/outcomes.h"

#include <fmt/format.h>

#include <algorithm>

namespace fernbench::charts {

Figure cycleFigure(std::span<const results::Run> runs, const FigureOptions& options) {
    Figure figure{.axisTitle = "Time since the checkpoint began", .heading = "Checkpoints"};
    Track track{"Throughput",
                "median of the cycles, with a band from 10% to 90%",
                {.unit = results::Unit::PerSecond}};
    std::vector<results::Variant> cycling;
    std::vector<std::string> counts;
    double extent = 0;
    for (const results::Variant& variant : shownVariants(runs, options)) {
        results::FoldedCycle folded = foldCycles(variant, options.phase);
        if (folded.median.empty()) {
            continue;
        }
        cycling.push_back(variant);
        extent = std::max(extent, folded.median.back().x + folded.median.front().x);
        Lane& lane = figure.lanes.emplace_back(Lane{
            identityOf(variant.entries.front()), variant.label(), 1, {0, folded.median.back().x}});
        counts.push_back(fmt::format("{} cycle{}", folded.cycles, folded.cycles == 1 ? "" : "s"));
        if (results::isKnown(folded.checkpointSeconds)) {
            lane.checkpoints = {{0, folded.checkpointSeconds}};
            counts.back() += ", median checkpoint " +
                             formatFigure(folded.checkpointSeconds, results::Unit::Seconds);
        }
        track.curves.push_back({figure.lanes.size() - 1, std::move(folded.median),
                                Curve::Style::Bold, std::move(folded.low), std::move(folded.high)});
    }
    figure.whole = {0, extent > 0 ? extent : 1, false, results::Unit::Seconds};
    track.help =
        cycling.empty()
            ? "No checkpoint began in this phase. InnoDB flushes all the time, and has no cycles."
            : track.help;
    figure.tracks.push_back(fitted(std::move(track), options.logarithmic));
    figure.drawsLanes = !isInRows(runs, options) || cycling.empty();
    if (!figure.drawsLanes) {
        splitIntoRows(figure, cycling);
        for (std::size_t row = 0; row < counts.size(); ++row) {
            figure.tracks[row].help = counts[row];
        }
    }
    return figure;
}

Figure percentileFigure(std::span<const results::Run> runs, const FigureOptions& options) {
    constexpr double stepNines = 0.025;
    Figure figure{.axisTitle = "Percentile of the transactions"};
    Track track{"Latency",
                "each curve ends at its slowest transaction",
                {.unit = results::Unit::Milliseconds}};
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
    figure.whole = {0, std::ceil(extent), false, results::Unit::Nines};
    figure.tracks.push_back(fitted(std::move(track), true));
    return figure;
}

} // namespace fernbench::charts
