#include "harness/trial/interference_meter.h"

#include "engine/base/bytes.h"

#include <algorithm>
#include <cmath>

namespace fernbench::run {
namespace {

using results::OthersUse;

/// The kernel counts in hundredths of a second, so a shorter time is judged with that before it.
constexpr std::chrono::milliseconds shortestJudged{300};
constexpr std::size_t busyMarkLimit = 20;

/// What is absent stays so.
double notBelowZero(double figure) {
    return figure < 0 ? 0 : figure;
}

/// Each figure for a second.
MachineCounters::Use rateOfUse(const MachineCounters::Use& from, const MachineCounters::Use& to,
                               double seconds) {
    return {(to.userSeconds - from.userSeconds) / seconds,
            (to.systemSeconds - from.systemSeconds) / seconds,
            (to.readBytes - from.readBytes) / seconds,
            (to.writtenBytes - from.writtenBytes) / seconds};
}

struct Judgement {
    OthersUse use;
    bool isBusy = false;
};

Judgement judgeUse(const MachineCounters& from, const MachineCounters& to, double othersDiskBytes) {
    const double seconds = toSeconds(to.time - from.time);
    const MachineCounters::Use all = rateOfUse(from.all, to.all, seconds);
    const MachineCounters::Use own = rateOfUse(from.own, to.own, seconds);
    const double ownCores = own.userSeconds + own.systemSeconds;
    // The kernel's threads work for the trial too. They are allowed as much as its system calls
    // take.
    const double onMachine = notBelowZero(all.userSeconds - own.userSeconds +
                                          notBelowZero(all.systemSeconds - 2 * own.systemSeconds));
    const double inContainer = (to.quota.usedSeconds - from.quota.usedSeconds) / seconds - ownCores;
    const auto crowds = [&](double others, double cores) {
        return others >= 0.25 && others >= (cores - ownCores) / 4;
    };
    const OthersUse use{std::fmax(onMachine, notBelowZero(inContainer)), othersDiskBytes / seconds,
                        (to.stolenSeconds - from.stolenSeconds) / seconds};
    const bool sharesDisk = use.diskBytesPerSecond >= 10.0 * mebibyte &&
                            use.diskBytesPerSecond >= (own.readBytes + own.writtenBytes) / 4;
    // A host also takes time to serve the trial's own syncs, which can come to a tenth of a core.
    const bool isRobbed =
        use.stolenCores >= 0.25 && use.stolenCores >= (all.userSeconds + all.systemSeconds) / 10;
    return {use, crowds(onMachine, to.cores) || crowds(inContainer, to.quota.cores) || sharesDisk ||
                     isRobbed};
}

void addJudgement(results::Interference& total, const Judgement& latest, double seconds) {
    bool isAnyKnown = false;
    for (const auto figure :
         {&OthersUse::cores, &OthersUse::diskBytesPerSecond, &OthersUse::stolenCores}) {
        if (const double value = latest.use.*figure; results::isKnown(value)) {
            double& mean = total.mean.*figure;
            mean = results::isKnown(mean)
                       ? std::lerp(mean, value, seconds / (total.watchedSeconds + seconds))
                       : value;
            total.peak.*figure = std::fmax(total.peak.*figure, value);
            isAnyKnown = true;
        }
    }
    total.watchedSeconds += isAnyKnown ? seconds : 0;
    total.busySeconds += latest.isBusy ? seconds : 0;
}

} // namespace

void InterferenceMeter::pass(const MachineCounters& counters) {
    constexpr double pageBytes = 4 * kibibyte;
    constexpr double journalBytes =
        16 * kibibyte; // What a sync may add, and no process is charged.
    double others = 0;
    if (readings_.empty()) {
        ownUnwrittenBytes_ = counters.own.writtenBytes;
    } else {
        const MachineCounters& last = readings_.back().counters;
        const MachineCounters::Use all = rateOfUse(last.all, counters.all, 1);
        const MachineCounters::Use own = rateOfUse(last.own, counters.own, 1);
        const double journal = journalBytes * std::min(counters.ownWriteCalls - last.ownWriteCalls,
                                                       own.writtenBytes / pageBytes);
        const double unexplained = all.writtenBytes - own.writtenBytes - ownUnwrittenBytes_;
        ownUnwrittenBytes_ = std::fmax(-unexplained, 0);
        others = readings_.back().othersDiskBytes + notBelowZero(all.readBytes - own.readBytes) +
                 notBelowZero(unexplained - journal);
    }
    ownUnwrittenBytes_ = std::fmin(ownUnwrittenBytes_, counters.unwrittenBytes);
    readings_.push_back({counters, others});
    while (readings_.size() > 2 && counters.time - readings_[1].counters.time >= shortestJudged) {
        readings_.pop_front();
    }
}

void InterferenceMeter::measure(const MachineCounters& counters, results::TrialSummary& trial) {
    using results::Mark;
    const double seconds = toSeconds(counters.time - readings_.back().counters.time);
    pass(counters);
    const Reading& from = readings_.front();
    if (seconds <= 0 || counters.time - from.counters.time < shortestJudged) {
        return;
    }
    const Judgement latest =
        judgeUse(from.counters, counters, readings_.back().othersDiskBytes - from.othersDiskBytes);
    results::PhaseSummary& phase = trial.phases.back();
    addJudgement(phase.interference, latest, seconds);
    const auto marks =
        static_cast<std::size_t>(std::ranges::count(trial.marks, Mark::Kind::Busy, &Mark::kind));
    if (!std::exchange(wasBusy_, latest.isBusy) && latest.isBusy && marks < busyMarkLimit) {
        trial.marks.push_back({Mark::Kind::Busy,
                               phase.start + notBelowZero(phase.seconds - seconds),
                               "machine busy"});
    }
}

bool InterferenceMeter::isDue(TimePoint now) const {
    return now - readings_.back().counters.time >= std::chrono::seconds(1);
}

} // namespace fernbench::run
