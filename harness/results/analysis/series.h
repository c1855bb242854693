// A metric over one phase, as points to plot.
#pragma once

#include "harness/results/record.h"

namespace fernbench::results {

enum class Axis { Seconds, Rows };

struct Point {
    double x = 0;
    double y = 0;
};

/// A part of an axis.
struct Stretch {
    double start = 0;
    double end = 0;

    double length() const { return end - start; }
    bool operator==(const Stretch&) const = default;
};

/// One phase of a trial that has reached it. The trial must outlive it.
class PhaseSeries {
public:
    PhaseSeries(const Trial& trial, std::size_t phase, Axis axis)
        : summary_(*trial.phase(phase)), samples_(trial.samplesOf(phase)), axis_(axis) {}

    /// The samples that have the metric.
    std::vector<Point> points(Metric metric) const;
    /// Rows over time in a window centred on each sample, the drain left out.
    std::vector<Point> averageThroughput(double windowSeconds) const;

    /// Where a time of the trial lies on the axis; clamped to the phase.
    double position(double trialSeconds) const;
    /// The same, but on the axis of rows it is where the sample that covers the time is plotted.
    double positionOfSample(double trialSeconds) const;
    /// The time of the trial at which a position was first reached; clamped to the phase.
    double secondsAt(double position) const;
    std::span<const Sample> samples() const { return samples_; }
    double endSeconds() const {
        return samples_.empty() ? summary_.start : samples_.back().seconds;
    }

private:
    double positionOf(const Sample& sample) const;

    const PhaseSummary& summary_;
    std::span<const Sample> samples_;
    Axis axis_;
};

/// The part of a line that lies in `range`, cut at its ends. It keeps the lowest and the highest
/// point of each of `columns` equal stretches, so that no stall or spike vanishes.
std::vector<Point> reduced(std::span<const Point> points, Stretch range, std::size_t columns);

/// The value that a `share` of the values lie below, between two of them if need be. There is at
/// least one.
double quantile(std::vector<double> values, double share);

} // namespace fernbench::results
