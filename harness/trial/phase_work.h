// What a trial drives and samples in one phase: a profile's clients, a restore, or a replay.
#pragma once

#include "harness/results/record.h"
#include "harness/trial/tally.h"

#include <functional>

namespace fernbench::run {

/// It is made with all done that is not to be timed. Only the trial's own thread calls it.
class PhaseWork {
public:
    virtual ~PhaseWork() = default;

    /// What the keys of its tallies stand for.
    virtual std::vector<results::OperationFigures> operations() const { return {}; }

    virtual void start(TimePoint time) = 0;
    /// Whether the phase has ended, after waiting until this time at most.
    virtual bool waitUntil(TimePoint time) = 0;
    /// The same for any work that outlasts the phase.
    virtual bool waitForAll(TimePoint time) { return waitUntil(time); }
    /// Ends it after what is under way.
    virtual void stop() = 0;
    /// Ends the phase as if its size were the work that has been handed out.
    virtual void finish() { stop(); }
    /// Takes on a change of the offered rate.
    virtual void followRate() {}
    /// Stops it, and interrupts long statements.
    virtual void cancel() = 0;

    /// Since the last call.
    virtual Tally takeTally() = 0;
    virtual std::optional<double> progress() const = 0;

    // The rest is for when all has ended.

    /// What each group did, or the first error.
    virtual Result<std::vector<results::GroupSummary>> outcome() = 0;
    /// Adds what its tallies did not tell.
    virtual void addFindings(results::PhaseSummary& /*phase*/,
                             std::span<results::OperationFigures> /*operations*/) const {}
    /// For the trial's notes.
    virtual std::vector<std::string> notes() const { return {}; }
    /// Whether it has plans to add. Then it holds no connection by now, and may outlive the drain.
    virtual bool hasPlans() const { return false; }
    /// Asks the target for the operations' plans, which would disturb the phase and its drain.
    virtual Status addPlans(std::span<results::OperationFigures> /*operations*/) { return {}; }
};

} // namespace fernbench::run
