// Turns what the clients counted and the target reported into samples, spans and a phase's summary.
#pragma once

#include "harness/results/stalls.h"
#include "harness/trial/operation_costs.h"
#include "harness/trial/operation_recorder.h"
#include "harness/trial/stall_recorder.h"
#include "harness/trial/tally.h"

namespace fernbench::run {

constexpr std::chrono::milliseconds samplePeriod{100};

class PhaseRecorder {
public:
    /// Adds a phase to the update's summary. `origin` is the trial's time zero. Samples and spans
    /// are added to the update, which must outlive the recorder.
    PhaseRecorder(results::TrialUpdate& update, std::string name, TimePoint origin, TimePoint start,
                  bool isOneOff = false, Duration warmup = {});

    /// Before the first sample: what the keys of each `Tally::operations` stand for. Only the
    /// kinds, names, groups, weights and logged figures are to be filled in.
    void listOperations(std::vector<results::OperationFigures> list) {
        operations_.list(std::move(list));
    }
    /// In the same order, for plans and answers to be added before `endOperations`.
    std::span<results::OperationFigures> operations() { return operations_.figures(); }
    /// Once the clients have ended, even by a failure: puts their last figures into the update.
    /// `rest` is what they did after the last sample.
    void endOperations(const Tally& rest = {}) { operations_.end(rest); }

    /// Also adds the samples that a worker which stood still has missed.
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
    void endWarmupIfDue(results::PhaseSummary& phase);
    /// Returns the rows that they took from the tally.
    std::uint64_t addMissedSamples(TimePoint now, const Tally& tally, results::PhaseSummary& phase);
    void addWork(TimePoint now, const Tally& tally, results::Readings& readings);
    void addCheckpoints(const targets::Observation& seen, results::PhaseSummary& phase);

    results::TrialUpdate& update_;
    TimePoint origin_;
    TimePoint previous_;
    Work recent_;
    Duration warmup_;
    std::vector<Tally::Gap> recentGaps_;
    bool draining_ = false;
    double writtenBefore_ = 0;
    StallRecorder stalls_;
    OperationCosts costs_;
    OperationRecorder operations_;
};

} // namespace fernbench::run
