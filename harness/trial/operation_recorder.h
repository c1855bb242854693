// Turns the tallies of a phase's operations into their figures and their samples.
#pragma once

#include "harness/results/record.h"
#include "harness/trial/tally.h"

#include <span>

namespace fernbench::run {

/// Times are the trial's seconds. With no list of operations it does nothing.
class OperationRecorder {
public:
    /// For the last phase of the update, which must outlive it.
    explicit OperationRecorder(results::TrialUpdate& update) : update_(update) {}

    void list(std::vector<results::OperationFigures> operations);
    std::span<results::OperationFigures> figures() { return figures_; }

    /// Now and then it adds samples, or the whole list, to the update.
    void add(double seconds, const Tally& tally);
    /// Rates and latencies begin anew, after the last tally.
    void endWarmup();
    /// Adds what has not been sent.
    void end(const Tally& rest);

private:
    /// Since the warm-up.
    struct Measured {
        std::uint64_t succeeded = 0;
        results::Histogram latencies;
        Duration time{};
    };

    void count(const Tally& tally);
    void sample();
    void sendList();

    results::TrialUpdate& update_;
    std::vector<results::OperationFigures> figures_;
    std::vector<Measured> measured_; ///< One for each of those.
    /// Those of which the phase's own errors are the sum.
    results::OperationFigures::Kind wholeKind_ = results::OperationFigures::Kind::Operation;
    std::map<std::size_t, OperationTally> charted_; ///< Since their last sample.
    double reached_ = 0;
    double measuredFrom_ = 0;
    double sampled_ = 0;
    double listDue_ = 0;
};

} // namespace fernbench::run
