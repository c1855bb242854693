#include "harness/trial/recovery_step.h"

#include "harness/trial/conditions.h"
#include "harness/trial/fresh_start.h"
#include "harness/trial/row_ledger.h"

#include <algorithm>
#include <thread>

namespace fernbench::run {

namespace {

using Kill = targets::Target::Kill;

/// Of the largest log. A kill at the first is at the worst moment, and one below the second is
/// noted.
constexpr double peakShare = 0.97;
constexpr double notedShare = 0.9;
constexpr std::chrono::milliseconds logPollPeriod{20};

std::string whyNoRecovery(const RecoveryStep& step) {
    const workload::Profile& profile = step.shared.workload.profile;
    const workload::Phase& main = profile.phases[profile.mainPhase];
    if (step.target.howToKill() == Kill::Never) {
        return step.setup.server ? "Fernbench never kills a server of yours"
                                 : "Fernbench does not time that for this engine";
    }
    return !writes(profile, main) || !canGoOn(profile)
               ? "the main phase is not a mix of writes that can go on"
               : "";
}

/// A profile that restores a dump has no tables whose rows could be followed.
bool checksRecoveredRows(const workload::Profile& profile, bool isBrief) {
    return !isBrief && !profile.tables.empty();
}

const results::PhaseSummary& mainPhaseOf(const RecoveryStep& step) {
    return step.trial.phases[step.shared.workload.profile.mainPhase];
}

/// The main phase's clients, started again whenever they come to their end.
class WritingOn {
public:
    WritingOn(const RecoveryStep& step, PhaseClients::Shared& shared)
        : step_(step), shared_(shared), hold_(step.target.checkpointHold()),
          keepsCommits_(step.target.howToKill() != Kill::Never &&
                        step.target.keepsCommitsWhenKilled()),
          ledger_(step.shared.workload.profile.tables, keepsCommits_) {}
    ~WritingOn() {
        if (hold_ != nullptr) {
            hold_->release(); // Clients may be waiting for the checkpoint.
        }
        clients_.reset();
        shared_.ledger = nullptr;
    }

    /// Returns at the worst moment, or when it has waited long enough for one. The clients are
    /// still at work. `goal` is the log's size at which to stop, and the result the largest seen.
    Result<double> untilWorstMoment(double goal) {
        const results::PhaseSummary& main = mainPhaseOf(step_);
        const double patience = std::max(main.seconds, 1.0);
        const bool isServer = step_.target.howToKill() == Kill::OnItsOwn;
        FB_TRY(begin());
        const TimePoint start = systemClock().now();
        results::Recovery& recovery = step_.trial.recovery;
        double peak = 0;
        bool hasFallen = false;
        for (bool isOver = false; !isOver && recovery.wroteSeconds < 2 * patience;) {
            const double log = FB_TRY(next());
            recovery.wroteSeconds = toSeconds(systemClock().now() - start);
            peak = std::max(peak, log);
            hasFallen = hasFallen || log < peakShare * peak;
            // The goal may never be reached, once the data has grown. But a log that has only
            // grown may still be on its way there.
            const bool isPast = hasFallen && recovery.wroteSeconds >= patience;
            isOver =
                hold_ != nullptr
                    ? hold_->isHolding() && (log >= goal || hold_->blocksCommits())
                    : (log > 0 && log >= goal) || (isPast && (isServer || log >= peakShare * peak));
        }
        ledger_.close();
        if (step_.isBrief && clients_) {
            clients_->stop();
        }
        if (checksRows() && step_.target.howToKill() == Kill::WithWorker) {
            FB_TRY(saveExpectedRows(ledger_.expected(), step_.setup.scratch));
        }
        recovery.logBytes = logBytes();
        recovery.shareOfPeak =
            recovery.logBytes / std::max({peak, main.peakLogBytes, recovery.logBytes});
        return peak;
    }

    /// What a reader must know of the kill that is about to come.
    void addNotes() const {
        std::vector<std::string>& notes = step_.trial.notes;
        notes.push_back(fmt::format(
            "Recovery is the time to {} after a kill -9, with the kernel's cache still warm.",
            step_.trial.isEmbedded ? "open the store"
                                   : "start the server, its ordinary start-up included,"));
        if (hold_ != nullptr && !hold_->isHolding()) {
            notes.emplace_back("It was killed before the end of a checkpoint cycle, which is "
                               "longer than twice the main phase, so recovery can take longer.");
        } else if (const double share = step_.trial.recovery.shareOfPeak; share < notedShare) {
            notes.push_back(fmt::format("It was killed with {:.0f}% of the largest log that it "
                                        "had, so recovery can take longer.",
                                        100 * share));
        }
        if (isAfresh()) {
            notes.emplace_back("Its log did not come back to its peak, so for the kill its phases "
                               "were run again on new tables.");
        }
        const workload::Profile& profile = step_.shared.workload.profile;
        if (!step_.isBrief && !profile.conditions.empty()) {
            notes.emplace_back("The conditions were checked again after the recovery.");
        }
        if (!checksRows()) {
            notes.emplace_back("Its rows were not checked after the recovery.");
        } else if (std::ranges::any_of(ownStatementsOf(profile, profile.phases[profile.mainPhase]),
                                       &workload::OwnStatement::writes)) {
            notes.emplace_back("After the recovery, only the rows that the profile's SQL cannot "
                               "have written were checked.");
        } else if (!keepsCommits_) {
            notes.emplace_back("At this durability a kill may lose its last commits, so only the "
                               "rows from before the writing on were checked.");
        }
    }

