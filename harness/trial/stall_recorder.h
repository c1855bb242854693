// Finds a phase's stalls at the client, and then lays the target's waits over them.
#pragma once

#include "harness/results/record.h"
#include "harness/results/stalls.h"
#include "harness/targets/api/observation.h"
#include "harness/trial/tally.h"

#include <deque>

namespace fernbench::run {

class StallRecorder {
public:
    /// `origin` is the trial's time zero, and `start` the phase's.
    StallRecorder(TimePoint origin, TimePoint start) : origin_(origin), previous_(start) {}

    /// Call it for each sample of the work. A stall that has not ended counts so far.
    void find(TimePoint now, const Tally& tally, results::PhaseSummary& phase);
    /// Appends the recent stalls. Waits are reported late, so each is appended several times.
    void explain(const targets::Observation& seen, std::vector<results::Span>& spans);

private:
    using Gap = Tally::Gap;

    void note(Gap gap, results::PhaseSummary& phase);
    results::Span spanOf(Gap stall) const;

    TimePoint origin_;
    TimePoint previous_;
    results::StallDetector detector_;
    std::optional<Gap> latest_;
    std::deque<Gap> unsettled_;
    std::vector<targets::TimedWait> waits_;
    std::vector<Gap> pauses_; ///< Between two samples that were far apart.
};

} // namespace fernbench::run
