#include "harness/trial/cache_warming.h"

#include "harness/workspace/folder_copy.h"

namespace fernbench::run {
namespace {

constexpr std::chrono::milliseconds fillingTime{1500};
constexpr std::chrono::milliseconds rereadingTime{1000};
constexpr std::chrono::milliseconds warmingTime{2000}; ///< Of both together.

/// Whether a step comes back to rows, so that it gains by what its like have left in the cache.
bool revisitsRows(const workload::Profile& profile, const workload::Step& step) {
    using workload::Pick;
    return step.action != workload::Action::Scan && step.action != workload::Action::Insert &&
           step.pick != Pick::New && step.pick != Pick::Oldest && step.pick != Pick::Sequential &&
           (step.action == workload::Action::Range ||
            !profile.tables[step.table].primaryKey.empty());
}

/// Reads the rows that a phase has read or changed. Of its own SQL, only the queries are run.
Status reread(targets::Target& target, const PhaseClients::Shared& shared, std::size_t index,
              TimePoint deadline, const Control& control) {
    const workload::Profile& profile = shared.workload.profile;
    const auto revisits = [&](const workload::Step* step) { return revisitsRows(profile, *step); };
    if (const workload::Group& first = profile.phases[index];
        std::ranges::none_of(stepsOf(profile, first), revisits) &&
        (first.mix.empty() || std::ranges::all_of(ownStatementsOf(profile, profile.phases[index]),
                                                  &workload::OwnStatement::writes))) {
        return {};
    }
    std::vector<workload::Step> gets;
    gets.reserve(profile.tables.size());
    workload::RowNumbering numbering(profile.tables.size());
    for (std::size_t table = 0; table < profile.tables.size(); ++table) {
        gets.push_back({.action = workload::Action::Get, .table = table});
    }
    numbering.byTable = shared.numbering.byTable;
    const auto stream = FB_TRY(workload::PhaseStream::open(shared.workload, index, numbering));
    const auto client = FB_TRY(target.connect());
    for (workload::Transaction transaction;
         !control.stop && systemClock().now() < deadline && FB_TRY(stream->next(transaction));) {
        std::erase_if(transaction.statements,
                      [&](const workload::Statement& one) { return !revisits(one.step); });
        for (workload::Statement& statement : transaction.statements) {
            if (workload::writes(statement.step->action)) {
                statement.step = &gets[statement.step->table];
            }
        }
        std::erase_if(transaction.sql, [](const workload::BoundStatement& bound) {
            return bound.statement->writes;
        });
        if (transaction.statements.empty() && transaction.sql.empty()) {
            continue;
        }
        if (auto read = client->execute(transaction);
            !read && !(transaction.isOwnSql() && targets::isStatementError(read.error()))) {
            return Failure(std::move(read.error()));
        }
    }
    return {};
}

} // namespace

Status warmPreparedTarget(targets::Target& target, const PhaseClients::Shared& shared,
                          const std::string& scratch, const Control& control) {
    FB_TRY(target.drain());
    const TimePoint start = systemClock().now();
    const TimePoint deadline = start + fillingTime;
    // The kernel has the files only if the target would have put them there.
    if (target.hasDirectIo()) {
        dropFromKernelCache(scratch);
    } else {
        readIntoKernelCache(scratch, deadline);
    }
    const bool isWarm = FB_TRY(target.warmCache(deadline));
    const workload::Profile& profile = shared.workload.profile;
    if (profile.mainPhase > 0 &&
        !(isWarm && writes(profile, profile.phases[profile.mainPhase - 1]))) {
        FB_TRY(reread(target, shared, profile.mainPhase - 1,
                      std::min(systemClock().now() + rereadingTime, start + warmingTime), control));
    }
    return target.drain(); // A checkpoint interval begins now, as it does after any phase.
}

} // namespace fernbench::run
