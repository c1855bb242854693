#include "harness/workload/equal_work.h"

#include "engine/base/text.h"
#include "harness/workload/experiment.h"

#include <algorithm>
#include <array>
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

/// Whether engines may differ in the AUTO_INCREMENT numbers that it uses up.
bool maySkipNumbers(const Profile& profile, const OwnStatement& statement) {
    const auto numbersItsRows = [&](const schema::TableSchema& table) {
        return equalIgnoringCase(table.name, statement.addsTo) &&
               std::ranges::any_of(table.columns, &schema::Column::autoIncrement);
    };
    return std::ranges::any_of(profile.tables, numbersItsRows) &&
           std::ranges::any_of(std::array{"ignore", "duplicate", "select", "replace"},
                               [&](const char* word) { return statement.mentions(word); });
}

/// `threadsMayRace` knows steps. Of SQL, only the profile can say that its order is free.
std::string whyOwnSqlMayDiffer(const Profile& profile, const Phase& phase) {
    const std::vector<const OwnStatement*> statements = ownStatementsOf(profile, phase);
    if (std::ranges::none_of(statements, &OwnStatement::writes)) {
        return {};
    }
    if (*phase.threads > 1 && !phase.isIndependent) {
        return "the outcome depends on the order of the threads";
    }
    if (profile.dump() != nullptr) {
        return "a dump's tables may read the clock, or compare text in another way on each target";
    }
    for (const OwnStatement* statement : statements) {
        if (statement->mayVary && (statement->writes || statement->mentions("@"))) {
            return "a statement uses the clock, chance, the session, or a LIMIT without an order";
        }
        if (maySkipNumbers(profile, *statement)) {
            return "each engine skips other AUTO_INCREMENT numbers in an upsert or an INSERT of a "
                   "query's rows";
        }
    }
    return {};
}

std::string whyReplayMayDiffer(const Profile& profile, const Phase& phase) {
    const auto speed = profile.parameters.find("speed");
    if (speed == profile.parameters.end() || speed->second != "serial") {
        return "a concurrent replay has no single right outcome, as a serial one has";
    }
    return phase.duration ? "in a timed phase each target does a different amount of work" : "";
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
        if (std::string why = phase.plays ? whyReplayMayDiffer(profile, phase)
                                          : whyOwnSqlMayDiffer(profile, phase);
            !why.empty()) {
            return why;
        }
    }
    return {};
}

} // namespace fernbench::workload
