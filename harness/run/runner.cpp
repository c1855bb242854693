#include "harness/run/runner.h"

#include "harness/import/csv/csv_rows.h"
#include "harness/plan/preflight.h"
#include "harness/plan/trial_plan.h"
#include "harness/results/storage/run_owner.h"
#include "harness/results/thinning.h"
#include "harness/run/contents.h"
#include "harness/run/run_recorder.h"
#include "harness/targets/process/process_figures.h"
#include "harness/worker/supervisor.h"
#include "harness/workload/equal_work.h"
#include "harness/workspace/scratch_folder.h"

#include <algorithm>
#include <ctime>

namespace fernbench::run {
namespace {

using results::State;

/// With only those conditions that this run does not meet.
results::Published publishedFor(const workload::Profile& profile) {
    results::Published published = profile.published;
    for (results::PublishedFigure& figure : published.figures) {
        std::erase_if(figure.conditions, [&](const auto& condition) {
            const auto parameter = profile.parameters.find(condition.first);
            return condition.second == (parameter != profile.parameters.end()
                                            ? parameter->second
                                            : profile.settings.text(condition.first));
        });
    }
    return published;
}

results::RunSummary planRun(const Request& request, const workload::Profile& profile) {
    results::RunSummary summary{.profile = request.experiment.profile.name,
                                .startedAt = std::time(nullptr),
                                .mainPhase = profile.mainPhase,
                                .notes = profile.notes,
                                .published = publishedFor(profile),
                                .command = request.command(),
                                .profileText = request.experiment.profile.text,
                                .machine = targets::describeMachine(),
                                .owner = results::thisOwner(),
                                .version = FERNBENCH_VERSION,
                                .description = profile.description,
                                .workload = profile.parameters,
                                .timesRecovery = request.steering.measuresRecovery};
    const workload::Phase& main = profile.phases[profile.mainPhase];
    for (const workload::Share& share :
         main.mix.size() > 1 ? main.mix : std::vector<workload::Share>()) {
        summary.workload["mix." + profile.operations[share.operation].name] =
            fmt::format("{}", share.weight);
    }
    std::erase_if(summary.workload, [&](const auto& one) {
        return one.second.empty() || request.experiment.sweep.valuesOf(one.first) != nullptr;
    });
    summary.workload["seed"] = std::to_string(request.experiment.seed);
    if (main.rows || main.duration) {
        summary.workload["size"] =
            main.rows ? workload::spellCount(*main.rows) : workload::spellDuration(*main.duration);
    }
    for (const workload::Phase& phase : profile.phases) {
        summary.phases.push_back(
            {phase.name, phase.rows ? static_cast<double>(*phase.rows) : results::absent,
             phase.duration ? toSeconds(*phase.duration) : results::absent, phase.isOneOff()});
    }
    return summary;
}

void compare(results::Run& run, const std::vector<EqualWork>& groups) {
    for (const EqualWork& group : groups) {
        Peers peers;
        for (const std::size_t trial : group.trials) {
            peers.push_back(&run.trials[trial]);
        }
        compareContents(run.summary, peers, whyContentsMayDiffer(group.profile));
        compareAnswers(run.summary, peers, group.profile);
    }
    if (groups.size() > 1 && run.summary.contents == results::Contents::Equal) {
        run.summary.contentsNote =
            "The contents are equal among the trials that did the same work.";
    }
}

State stateOf(const results::Run& run) {
    const auto any = [&](State state) {
        return std::ranges::any_of(
            run.trials, [&](const results::Trial& trial) { return trial.summary.state == state; });
    };
    if (any(State::Failed) || run.summary.contents == results::Contents::Different ||
        run.summary.answers == results::Contents::Different) {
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

Result<results::Run> execute(Request request, const std::string& program, results::History& history,
                             Control& control, const RunListener& listener,
                             const Approver& approve) {
    const std::string name = FB_TRY(results::checkedRunName(request.runName));
    const std::string recipe =
        request.encode(); // Without what is derived, which a repeat derives anew.
    const std::vector<std::string> sweepNotes = FB_TRY(completeSweep(request));
    workload::Workload workload = FB_TRY(prepare(request.experiment));
    TrialPlan plan = FB_TRY(planTrials(request, workload));
    std::vector<results::TrialSummary>& trials = plan.trials;
    FB_TRY(checkDataFile(request, workload, control));
    const Briefing briefing = FB_TRY(brief(request, workload, trials, history, control));
    FB_TRY(approve(briefing));

    results::RunSummary summary = planRun(request, workload.profile);
    summary.recipe = recipe;
    summary.name = name;
    summary.notes.insert(summary.notes.end(), sweepNotes.begin(), sweepNotes.end());
    summary.notes.insert(summary.notes.end(), briefing.notes.begin(), briefing.notes.end());
    summary.id = FB_TRY(history.add(summary));

    RunRecorder recorder(history, listener);
    recorder.record(summary);
    for (std::size_t i = 0; i < trials.size(); ++i) {
        recorder.record(i, {trials[i]});
    }
    for (std::size_t i = 0; i < trials.size(); ++i) {
        if (trials[i].state == State::Skipped) {
            continue;
        }
        if (control.stop) {
            trials[i].state = State::Stopped;
            trials[i].message = "it never began";
            recorder.record(i, {trials[i]});
        } else {
            control.checkpoint = false;
            control.takeChanges();
            runInWorker(program, request, trials[i], control,
                        [&](const results::TrialUpdate& news) { recorder.record(i, news); });
        }
    }

    results::Run& run = recorder.run();
    compare(run, plan.groups);
    summary = run.summary;
    summary.state = stateOf(run);
    if (const Status saved = recorder.save(); !saved) {
        summary.state = State::Failed;
        summary.contentsNote +=
            fmt::format(" The run was not wholly saved: {}.", saved.error().message);
    }
    recorder.record(summary);
    if (isThinned(run) && recorder.save()) {
        return history.load(summary.id).value_or(run);
    }
    return std::move(run);
}

} // namespace fernbench::run
