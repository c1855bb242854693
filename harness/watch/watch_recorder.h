// Turns a watched server's readings into a trial's samples, spans and marks.
#pragma once

#include "harness/results/record.h"
#include "harness/targets/mysql/checkpoint_watch.h"
#include "harness/watch/reading.h"

namespace fernbench::watch {

constexpr auto watchPhase = "watch";
/// A server that comes and goes for days must not swell the summary, which is saved each second.
constexpr std::size_t markLimit = 200;

/// It holds only the latest reading and what has not been taken.
class WatchRecorder {
public:
    /// That reading is the trial's time zero.
    explicit WatchRecorder(Reading first);

    /// Rates are only made from two readings with no gap between them, of counters that follow on.
    void add(Reading reading);
    /// Adds a sample with no figures, for a moment at which the server gave none.
    void addSilence(TimePoint now, const std::string& why);

    /// The summary of a trial under way, with the samples and spans since the last call.
    results::TrialUpdate takeUpdate();

private:
    /// How a reading's counters stand to those of the one before.
    enum class Sequel { Follows, Restarted, Lower, Unrelated };

    results::PhaseSummary& phase() { return update_.summary.phases.front(); }
    double secondsAt(TimePoint time) const { return toSeconds(time - origin_); }
    Sequel sequelOf(const Reading& reading) const;
    void takeVariables(const Reading& reading);
    void addWork(const Reading& reading, Sequel sequel);
    void endGap(const Reading& reading, Sequel sequel);
    void addStall(const Reading& reading);
    void addCheckpoints(Reading& reading);
    void addSample(TimePoint time, results::Readings readings);
    void mark(results::Mark one);
    std::vector<std::string> notes() const;

    results::TrialUpdate update_;
    TimePoint origin_;
    Reading last_;
    targets::CheckpointWatch checkpoints_;
    std::optional<results::Span> stall_; ///< The one that lasted until the latest reading.
    bool wasLower_ = false;
    bool isSilent_ = false;
    std::size_t gaps_ = 0;
    double measuredSeconds_ = 0; ///< Those outside the gaps.
    std::string lastFailure_;
    bool hasLostRows_ = false;
    bool hasChanges_ = false;
};

} // namespace fernbench::watch
