#include "harness/run/phase_recorder.h"

#include <algorithm>

namespace fernbench::run {

using results::isKnown;
using results::Metric;
using results::Span;

PhaseRecorder::PhaseRecorder(results::TrialUpdate& update, std::string name, TimePoint origin,
                             TimePoint start, bool isOneOff)
    : update_(update), origin_(origin), previous_(start) {
    for (const results::PhaseSummary& earlier : update.summary.phases) {
        writtenBefore_ += earlier.whySkipped.empty() ? earlier.writtenBytes : 0;
    }
    update.summary.phases.push_back(
        {.name = std::move(name),
         .start = secondsAt(start),
         .checkpoints = update.summary.takesCheckpointCommand ? 0 : results::absent,
         .stalls = isOneOff ? results::absent : 0,
         .stalledSeconds = isOneOff ? results::absent : 0,
         .isOneOff = isOneOff});
}

// A phase ends between two ticks. One commit in what is left would read as a burst of speed, so
// such a sliver is measured together with the time since the sample with commits before it.
double PhaseRecorder::rateOf(Work latest) {
    constexpr std::chrono::milliseconds sliver{50};
    const Work both{recent_.rows + latest.rows, recent_.time + latest.time};
    const Work measured = latest.time < sliver ? both : latest;
    recent_ = latest.rows > 0 ? latest : both;
    return static_cast<double>(measured.rows) / toSeconds(measured.time);
}

void PhaseRecorder::addStalls(TimePoint now, const Tally& tally, results::PhaseSummary& phase) {
    const auto note = [&](Tally::Gap gap) {
        if (const double seconds = toSeconds(gap.end - gap.start);
            gap.start == lastStall_.start || stalls_.isStall(seconds)) {
            update_.spans.push_back({Span::Kind::Stall, secondsAt(gap.start), secondsAt(gap.end)});
            const bool isNew = gap.start != lastStall_.start;
            phase.stalls += isNew ? 1 : 0;
            phase.stalledSeconds +=
                seconds - (isNew ? 0 : toSeconds(lastStall_.end - lastStall_.start));
            lastStall_ = gap;
        }
    };
    std::ranges::for_each(tally.longGaps, note);
    // One that has not ended counts so far, since the run may be stopped because of it.
    if (tally.waitingSince) {
        note({*tally.waitingSince, now});
    }
    if (tally.longestGap > Duration::zero()) {
        stalls_.addSample(toSeconds(tally.longestGap));
    }
}

void PhaseRecorder::addCheckpoints(const targets::Observation& seen, results::PhaseSummary& phase) {
    for (const targets::CheckpointMark& mark : seen.checkpoints) {
        const double start = secondsAt(mark.start);
        update_.spans.push_back(
            {Span::Kind::Checkpoint, start, mark.end ? secondsAt(*mark.end) : results::absent});
        if (!mark.end && start >= phase.start && start < phase.start + phase.seconds) {
            ++phase.checkpoints;
        }
    }
}

void PhaseRecorder::addSample(TimePoint now, const Tally& tally, const targets::Observation& seen,
                              double logicalBytes) {
    results::PhaseSummary& phase = update_.summary.phases.back();
    results::Sample sample{secondsAt(now), update_.summary.phases.size() - 1, draining_,
                           seen.readings};
    results::Readings& readings = sample.readings;
    if (!draining_) {
        phase.seconds = sample.seconds - phase.start;
    }
    if (!draining_ && !phase.isOneOff) {
        phase.rows += static_cast<double>(tally.rows);
        latencies_.merge(tally.latencies);
        phase.latencyMedianMs = latencies_.percentile(0.5);
        phase.latencyP99Ms = latencies_.percentile(0.99);
        phase.latencyMaxMs = latencies_.maximum();
        readings[Metric::RowsPerSecond] = rateOf({tally.rows, now - previous_});
        readings[Metric::LatencyMedian] = tally.latencies.percentile(0.5);
        readings[Metric::LatencyP99] = tally.latencies.percentile(0.99);
        readings[Metric::LatencyMax] = tally.latencies.maximum();
        readings[Metric::Backlog] = tally.backlog;
        addStalls(now, tally, phase);
    }
    readings[Metric::Rows] = phase.isOneOff ? 0 : phase.rows;
    readings[Metric::LogicalBytes] = phase.logicalBytes = logicalBytes;
    if (isKnown(readings[Metric::DiskBytes])) {
        phase.diskBytes = readings[Metric::DiskBytes];
        readings[Metric::CompressionRatio] = phase.compressionRatio();
    }
    if (isKnown(readings[Metric::WrittenBytes])) {
        phase.writtenBytes = readings[Metric::WrittenBytes] - writtenBefore_;
    }
    addCheckpoints(seen, phase);
    update_.samples.push_back(sample);
    previous_ = now;
}

} // namespace fernbench::run
