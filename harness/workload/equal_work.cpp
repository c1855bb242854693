#include "harness/workload/equal_work.h"

#include "harness/workload/experiment.h"

#include <algorithm>
#include <ranges>

namespace fernbench::workload {

namespace {

/// Whether the rows that a step leaves are the same in whatever order its operations commit.
bool isOrderFree(const Step& step, const schema::TableSchema& table) {
    if (step.action != Action::Upsert) {
        return step.action == Action::Insert && step.pick == Pick::New;
    }
    const auto commutes = [&](const schema::Assignment& assignment) {
        return assignment.change != schema::Change::Set &&
               (assignment.change != schema::Change::Add ||
                table.columns[assignment.column].type.isExact());
    };
    // A column that is not changed keeps the value of whichever upsert came first.
    return step.assignments.size() + table.primaryKey.size() == table.columns.size() &&
           std::ranges::all_of(step.assignments, commutes);
}

bool threadsMayRace(const Profile& profile, const Phase& phase) {
    std::map<std::size_t, const Step*> writers;
    for (const Step* step : stepsOf(profile, phase)) {
        if (*phase.threads == 1 || !writes(step->action)) {
            continue;
        }
        const Step* other = writers.emplace(step->table, step).first->second;
        const bool bothInsert = step->action == Action::Insert && other->action == Action::Insert;
        if (!isOrderFree(*step, profile.tables[step->table]) || (other != step && !bothInsert)) {
            return true;
        }
    }
    return false;
}

} // namespace

std::string whyContentsMayDiffer(const Profile& profile, std::size_t phases) {
    for (const Phase& phase :
         profile.phases | std::views::take(std::min(phases, profile.phases.size()))) {
        int writingGroups = 0;
        bool hasStatement = false;
        for (const Group* group : phase.groups()) {
            const bool isTimed = !group->sql && (group != &phase || phase.duration);
            if (isTimed && writes(profile, *group)) {
                return "in a timed phase each target does a different amount of work";
            }
            writingGroups += writes(profile, *group) ? 1 : 0;
            hasStatement = hasStatement || group->sql;
        }
        const bool groupsMayRace =
            !phase.beside.empty() && hasStatement && writingGroups > 0 && !phase.isIndependent;
        if (groupsMayRace || threadsMayRace(profile, phase)) {
            return "the outcome depends on the order of the threads";
        }
    }
    return {};
}

} // namespace fernbench::workload
