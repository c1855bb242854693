#include "harness/plan/approval.h"

#include "harness/results/storage/replay_reference.h"

#include <algorithm>

namespace fernbench::run {
namespace {

/// Returns whether it has asked.
Result<bool> askBeforeReading(const Request& request, const Approver& approve) {
    const workload::ProfileSource& source = request.experiment.profile;
    if (request.origin == Request::Origin::Own ||
        FB_TRY(workload::readProfile(source.text, source.origin())).dump() == nullptr) {
        return false;
    }
    const workload::Profile profile = FB_TRY(prepare(request.experiment)).profile;
    const ForeignText foreign = FB_TRY(foreignTextOf(request, profile, request.server.has_value()));
    Briefing briefing{.foreignLines = foreign.lines, .needsConsent = true};
    if (request.server) {
        briefing.warnings.push_back(
            fmt::format("What those files hold will be sent to {}.", request.server->url()));
    }
    FB_TRY(approve(briefing));
    return true;
}

} // namespace

Result<Plan> approvedPlan(const Request& request, results::History& history, const Control& control,
                          const Approver& approve) {
    const bool hasConsent = FB_TRY(askBeforeReading(request, approve));
    Plan plan = FB_TRY(makePlan(request, control));
    if (hasConsent) {
        plan.foreign = {};
    }
    const Briefing briefing = FB_TRY(brief(plan, history, control));
    FB_TRY(approve(briefing));
    std::ranges::copy(briefing.notes, std::back_inserter(plan.heading.notes));
    results::addReplayedFigures(plan.heading.reference, history);
    return plan;
}

} // namespace fernbench::run
