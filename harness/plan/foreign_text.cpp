#include "harness/plan/foreign_text.h"

#include "engine/base/text.h"
#include "harness/plan/own_sql_check.h"
#include "harness/plan/preflight.h"

#include <algorithm>
#include <set>

namespace fernbench::run {

Result<ForeignText> foreignTextOf(const Request& request, const workload::Profile& profile,
                                  bool reachesUsersServer) {
    const workload::ProfileSource& source = request.experiment.profile;
    const bool isBundle = request.origin == Request::Origin::Bundle;
    const bool isForeignText = (request.origin != Request::Origin::Own || reachesUsersServer) &&
                               std::ranges::count(workload::shippedProfiles(), source.text,
                                                  &workload::ProfileSource::text) == 0;
    // What the user has set on top of a file is the user's own.
    const workload::Profile written =
        isBundle ? profile : FB_TRY(workload::readProfile(source.text, source.origin()));
    std::vector<std::string> lines;
    if (isBundle || isForeignText) {
        for (const auto& [name, value] :
             written.settings.inGroups({workload::Settings::serverGroup})) {
            lines.push_back(fmt::format("{} = {}", name, value));
        }
        for (const auto& [name, values] : request.experiment.sweep.varied) {
            if (workload::Settings::groupOf(name) == workload::Settings::serverGroup &&
                (isBundle || written.sweep.valuesOf(name) != nullptr)) {
                lines.push_back(fmt::format("{} = {}", name, join(values, ", ")));
            }
        }
    }
    if (isBundle && request.tuning) {
        for (const auto& [name, range] : request.tuning->ranges) {
            if (workload::Settings::groupOf(name) == workload::Settings::serverGroup) {
                lines.push_back(fmt::format("{} = {}", name, range));
            }
        }
    }
    const bool setsVariables = !lines.empty();
    bool readsFiles = false;
    if (isForeignText) {
        for (const workload::Phase& phase : profile.phases) {
            if (phase.readsSqlFile() && request.origin != Request::Origin::Own) {
                readsFiles = true;
                lines.push_back(fmt::format("phase {}: reads and runs {}", phase.name,
                                            (phase.restores ? phase.restores : phase.plays)->path));
            }
        }
        std::set<std::string_view> listed; // Many differ only in their parameters' names.
        for (const PlacedStatement& own : ownSqlOf(profile)) {
            if (listed.insert(own.statement->text).second) {
                lines.push_back(fmt::format("{} {}: {}",
                                            own.isCondition ? "condition" : "operation", own.owner,
                                            own.statement->written));
            }
        }
        for (const auto& [place, statement] : statementsOf(profile)) {
            lines.push_back(fmt::format("{}: {}", place, statement));
        }
    }
    // A control character could hide a part of a line from a terminal.
    for (std::string& line : lines) {
        std::ranges::replace_if(line, [](unsigned char c) { return c < ' ' || c == 0x7F; }, ' ');
    }
    return ForeignText{lines, !lines.empty() &&
                                  (isBundle || setsVariables || readsFiles || reachesUsersServer)};
}

} // namespace fernbench::run
