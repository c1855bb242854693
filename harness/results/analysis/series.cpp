#include "harness/results/analysis/series.h"

#include <algorithm>

namespace fernbench::results {

double PhaseSeries::positionOf(const Sample& sample) const {
    return axis_ == Axis::Rows ? sample.readings[Metric::Rows] : sample.seconds - summary_.start;
}

std::vector<Point> PhaseSeries::points(Metric metric) const {
    std::vector<Point> found;
    for (const Sample& sample : samples_) {
        if (isKnown(sample.readings[metric])) {
            found.reserve(samples_.size());
            found.push_back({positionOf(sample), sample.readings[metric]});
        }
    }
    return found;
}

std::vector<Point> PhaseSeries::averageThroughput(double windowSeconds) const {
    const auto end = std::ranges::lower_bound(samples_, true, {}, &Sample::inDrain);
    std::vector<Point> averages;
    averages.reserve(samples_.size());
    // The seconds and rows up to each sample, without those of samples that have no rate.
    std::vector<Point> measured;
    measured.reserve(samples_.size());
    Point lost;
    for (Point previous{summary_.start, 0}; const Sample& sample : samples_) {
        const Point reached{sample.seconds, sample.readings[Metric::Rows]};
        if (!isKnown(sample.readings[Metric::RowsPerSecond])) {
            lost = {lost.x + reached.x - previous.x, lost.y + std::fmax(reached.y - previous.y, 0)};
        }
        previous = reached;
        measured.push_back({reached.x - lost.x, reached.y - lost.y});
    }
    Point before{summary_.start, 0}; // Seconds and rows where the window begins.
    auto first = samples_.begin();
    auto last = samples_.begin();
    for (auto sample = samples_.begin(); sample != end; ++sample) {
        for (; first->seconds < sample->seconds - windowSeconds / 2; ++first) {
            before = measured[first - samples_.begin()];
        }
        last = std::max(last, sample);
        while (last + 1 != end && (last + 1)->seconds < sample->seconds + windowSeconds / 2) {
            ++last;
        }
        if (isKnown(sample->readings[Metric::RowsPerSecond])) {
            const Point& after = measured[last - samples_.begin()];
            averages.push_back({positionOf(*sample), (after.y - before.y) / (after.x - before.x)});
        }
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

double PhaseSeries::secondsAt(double position) const {
    if (axis_ == Axis::Seconds) {
        return std::clamp(summary_.start + position, summary_.start, endSeconds());
    }
    const auto after = std::ranges::lower_bound(
        samples_, position, {}, [this](const Sample& sample) { return positionOf(sample); });
    if (after == samples_.end() || position <= 0) {
        return position <= 0 ? summary_.start : endSeconds();
    }
    const Point before = after == samples_.begin()
                             ? Point{0, summary_.start}
                             : Point{positionOf(*(after - 1)), (after - 1)->seconds};
    return std::lerp(before.y, after->seconds,
                     (position - before.x) / (positionOf(*after) - before.x));
}

std::vector<Point> reduced(std::span<const Point> points, Stretch range, std::size_t columns) {
    const auto begin = std::ranges::lower_bound(points, range.start, {}, &Point::x);
    const auto end = std::ranges::upper_bound(begin, points.end(), range.end, {}, &Point::x);
    std::vector<Point> kept;
    const auto cutBefore = [&](auto after, double x) {
        if (after != points.begin() && after != points.end()) {
            const Point& before = *(after - 1);
            kept.push_back(
                {x, std::lerp(before.y, after->y, (x - before.x) / (after->x - before.x))});
        }
    };
    cutBefore(begin, range.start);
    if (static_cast<std::size_t>(end - begin) <= 2 * columns) {
        kept.insert(kept.end(), begin, end);
    } else {
        kept.push_back(*begin);
        auto next = begin;
        for (std::size_t column = 1; column <= columns && next != end; ++column) {
            const double edge =
                column == columns
                    ? range.end
                    : std::lerp(range.start, range.end,
                                static_cast<double>(column) / static_cast<double>(columns));
            const Point* lowest = nullptr;
            const Point* highest = nullptr;
            for (double least = INFINITY, most = -INFINITY; next != end && next->x <= edge;
                 ++next) {
                if (next->y < least) {
                    least = next->y;
                    lowest = &*next;
                }
                if (next->y > most) {
                    most = next->y;
                    highest = &*next;
                }
            }
            if (lowest != nullptr && highest != nullptr) {
                kept.push_back(*std::min(lowest, highest));
                kept.push_back(*std::max(lowest, highest));
            }
        }
        kept.push_back(*(end - 1));
    }
    cutBefore(end, range.end);
    return kept;
}

double quantile(std::vector<double> values, double share) {
    std::ranges::sort(values);
    const double rank = share * static_cast<double>(values.size() - 1);
    const auto below = static_cast<std::size_t>(rank);
    return std::lerp(values[below], values[std::min(below + 1, values.size() - 1)],
                     rank - std::floor(rank));
}

} // namespace fernbench::results
