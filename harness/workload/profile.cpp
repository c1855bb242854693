#include "harness/workload/profile.h"

#include <algorithm>
#include <cmath>

namespace fernbench::workload {

std::vector<const Step*> stepsOf(const Profile& profile, const Group& group) {
    std::vector<const Step*> steps;
    for (const Share& share : group.mix) {
        for (const Step& step : profile.operations[share.operation].steps) {
            steps.push_back(&step);
        }
    }
    return steps;
}

std::vector<const Step*> stepsOf(const Profile& profile, const Phase& phase) {
    std::vector<const Step*> steps;
    for (const Group* group : phase.groups()) {
        std::ranges::copy(stepsOf(profile, *group), std::back_inserter(steps));
    }
    return steps;
}

bool writes(const Profile& profile, const Group& group) {
    return (group.sql && group.sql->writes()) ||
           std::ranges::any_of(group.mix, [&](const Share& share) {
               return profile.operations[share.operation].writes();
           });
}

bool writes(const Profile& profile, const Phase& phase) {
    return phase.builds || phase.readsSqlFile() ||
           std::ranges::any_of(phase.groups(),
                               [&](const Group* group) { return writes(profile, *group); });
}

std::vector<const OwnStatement*> ownStatementsOf(const Profile& profile, const Phase& phase) {
    std::vector<const OwnStatement*> statements;
    for (const Group* group : phase.groups()) {
        for (const Share& share : group->mix) {
            std::ranges::copy(profile.operations[share.operation].sql.statements(),
                              std::back_inserter(statements));
        }
    }
    return statements;
}

bool needsMySqlDialect(const Profile& profile) {
    return std::ranges::any_of(profile.phases, [&](const Phase& phase) {
        return phase.readsSqlFile() || !ownStatementsOf(profile, phase).empty();
    });
}

bool canGoOn(const Profile& profile) {
    const Phase& main = profile.phases[profile.mainPhase];
    return !main.isOneOff() && !main.isBulk && !main.loadsFile && !main.readsSqlFile() &&
           std::ranges::none_of(main.groups(),
                                [](const Group* group) { return group->sql.has_value(); });
}

std::uint64_t plannedRows(const Profile& profile, std::size_t table) {
    double rows = 0;
    for (const Phase& phase : profile.phases) {
        double all = 0;
        double adding = 0;
        for (const Share& share : phase.mix) {
            all += share.weight;
            for (const Step& step : profile.operations[share.operation].steps) {
                adding += step.table == table && step.pick == Pick::New ? share.weight : 0;
            }
        }
        rows +=
            adding > 0 && !phase.duration
                ? static_cast<double>(phase.rows.value_or(phase.times.value_or(0))) * adding / all
                : 0;
    }
    return std::llround(std::min(rows, 1e18));
}

} // namespace fernbench::workload
