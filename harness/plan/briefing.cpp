#include "harness/plan/briefing.h"

#include "engine/base/text.h"
#include "harness/plan/preflight.h"
#include "harness/plan/stoppable.h"
#include "harness/results/format.h"
#include "harness/targets/mysql/server/user_server.h"
#include "harness/workspace/disk_room.h"

#include <algorithm>

namespace fernbench::run {
namespace {

Status addForeignLines(Briefing& briefing, const Request& request,
                       const workload::Profile& profile) {
    const workload::ProfileSource& source = request.experiment.profile;
    const bool isBundle = request.origin == Request::Origin::Bundle;
    const bool isForeignText =
        (request.origin != Request::Origin::Own || !briefing.schemaNotice.empty()) &&
        std::ranges::count(workload::shippedProfiles(), source.text,
                           &workload::ProfileSource::text) == 0;
    // What the user has set on top of a file is the user's own.
    const workload::Profile written =
        isBundle ? profile : FB_TRY(workload::readProfile(source.text, source.origin()));
    std::vector<std::string>& lines = briefing.foreignLines;
    if (isBundle || isForeignText) {
        for (const auto& [name, value] : written.settings.inGroups({"server"})) {
            lines.push_back(fmt::format("{} = {}", name, value));
        }
        for (const auto& [name, values] : request.experiment.sweep.varied) {
            if (workload::Settings::groupOf(name) == "server" &&
                (isBundle || written.sweep.valuesOf(name) != nullptr)) {
                lines.push_back(fmt::format("{} = {}", name, join(values, ", ")));
            }
        }
    }
    const bool setsVariables = !lines.empty();
    if (isForeignText) {
        for (const auto& [place, statement] : statementsOf(profile)) {
            lines.push_back(fmt::format("{}: {}", place, statement));
        }
    }
    // A control character could hide a part of a line from a terminal.
    for (std::string& line : lines) {
        std::ranges::replace_if(line, [](unsigned char c) { return c < ' ' || c == 0x7F; }, ' ');
    }
    briefing.needsConsent =
        !lines.empty() && (isBundle || setsVariables || !briefing.schemaNotice.empty());
    return {};
}

Status addServer(Briefing& briefing, const Request& request, const workload::Settings& settings,
                 const Control& control) {
    const auto report = unlessStopped(control, [address = *request.server, settings] {
        return targets::inspectServer(address, settings);
    });
    if (!report) {
        return report.error().code == ErrorCode::Cancelled ? Failure(report.error())
                                                           : invalid("{}", report.error().message);
    }
    briefing.schemaNotice = fmt::format("The schema {} will be made on {} ({}), and dropped "
                                        "afterwards. Nothing else there is changed.",
                                        request.schemaName, request.server->url(), report->summary);
    briefing.serverNotes = report->notes;
    if (!report->leftSchemas.empty()) {
        briefing.serverNotes.push_back(
            fmt::format("Runs that were cut off have left {} there. To remove them: {}.",
                        join(report->leftSchemas, ", "), targets::howToClean));
    }
    return {};
}

Status addDisk(Briefing& briefing, const Request& request, const workload::Workload& workload,
               const results::TrialSummary& trial) {
    const DiskRoom room = DiskRoom::of(request, trial);
    if (room.isNearlyFull()) {
        return invalid("{}; make room, or choose another disk", room.describeShortage());
    }
    if (const double needed = expectedBytes(workload, trial);
        needed > room.freeBytes - room.reserve) {
        addOnce(briefing.warnings,
                fmt::format("{} may not fit: it could take {}, and {} has room for {}. If so, its "
                            "trial stops before the disk is full.",
                            trial.title, formatFigure(needed, results::Unit::Bytes), room.folder,
                            formatFigure(room.freeBytes - room.reserve, results::Unit::Bytes)));
    }
    if (room.isMemory) {
        addOnce(briefing.notes, "The scratch folder is in memory, so no disk is measured.");
    }
    return {};
}

} // namespace

Result<Briefing> brief(const Request& request, const workload::Workload& workload,
                       const std::vector<results::TrialSummary>& trials, results::History& history,
                       const Control& control) {
    Briefing briefing;
    for (const results::TrialSummary& trial : trials) {
        if (trial.state == results::State::Skipped || trial.repeat > 1) {
            continue;
        }
        if (usesLocalDisk(request, trial)) {
            FB_TRY(addDisk(briefing, request, workload, trial));
        } else if (briefing.schemaNotice.empty()) {
            FB_TRY(addServer(briefing, request, workload.profile.settings, control));
        }
    }
    for (const auto runs = FB_TRY(history.list()); const results::Run& other : runs) {
        if (other.summary.state == results::State::Running) {
            briefing.warnings.push_back(
                fmt::format("Run {} is under way, and the two will disturb each other's figures.",
                            other.summary.id));
            addOnce(briefing.notes, "Another run was under way on the machine as this one began.");
        }
    }
    FB_TRY(addForeignLines(briefing, request, workload.profile));
    return briefing;
}

} // namespace fernbench::run
