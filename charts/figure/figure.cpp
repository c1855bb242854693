#include "charts/figure/figure.h"

#include "charts/views/figure_parts.h"
#include "harness/results/analysis/notes.h"

#include <algorithm>

namespace fernbench::charts {

using results::Metric;

View viewFor(std::span<const results::Run> runs, const FigureOptions& options) {
    return options.view.value_or(results::isOneOff(runs, options.phase) ? View::Phases
                                                                        : View::Course);
}

results::PhasePlan planOf(std::span<const results::Run> runs, const FigureOptions& options) {
    const auto index =
        runs.empty() ? std::nullopt : results::Entry{&runs.front()}.findPhase(options.phase);
    return index ? runs.front().summary.phases[*index] : results::PhasePlan();
}

results::Axis axisFor(std::span<const results::Run> runs, const FigureOptions& options) {
    return options.axis.value_or(results::isKnown(planOf(runs, options).rows)
                                     ? results::Axis::Rows
                                     : results::Axis::Seconds);
}

bool isInRows(std::span<const results::Run> runs, const FigureOptions& options) {
    const View view = viewFor(runs, options);
    return view <= View::Cycles &&
           options.inRows.value_or(view == View::Cycles ||
                                   std::ranges::any_of(runs, &results::Run::isSweep));
}

std::vector<Metric> tracksFor(std::span<const results::Run> runs, const FigureOptions& options) {
    std::vector<Metric> tracks = options.tracks;
    if (tracks.empty()) {
        tracks = {Metric::RowsPerSecond, Metric::LatencyMax,       Metric::Backlog,
                  Metric::CheckpointAge, Metric::CompressionRatio, Metric::DiskBytes};
    }
    tracks.resize(isInRows(runs, options) ? 1 : tracks.size());
    return tracks;
}

Identity identityOf(const results::Entry& entry) {
    return {entry.trial->summary.target, entry.variant};
}

std::vector<results::Variant> shownVariants(std::span<const results::Run> runs,
                                            const FigureOptions& options) {
    std::vector<results::Variant> variants = variantsOf(runs);
    for (results::Variant& variant : variants) {
        std::erase_if(variant.entries, [&](const results::Entry& entry) {
            return entry.phase(options.phase) == nullptr || options.hidden.contains(entry.label) ||
                   options.hidden.contains(entry.variantLabel);
        });
    }
    std::erase_if(variants,
                  [](const results::Variant& variant) { return variant.entries.empty(); });
    return variants;
}

bool Track::shows(std::size_t lane) const {
    return !identity || std::ranges::count(curves, lane, &Curve::lane) > 0;
}

Track fitted(Track track, bool logarithmic) {
    double least = INFINITY;
    double most = 0;
    for (const Curve& curve : track.curves) {
        for (const results::Point& point : curve.high.empty() ? curve.points : curve.high) {
            least = point.y > 0 && point.y < least ? point.y : least;
            most = point.y > most ? point.y : most;
        }
    }
    track.scale = logarithmic && most > 0 ? Scale::logarithmic(least, most, track.scale.unit)
                                          : Scale::linear(most, track.scale.unit);
    track.help += track.scale.isLogarithmic ? ", log scale" : "";
    return track;
}

void splitIntoRows(Figure& figure, const std::vector<results::Variant>& variants) {
    Track all = std::move(figure.tracks.front());
    figure.tracks.clear();
    const bool hasRepeats =
        std::ranges::any_of(figure.lanes, [](const Lane& lane) { return lane.repeat > 1; });
    figure.heading =
        all.title + ": " + all.help + (hasRepeats ? "; later repeats are thinner" : "");
    for (const results::Variant& variant : variants) {
        const Identity own = identityOf(variant.entries.front());
        Track& row = figure.tracks.emplace_back(
            Track{variant.label(), "", all.scale, 1, true, all.isAveraged, {}, own});
        for (Curve& curve : all.curves) {
            if (figure.lanes[curve.lane].identity == own) {
                row.curves.push_back(std::move(curve));
            }
        }
    }
}

Figure buildFigure(std::span<const results::Run> runs, const FigureOptions& options) {
    const View view = viewFor(runs, options);
    Figure figure = view == View::Cycles
                        ? cycleFigure(runs, options)
                        : (view == View::Percentiles ? percentileFigure(runs, options)
                                                     : courseFigure(runs, options));
    figure.axis = figure.whole;
    if (view == View::Course && options.range && options.range->length() > 0) {
        figure.axis.low = options.range->start;
        figure.axis.high = options.range->end;
    }
    figure.caveat = results::caveatOf(runs);
    return figure;
}

} // namespace fernbench::charts
