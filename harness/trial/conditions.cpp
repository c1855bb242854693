#include "harness/trial/conditions.h"

#include "engine/base/text.h"

#include <future>

namespace fernbench::run {
namespace {

using ConditionOutcome = results::ConditionResult::Outcome;

Result<std::uint64_t> countBreaches(targets::Client& client, workload::BoundStatement query,
                                    const Control& control) {
    constexpr std::chrono::milliseconds pause{50};
    workload::Transaction transaction{.sql = {std::move(query)}};
    auto rows = std::async(std::launch::async, [&] { return client.execute(transaction); });
    while (rows.wait_for(pause) != std::future_status::ready) {
        if (control.stop) {
            client.cancel();
        }
    }
    return control.stop ? fail(ErrorCode::Cancelled, "stopped") : rows.get();
}

Status checkEachCondition(const workload::Workload& workload, targets::Target& target,
                          const Control& control, std::vector<results::ConditionResult>& outcomes) {
    const std::vector<workload::Condition>& conditions = workload.profile.conditions;
    if (conditions.empty()) {
        return {};
    }
    for (const workload::Condition& condition : conditions) {
        outcomes.push_back({condition.name, ConditionOutcome::NotChecked, "the trial ended first"});
    }
    const auto client = FB_TRY(target.connect());
    std::vector<std::string> broken;
    for (std::size_t i = 0; i < conditions.size(); ++i) {
        Result<std::uint64_t> found =
            countBreaches(*client, workload.sqlBinder.bindCondition(workload.profile, i), control);
        if (!found && found.error().code == ErrorCode::Unavailable) {
            outcomes[i].detail = "the target cannot run its query";
            continue;
        }
        const std::uint64_t breaches =
            FB_TRY(within("condition " + conditions[i].name, std::move(found)));
        outcomes[i] = {conditions[i].name,
                       breaches == 0 ? ConditionOutcome::Held : ConditionOutcome::Broken};
        if (breaches > 0) {
            outcomes[i].detail = conditions[i].isYesOrNo
                                     ? "its query does not give true"
                                     : "its query finds " + results::counted(breaches, "row");
            broken.push_back(fmt::format("the condition '{}' is broken: {}", conditions[i].name,
                                         outcomes[i].detail));
        }
    }
    return broken.empty() ? Status() : fail(ErrorCode::Damaged, "{}", join(broken, "; "));
}

} // namespace

Status checkConditions(const workload::Workload& workload, targets::Target& target,
                       const Control& control, results::TrialSummary& trial) {
    trial.conditions.clear();
    return checkEachCondition(workload, target, control, trial.conditions);
}

Status checkConditionsAgain(const workload::Workload& workload, targets::Target& target,
                            const Control& control) {
    std::vector<results::ConditionResult> outcomes;
    return within("after the recovery", checkEachCondition(workload, target, control, outcomes));
}

} // namespace fernbench::run
