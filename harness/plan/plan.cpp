#include "harness/plan/plan.h"

#include "engine/base/text.h"
#include "harness/plan/own_sql_check.h"
#include "harness/plan/preflight.h"
#include "harness/plan/run_heading.h"
#include "harness/plan/sweep_points.h"
#include "harness/replay/play_options.h"
#include "harness/results/analysis/entries.h"

#include <algorithm>

namespace fernbench::run {
namespace {

using results::Choices;

Result<Targets> targetsOf(const Request& request) {
    Targets all;
    for (const std::string& name : request.targets) {
        all.push_back(FB_TRY(targets::findTarget(name)));
        if (std::ranges::count(request.targets, name) > 1) {
            return invalid("the target '{}' is named twice", name);
        }
    }
    if (all.empty()) {
        return invalid("choose at least one target");
    }
    return all;
}

Status checkChanges(const Request& request, const Targets& all) {
    for (const workload::Sweep::Varied& varied : request.experiment.sweep.varied) {
        const std::string& name = varied.first;
        if (!anyTakes(all, name)) {
            return invalid("{} is varied, and applies to none of the targets", name);
        }
        const auto canVaryIt = [&](const targets::TargetInfo& target) {
            return target.takes(name) && !isServersOwn(request, target, name);
        };
        if (std::ranges::none_of(all, canVaryIt)) {
            return invalid(
                "{} cannot be varied: Fernbench never changes the settings of your server", name);
        }
    }
    for (const TimedChange& change : request.steering.schedule) {
        if (!anyTakes(all, change.name)) {
            return invalid("{} is to change, and applies to none of the targets", change.name);
        }
    }
    return {};
}

Status checkKeptStore(const Request& request, const Targets& all) {
    if (request.keptStore.empty()) {
        return {};
    }
    std::size_t stores = 0;
    for (const targets::TargetInfo& target : all) {
        stores += target.keepsStore ? FB_TRY(pointsOf(request, target)).size() : 0;
    }
    if (stores == 0) {
        return invalid("the store to keep is that of the {} target, which is not among the targets",
                       join(targets::namesOfTargets(&targets::TargetInfo::keepsStore), " or "));
    }
    if (std::ranges::count(all, true, &targets::TargetInfo::keepsStore) > 1) {
        return invalid("one store can be kept, and {} each make one; leave one of them out",
                       join(targets::namesOfTargets(&targets::TargetInfo::keepsStore), " and "));
    }
    if (stores * request.experiment.sweep.repeats > 1) {
        return invalid("one store can be kept, and this sweep makes several");
    }
    return request.steering.measuresRecovery
               ? invalid(
                     "a store cannot be kept when measuring recovery, which writes further rows")
               : Status();
}

/// The values that change which transactions there are, or their order.
Choices workIn(Choices point) {
    std::erase_if(point, [](const auto& choice) {
        const workload::SettingInfo* info = workload::findSetting(choice.first);
        return info != nullptr ? !info->traits.shapesWork
                               : workload::Settings::isSetting(choice.first);
    });
    return point;
}

/// Its settings are still the defaults.
TrialPlan trialAt(const Choices& point, const targets::TargetInfo& target, const Request& request) {
    TrialPlan trial{target,
                    {.server = target.usesServer ? request.server : std::nullopt,
                     .keptStore = target.keepsStore ? request.keptStore : "",
                     .schemaName = request.schemaName},
                    request.experiment,
                    request.steering,
                    request.scratchRoot,
                    point};
    std::ranges::copy(point, std::back_inserter(trial.experiment.changes));
    std::erase_if(trial.steering.schedule,
                  [&](const TimedChange& change) { return !target.takes(change.name); });
    return trial;
}

Result<workload::Profile> profileOf(const TrialPlan& trial, const workload::Profile& base) {
    if (trial.variation.empty()) {
        return base;
    }
    workload::Profile profile = FB_TRY(prepare(trial.experiment)).profile;
    if (!std::ranges::equal(profile.phases, base.phases, {}, &workload::Phase::name,
                            &workload::Phase::name)) {
        return invalid("{} changes the phases, so it cannot be in a sweep; run it by itself and "
                       "compare the runs",
                       results::describe(trial.variation));
    }
    return profile;
}

/// Fails if two values of one weight give the main phase the same mix.
Status checkMixesDiffer(const std::vector<EqualWork>& groups) {
    const auto sharesOf = [](const workload::Profile& profile) {
        const std::vector<workload::Share>& mix = profile.phases[profile.mainPhase].mix;
        std::map<std::size_t, double> shares;
        for (const workload::Share& share : mix) {
            shares[share.operation] = share.weight / mix.front().weight;
        }
        return shares;
    };
    for (auto group = groups.begin(); group != groups.end(); ++group) {
        for (auto other = groups.begin(); other != group; ++other) {
            Choices differing = group->values;
            std::erase_if(differing, [&](const auto& choice) {
                return std::ranges::count(other->values, choice) > 0;
            });
            if (differing.size() == 1 && differing.front().first.starts_with("mix.") &&
                sharesOf(group->profile) == sharesOf(other->profile)) {
                return invalid("{} is varied, and two of its values give the same mix",
                               differing.front().first);
            }
        }
    }
    return {};
}

Status checkNotOverridden(const Choices& point, const workload::Settings& settings,
                          const targets::TargetInfo& target) {
    for (const auto& [name, value] : point) {
        if (const std::string variable = settings.overrideOf(name, target.settingGroups);
            !variable.empty()) {
            return invalid("{} is varied, but {} takes its place for {}; leave one of them out",
                           name, variable, target.name);
        }
    }
    return {};
}

/// Those of the profile's subjects that reach the trial with another value than the default.
Choices subjectsOf(const TrialPlan& trial, const workload::Profile& profile,
                   const Request& request) {
    Choices subjects;
    for (const std::string& name : profile.subjects) {
        if (std::string value = profile.settings.text(name);
            trial.target.takes(name) && !isServersOwn(request, trial.target, name) &&
            value != workload::Settings().text(name)) {
            subjects.emplace_back(name, std::move(value));
        }
    }
    return subjects;
}

/// One round of trials. It adds the plan's groups.
Result<std::vector<TrialPlan>> planRound(const Request& request, const Targets& all, Plan& plan,
                                         const Control& control) {
    const workload::Sweep& sweep = request.experiment.sweep;
    const auto scratch = FB_TRY(ScratchFolder::create(request.scratchRoot));
    const std::string lacking = FB_TRY(checkOwnSqlForRun(plan.workload, scratch.path(), control));
    std::vector<TrialPlan> round;
    for (const targets::TargetInfo& target : all) {
        for (const std::vector<Choices> points = FB_TRY(pointsOf(request, target));
             const Choices& point : points) {
            if ((round.size() + 1) * sweep.repeats > results::trialLimit) {
                return invalid("this sweep has more than {} trials", results::trialLimit);
            }
            TrialPlan& trial = round.emplace_back(trialAt(point, target, request));
            const workload::Profile profile = FB_TRY(profileOf(trial, plan.workload.profile));
            trial.setup.settings = profile.settings;
            trial.subjects = subjectsOf(trial, profile, request);
            FB_TRY(checkNotOverridden(point, profile.settings, target));
            trial.playsLog = profile.log() != nullptr;
            if (trial.playsLog) {
                FB_TRY(replay::checkChangesToReplay(trial.experiment.changes));
                FB_TRY(replay::PlayOptions::of(profile));
            }
            const std::string whyNot = whyTargetCannotRun(profile, target, lacking);
            if (const Status checked = whyNot.empty() ? target.check(trial.setup)
                                                      : fail(ErrorCode::Unavailable, "{}", whyNot);
                !checked) {
                if (checked.error().code != ErrorCode::Unavailable || all.size() == 1) {
                    return Failure(checked.error());
                }
                trial.whySkipped = checked.error().message;
            }
            if (std::ranges::count(plan.groups, workIn(point), &EqualWork::values) == 0) {
                FB_TRY(checkStatements(profile,
                                       fmt::format("{}/{}", scratch.path(), plan.groups.size())));
                plan.groups.push_back({workIn(point), profile});
            }
        }
    }
    return round;
}

Status readFiles(Plan& plan, const Request& request, const Progress& progress) {
    FB_TRY(checkDataFile(plan.workload, progress));
    if (plan.workload.profile.dump() != nullptr) {
        plan.coverage = FB_TRY(
            coverageOf(plan.workload.profile, request.targets, request.scratchRoot, progress));
    }
    return {};
}

void addRounds(Plan& plan, std::vector<TrialPlan> round, std::size_t count) {
    for (std::size_t repeat = 1; repeat <= count; ++repeat, std::ranges::reverse(round)) {
        for (const TrialPlan& trial : round) {
            std::ranges::find(plan.groups, workIn(trial.variation), &EqualWork::values)
                ->trials.push_back(plan.trials.size());
            plan.trials.emplace_back(trial).repeat = repeat;
        }
    }
}

} // namespace

Result<Plan> makePlan(Request request, const Control& control) {
    const std::string name = FB_TRY(results::checkedRunName(request.runName));
    const std::string recipe = request.encode(); // Without what a repeat derives anew.
    const workload::Profile asked = FB_TRY(prepare(request.experiment)).profile;
    const Targets all = FB_TRY(targetsOf(request));
    const std::vector<std::string> sweepNotes = FB_TRY(completeSweep(request, asked, all));
    FB_TRY(checkChanges(request, all));
    FB_TRY(checkKeptStore(request, all));

    workload::Workload workload = FB_TRY(prepare(request.experiment));
    Plan plan{.workload = std::move(workload)};
    std::vector<TrialPlan> round = FB_TRY(planRound(request, all, plan, control));
    FB_TRY(checkMixesDiffer(plan.groups));
    // The slowest check comes last.
    const Status filesRead = readFiles(plan, request, control.reading());
    control.reading()(1);
    FB_TRY(filesRead);
    for (TrialPlan& trial : round) {
        trial.experiment.profile.notations = plan.workload.notations;
    }
    addRounds(plan, std::move(round), request.experiment.sweep.repeats);

    const bool reachesUsersServer = std::ranges::any_of(plan.trials, [](const TrialPlan& trial) {
        return !trial.whySkipped && trial.setup.server;
    });
    plan.foreign = FB_TRY(foreignTextOf(request, plan.workload.profile, reachesUsersServer));
    plan.heading = headingOf(request, plan.workload.profile);
    plan.heading.name = name;
    plan.heading.recipe = recipe;
    plan.heading.review.limits = request.limits;
    if (plan.workload.profile.log() != nullptr) {
        plan.heading.replay = plan.coverage.facts();
    }
    std::ranges::copy(plan.coverage.notes, std::back_inserter(plan.heading.notes));
    std::ranges::copy(sweepNotes, std::back_inserter(plan.heading.notes));
    return plan;
}

} // namespace fernbench::run
