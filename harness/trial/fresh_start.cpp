#include "harness/trial/fresh_start.h"

#include "harness/trial/table_plans.h"

namespace fernbench::run {
namespace {

Status runUnrecorded(targets::Target& target, PhaseClients::Shared& shared, std::size_t index,
                     const Control& control) {
    constexpr std::chrono::milliseconds pause{50};
    const workload::Phase& phase = shared.workload.profile.phases[index];
    const auto clients = FB_TRY(PhaseClients::connect(shared, index, target));
    const TimePoint start = systemClock().now();
    clients->start(start);
    while (!clients->waitUntil(systemClock().now() + pause)) {
        if (control.stop) {
            return fail(ErrorCode::Cancelled, "stopped");
        }
        if (phase.duration && systemClock().now() >= start + *phase.duration) {
            clients->stop();
        }
        clients->takeTally();
    }
    FB_TRY(clients->outcome());
    return {};
}

} // namespace

Status startAfresh(targets::Target& target, PhaseClients::Shared& fresh, const Control& control) {
    const workload::Profile& profile = fresh.workload.profile;
    FB_TRY(target.drain()); // Or the old tables' log would count as the new ones'.
    FB_TRY(target.createTables(planTables(fresh.workload)));
    FB_TRY(target.killAndRecover()); // A full cache would start to write pages sooner.
    for (std::size_t index = 0; index < profile.mainPhase; ++index) {
        const workload::Phase& phase = profile.phases[index];
        if (writes(profile, phase) && fresh.workload.whySkipped(phase).empty()) {
            FB_TRY(runUnrecorded(target, fresh, index, control));
            FB_TRY(target.drain());
        }
    }
    return {};
}

} // namespace fernbench::run
