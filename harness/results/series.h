// A metric over one phase, as points to plot.
#pragma once

#include "harness/results/record.h"

namespace fernbench::results {

enum class Axis { Seconds, Rows };

struct Point {
    double x = 0;
    double y = 0;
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
    double endSeconds() const {
        return samples_.empty() ? summary_.start : samples_.back().seconds;
    }

private:
    double positionOf(const Sample& sample) const;

    const PhaseSummary& summary_;
    std::span<const Sample> samples_;
    Axis axis_;
};

/// Keeps the lowest and the highest point of each of `columns` equal stretches of `span`, so that
/// no stall or spike vanishes, and the first and last points.
std::vector<Point> reduced(const std::vector<Point>& points, double span, std::size_t columns);

} // namespace fernbench::results
