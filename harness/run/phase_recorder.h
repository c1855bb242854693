// Turns what the clients counted and the target reported into samples, spans and a phase's summary.
#pragma once

#include "harness/results/stalls.h"
#include "harness/run/client_group.h"

namespace fernbench::run {

class PhaseRecorder {
public:
    /// Adds a phase to the update's summary. `origin` is the trial's time zero. Samples and spans
    /// are added to the update, which must outlive the recorder.
    PhaseRecorder(results::TrialUpdate& update, std::string name, TimePoint origin, TimePoint start,
                  bool isOneOff = false);

    void addSample(TimePoint now, const Tally& tally, const targets::Observation& seen,
                   double logicalBytes);
    /// Later samples belong to the drain.
    void beginDrain() { draining_ = true; }

private:
    struct Work {
        std::uint64_t rows = 0;
        Duration time{};
    };

    double rateOf(Work latest);
    double secondsAt(TimePoint time) const { return toSeconds(time - origin_); }
    void addStalls(TimePoint now, const Tally& tally, results::PhaseSummary& phase);
    void addCheckpoints(const targets::Observation& seen, results::PhaseSummary& phase);

    results::TrialUpdate& update_;
    TimePoint origin_;
    TimePoint previous_;
    Work recent_;
    Tally::Gap lastStall_{TimePoint::min(), TimePoint::min()};
    bool draining_ = false;
    double writtenBefore_ = 0;
    results::Histogram latencies_;
    results::StallDetector stalls_;
};

} // namespace fernbench::run
