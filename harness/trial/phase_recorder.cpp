#include "harness/trial/phase_recorder.h"

#include <algorithm>

namespace fernbench::run {

using results::isKnown;
using results::Metric;
using results::Span;

constexpr Duration sliver = samplePeriod / 2;

PhaseRecorder::PhaseRecorder(results::TrialUpdate& update, std::string name, TimePoint origin,
                             TimePoint start, bool isOneOff, Duration warmup)
    : update_(update), origin_(origin), previous_(start), warmup_(warmup), stalls_(origin, start),
      operations_(update) {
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

    const Work both{recent_.rows + latest.rows, recent_.time + latest.time};
    const Work measured = latest.time < sliver ? both : latest;
    recent_ = latest.rows > 0 ? latest : both;
    return static_cast<double>(measured.rows) / toSeconds(measured.time);
}

// It ends only when a later sample comes, so a phase that is all warm-up keeps its figures.
void PhaseRecorder::endWarmupIfDue(results::PhaseSummary& phase) {
    if (warmup_ > Duration::zero() && phase.warmupSeconds == 0 &&
        phase.seconds >= toSeconds(warmup_)) {
        phase.warmupSeconds = phase.seconds;
        phase.warmupRows = phase.rows;
        phase.latencies = {};
        phase.stalls = phase.stalledSeconds = 0;
        phase.checkpoints *= 0;
        phase.peakLogBytes = results::absent;
        phase.interference = {};
        operations_.endWarmup();
    }
}

// Within a gap nothing was committed, so the rows done by each of its ticks are known exactly.
std::uint64_t PhaseRecorder::addMissedSamples(TimePoint now, const Tally& tally,
                                              results::PhaseSummary& phase) {
    std::vector<Tally::Gap> gaps = std::exchange(recentGaps_, tally.longGaps);
    gaps.insert(gaps.end(), tally.longGaps.begin(), tally.longGaps.end());
    if (tally.openGap) {
        gaps.push_back(*tally.openGap);
    }
    std::uint64_t taken = 0;
    for (TimePoint tick = previous_ + samplePeriod; tick + sliver <= now; tick += samplePeriod) {
        const auto gap = std::ranges::find_if(
            gaps, [&](const Tally::Gap& one) { return one.start <= tick && tick < one.end; });
        if (gap == gaps.end()) {
            continue;
        }
        const auto rows =
            static_cast<std::uint64_t>(std::clamp(static_cast<double>(gap->rowsBefore) - phase.rows,
                                                  0.0, static_cast<double>(tally.rows - taken)));
        taken += rows;
        results::Readings& readings =
            update_.samples
                .emplace_back(results::Sample{secondsAt(tick), update_.summary.phases.size() - 1})
                .readings;
        readings[Metric::Rows] = phase.rows += static_cast<double>(rows);
        readings[Metric::RowsPerSecond] = rateOf({rows, tick - previous_});
        previous_ = tick;
    }
    return taken;
}

void PhaseRecorder::addWork(TimePoint now, const Tally& tally, results::Readings& readings) {
    results::PhaseSummary& phase = update_.summary.phases.back();
    endWarmupIfDue(phase);
    const std::uint64_t rows = tally.rows - addMissedSamples(now, tally, phase);
    phase.rows += static_cast<double>(rows);
    phase.latencies.merge(tally.latencies);
    phase.latencyMedianMs = phase.latencies.percentile(0.5);
    phase.latencyP99Ms = phase.latencies.percentile(0.99);
    phase.latencyMaxMs = phase.latencies.maximum();
    phase.attempts = static_cast<double>(tally.attempts);
    phase.commits = static_cast<double>(tally.commits);
    phase.failures = static_cast<double>(tally.failures);
    readings[Metric::RowsPerSecond] = rateOf({rows, now - previous_});
    readings[Metric::LatencyMedian] = tally.latencies.percentile(0.5);
    readings[Metric::LatencyP95] = tally.latencies.percentile(0.95);
    readings[Metric::LatencyP99] = tally.latencies.percentile(0.99);
    readings[Metric::LatencyMax] = tally.latencies.maximum();
    readings[Metric::Backlog] = tally.backlog;
    stalls_.find(now, tally, phase);
}

void PhaseRecorder::addCheckpoints(const targets::Observation& seen, results::PhaseSummary& phase) {
    if (seen.tellsCheckpoints && !results::isKnown(phase.checkpoints)) {
        phase.checkpoints = 0;
    }
    for (const targets::CheckpointMark& mark : seen.checkpoints) {
        const double start = secondsAt(mark.start);
        update_.spans.push_back(
            {Span::Kind::Checkpoint, start, mark.end ? secondsAt(*mark.end) : results::absent});
        if (!mark.end && start >= phase.start + phase.warmupSeconds &&
            start < phase.start + phase.seconds) {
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
    if (!draining_ && !phase.isOneOff) {
        addWork(now, tally, readings);
        costs_.add(seen, phase.rows, readings);
    }
    if (!draining_) {
        phase.seconds = sample.seconds - phase.start;
        operations_.add(sample.seconds, tally);
    }
    stalls_.explain(seen, update_.spans);
    phase.peakLogBytes = std::fmax(phase.peakLogBytes, readings[Metric::LogBytes]);
    readings[Metric::WriteAmplification] =
        logicalBytes > 0 ? readings[Metric::WrittenBytes] / logicalBytes : results::absent;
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
