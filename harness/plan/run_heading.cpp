#include "harness/plan/run_heading.h"

#include "harness/results/storage/run_owner.h"
#include "harness/targets/process/process_figures.h"

namespace fernbench::run {
namespace {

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

} // namespace

results::RunSummary headingOf(const Request& request, const workload::Profile& profile) {
    results::RunSummary summary{.profile = request.experiment.profile.name,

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
                                .timesRecovery = request.steering.measuresRecovery,
                                .namedServer = request.server.has_value()};
    summary.reference.classes = profile.referenceClasses;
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
    if (profile.headStartRows > 0) {
        summary.workload["head_start"] = workload::spellCount(profile.headStartRows);
    }
    if (main.rows && main.duration) {
        summary.workload["size"] =
            workload::spellCount(*main.rows) + " or " + workload::spellDuration(*main.duration);
    } else if (main.rows || main.duration) {
        summary.workload["size"] =
            main.rows ? workload::spellCount(*main.rows) : workload::spellDuration(*main.duration);
    }
    for (const workload::Phase& phase : profile.phases) {
        if (phase.hasTimeLimit()) { // Which of the two ends it is not yet known.
            summary.phases.push_back({phase.name});
            continue;
        }
        summary.phases.push_back(
            {phase.name, phase.rows ? static_cast<double>(*phase.rows) : results::absent,
             phase.duration ? toSeconds(*phase.duration) : results::absent, phase.isOneOff()});
    }
    return summary;
}

} // namespace fernbench::run
