#include "harness/plan/briefing.h"

#include "engine/base/text.h"
#include "harness/plan/memory_need.h"
#include "harness/plan/stoppable.h"
#include "harness/results/format.h"
#include "harness/targets/mysql/user_server.h"
#include "harness/workspace/disk_room.h"
#include "harness/workspace/system_files.h"

#include <algorithm>
#include <thread>

namespace fernbench::run {
namespace {

Status addServer(Briefing& briefing, const targets::TargetSetup& setup,
                 const workload::Settings& settings, const Control& control) {
    auto report = unlessStopped(control, [address = *setup.server, settings] {
        return targets::inspectServer(address, settings);
    });
    if (!report) {
        Error& error = report.error();
        error.code = error.code == ErrorCode::Cancelled ? error.code : ErrorCode::InvalidInput;
        return Failure(error);
    }
    briefing.schemaNotice = fmt::format("The schema {} will be made on {} ({}), and dropped "
                                        "afterwards. Nothing else there is changed.",
                                        setup.schemaName, setup.server->url(), report->summary);
    briefing.serverNotes = report->notes;
    if (!report->leftSchemas.empty()) {
        briefing.serverNotes.push_back(
            fmt::format("Runs that were cut off have left {} there. To remove them: {}.",
                        join(report->leftSchemas, ", "), targets::howToClean));
    }
    return {};
}

Status addDisk(Briefing& briefing, const workload::Workload& workload, const TrialPlan& trial) {
    const DiskRoom room = trial.diskRoom();
    if (room.isNearlyFull()) {
        return invalid("{}; make room, or choose another disk", room.describeShortage());
    }
    if (const double needed = trial.expectedBytes(workload);
        needed > room.freeBytes - room.reserve) {
        addOnce(briefing.warnings,
                fmt::format("{} may not fit: it could take {}, and {} has room for {}. If so, its "
                            "trial stops before the disk is full.",
                            trial.target.title, formatFigure(needed, results::Unit::Bytes),
                            room.folder,
                            formatFigure(room.freeBytes - room.reserve, results::Unit::Bytes)));
    }
    if (room.isMemory) {
        addOnce(briefing.notes, "The scratch folder is in memory, so no disk is measured.");
    }
    return {};
}

} // namespace

Result<Briefing> brief(const Plan& plan, results::History& history, const Control& control) {
    Briefing briefing{.foreignLines = plan.foreign.lines,
                      .needsConsent = plan.foreign.needsConsent,
                      .shortSweep = checkSweepLength(plan),
                      .coverage = plan.coverage.lines()};
    if (plan.workload.profile.log() != nullptr) {
        std::ranges::copy(plan.workload.profile.notes, std::back_inserter(briefing.coverage));
    }
    std::ranges::copy(plan.coverage.notes, std::back_inserter(briefing.coverage));
    briefing.warnings = FB_TRY(checkMemory(plan, totalMemoryBytes(), availableMemoryBytes()));
    if (const double cores = processorQuota().cores; cores < std::thread::hardware_concurrency()) {
        briefing.notes.push_back(fmt::format(
            "It ran in a container that is paused when it has used {:.3g} cores; such a pause can "
            "look like a stall.",
            cores));
    }
    for (const TrialPlan& trial : plan.trials) {
        if (trial.whySkipped || trial.repeat > 1) {
            continue;
        }
        if (trial.usesLocalDisk()) {
            FB_TRY(addDisk(briefing, plan.workload, trial));
        } else if (briefing.schemaNotice.empty()) {
            FB_TRY(addServer(briefing, trial.setup, plan.workload.profile.settings, control));
        }
    }
    for (const auto runs = FB_TRY(history.list()); const results::Run& other : runs) {
        if (other.summary.state == results::State::Running && !other.summary.isWatch) {
            briefing.warnings.push_back(
                fmt::format("Run {} is under way, and the two will disturb each other's figures.",
                            other.summary.id));
            addOnce(briefing.notes, "Another run was under way on the machine as this one began.");
        }
    }

    return briefing;
}

} // namespace fernbench::run
