#include "charts/views/course_tracks.h"

#include "charts/views/figure_parts.h"
#include "charts/views/track_levels.h"
#include "harness/results/analysis/offered_rate.h"
#include "harness/results/analysis/replay_words.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace fernbench::charts {

namespace {

using results::isKnown;
using results::Metric;
using results::PhaseSeries;
using results::Unit;

/// Without its settings, if they are not needed to tell it from the others. A long label finds no
/// room.
std::string briefLabelOf(const results::Entry& entry, const Course& course) {
    const auto headOf = [](const results::Entry& one) {
        return one.variantLabel.substr(0, one.variantLabel.find(", "));
    };
    const bool isShared = std::ranges::any_of(course.entries, [&](const results::Entry& other) {
        return other.variantLabel != entry.variantLabel && headOf(other) == headOf(entry);
    });
    return isShared ? entry.variantLabel : headOf(entry);
}

/// One that does not hold for all of the track's curves says whose it is.
void addThresholds(Track& track, const Course& course, Metric metric) {
    for (const Curve& curve : track.curves) {
        for (const results::Threshold& one : course.entries[curve.lane].trial->summary.thresholds) {
            if (one.metric == metric && isKnown(one.level)) {
                addLevel(track, curve.lane,
                         {Level::Kind::Threshold, one.level,
                          fmt::format("{} {}", one.name, formatTick(one.level, track.scale.unit))});
            }
        }
    }
    for (Level& level : track.levels) {
        if (level.kind == Level::Kind::Threshold && level.lanes.size() < track.curves.size()) {
            const results::Entry& first = course.entries[level.lanes.front()];
            const bool isOfOne =
                first.variantLabel == course.entries[level.lanes.back()].variantLabel;
            level.label = fmt::format(
                "{}: {}", isOfOne ? briefLabelOf(first, course) : first.trial->summary.title,
                level.label);
        }
    }
}

Track trackOf(const Course& course, Metric metric) {
    const results::MetricInfo& info = infoOf(metric);
    Track track{std::string(info.title), std::string(info.help), {.unit = info.unit}};
    if (metric == Metric::RowsPerSecond || info.unit == Unit::Milliseconds) {
        track.help = inWordsOf(course.runs, course.options.phase, track.help);
    }
    track.name = info.name;
    track.levels = limitLevels(course.runs, course.options, metric);
    for (std::size_t lane = 0; lane < course.series.size(); ++lane) {
        if (auto points = course.series[lane].points(metric); !points.empty()) {
            track.curves.push_back({lane, std::move(points)});
        }
    }
    addThresholds(track, course, metric);
    return track;
}

/// Returns whether every trial was held to a rate all the time.
bool addOfferedRates(Track& track, const Course& course) {
    bool isAlwaysHeld = true;
    for (std::size_t lane = 0; lane < course.series.size(); ++lane) {
        const PhaseSeries& series = course.series[lane];
        const auto rates = offeredRates(course.entries[lane], course.options.phase);
        for (std::size_t i = 0; i < rates.size(); ++i) {
            const Stretch along{series.position(rates[i].start),
                                i + 1 < rates.size() ? series.position(rates[i + 1].start)
                                                     : INFINITY};
            isAlwaysHeld = isAlwaysHeld && rates[i].perSecond > 0;
            if (rates[i].perSecond > 0) {
                addLevel(track, lane, offeredLevel(rates[i].perSecond, along));
            }
        }
    }
    return isAlwaysHeld;
}

/// At an offered rate, what matters is each departure from it. So there is no average, unless the
/// samples are too many to draw or hold too few transactions to be steady.
double automaticWindow(const Course& course) {
    constexpr double mostRawSeconds = 120;
    constexpr double leastBatchesPerSecond = 40;
    if (course.shownSeconds <= mostRawSeconds &&
        std::ranges::all_of(course.entries, [&](const results::Entry& entry) {
            return offeredBatches(entry, course.options.phase) >= leastBatchesPerSecond;
        })) {
        return 0;
    }
    if (course.shownSeconds <= mostRawSeconds && areWatches(course.runs)) {
        return 0; // Their samples are a second apart.
    }
    // In powers of two, so that it seldom changes while one watches.
    return std::exp2(std::max(course.options.range ? -1.0 : 0.0,
                              std::floor(std::log2(course.shownSeconds / 50))));
}

/// Lets the average fall to the samples during each stall, unless those are so many that they are
/// the rule. Returns whether it did.
bool keepStalls(std::vector<results::Point>& average, const std::vector<results::Point>& samples,
                const std::vector<Stretch>& stalls) {
    constexpr std::size_t mostKept = 30;
    if (stalls.empty() || stalls.size() > mostKept) {
        return false;
    }
    for (const Stretch stall : stalls) {
        for (auto point = std::ranges::lower_bound(average, stall.start, {}, &results::Point::x);
             point != average.end() && point->x <= stall.end; ++point) {
            point->y = std::min(point->y, samples[point - average.begin()].y);
        }
    }
    return true;
}

Track throughputTrack(const Course& course, const std::vector<Lane>& lanes) {
    const double window = course.options.averageSeconds.value_or(automaticWindow(course));
    Track track = trackOf(course, Metric::RowsPerSecond);
    const bool isHeld = addOfferedRates(track, course);
    track.isAveraged = window > 0;
    bool keepsStalls = false;
    for (std::size_t i = 0, sampled = track.curves.size(); track.isAveraged && i < sampled; ++i) {
        const std::size_t lane = track.curves[i].lane;
        std::vector<results::Point> average = course.series[lane].averageThroughput(window);
        if (!course.options.averageSeconds &&
            keepStalls(average, track.curves[i].points, lanes[lane].stalls)) {
            keepsStalls = true;
        }
        track.curves[i].style = Curve::Style::Faint;
        track.curves.push_back({lane, std::move(average)});
    }
    for (Curve& curve : track.curves) {
        curve.style = track.isAveraged || isHeld ? curve.style : Curve::Style::Thin;
    }
    track.help += track.isAveraged ? fmt::format(", {} s average{}", window,
                                                 keepsStalls ? " except in stalls" : "")
                                   : ", each sample";
    track.weight = 2.5;
    track.marksStalls = areWatches(course.runs); // They have no latency to carry the stalls.
    track = fitted(std::move(track), course.options.logarithmic);
    if (isHeld) {
        scaleToOfferedRate(track);
    }
    return track;
}

/// An imported log has one percentile in place of the slowest transaction.
Track latencyTrack(const Course& course, const std::vector<Lane>& lanes) {
    const std::vector<PhaseSeries>& series = course.series;
    Track track = trackOf(course, Metric::LatencyMax);
    for (std::size_t lane = 0; lane < series.size(); ++lane) {
        for (const auto& [metric, name] :
             {std::pair(Metric::LatencyP99, "p99"), std::pair(Metric::LatencyP95, "p95"),
              std::pair(Metric::LatencyMedian, "median")}) {
            if (std::ranges::count(track.curves, lane, &Curve::lane) > 0) {
                break;
            }
            if (auto points = series[lane].points(metric); !points.empty()) {
                track.curves.push_back({lane, std::move(points)});
                track.help += fmt::format(", but {} for {}", name, lanes[lane].label);
            }
        }
    }
    for (Curve& curve : track.curves) {
        curve.style = Curve::Style::Thin;
    }
    track.title = "Latency and stalls";
    track.marksStalls = true;
    track.weight = 1.6;
    return fitted(std::move(track), true);
}

/// Where on the axis a trial's data has first been written out; at the end if it never has.
double firstWriteOut(const results::Trial& trial, const PhaseSeries& series) {
    const auto first =
        std::ranges::find(trial.spans, results::Span::Kind::Checkpoint, &results::Span::kind);
    const double seconds = first != trial.spans.end() ? std::fmin(first->end, series.endSeconds())
                                                      : series.endSeconds();
    return trial.summary.takesCheckpointCommand ? series.position(seconds) : 0;
}

/// Leaves a gap wherever the figure was unknown for long, unless the gaps are too many to be seen.
void breakAtGaps(Track& track, const Course& course, Metric metric) {
    constexpr std::size_t leastUnknown = 20;
    constexpr std::size_t mostPieces = 40;
    std::vector<Curve> pieces;
    for (const Curve& curve : track.curves) {
        std::size_t unknown = leastUnknown;
        for (auto point = curve.points.begin();
             const results::Sample& sample : course.series[curve.lane].samples()) {
            if (!isKnown(sample.readings[metric])) {
                ++unknown;
                continue;
            }
            if (std::exchange(unknown, 0) >= leastUnknown) {
                pieces.push_back({curve.lane});
            }
            pieces.back().points.push_back(*point++);
        }
    }
    if (pieces.size() <= mostPieces) {
        track.curves = std::move(pieces);
    }
}

/// Stored runs can have huge ratios from before their data reached the disk, which would flatten
/// the part that matters.
Track compressionTrack(const Course& course) {
    Track track = trackOf(course, Metric::CompressionRatio);
    double settled = 1;
    for (const Curve& curve : track.curves) {
        const double writeOut =
            firstWriteOut(*course.entries[curve.lane].trial, course.series[curve.lane]);
        for (const results::Point& point : curve.points) {
            settled = point.x > writeOut ? std::max(settled, point.y) : settled;
        }
        settled = std::max(settled, std::min(curve.points.back().y, 200.0));
    }
    const double limit = Scale::linear(2 * settled, Unit::Ratio).high;
    breakAtGaps(track, course, Metric::CompressionRatio);
    std::size_t dropped = 0;
    for (Curve& curve : track.curves) {
        dropped += std::erase_if(curve.points,
                                 [&](const results::Point& point) { return point.y > limit; });
    }
    std::erase_if(track.curves, [](const Curve& curve) { return curve.points.empty(); });
    track.help += dropped > 0 ? "; off the scale while most data is still in memory"
                              : "; not known until most data is on disk";
    return fitted(std::move(track), false);
}

Track plainTrack(const Course& course, Metric metric) {
    Track track = trackOf(course, metric);
    const bool isLatency = metric == Metric::LatencyP99 || metric == Metric::LatencyMedian ||
                           metric == Metric::LatencyP95;
    for (Curve& curve : track.curves) {
        curve.style = isLatency || hasParts(metric) ? Curve::Style::Thin : curve.style;
    }
    track.marksStalls = metric == Metric::LatencyP99;
    track.weight = metric == Metric::Backlog ? 0.5 : track.levels.empty() ? 1 : 1.6;
    return fitted(std::move(track), isLatency || metric == Metric::WriteAmplification);
}

/// The drain flushes all at once, which would flatten the work before it.
Track flushingTrack(const Course& course, const std::vector<Lane>& lanes) {
    Track track = plainTrack(course, Metric::PagesFlushed);
    double most = 0;
    for (const Curve& curve : track.curves) {
        for (const results::Point& point : curve.points) {
            most = point.x <= lanes[curve.lane].work.end ? std::max(most, point.y) : most;
        }
    }
    track.scale = most > 0 ? Scale::linear(most, track.scale.unit) : track.scale;
    return track;
}

} // namespace

