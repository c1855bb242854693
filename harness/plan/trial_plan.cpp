#include "harness/plan/trial_plan.h"

#include "engine/base/text.h"
#include "harness/plan/preflight.h"
#include "harness/results/analysis/entries.h"
#include "harness/trial/trial.h"
#include "harness/workspace/scratch_folder.h"

#include <algorithm>

namespace fernbench::run {

namespace {

using results::Choices;
using results::trialLimit;

constexpr std::size_t variedLimit = 2;

constexpr auto intervalKey = "ft.checkpoint_interval";
constexpr auto redoKey = "innodb.redo_size";

Result<std::vector<targets::TargetInfo>> targetsOf(const Request& request) {
    std::vector<targets::TargetInfo> all;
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

bool anyTakes(const std::vector<targets::TargetInfo>& all, const std::string& name) {
    return std::ranges::any_of(
        all, [&](const targets::TargetInfo& target) { return target.takes(name); });
}

/// Evenly spread powers of two, up to the size at which InnoDB does its best.
std::vector<std::string> redoSizes(std::size_t count, std::uint64_t largest) {
    constexpr double smallest = 32 * mebibyte;
    std::vector<std::string> sizes;
    for (std::size_t i = 0; i + 1 < count; ++i) {
        const double power = std::lerp(std::log2(smallest), std::log2(largest),
                                       static_cast<double>(i) / static_cast<double>(count - 1));
        addOnce(sizes,
                workload::spellBytes(std::min(largest, std::uint64_t{1} << std::lround(power))));
    }
    addOnce(sizes, workload::spellBytes(largest));
    return sizes;
}

Result<std::vector<Choices>> pointsOf(const workload::Sweep& sweep,
                                      const targets::TargetInfo& target) {
    std::vector<Choices> points(1);
    for (const auto& [name, values] : sweep.varied) {
        if (!target.takes(name)) {
            continue;
        }
        if (points.front().size() == variedLimit) {
            return invalid(
                "a sweep varies one or two settings of a target, and {} would be a third for {}",
                name, target.name);
        }
        for (const Choices& point : std::exchange(points, {})) {
            for (const std::string& value : values) {
                points.emplace_back(point).emplace_back(name, value);
            }
        }
    }
    return points;
}

Status checkSweep(const Request& request, const std::vector<targets::TargetInfo>& all) {
    for (const auto& [name, values] : request.experiment.sweep.varied) {
        if (!anyTakes(all, name)) {
            return invalid("{} is varied, and applies to none of the targets", name);
        }
        if (request.server && name == redoKey) {
            return invalid(
                "{} cannot be varied: Fernbench never changes the settings of your server", name);
        }
    }
    for (const TimedChange& change : request.steering.schedule) {
        if (!anyTakes(all, change.name)) {
            return invalid("{} is to change, and applies to none of the targets", change.name);
        }
    }
    if (request.keptStore.empty()) {
        return {};
    }
    const auto ours = std::ranges::find(all, "ft", &targets::TargetInfo::name);
    if (ours == all.end()) {
        return invalid(
            "the store to keep is that of the ft target, which is not among the targets");
    }
    if (FB_TRY(pointsOf(request.experiment.sweep, *ours)).size() *
            request.experiment.sweep.repeats >
        1) {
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
        return workload::Settings::isSetting(choice.first) && choice.first != "batch" &&
               choice.first != "threads";
    });
    return point;
}

Result<workload::Profile> profileAt(const Choices& point, workload::Experiment experiment,
                                    const workload::Profile& base) {
    if (point.empty()) {
        return base;
    }
    std::ranges::copy(point, std::back_inserter(experiment.changes));
    workload::Profile profile = FB_TRY(prepare(experiment)).profile;
    if (!std::ranges::equal(profile.phases, base.phases, {}, &workload::Phase::name,
                            &workload::Phase::name)) {
        return invalid("{} changes the phases, so it cannot be in a sweep; run it by itself and "
                       "compare the runs",
                       results::describe(point));
    }
    return profile;
}

} // namespace

Result<std::vector<std::string>> completeSweep(Request& request) {
    workload::Experiment& experiment = request.experiment;
    const workload::Profile profile = FB_TRY(prepare(experiment)).profile;
    std::vector<std::string> notes;
    if (experiment.sweep.varied.empty() && !profile.sweep.varied.empty()) {
        notes.emplace_back(
            "The profile has a sweep, which was not asked for: 'fernbench sweep' runs it.");
    }
    const std::vector<std::string>* given = experiment.sweep.valuesOf(intervalKey);
    if (given == nullptr || given->size() < 2) {
        return notes;
    }
    const std::vector<std::string> intervals = *given;
    if (!request.server && anyTakes(FB_TRY(targetsOf(request)), redoKey) &&
        experiment.sweep.valuesOf(redoKey) == nullptr &&
        std::ranges::count(experiment.changes, redoKey, &Choices::value_type::first) == 0 &&
        std::ranges::count_if(experiment.sweep.varied, [](const auto& one) {
            return !one.first.starts_with("ft.");
        }) < std::ptrdiff_t{variedLimit}) {
        FB_TRY(experiment.sweep.add(redoKey,
                                    redoSizes(intervals.size(), profile.settings.bytes(redoKey))));
    }
    if (experiment.sweep.valuesOf(redoKey) != nullptr) {
        notes.emplace_back(
            "InnoDB has no checkpoint interval, so the size of its redo log is varied instead.");
    }
    const std::optional<Duration> length = profile.phases[profile.mainPhase].duration;
    if (length && profile.sweepCycles > 0 && experiment.rows.empty() &&
        experiment.duration.empty()) {
        double longest = 0;
        for (const std::string& interval : intervals) {
            longest = std::max(longest, toSeconds(FB_TRY(workload::parseDuration(interval))));
        }
        // The last checkpoint gets a part of its cycle too.
        if (const Duration needed =
                fromSeconds(std::ceil((static_cast<double>(profile.sweepCycles) + 0.3) * longest));
            needed > *length) {
            experiment.duration = workload::spellDuration(needed);
            notes.push_back(fmt::format("The main phase was lengthened to {}, to hold {} "
                                        "checkpoints of the longest interval.",
                                        experiment.duration, profile.sweepCycles));
        }
    }
    return notes;
}

Result<TrialPlan> planTrials(const Request& request, const workload::Workload& workload) {
    const std::vector<targets::TargetInfo> all = FB_TRY(targetsOf(request));
    const workload::Sweep& sweep = request.experiment.sweep;
    FB_TRY(checkSweep(request, all));
    const auto scratch = FB_TRY(ScratchFolder::create(request.scratchRoot));
    TrialPlan plan;
    std::vector<results::TrialSummary> round;
    for (const targets::TargetInfo& target : all) {
        for (const std::vector<Choices> points = FB_TRY(pointsOf(sweep, target));
             const Choices& point : points) {
            if ((round.size() + 1) * sweep.repeats > trialLimit) {
                return invalid("this sweep has more than {} trials", trialLimit);
            }
            const workload::Profile profile =
                FB_TRY(profileAt(point, request.experiment, workload.profile));
            results::TrialSummary& trial =
                round.emplace_back(plannedTrial(target, profile.settings));
            trial.variation = point;
            if (const Status checked =
                    target.check({profile.settings, "", request.server, request.keptStore});
                !checked) {
                if (checked.error().code != ErrorCode::Unavailable || all.size() == 1) {
                    return Failure(checked.error());
                }
                trial.state = results::State::Skipped;
                trial.message = checked.error().message;
            }
            if (std::ranges::count(plan.groups, workIn(point), &EqualWork::values) == 0) {
                FB_TRY(checkStatements(profile,
                                       fmt::format("{}/{}", scratch.path(), plan.groups.size())));
                plan.groups.push_back({workIn(point), profile});
            }
        }
    }
    for (std::size_t repeat = 1; repeat <= sweep.repeats; ++repeat, std::ranges::reverse(round)) {
        for (const results::TrialSummary& trial : round) {
            std::ranges::find(plan.groups, workIn(trial.variation), &EqualWork::values)
                ->trials.push_back(plan.trials.size());
            plan.trials.emplace_back(trial).repeat = repeat;
        }
    }
    return plan;
}

} // namespace fernbench::run
