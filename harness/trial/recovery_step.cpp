#include "harness/trial/recovery_step.h"

#include "harness/trial/phase_recorder.h"

#include <algorithm>
#include <thread>

namespace fernbench::run {

namespace {

using Kill = targets::Target::Kill;

constexpr double lateShare = 0.9;

std::string whyNoRecovery(const RecoveryStep& step) {
    const workload::Profile& profile = step.shared.workload.profile;
    const workload::Phase& main = profile.phases[profile.mainPhase];
    if (step.target.howToKill() == Kill::Never) {
        return "only the fractal tree and InnoDB on the private server are killed";
    }
    const bool hasStatement = std::ranges::any_of(
        main.groups(), [](const workload::Group* group) { return group->sql.has_value(); });
    return !writes(profile, main) || main.isOneOff() || hasStatement || main.isBulk ||
                   main.loadsFile
               ? "the main phase is not a mix of writes that can go on"
               : "";
}

/// The main phase's clients, started again whenever they come to their end.
class WritingOn {
public:
    explicit WritingOn(const RecoveryStep& step) : step_(step) {}

    /// Returns the log's size after a while.
    Result<double> next() {
        if (step_.control.stop) {
            return fail(ErrorCode::Cancelled, "stopped");
        }
        for (const TimePoint end = systemClock().now() + samplePeriod / 2;
             systemClock().now() < end;) {
            if (!clients_) {
                clients_ = FB_TRY(PhaseClients::connect(
                    step_.shared, step_.shared.workload.profile.mainPhase, step_.target));
                clients_->start(systemClock().now());
            }
            if (clients_->waitUntil(end)) {
                FB_TRY(std::exchange(clients_, nullptr)->outcome());
            }
        }
        if (clients_) {
            clients_->takeTally();
        }
        return step_.target.observe().readings[results::Metric::LogBytes];
    }

private:
    const RecoveryStep& step_;
    std::unique_ptr<PhaseClients> clients_;
};

/// Returns whether it got that far within the main phase's length.
Result<bool> writeUntilLate(const RecoveryStep& step, WritingOn& writing) {
    results::TrialSummary& trial = step.trial;
    // A cycle with no interval is late when the log is nearly as long as before it last fell.
    const results::PhaseSummary& main = trial.phases[step.shared.workload.profile.mainPhase];
    const bool hasInterval = step.info.checkpointInterval != nullptr;
    const double late =
        hasInterval ? lateShare * toSeconds(step.settings.*step.info.checkpointInterval) : INFINITY;
    const double limit = std::max(main.seconds, 2.0);
    step.announce("writing on, to be killed");
    FB_TRY(writing.next());
    step.target.requestCheckpoint();
    const TimePoint start = systemClock().now();
    results::Recovery& recovery = trial.recovery;
    bool isLate = false;
    double lastPeak = main.peakLogBytes;
    do {
        const double before = recovery.logBytes;
        recovery.logBytes = FB_TRY(writing.next());
        recovery.wroteSeconds = toSeconds(systemClock().now() - start);
        lastPeak = recovery.logBytes < 0.8 * before ? before : lastPeak;
        isLate = recovery.wroteSeconds >= late ||
                 (!hasInterval && recovery.logBytes >= lateShare * lastPeak);
    } while (!isLate && recovery.wroteSeconds < limit);
    return isLate;
}

} // namespace

Status measureRecovery(const RecoveryStep& step) {
    results::TrialSummary& trial = step.trial;
    results::Recovery& recovery = trial.recovery;
    WritingOn writing(step);
    const std::string why = whyNoRecovery(step);
    const Result<bool> isLate = why.empty()
                                    ? within("writing on failed", writeUntilLate(step, writing))
                                    : invalid("{}", why);
    if (!isLate) { // The trial's own work is whole all the same.
        recovery = {};
        if (trial.storesRows) {
            trial.notes.push_back(
                fmt::format("Recovery was not measured: {}.",
                            step.control.stop ? "the run was stopped" : isLate.error().message));
        }
        return step.control.stop ? Status(fail(ErrorCode::Cancelled, "stopped")) : Status();
    }

    trial.notes.push_back(fmt::format(
        "Recovery is the time to {} after a kill -9, with the kernel's cache still warm.",
        trial.isEmbedded ? "open the store" : "start the server, its ordinary start-up included,"));
    if (!*isLate) {
        trial.notes.emplace_back("It was killed after writing on for as long as the main phase, "
                                 "which was not yet late in a cycle.");
    }
    recovery.awaitsKill = step.target.howToKill() == Kill::WithWorker;
    step.announce("recovering");
    while (recovery.awaitsKill && !step.control.stop) {
        if (!writing.next()) {
            std::this_thread::sleep_for(samplePeriod);
        }
    }
    if (std::exchange(recovery.awaitsKill, false)) {
        return fail(ErrorCode::Cancelled, "stopped");
    }
    recovery.seconds = FB_TRY(step.target.killAndRecover());
    return {};
}

} // namespace fernbench::run
