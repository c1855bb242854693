#include "harness/watch/watch_recorder.h"

#include "harness/targets/mysql/engines/redo_log.h"
#include "harness/targets/mysql/fairness.h"
#include "harness/trial/observer.h"

#include <algorithm>
#include <utility>

namespace fernbench::watch {
namespace {

using results::Mark;
using results::Metric;
using results::Span;

/// Whether the server of `later` surely started after that of `earlier`. Each told its uptime, in
/// whole seconds, at some time between the question and the answer.
bool startedAfter(const Reading& later, const Reading& earlier) {
    constexpr double roundingSeconds = 2;
    return toSeconds(later.askedAt - earlier.seen.time) >
           later.uptimeSeconds - earlier.uptimeSeconds + roundingSeconds;
}

} // namespace

WatchRecorder::WatchRecorder(Reading first) : origin_(first.seen.time) {
    const double noStalls = first.holdup ? 0 : results::absent;
    update_.summary = {.target = "innodb",
                       .title = "Watched InnoDB",
                       .state = results::State::Running,
                       .phases = {{.name = watchPhase,
                                   .stalls = noStalls,
                                   .stalledSeconds = noStalls,
                                   .writtenBytes = 0}},
                       .isInPhase = true};
    takeVariables(first);
    addCheckpoints(first);
    last_ = std::move(first);
}

WatchRecorder::Sequel WatchRecorder::sequelOf(const Reading& reading) const {
    if (startedAfter(reading, last_)) {
        return reading.uptimeSeconds <= toSeconds(reading.seen.time - last_.seen.time) + 1
                   ? Sequel::Restarted
                   : Sequel::Unrelated;
    }
    if (startedAfter(last_, reading)) {
        return Sequel::Unrelated;
    }
    return reading.rowsWritten < last_.rowsWritten ? Sequel::Lower : Sequel::Follows;
}

void WatchRecorder::takeVariables(const Reading& reading) {
    results::TrialSummary& trial = update_.summary;
    if (reading.variables == trial.serverVariables) {
        return;
    }
    for (const auto& [name, value] : reading.variables) {
        if (const auto known = trial.serverVariables.find(name);
            known != trial.serverVariables.end() && known->second != value) {
            hasChanges_ = true;
            mark({Mark::Kind::Change,
                  secondsAt(reading.seen.time),
                  fmt::format("{} to {}", name, value),
                  {name, value}});
        }
    }
    trial.serverVariables = reading.variables;
    trial.version = targets::versionOf(reading.variables);
    trial.thresholds = targets::flushPointsOf(reading.variables);
}

void WatchRecorder::addWork(const Reading& reading, Sequel sequel) {
    hasLostRows_ = hasLostRows_ || sequel != Sequel::Follows;
    if (sequel != Sequel::Follows && sequel != Sequel::Restarted) {
        return;
    }
    const auto growth = [sequel](double now, double before) {
        return sequel == Sequel::Follows ? std::max(now - before, 0.0) : now;
    };
    phase().rows += growth(reading.rowsWritten, last_.rowsWritten);
    phase().writtenBytes +=
        growth(reading.seen.totals[Metric::WriteRate], last_.seen.totals[Metric::WriteRate]);
}

void WatchRecorder::endGap(const Reading& reading, Sequel sequel) {
    gaps_ += std::exchange(isSilent_, false) ? 0 : 1;
    stall_.reset();
    checkpoints_ = {};
    const char* text = sequel == Sequel::Restarted ? "server restarted" : "counters jumped";
    mark({Mark::Kind::Warning, secondsAt(reading.seen.time),
          sequel == Sequel::Follows ? "answers again" : text});
}

void WatchRecorder::addStall(const Reading& reading) {
    if (reading.rowsWritten != last_.rowsWritten || !reading.isStalled()) {
        stall_.reset();
        return;
    }
    const double seconds = toSeconds(reading.seen.time - last_.seen.time);
    if (!stall_) {
        stall_ = Span{Span::Kind::Stall, secondsAt(last_.seen.time)};
        ++phase().stalls;
    }
    stall_->end = secondsAt(reading.seen.time);
    stall_->waited[static_cast<std::size_t>(results::Wait::Lock)] +=
        reading.holdup == Holdup::Locks ? seconds : 0;
    phase().stalledSeconds += seconds;
    update_.spans.push_back(*stall_);
}

void WatchRecorder::addCheckpoints(Reading& reading) {
    checkpoints_.read(reading.checkpointPosition, reading.seen.time, reading.seen);
    if (reading.seen.tellsCheckpoints && !results::isKnown(phase().checkpoints)) {
        phase().checkpoints = 0;
    }
    for (const targets::CheckpointMark& one : reading.seen.checkpoints) {
        if (one.end) {
            update_.spans.push_back(
                {Span::Kind::Checkpoint, secondsAt(one.start), secondsAt(*one.end)});
            ++phase().checkpoints;
        }
    }
}

void WatchRecorder::addSample(TimePoint time, results::Readings readings) {
    // A late answer may have been read before the latest silence was noted.
    constexpr double leastStepSeconds = 0.001;
    phase().seconds = std::max(secondsAt(time), phase().seconds + leastStepSeconds);
    phase().unwatchedSeconds = gaps_ > 0 ? phase().seconds - measuredSeconds_ : 0;
    phase().peakLogBytes = std::fmax(phase().peakLogBytes, readings[Metric::LogBytes]);
    readings[Metric::Rows] = phase().rows;
    update_.samples.push_back({.seconds = phase().seconds, .readings = readings});
}

void WatchRecorder::mark(Mark one) {
    if (update_.summary.marks.size() < markLimit) {
        update_.summary.marks.push_back(std::move(one));
    }
}

void WatchRecorder::add(Reading reading) {
    const Sequel sequel = sequelOf(reading);
    // A server sums its sessions' counters, and can miss one that is closing. So a single lower
    // reading is passed over, or the next would be a spike.
    wasLower_ = sequel == Sequel::Lower && !wasLower_;
    if (wasLower_) {
        return;
    }
    addWork(reading, sequel);
    results::Readings& readings = reading.seen.readings;
    if (isSilent_ || sequel != Sequel::Follows) {
        endGap(reading, sequel);
    } else {
        const double seconds = toSeconds(reading.seen.time - last_.seen.time);
        run::addDifferences(reading.seen, last_.seen);
        readings[Metric::RowsPerSecond] = (reading.rowsWritten - last_.rowsWritten) / seconds;
        measuredSeconds_ += seconds;
        addStall(reading);
    }
    takeVariables(reading);
    addCheckpoints(reading);
    readings[Metric::WrittenBytes] = phase().writtenBytes;
    addSample(reading.seen.time, readings);
    last_ = std::move(reading);
}

void WatchRecorder::addSilence(TimePoint now, const std::string& why) {
    if (!std::exchange(isSilent_, true)) {
        ++gaps_;
        mark({Mark::Kind::Warning, phase().seconds, "no answer"});
    }
    lastFailure_ = why;
    addSample(now, {});
}

std::vector<std::string> WatchRecorder::notes() const {
    std::vector<std::string> all = last_.notes;
    const results::TrialSummary& trial = update_.summary;
    if (gaps_ > 0) {
        all.push_back(
            fmt::format("It has no rates or stalls for {}, in {}{}.",
                        formatFigure(trial.phases.front().unwatchedSeconds, results::Unit::Seconds),
                        results::counted(gaps_, "gap"),
                        lastFailure_.empty() ? "" : "; the last failure was: " + lastFailure_));
    }
    if (hasLostRows_) {
        all.emplace_back("The rows that it wrote between a reading and a restart, or a jump in "
                         "its counters, are not counted.");
    }
    if (hasChanges_) {
        all.emplace_back("Its variables changed, and those shown, with their flush points, are "
                         "the last.");
    }
    if (trial.marks.size() == markLimit) {
        all.push_back(fmt::format("Only its first {} events are marked.", markLimit));
    }
    return all;
}

results::TrialUpdate WatchRecorder::takeUpdate() {
    update_.summary.notes = notes();
    update_.summary.message = isSilent_ ? "waiting for an answer" : "watching";
    update_.summary.wallSeconds = phase().seconds;
    return {update_.summary, std::exchange(update_.samples, {}), std::exchange(update_.spans, {})};
}

} // namespace fernbench::watch
