#include "charts/views/watch_gaps.h"

#include <algorithm>

namespace fernbench::charts {

namespace {

using Silences = std::vector<double>;

/// The positions of a watch's samples that have no rate.
Silences silencesOf(const results::Entry& entry, const results::PhaseSeries& series) {
    Silences found;
    if (entry.run->summary.isWatch) {
        for (const results::Sample& sample : series.samples()) {
            if (!results::isKnown(sample.readings[results::Metric::RowsPerSecond])) {
                found.push_back(series.position(sample.seconds));
            }
        }
    }
    return found;
}

/// From each last sample with a rate to the last of the silent ones after it.
std::vector<Stretch> gapsOf(const results::PhaseSeries& series) {
    std::vector<Stretch> gaps;
    double lastHeard = results::absent;
    for (const results::Sample& sample : series.samples()) {
        const double position = series.position(sample.seconds);
        if (results::isKnown(sample.readings[results::Metric::RowsPerSecond])) {
            lastHeard = position;
        } else if (!gaps.empty() && gaps.back().start == lastHeard) {
            gaps.back().end = position;
        } else if (results::isKnown(lastHeard)) {
            gaps.push_back({lastHeard, position});
        }
    }
    return gaps;
}

bool isSilentBetween(const Silences& silences, results::Point from, results::Point to) {
    const auto next = std::ranges::upper_bound(silences, from.x);
    return next != silences.end() && *next <= to.x;
}

void addPieces(std::vector<Curve>& pieces, Curve curve, const Silences& silences) {
    if (silences.empty()) {
        pieces.push_back(std::move(curve));
        return;
    }
    for (std::size_t i = 0; i < curve.points.size(); ++i) {
        if (i == 0 || isSilentBetween(silences, curve.points[i - 1], curve.points[i])) {
            pieces.push_back({.lane = curve.lane, .style = curve.style});
        }
        pieces.back().points.push_back(curve.points[i]);
    }
}

void emptyInSilences(Layer& layer, const Silences& silences) {
    std::vector<results::Point> tops;
    for (const results::Point top : layer.tops) {
        if (!tops.empty() && isSilentBetween(silences, tops.back(), top)) {
            tops.insert(tops.end(), {{tops.back().x, 0}, {top.x, 0}});
        }
        tops.push_back(top);
    }
    layer.tops = std::move(tops);
}

} // namespace

void breakAtSilences(Figure& figure, const Course& course) {
    std::vector<Silences> byLane(course.entries.size());
    std::ranges::transform(course.entries, course.series, byLane.begin(), silencesOf);
    if (std::ranges::all_of(byLane, &Silences::empty)) {
        return;
    }
    for (std::size_t lane = 0; lane < byLane.size(); ++lane) {
        if (!byLane[lane].empty()) {
            figure.lanes[lane].gaps = gapsOf(course.series[lane]);
        }
    }
    for (Track& track : figure.tracks) {
        for (Layer& layer : track.layers) {
            emptyInSilences(layer, byLane[track.curves.front().lane]);
        }
        std::vector<Curve> pieces;
        for (Curve& curve : track.curves) {
            const Silences& silences = byLane[curve.lane];
            addPieces(pieces, std::move(curve), silences);
        }
        track.curves = std::move(pieces);
    }
}

} // namespace fernbench::charts