    /// After a kill that this process has outlived.
    Status checkRecovered() {
        clients_.reset();
        if (checksRows()) {
            step_.trial.recovery.rowsChecked = static_cast<double>(
                FB_TRY(checkRows(ledger_.expected(), *FB_TRY(step_.target.connect()),
                                 step_.shared.workload.profile.tables, step_.control)));
        }
        return checkConditionsAgain(step_.shared.workload, step_.target, step_.control);
    }

private:
    bool checksRows() const {
        return checksRecoveredRows(step_.shared.workload.profile, step_.isBrief);
    }
    bool isAfresh() const { return &shared_ != &step_.shared; }

    Status begin() {
        step_.announce("writing on, to be killed");
        if (checksRows()) {
            FB_TRY(ledger_.read(*FB_TRY(step_.target.connect()), step_.control));
            shared_.ledger = &ledger_;
        }
        step_.trial.recovery.wroteSeconds = 0;
        FB_TRY(next());
        if (hold_ != nullptr) {
            hold_->arm();
            step_.target.requestCheckpoint();
        }
        return {};
    }

    double logBytes() const { return step_.target.observe().readings[results::Metric::LogBytes]; }

    /// Returns the log's size after a while.
    Result<double> next() {
        if (step_.control.stop) {
            return fail(ErrorCode::Cancelled, "stopped");
        }
        for (const TimePoint end = systemClock().now() + logPollPeriod;
             systemClock().now() < end;) {
            if (!clients_) {
                ++shared_.numbering.reruns;
                clients_ = FB_TRY(PhaseClients::connect(shared_, shared_.workload.profile.mainPhase,
                                                        step_.target));
                clients_->start(systemClock().now());
            }
            if (clients_->waitUntil(end)) {
                FB_TRY(std::exchange(clients_, nullptr)->outcome());
            }
        }
        if (clients_) {
            clients_->takeTally();
        }
        return logBytes();
    }

    const RecoveryStep& step_;
    PhaseClients::Shared& shared_;
    targets::CheckpointHold* hold_;
    bool keepsCommits_;
    RowLedger ledger_;
    std::unique_ptr<PhaseClients> clients_;
};

} // namespace

Status measureRecovery(const RecoveryStep& step) {
    results::TrialSummary& trial = step.trial;
    results::Recovery& recovery = trial.recovery;
    std::optional<PhaseClients::Shared> fresh;
    std::optional<WritingOn> writing(std::in_place, step, step.shared);
    const auto writeOn = [&]() -> Status {
        double peak = mainPhaseOf(step).peakLogBytes;
        FB_TRY(writing->untilWorstMoment(peakShare * peak));
        // InnoDB's log is longest before its data outgrows the pool, and stays short afterwards.
        // If a fresh start falls short too, the next aims at the peak that this one had.
        for (int starts = 0;
             starts < 2 && !step.isBrief && step.shared.workload.profile.dump() == nullptr &&
             step.target.howToKill() == Kill::OnItsOwn && step.target.checkpointHold() == nullptr &&
             recovery.logBytes < notedShare * peak;
             ++starts) {
            writing.reset();
            step.announce("starting afresh, to be killed");
            FB_TRY(startAfresh(step.target, fresh.emplace(step.shared.workload), step.control));
            const double goal = notedShare * peak;
            const double seen = FB_TRY(writing.emplace(step, *fresh).untilWorstMoment(goal));
            peak = recovery.logBytes < goal ? std::min(peak, seen) : peak;
        }
        return {};
    };
    const std::string why = whyNoRecovery(step);
    const Status wrote = why.empty() ? within("writing on failed", writeOn()) : invalid("{}", why);
    if (!wrote) { // The trial's own work is whole all the same.
        recovery = {};
        if (trial.storesRows) {
            trial.notes.push_back(
                fmt::format("Recovery was not measured: {}.",
                            step.control.stop ? "the run was stopped" : wrote.error().message));
        }
        return step.control.stop ? Status(fail(ErrorCode::Cancelled, "stopped")) : Status();
    }

    writing->addNotes();
    recovery.awaitsKill = step.target.howToKill() == Kill::WithWorker;
    step.announce("recovering");
    while (recovery.awaitsKill && !step.control.stop) {
        std::this_thread::sleep_for(logPollPeriod);
    }
    if (std::exchange(recovery.awaitsKill, false)) {
        return fail(ErrorCode::Cancelled, "stopped");
    }
    const double seconds = FB_TRY(step.target.killAndRecover());
    if (!step.isBrief) {
        step.announce("checking the recovered rows");
        FB_TRY(writing->checkRecovered());
    }
    recovery.seconds = seconds;
    return {};
}

Result<results::Recovery> recoverKilledTrial(const workload::Workload& workload,
                                             const targets::TargetInfo& info,
                                             const targets::TargetSetup& setup,
                                             const Control& control, bool isBrief) {
    const bool checksRows = checksRecoveredRows(workload.profile, isBrief);
    const ExpectedRows expected =
        checksRows ? FB_TRY(loadExpectedRows(setup.scratch)) : ExpectedRows();
    const TimePoint start = systemClock().now();
    const auto target =
        FB_TRY(within("the store did not recover", info.reopen(setup, workload.profile.tables)));
    results::Recovery recovery{.seconds = toSeconds(systemClock().now() - start)};
    if (checksRows) {
        recovery.rowsChecked = static_cast<double>(FB_TRY(
            checkRows(expected, *FB_TRY(target->connect()), workload.profile.tables, control)));
    }
    FB_TRY(isBrief ? Status() : checkConditionsAgain(workload, *target, control));
    return recovery;
}

} // namespace fernbench::run
