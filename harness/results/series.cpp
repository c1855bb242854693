#include "harness/results/series.h"

#include <algorithm>

namespace fernbench::results {

double PhaseSeries::positionOf(const Sample& sample) const {
    return axis_ == Axis::Rows ? sample.readings[Metric::Rows] : sample.seconds - summary_.start;
}

std::vector<Point> PhaseSeries::points(Metric metric) const {
    std::vector<Point> found;
    for (const Sample& sample : samples_) {
        if (isKnown(sample.readings[metric])) {
            found.push_back({positionOf(sample), sample.readings[metric]});
        }
    }
    return found;
}

std::vector<Point> PhaseSeries::averageThroughput(double windowSeconds) const {
    const auto end = std::ranges::find_if(samples_, &Sample::inDrain);
    std::vector<Point> averages;
    Point before{summary_.start, 0}; // Seconds and rows where the window begins.
    auto first = samples_.begin();
    auto last = samples_.begin();
    for (auto sample = samples_.begin(); sample != end; ++sample) {
        for (; first->seconds < sample->seconds - windowSeconds / 2; ++first) {
            before = {first->seconds, first->readings[Metric::Rows]};
        }
        last = std::max(last, sample);
        while (last + 1 != end && (last + 1)->seconds < sample->seconds + windowSeconds / 2) {
            ++last;
        }
        averages.push_back({positionOf(*sample), (last->readings[Metric::Rows] - before.y) /
                                                     (last->seconds - before.x)});
    }
    return averages;
}

double PhaseSeries::position(double trialSeconds) const {
    trialSeconds = std::clamp(trialSeconds, summary_.start, endSeconds());
    const auto after = std::ranges::lower_bound(samples_, trialSeconds, {}, &Sample::seconds);
    if (axis_ == Axis::Seconds || after == samples_.end()) {
        return trialSeconds - summary_.start;
    }
    const bool isFirst = after == samples_.begin();
    const double startSeconds = isFirst ? summary_.start : (after - 1)->seconds;
    const double startRows = isFirst ? 0 : positionOf(*(after - 1));
    return std::lerp(startRows, positionOf(*after),
                     (trialSeconds - startSeconds) / (after->seconds - startSeconds));
}

double PhaseSeries::positionOfSample(double trialSeconds) const {
    const auto covering = std::ranges::lower_bound(samples_, trialSeconds, {}, &Sample::seconds);
    return axis_ == Axis::Rows && covering != samples_.end() ? positionOf(*covering)
                                                             : position(trialSeconds);
}

std::vector<Point> reduced(const std::vector<Point>& points, double span, std::size_t columns) {
    if (points.size() <= 2 * columns) {
        return points;
    }
    const auto columnOf = [&](const Point& point) {
        return std::floor(point.x / span * static_cast<double>(columns));
    };
    std::vector<Point> kept{points.front()};
    for (auto first = points.begin(); first != points.end();) {
        const auto end = std::find_if(first + 1, points.end(), [&](const Point& point) {
            return columnOf(point) != columnOf(*first);
        });
        const auto [lowest, highest] = std::ranges::minmax_element(first, end, {}, &Point::y);
        kept.push_back(*std::min(lowest, highest));
        kept.push_back(*std::max(lowest, highest));
        first = end;
    }
    kept.push_back(points.back());
    return kept;
}

} // namespace fernbench::results
