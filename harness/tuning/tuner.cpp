#include "harness/tuning/tuner.h"

#include "engine/base/text.h"
#include "harness/plan/run_heading.h"
#include "harness/results/analysis/limits.h"
#include "harness/results/storage/run_owner.h"
#include "harness/tuning/space/space.h"
#include "harness/tuning/target_tuner.h"

#include <algorithm>
#include <ctime>
#include <list>

namespace fernbench::tuning {
namespace {

bool judges(const results::Tuning& tuning, results::Limit::Figure figure) {
    return tuning.goal.figure == figure ||
           std::ranges::count(tuning.limits, figure, &results::Limit::figure) > 0;
}

Sizing sizingOf(const run::Request& request, const workload::Profile& profile,
                const results::Tuning& tuning) {
    using Figure = results::Limit::Figure;
    const workload::Experiment& asked = request.experiment;
    // A log can be cut short, but has no more to give, and always begins at its dump.
    const bool playsLog = profile.log() != nullptr;
    return {.canGoOn = canGoOn(profile) || playsLog,
            .isUsersSize =
                playsLog ||
                !(asked.rows + asked.duration + asked.mainRows + asked.mainDuration).empty(),
            .hasHeadStart = playsLog || !asked.headStart.empty(),
            .isTimed = profile.phases[profile.mainPhase].duration.has_value(),
            .timesRecovery = request.steering.measuresRecovery,
            .needsEqualRows = judges(tuning, Figure::Size) || judges(tuning, Figure::Written),
            .warmupSeconds = toSeconds(profile.settings.warmup)};
}

results::RunSummary newSummary(const run::Plan& plan, const run::Request& request,
                               const run::TuningRequest& asked) {
    results::RunSummary summary = plan.heading;
    summary.startedAt = std::time(nullptr);
    results::Tuning& tuning = summary.tuning.emplace(results::Tuning{
        .goal = asked.goal,
        .limits = request.limits,
        .budgetSeconds = toSeconds(asked.budget.value_or(run::TuningRequest::usualBudget))});
    for (const run::TrialPlan& trial : plan.trials) {
        tuning.targets.push_back({.target = trial.target.name, .title = trial.target.title});
    }
    // They are stated for the whole workload's end, which a trial need not reach.
    if (!plan.workload.profile.conditions.empty()) {
        tuning.notes.emplace_back("The trials do not check the profile's conditions. An ordinary "
                                  "run with the answer's settings does.");
    }
    return summary;
}

/// With more time, a target that has its verdict searches on, and is confirmed afresh.
results::RunSummary resumedSummary(const results::Run& stored, results::Tuning tuning,
                                   std::optional<Duration> budget) {
    if (budget) {
        tuning.budgetSeconds = tuning.spentSeconds + toSeconds(*budget);
    }
    for (results::TargetTuning& target : tuning.targets) {
        if (target.stage == results::TargetTuning::Stage::Done && budget) {
            target = {.target = target.target,
                      .title = target.title,
                      .settings = target.settings,
                      .spentSeconds = target.spentSeconds,
                      .passStart = Readings::of(stored, target).all.size()};
        }
    }
    results::RunSummary summary = stored.summary;
    summary.state = results::State::Running;
    summary.owner = results::thisOwner();
    summary.tuning = std::move(tuning);
    return summary;
}

/// Makes the run's phases those of its trials.
Status resizeHeading(results::RunSummary& summary, run::Request request,
                     const results::TrialSize& size) {
    resize(request.experiment, size);
    const results::RunSummary heading =
        headingOf(request, FB_TRY(prepare(request.experiment)).profile);
    summary.phases = heading.phases;
    summary.mainPhase = heading.mainPhase;
    summary.workload = heading.workload;
    return {};
}

/// The pilots, and from them the size of the trials. A resumed run has that already.
void begin(std::list<TargetTuner>& tuners, const run::Request& request, const Sizing& sizing,
           Ledger& ledger, const run::Control& control) {
    results::TrialSize& size = ledger.tuning().size;
    std::vector<Pilot> pilots;
    for (TargetTuner& tuner : tuners) {
        if (const auto pilot =
                tuner.needsPilot() && !control.stop ? tuner.runPilot() : std::nullopt) {
            pilots.push_back(*pilot);
        }
    }
    if (control.stop) {
        return;
    }
    if (!results::isKnown(size.seconds) && !pilots.empty()) {
        size = chooseSize(sizing, pilots);
        // The same profile has just been prepared with its own size.
        static_cast<void>(resizeHeading(ledger.summary(), request, size));
    }
    for (TargetTuner& tuner : tuners) {
        if (!tuner.isDone()) {
            tuner.begin(size);
        }
    }
}

/// The searches in turn, and then the confirming rounds of all targets interleaved, so that a drift
/// of the machine favours none of the winners.
void searchAndConfirm(std::list<TargetTuner>& tuners, const run::Control& control) {
    const auto order = [](const TargetTuner& tuner) {
        return std::pair(tuner.isDone(), tuner.turn());
    };
    while (!control.stop && !std::ranges::all_of(tuners, &TargetTuner::isDone)) {
        std::ranges::min_element(tuners, {}, order)->advance();
    }
}

results::State tuneAll(const run::Request& request, const run::Plan& plan,
                       TrialBench::Tools tools) {
    results::Tuning& tuning = tools.ledger.tuning();
    const workload::Profile& profile = plan.workload.profile;
    const Sizing sizing = sizingOf(request, profile, tuning);
    std::list<TargetTuner> tuners;
    for (std::size_t i = 0; i < plan.trials.size(); ++i) {
        tuners.emplace_back(tools, request, sizing, plan.trials[i], profile, tuning.targets.at(i));
    }
    begin(tuners, request, sizing, tools.ledger, tools.control);
    searchAndConfirm(tuners, tools.control);
    std::ranges::for_each(tuners, &TargetTuner::stop);
    if (!std::ranges::all_of(tuners, &TargetTuner::isDone)) {
        return results::State::Stopped;
    }
    const bool hasVerdict =
        std::ranges::any_of(tuning.targets, [](const results::TargetTuning& target) {
            return target.verdict != results::TargetTuning::Verdict::Open;
        });
    return hasVerdict && std::ranges::none_of(tuners, &TargetTuner::hasFailed)
               ? results::State::Finished
               : results::State::Failed;
}

Result<results::Tuning> resumable(const results::Run& run) {
    const results::RunSummary& summary = run.summary;
    if (!summary.tuning) {
        return invalid("run {} is no tuning run, so it cannot be resumed", summary.id);
    }
    if (summary.isImported) {
        return invalid("run {} was imported, and trials on this machine cannot be added to it; "
                       "'fernbench repeat' tunes anew",
                       summary.id);
    }
    if (summary.state == results::State::Running) {
        return invalid("run {} is under way", summary.id);
    }
    return *summary.tuning;
}

/// The record of a new run, or of the one that goes on.
Result<results::RunSummary> open(const run::Request& request, const run::TuningRequest& asked,
                                 const run::Plan& plan, results::History& history,
                                 run::RunRecorder& recorder) {
    if (!asked.resumedRun) {
        results::RunSummary summary = newSummary(plan, request, asked);
        summary.id = FB_TRY(history.add(summary));
        return summary;
    }
    results::Run stored = FB_TRY(history.load(*asked.resumedRun));
    stored.summary = resumedSummary(stored, FB_TRY(resumable(stored)), asked.budget);
    for (std::size_t i = 0; i < stored.trials.size(); ++i) {
        // They read so only while the run has no owner.
        if (const results::TrialSummary& trial = stored.trials[i].summary;
            trial.state == results::State::Interrupted) {
            FB_TRY(history.save(stored.summary.id, i, {trial}));
        }
    }
    if (plan.heading.machine != stored.summary.machine ||
        plan.heading.version != stored.summary.version) {
        addOnce(stored.summary.notes, fmt::format("It was resumed on {} with Fernbench {}, so its "
                                                  "earlier trials may not match its later ones.",
                                                  plan.heading.machine, plan.heading.version));
    }
    recorder.adopt(stored);
    return stored.summary;
}

} // namespace

Result<results::Run> runOrTune(run::Request request, const std::string& program,
                               results::History& history, run::Control& control,
                               const run::RunListener& listener, const run::Approver& approve) {
    if (!request.tuning) {
        return run::execute(request, program, history, control, listener, approve);
    }
    const run::TuningRequest asked = *request.tuning;
    if (asked.goal.figure == results::Limit::Figure::Recovery || limitsRecovery(request.limits)) {
        request.steering.measuresRecovery = true;
    }
    TimePoint start = systemClock().now();
    FB_TRY(checkTuning(request));
    FB_TRY(checkWithServer(request));
    const auto approveOffTheClock = [&](const run::Briefing& briefing) {
        const TimePoint asking = systemClock().now();
        Status approved = approve(briefing);
        start += systemClock().now() - asking;
        return approved;
    };
    const run::Plan plan = FB_TRY(approvedPlan(request, history, control, approveOffTheClock));

    run::RunRecorder recorder(history, listener);
    Ledger ledger(recorder, FB_TRY(open(request, asked, plan, history, recorder)), start);
    ledger.charge(nullptr);
    const results::State state = tuneAll(request, plan, {program, control, ledger});
    ledger.charge(nullptr);
    ledger.summary().state = state;
    return recorder.finish(ledger.summary());
}

Result<run::Request> resumption(const results::Run& run, std::optional<Duration> budget) {
    constexpr double leastSeconds = 5;
    constexpr std::size_t leastTrials = 8;
    const results::Tuning tuning = FB_TRY(resumable(run));
    const std::int64_t id = run.summary.id;
    const bool isDone =
        std::ranges::all_of(tuning.targets, [](const results::TargetTuning& target) {
            return target.stage == results::TargetTuning::Stage::Done;
        });
    if (!budget && (isDone || tuning.budgetSeconds - tuning.spentSeconds < leastSeconds)) {
        return invalid("run {} has {}; to search on, give it more time with --budget", id,
                       isDone ? "ended" : "used its budget");
    }
    if (isDone && run.trials.size() + leastTrials * tuning.targets.size() > results::trialLimit) {
        return invalid("run {} has {} trials, and a run has {} at most; tune anew from its answer",
                       id, run.trials.size(), results::trialLimit);
    }
    run::Request request = FB_TRY(run::Request::of(run.summary));
    if (!request.tuning || request.targets.size() != tuning.targets.size()) {
        return fail(ErrorCode::Damaged, "the request of run {} does not fit its record", id);
    }
    request.limits = tuning.limits;
    request.steering.measuresRecovery = run.summary.timesRecovery;
    request.tuning->budget = budget;
    request.tuning->resumedRun = id;
    return request;
}

} // namespace fernbench::tuning
