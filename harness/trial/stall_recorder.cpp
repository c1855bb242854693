#include "harness/trial/stall_recorder.h"

#include "harness/trial/phase_recorder.h"

#include <algorithm>

namespace fernbench::run {

namespace {

Tally::Gap common(Tally::Gap a, Tally::Gap b) {
    return {std::max(a.start, b.start), std::min(a.end, b.end)};
}

double secondsIn(Tally::Gap gap) {
    return std::max(0.0, toSeconds(gap.end - gap.start));
}

} // namespace

void StallRecorder::note(Gap gap, results::PhaseSummary& phase) {
    const bool isKnown = latest_ && gap.start == latest_->start;
    if (!isKnown && !detector_.isStall(secondsIn(gap))) {
        return;
    }
    const Gap counted{origin_ + fromSeconds(phase.start + phase.warmupSeconds), TimePoint::max()};
    const double before = isKnown ? secondsIn(common(*latest_, counted)) : 0;
    const double added = std::max(0.0, secondsIn(common(gap, counted)) - before);
    phase.stalls += before < 1e-6 && added >= 1e-6 ? 1 : 0;
    phase.stalledSeconds += added;
    latest_ = gap;
    if (isKnown && !unsettled_.empty()) {
        unsettled_.pop_back();
    }
    unsettled_.push_back(gap);
}

void StallRecorder::find(TimePoint now, const Tally& tally, results::PhaseSummary& phase) {
    if (now - previous_ > 5 * samplePeriod / 2) {
        pauses_.push_back({previous_, now});
    }
    previous_ = now;
    std::vector<Gap> gaps = tally.longGaps;
    std::ranges::sort(gaps, {}, &Gap::start);
    if (tally.openGap) {
        gaps.push_back(*tally.openGap);
    }
    for (const Gap gap : gaps) {
        note(gap, phase);
    }
    if (tally.longestGap > Duration::zero()) {
        detector_.addSample(toSeconds(tally.longestGap));
    }
}

// A wait that was under way when the whole process stopped did not cause that time.
results::Span StallRecorder::spanOf(Gap stall) const {
    results::Span span{results::Span::Kind::Stall, toSeconds(stall.start - origin_),
                       toSeconds(stall.end - origin_)};
    const auto runningSecondsIn = [this](Gap gap) {
        double seconds = secondsIn(gap);
        for (const Gap pause : pauses_) {
            seconds -= secondsIn(common(gap, pause));
        }
        return std::max(0.0, seconds);
    };
    for (const Gap pause : pauses_) {
        span.pausedSeconds += secondsIn(common(stall, {pause.start + samplePeriod, pause.end}));
    }
    for (const targets::TimedWait& wait : waits_) {
        if (const Gap during{wait.start, wait.end}; secondsIn(during) > 0) {
            span.waited[static_cast<std::size_t>(wait.kind)] +=
                runningSecondsIn(common(stall, during)) * wait.seconds / secondsIn(during);
        }
    }
    // Several clients may have waited at once.
    for (double& seconds : span.waited) {
        seconds = std::min(seconds, runningSecondsIn(stall));
    }
    return span;
}

void StallRecorder::explain(const targets::Observation& seen, std::vector<results::Span>& spans) {
    constexpr std::chrono::seconds memory{5};
    waits_.insert(waits_.end(), seen.waits.begin(), seen.waits.end());
    for (const Gap stall : unsettled_) {
        spans.push_back(spanOf(stall));
    }
    while (!unsettled_.empty() && seen.time > unsettled_.front().end + 3 * samplePeriod) {
        unsettled_.pop_front();
    }
    const TimePoint horizon =
        std::min(previous_ - memory, unsettled_.empty() ? previous_ : unsettled_.front().start);
    std::erase_if(waits_, [&](const targets::TimedWait& wait) { return wait.end < horizon; });
    std::erase_if(pauses_, [&](const Gap& pause) { return pause.end < horizon; });
}

} // namespace fernbench::run
