#include "harness/tuning/target_tuner.h"

#include "harness/results/analysis/evidence.h"
#include "harness/tuning/cautions.h"
#include "harness/tuning/search/schedule.h"

#include <algorithm>

namespace fernbench::tuning {
namespace {

using results::Role;
using results::TargetTuning;

TargetTuning::Stage stageOf(Role role) {
    switch (role) {
    case Role::Pruning:
        return TargetTuning::Stage::Pruning;
    case Role::Confirming:
        return TargetTuning::Stage::Confirming;
    default:
        return TargetTuning::Stage::Searching;
    }
}

/// Highest if a finalist had rounds enough for an answer, and lowest if not even the baseline had.
int weightOfRounds(const TargetTuning& target) {
    if (target.baselineTrials.size() < search::fewestRounds) {
        return 0;
    }
    return target.finalistTrials.size() < search::fewestRounds ? 1 : 2;
}

/// More time that confirms less than the search had before does not take that answer away.
TargetTuning conclusionOf(const Problem& problem, std::span<const Reading> readings,
                          const TargetTuning& open) {
    TargetTuning latest = open;
    conclude(problem, readings, open.passStart, latest);
    for (std::size_t end = std::min(open.passStart, readings.size());
         end > 0 && weightOfRounds(latest) < 2; --end) {
        if (readings[end - 1].role == Role::Confirming) {
            TargetTuning earlier = open;
            conclude(problem, readings.first(end), 0, earlier);
            if (weightOfRounds(earlier) > weightOfRounds(latest)) {
                latest = std::move(earlier);
                latest.notes.emplace_back(
                    "The further time confirmed nothing new, so this is the earlier answer.");
            }
        }
    }
    return latest;
}

} // namespace

TargetTuner::TargetTuner(TrialBench::Tools tools, const run::Request& request, const Sizing& sizing,
                         const run::TrialPlan& baseline, const workload::Profile& profile,
                         TargetTuning& target)
    : ledger_(tools.ledger), control_(tools.control), request_(request),
      asked_(request.tuning.value_or(run::TuningRequest())), sizing_(sizing), target_(target),
      bench_(tools, baseline, profile, target) {
    if (baseline.whySkipped && !isDone()) {
        giveUp({ErrorCode::Unavailable, *baseline.whySkipped});
    }
}

void TargetTuner::giveUp(const Error& error) {
    if (control_.stop) {
        return;
    }
    target_.stage = TargetTuning::Stage::Done;
    if (error.code == ErrorCode::Cancelled) {
        target_.verdict = TargetTuning::Verdict::NoBetter;
        target_.notes.push_back(
            fmt::format("The budget is too short for this workload, so nothing was measured ({}).",
                        error.message));
        bench_.abandon(results::State::Stopped, "the budget ran out");
    } else {
        hasFailed_ = error.code != ErrorCode::Unavailable;
        bench_.abandon(hasFailed_ ? results::State::Failed : results::State::Skipped,
                       error.message);
    }
    bench_.removeFiles();
    ledger_.charge(&target_);
}

std::optional<Pilot> TargetTuner::runPilot() {
    target_.stage = TargetTuning::Stage::Preparing;
    ledger_.charge(&target_);
    const run::TrialPlan& baseline = bench_.baseline();
    const auto settings = spaceOf(request_, baseline, {}).value_or(Space()).settings;
    const bool variesShape = std::ranges::any_of(settings, &results::SearchedSetting::shapesFiles);
    const Result<Pilot> pilot =
        bench_.runPilot(pilotLimit(sizing_, variesShape, ledger_.secondsLeft(target_)),
                        sizing_.canGoOn && !sizing_.hasHeadStart && !variesShape);
    if (!pilot) {
        giveUp(pilot.error());
        return std::nullopt;
    }
    pilot_ = *pilot;
    pilot_.secondsLeft = ledger_.secondsLeft(target_);
    pilot_.variesShape = variesShape;
    if (const auto interval = baseline.target.checkpointInterval;
        interval != nullptr &&
        (sizing_.timesRecovery || std::ranges::any_of(settings, results::needsCheckpoints,
                                                      &results::SearchedSetting::name))) {
        const workload::Settings& present = baseline.setup.settings;
        pilot_.secondsForCheckpoints =
            toSeconds(results::leastLengthFor(present.*interval, present.warmup));
    }
    target_.stage = TargetTuning::Stage::Waiting;
    return pilot_;
}

/// A resumed search keeps the settings that it had.
Result<Space> TargetTuner::chooseSettings(const results::TrialSize& size) {
    if (!target_.settings.empty()) {
        return spaceOf(request_, bench_.baseline(), {});
    }
    const run::DiskRoom room = bench_.baseline().diskRoom();
    Space space = FB_TRY(
        spaceOf(request_, bench_.baseline(),
                {.trialSeconds = mainSeconds(size, pilot_),
                 .freeDiskBytes = room.freeBytes - room.reserve,
                 .affordsShapes = bench_.secondsForAnotherShape(size) <= pilot_.secondsLeft / 30,
                 .pilot = bench_.pilotTrial()}));
    target_.settings = space.settings;
    for (const std::string& note : space.notes) {
        ledger_.tuning().notes.push_back(ledger_.tuning().targets.size() > 1
                                             ? fmt::format("{}: {}", target_.title, note)
                                             : note);
    }
    return space;
}

void TargetTuner::begin(const results::TrialSize& size) {
    const Result<Space> space = chooseSettings(size);
    if (!space) {
        giveUp(space.error());
        return;
    }
    bench_.resize(size);
    if (pilot_.seconds == 0 && results::isKnown(size.seconds)) { // It is resumed.
        pilot_.seconds = size.seconds;
    }
    problem_ = {.settings = target_.settings,
                .goal = asked_.goal,
                .limits = ledger_.tuning().limits,
                .seed = request_.experiment.seed,
                .isRandom = asked_.isRandom,
                .searchTrials = asked_.searchTrials,
                .allows =
                    [this, allows = space->allows](const Point& point) {
                        return allows(changesAt(point, target_.settings));
                    },
                .extraSeconds =
                    [this](const Point& point) {
                        return bench_.secondsToPrepare(changesAt(point, target_.settings, true));
                    },
                .trialSeconds = trialSeconds(sizing_, pilot_, mainSeconds(size, pilot_))};
    think();
}

void TargetTuner::think() {
    readings_ = Readings::of(ledger_.run(), target_);
    target_.bestTrial.reset();
    explain(problem_, readings_.all, target_);
    if (target_.bestTrial) {
        target_.bestTrial = readings_.trials.at(*target_.bestTrial);
    }
    next_ =
        nextStep(problem_, readings_.all,
                 {ledger_.secondsLeft(target_), ledger_.trialsLeft(target_), target_.passStart});
    if (!next_ && !control_.stop) {
        finish();
    }
    ledger_.charge(&target_);
}

int TargetTuner::turn() const {
    if (!next_ || next_->role != Role::Confirming) {
        return -1;
    }
    const auto pass = std::span(readings_.all).subspan(target_.passStart);
    return static_cast<int>(std::ranges::count(pass, Role::Confirming, &Reading::role) / 2);
}

/// A setting that is four times as slow as the baseline can still be the smallest on disk.
double TargetTuner::limitSeconds() const {
    double usual = 0;
    for (const Reading& reading : readings_.all) {
        if (reading.point == problem_.baseline() && !reading.figures.known.empty()) {
            usual = std::max(usual, reading.seconds);
        }
    }
    const bool isBaseline = next_ && next_->point == problem_.baseline();
    if (isBaseline && usual == 0) { // The pilot tells nothing of its recovery.
        return HUGE_VAL;
    }
    usual = std::max(usual, problem_.trialSeconds);
    return std::max(4 * usual, usual + 10);
}

void TargetTuner::advance() {
    if (!next_) {
        return;
    }
    const Step step = *next_;
    target_.stage = stageOf(step.role);
    ledger_.charge(&target_);
    run::TrialPlan plan = bench_.planWith(changesAt(step.point, target_.settings));
    plan.role = step.role;
    plan.repeat = readings_.repeatOf(step, target_.passStart);
    plan.staging.draw = step.draw;
    const bool hadTime = bench_.runTrial(
        std::move(plan), changesAt(step.point, target_.settings, true), limitSeconds());
    if (hadTime || control_.stop) {
        think();
    } else {
        finish();
        ledger_.charge(&target_);
    }
}

std::string TargetTuner::commandWith(const results::Choices& changes) const {
    run::Request byHand = request_;
    byHand.tuning.reset();
    byHand.targets = {target_.target};
    byHand.experiment = bench_.planWith(changes).experiment;
    byHand.experiment.sweep.repeats = 3;
    return byHand.command();
}

void TargetTuner::finish() {
    hasFailed_ =
        !readings_.all.empty() && std::ranges::all_of(readings_.all, [](const Reading& reading) {
            return reading.figures.known.empty();
        });
    if (!hasFailed_) {
        drawConclusion();
    }
    target_.stage = TargetTuning::Stage::Done;
    next_.reset();
    stop();
    bench_.removeFiles();
}

void TargetTuner::drawConclusion() {
    target_ = conclusionOf(problem_, readings_.all, target_);
    for (auto* trials : {&target_.baselineTrials, &target_.finalistTrials}) {
        std::ranges::transform(*trials, trials->begin(),
                               [&](std::size_t i) { return readings_.trials.at(i); });
    }
    results::Choices changes;
    for (results::SettingChange& change : target_.changes) {
        change.givesUp = whatIsGivenUp(change.setting, change.from, change.to);
        changes.emplace_back(change.setting, change.to);
    }
    target_.baselineCommand = commandWith({});
    target_.finalistCommand = changes.empty() ? "" : commandWith(changes);
    if (const auto serveCommand = bench_.baseline().target.serveCommand) {
        const bool isImproved = target_.verdict == TargetTuning::Verdict::Improved;
        target_.serveCommand =
            serveCommand(bench_.planWith(isImproved ? changes : results::Choices()).setup.settings);
    }
    std::ranges::copy(cautionsAbout(ledger_.run(), target_, bench_.baseline()),
                      std::back_inserter(target_.notes));
}

} // namespace fernbench::tuning
