#include "harness/plan/own_sql_check.h"

#include "engine/mysql/values/errors.h"
#include "engine/schema/scanner.h"
#include "harness/import/query_log/statement_guard.h"
#include "harness/plan/scratch_engine.h"
#include "harness/workspace/scratch_folder.h"

#include <algorithm>

namespace fernbench::run {
namespace {

using mysql::Errno;

/// What the scratch store has of the tables that a server would have.
enum class TablesAtHand { All, Some, None };

/// With a number for each `?`, as the guard takes it.
std::string withPlainValues(const std::string& text) {
    std::string plain;
    schema::Scanner scanner(text, {});
    const char* copied = text.data();
    for (auto next = scanner.next(); next.kind != schema::Lexeme::Kind::End;
         next = scanner.next()) {
        if (next.text == "?") {
            plain.append(std::exchange(copied, scanner.rest().data()), next.text.data()) += " 0 ";
        }
    }
    return plain.append(copied, text.data() + text.size());
}

std::vector<StatementFault> faultsOn(ScratchEngine& engine, const workload::Profile& profile,
                                     TablesAtHand tables) {
    std::vector<StatementFault> faults;
    workload::StatementGuard guard("");
    for (const PlacedStatement& own : ownSqlOf(profile)) {
        const auto add = [&](std::string_view cause, bool isOnlyOurs) {
            faults.push_back(
                {own.owner, own.place,
                 fmt::format("{}: {} {}: {}", own.statement->place,
                             own.isCondition ? "condition" : "operation", own.owner, cause),
                 isOnlyOurs});
        };
        const Status planned = engine.plan(own.statement->text);
        const Errno number = planned ? Errno::Unknown : mysql::numberOf(planned.error());
        const workload::LeftOut leftOut = guard.check(withPlainValues(own.statement->text)).leftOut;
        const bool lacksTable = number == Errno::NoSuchTable && tables != TablesAtHand::All;
        if (leftOut != workload::LeftOut::No && number != Errno::Syntax) {
            add(fmt::format("a statement must stay inside the profile's own tables, and this one "
                            "is refused for: {}",
                            reasonFor(leftOut)),
                false);
        } else if (!planned && !(lacksTable && tables == TablesAtHand::None)) {
            add(planned.error().message,
                lacksTable || number == Errno::NotSupported || number == Errno::UnknownVariable);
        }
    }
    return faults;
}

/// Whether a run sends the statements of the operation or condition with this name.
bool isSentInRun(const workload::Profile& profile, const std::string& name) {
    const auto isIt = [&](const workload::Share& share) {
        return profile.operations[share.operation].name == name;
    };
    for (const workload::Phase& phase : profile.phases) {
        for (const workload::Group* group : phase.groups()) {
            if (std::ranges::any_of(group->mix, isIt)) {
                return true;
            }
        }
    }
    return std::ranges::count(profile.conditions, name, &workload::Condition::name) > 0;
}

} // namespace

std::vector<PlacedStatement> ownSqlOf(const workload::Profile& profile) {
    std::vector<PlacedStatement> all;
    for (const workload::Operation& operation : profile.operations) {
        for (std::size_t place = 0; const auto* statement : operation.sql.statements()) {
            all.push_back({operation.name, false, place++, statement});
        }
    }
    for (const workload::Condition& condition : profile.conditions) {
        all.push_back({condition.name, true, 0, &condition.breaches});
    }
    return all;
}

Result<std::vector<StatementFault>> checkOwnSql(const workload::Workload& workload,
                                                const std::string& scratchRoot) {
    const workload::Profile& profile = workload.profile;
    if (ownSqlOf(profile).empty()) {
        return std::vector<StatementFault>();
    }
    const ScratchFolder scratch = FB_TRY(
        ScratchFolder::create(scratchRoot.empty() ? ScratchFolder::defaultRoot() : scratchRoot));
    ScratchEngine engine = FB_TRY(ScratchEngine::open(scratch.path() + "/store"));
    FB_TRY(engine.createTables(profile.tables));
    return faultsOn(engine, profile,
                    profile.dump() != nullptr ? TablesAtHand::None : TablesAtHand::All);
}

Result<std::string> checkOwnSqlForRun(const workload::Workload& workload,
                                      const std::string& scratch, const Control& control) {
    const workload::Profile& profile = workload.profile;
    std::string lacking;
    if (ownSqlOf(profile).empty()) {
        return lacking;
    }
    ScratchEngine engine = FB_TRY(ScratchEngine::open(scratch + "/own-sql"));
    FB_TRY(engine.createTables(profile.tables));
    const bool hasAll =
        profile.dump() == nullptr || FB_TRY(engine.restore(*profile.dump(), 0, control));
    for (const StatementFault& fault :
         faultsOn(engine, profile, hasAll ? TablesAtHand::All : TablesAtHand::Some)) {
        if (!fault.isOnlyOurs) {
            return invalid("{}", fault.message);
        }
        if (lacking.empty() && isSentInRun(profile, fault.owner)) {
            lacking = fault.message;
        }
    }
    return lacking;
}

std::string whyTargetCannotRun(const workload::Profile& profile, const targets::TargetInfo& target,
                               const std::string& lacking) {
    if (!target.runsSql && needsMySqlDialect(profile)) {
        return std::string(targets::hasNoSql);
    }
    for (const workload::Phase& phase : profile.phases) {
        if (!target.hasTransactions && std::ranges::any_of(ownStatementsOf(profile, phase),
                                                           &workload::OwnStatement::rollsBack)) {
            return "it has no transactions, so it cannot run the profile's ROLLBACK";
        }
    }
    return target.hasOurDialect ? lacking : "";
}

} // namespace fernbench::run
