#include "harness/run/runner.h"

#include "harness/results/analysis/entries.h"
#include "harness/run/contents.h"
#include "harness/run/replay_answers.h"
#include "harness/run/run_recorder.h"
#include "harness/run/varied_settings.h"
#include "harness/trial/trial_notes.h"
#include "harness/worker/supervisor.h"
#include "harness/workload/equal_work.h"

#include <algorithm>
#include <ctime>

namespace fernbench::run {
namespace {

using results::State;

/// If it turns out to repeat another trial's settings, it fails, and the run is stopped. Nothing
/// is kept of the work that it does until it stops.
void runOneTrial(const TrialPlan& trial, std::size_t index, const std::string& program,
                 Control& control, RunRecorder& recorder) {
    Status differs;
    results::TrialSummary asStarted;
    control.checkpoint = false;
    control.takeChanges();
    runInWorker(program, trial, control, [&](const results::TrialUpdate& news) {
        if (differs && news.summary.phases.empty()) {
            differs =
                checkThatItDiffers(news.summary, std::span(recorder.run().trials).first(index));
            if (!differs) {
                asStarted = news.summary;
                addSettingNotes(asStarted);
            }
        }
        if (differs) {
            recorder.record(index, news);
            return;
        }
        control.stop = true;
        results::TrialUpdate failed{asStarted};
        failed.summary.wallSeconds = news.summary.wallSeconds;
        if (const results::TrialSummary& last = news.summary; last.state > State::Running) {
            failed.summary.state = State::Failed;
            failed.summary.lostServer = last.lostServer;
            failed.summary.message =
                differs.error().message + (last.message.empty() ? "" : "; " + last.message);
        }
        recorder.record(index, failed);
    });
}

void runTrials(const std::vector<TrialPlan>& trials, const std::string& program, Control& control,
               RunRecorder& recorder) {
    for (std::size_t i = 0; i < trials.size(); ++i) {
        recorder.record(i, {trials[i].summary()});
    }
    for (std::size_t i = 0; i < trials.size(); ++i) {
        if (trials[i].whySkipped) {
            continue;
        }
        results::TrialSummary unbegun = trials[i].summary();
        if (control.stop) {
            unbegun.state = State::Stopped;
            unbegun.message = "it never began";
            recorder.record(i, {unbegun});
        } else if (std::string why = whyNeedless(unbegun, recorder.run().trials); !why.empty()) {
            unbegun.state = State::Skipped;
            unbegun.message = std::move(why);
            recorder.record(i, {unbegun});
        } else {
            runOneTrial(trials[i], i, program, control, recorder);
        }
    }
}

/// A phase whose count all trials reached in time was the same work for each.
workload::Profile withoutUnreachedTimeLimits(workload::Profile profile, const Peers& trials) {
    for (std::size_t index = 0; index < profile.phases.size(); ++index) {
        workload::Phase& phase = profile.phases[index];
        const auto count = static_cast<double>(phase.rows.value_or(phase.times.value_or(0)));
        if (phase.hasTimeLimit() && std::ranges::all_of(trials, [&](const results::Trial* trial) {
                return trial->phase(index) == nullptr || trial->phase(index)->rows == count;
            })) {
            phase.duration.reset();
        }
    }
    return profile;
}

/// A sentence to add to the note on contents that differ, or nothing.
std::string noteOnHalfDoneTransactions(const results::Run& run, const Plan& plan,
                                       const EqualWork& group) {
    const auto hasErrors = [](const results::PhaseSummary& phase) { return phase.errors > 0; };
    for (const std::size_t place : group.trials) {
        const results::TrialSummary& trial = run.trials[place].summary;
        if (!plan.trials[place].target.hasTransactions && !trial.contents.empty() &&
            std::ranges::any_of(trial.phases, hasErrors)) {
            return fmt::format(" A likely cause: {} has no transactions, so it kept what each "
                               "failed transaction wrote before its error.",
                               labelOf(trial));
        }
    }
    return {};
}

/// Returns whether the targets differ where they must not. A log was not written to get the same
/// answers from all, so there it is a finding, unless the rows differ for no known cause.
bool compare(results::Run& run, const Plan& plan) {
    using results::Contents;
    std::string cause;
    for (const EqualWork& group : plan.groups) {
        Peers peers;
        for (const std::size_t trial : group.trials) {
            peers.push_back(&run.trials[trial]);
        }
        const workload::Profile profile = withoutUnreachedTimeLimits(group.profile, peers);
        const bool differed = run.summary.contents == Contents::Different;
        compareContents(run.summary, peers, whyContentsMayDiffer(profile));
        const bool differsHere = !differed && run.summary.contents == Contents::Different;
        if (profile.log() == nullptr) {
            if (differsHere) {
                run.summary.contentsNote += noteOnHalfDoneTransactions(run, plan, group);
            }
            compareAnswers(run.summary, peers, profile);
            continue;
        }
        compareReplayedAnswers(run.summary, peers, whyContentsMayDiffer(profile));
        if (differsHere) {
            cause = whyReplayedRowsDiffer(peers, profile.mainPhase);
        }
    }
    if (plan.groups.size() > 1 && run.summary.contents == results::Contents::Equal) {
        run.summary.contentsNote =
            "The contents are equal among the trials that did the same work.";
    }
    if (!cause.empty()) {
        run.summary.contentsNote += fmt::format(" A likely cause: {}.", cause);
    }
    return (run.summary.contents == Contents::Different && cause.empty()) ||
           (run.summary.answers == Contents::Different && !run.summary.replay);
}

State stateOf(const results::Run& run) {
    const auto any = [&](State state) {
        return std::ranges::any_of(
            run.trials, [&](const results::Trial& trial) { return trial.summary.state == state; });
    };
    if (any(State::Failed)) {
        return State::Failed;
    }
    if (any(State::Interrupted)) {
        return State::Interrupted;
    }
    if (any(State::Stopped)) {
        return State::Stopped;
    }
    return any(State::Finished) ? State::Finished : State::Failed;
}

} // namespace

Result<results::Run> execute(const Request& request, const std::string& program,
                             results::History& history, Control& control,
                             const RunListener& listener, const Approver& approve) {
    const Plan plan = FB_TRY(approvedPlan(request, history, control, approve));

    results::RunSummary summary = plan.heading;
    summary.startedAt = std::time(nullptr);
    summary.id = FB_TRY(history.add(summary));
    RunRecorder recorder(history, listener);
    recorder.record(summary);
    runTrials(plan.trials, program, control, recorder);

    results::Run& run = recorder.run();
    const bool isWrong = compare(run, plan);
    summary = run.summary;
    summary.state = isWrong ? State::Failed : stateOf(run);
    return recorder.finish(std::move(summary));
}

} // namespace fernbench::run