Track courseTrack(const Course& course, const std::vector<Lane>& lanes, Metric metric) {
    switch (metric) {
    case Metric::RowsPerSecond:
        return throughputTrack(course, lanes);
    case Metric::LatencyMax:
        return latencyTrack(course, lanes);
    case Metric::CompressionRatio:
        return compressionTrack(course);
    case Metric::PagesFlushed:
        return flushingTrack(course, lanes);
    default:
        return plainTrack(course, metric);
    }
}

bool hasParts(Metric metric) {
    return std::ranges::count(results::metrics, metric, &results::MetricInfo::partOf) > 0;
}

void addLayers(Track& track, const Course& course, Metric metric) {
    if (track.curves.empty() || !hasParts(metric)) {
        return;
    }
    const Curve& whole = track.curves.front();
    std::vector<results::Point> tops = whole.points;
    for (results::Point& top : tops) {
        top.y = 0;
    }
    for (const results::MetricInfo& part : results::metrics) {
        if (part.partOf != metric) {
            continue;
        }
        bool isThere = false;
        for (auto top = tops.begin();
             const results::Sample& sample : course.series[whole.lane].samples()) {
            if (isKnown(sample.readings[metric])) {
                isThere = isThere || isKnown(sample.readings[part.metric]);
                (top++)->y += std::fmax(sample.readings[part.metric], 0);
            }
        }
        // One that the server does not count stays empty, so that each kind keeps its colour.
        track.layers.push_back(
            {std::string(part.title), isThere ? tops : std::vector<results::Point>()});
    }
}

} // namespace fernbench::charts
