#include "engine/mysql/transaction/session_transaction.h"

#include "engine/base/text.h"
#include "engine/mysql/transaction/locked_tables.h"

#include <algorithm>
#include <map>

namespace fernbench::mysql {
namespace {

/// Every dump turns `unique_checks` off, and InnoDB then still finds most duplicates. So only a
/// session that has also asked for blind writes is spared the reads.
bool checksInserts(const Variables& variables) {
    return variables.uniqueChecks || !variables.blindUpserts;
}

/// Some clients know these two errors by their text.
Status inMysqlWords(Status outcome) {
    if (!outcome && outcome.error().isRetryable()) {
        outcome.error().message =
            outcome.error().code == ErrorCode::Deadlock
                ? "Deadlock found when trying to get lock; try restarting transaction"
                : "Lock wait timeout exceeded; try restarting transaction";
    }
    return outcome;
}

Failure readOnlyRefusal() {
    return refuse(Errno::ReadOnlyTransaction,
                  "Cannot execute statement in a READ ONLY transaction");
}

} // namespace

struct SessionTransaction::State {
    using Action = syntax::TransactionControl::Action;

    struct Characteristics {
        Isolation isolation = Isolation::RepeatableRead;
        bool isReadOnly = false;
    };

    State(const Catalog& sharedCatalog, Context& ownContext)
        : catalog(sharedCatalog), context(ownContext),
          holder(sharedCatalog.database(), [&ownContext] { return ownContext.mayGoOn(); }) {}

    /// Of the open transaction, or else of the next.
    Characteristics characteristics() const {
        return open.value_or(
            Characteristics{nextIsolation.value_or(context.variables.isolation),
                            nextIsReadOnly.value_or(context.variables.isReadOnly)});
    }

    void noteUse() {
        isUsed = true;
        if (!open && !context.variables.autocommit) {
            open = characteristics();
        }
    }

    bool pinsItsView() const { return open && open->isolation == Isolation::RepeatableRead; }

    void pinView() {
        pinned = catalog.database().store().snapshot();
        if (changes) {
            changes->pin(*pinned);
        }
    }

    table::Transaction& madeChanges() {
        if (!changes) {
            changes.emplace(holder);
            if (pinned) {
                changes->pin(*pinned);
            }
        }
        return *changes;
    }

    /// Rolls back what has not been committed.
    void end() {
        changes.reset();
        pinned.reset();
        statementView.reset();
        statementStart.reset();
        savepoints.clear();
        savepointNames.clear();
        open.reset();
        nextIsolation.reset();
        nextIsReadOnly.reset();
        isUsed = false;
    }

    Status commit() {
        // Old views are let go before the wait for the disk, since they hold on to memory.
        pinned.reset();
        statementView.reset();
        Status committed = changes ? std::move(*changes).commit() : Status();
        end();
        return committed;
    }

    Status begin(const syntax::TransactionControl& statement) {
        FB_TRY(open ? commit() : Status());
        locked.unlock();
        open = characteristics();
        open->isReadOnly = statement.isReadOnly.value_or(open->isReadOnly);
        if (statement.withSnapshot && pinsItsView()) {
            pinView();
        }
        return {};
    }

    Status finish(const syntax::TransactionControl& statement) {
        const Characteristics chained = characteristics();
        if (statement.action == Action::Commit) {
            FB_TRY(commit());
        } else {
            end();
        }
        if (statement.chains) {
            locked.unlock();
            open = chained;
        }
        return {};
    }

    /// Outside a transaction, it ends with its own statement.
    void setSavepoint(const std::string& name) {
        if (!open && context.variables.autocommit) {
            return;
        }
        open = characteristics();
        if (const auto older = savepoints.find(name); older != savepoints.end()) {
            changes->release(older->second);
            savepointNames.erase(older->second);
        }
        const table::Savepoint savepoint = madeChanges().setSavepoint();
        savepoints[name] = savepoint;
        savepointNames[savepoint] = name;
    }

    /// Both ROLLBACK TO and RELEASE end the later ones.
    Status returnToSavepoint(const syntax::TransactionControl& statement) {
        const auto found = savepoints.find(lowered(statement.savepoint));
        if (found == savepoints.end()) {
            return refuse(Errno::DoesNotExist, "SAVEPOINT {} does not exist", statement.savepoint);
        }
        const table::Savepoint savepoint = found->second;
        const bool releases = statement.action == Action::Release;
        for (auto later = releases ? savepointNames.find(savepoint)
                                   : savepointNames.upper_bound(savepoint);
             later != savepointNames.end(); later = savepointNames.erase(later)) {
            changes->release(later->first);
            savepoints.erase(later->second);
        }
        return releases ? Status() : changes->rollbackTo(savepoint);
    }

    const Catalog& catalog;
    Context& context;
    table::LockHolder holder;
    LockedTables locked{holder};
    std::optional<Isolation> nextIsolation;
    std::optional<bool> nextIsReadOnly;

    // Of the transaction.
    std::optional<Characteristics> open;
    std::optional<ft::Snapshot> pinned;
    std::optional<table::Transaction> changes; ///< Made by its first lock, write or savepoint.
    std::map<std::string, table::Savepoint> savepoints; ///< By their names in lower case.
    std::map<table::Savepoint, std::string> savepointNames;

    // Of the statement.
    bool isUsed = false; ///< Whether it has taken a view or the writer.
    std::optional<ft::Snapshot> statementView;
    std::optional<table::Savepoint> statementStart; ///< If it writes in an open transaction.
};

SessionTransaction::SessionTransaction(const Catalog& catalog, Context& context)
    : state_(std::make_unique<State>(catalog, context)) {}
SessionTransaction::~SessionTransaction() = default;

bool SessionTransaction::isOpen() const {
    return state_->open.has_value();
}

bool SessionTransaction::isWaitedFor() const {
    return state_->holder.isWaitedFor();
}

Status SessionTransaction::control(const syntax::TransactionControl& statement) {
    switch (statement.action) {
    case State::Action::Begin:
        return state_->begin(statement);
    case State::Action::Commit:
    case State::Action::Rollback:
        return state_->finish(statement);
    case State::Action::Savepoint:
        state_->setSavepoint(lowered(statement.savepoint));
        return {};
    case State::Action::RollbackTo:
    case State::Action::Release:
        break;
    }
    return state_->returnToSavepoint(statement);
}

Status SessionTransaction::lockTables(const syntax::LockTables& statement) {
    State& state = *state_;
    if (statement.tables.empty() && state.locked.empty()) {
        return {};
    }
    if (state.characteristics().isReadOnly &&
        std::ranges::any_of(statement.tables, &syntax::LockTables::Wish::writes)) {
        return readOnlyRefusal();
    }
    FB_TRY(commit());
    const Variables& variables = state.context.variables;
    state.holder.setTimeout(std::min(variables.lockWait, variables.tableLockWait));
    return inMysqlWords(state.locked.lock(statement, state.catalog, state.context.database));
}

bool SessionTransaction::hasLockedTables() const {
    return !state_->locked.empty();
}

void SessionTransaction::forgetTable(const TableInfo& table) {
    state_->locked.forget(table);
}

Status SessionTransaction::commit() {
    return isOpen() ? state_->commit() : Status();
}

void SessionTransaction::reset() {
    state_->end();
    state_->locked.unlock();
}

Status SessionTransaction::setForNext(std::optional<Isolation> isolation,
                                      std::optional<bool> isReadOnly) {
    if (isOpen()) {
        return refuse(Errno::TransactionUnderWay, "Transaction characteristics can't be changed "
                                                  "while a transaction is in progress");
    }
    state_->nextIsolation = isolation ? isolation : state_->nextIsolation;
    state_->nextIsReadOnly = isReadOnly ? isReadOnly : state_->nextIsReadOnly;
    return {};
}

Status SessionTransaction::mayUse(const TableInfo& table, bool writes) const {
    State& state = *state_;
    if (writes && state.characteristics().isReadOnly) {
        return readOnlyRefusal();
    }
    FB_TRY(state.locked.permit(table, writes));
    state.holder.setTimeout(state.context.variables.lockWait);
    return state.holder.awaitReadable(*table.table);
}

Result<ft::Snapshot> SessionTransaction::readView() {
    State& state = *state_;
    state.noteUse();
    if (!state.pinsItsView()) {
        if (!state.statementView) {
            state.statementView = FB_TRY(latestView());
        }
        return *state.statementView;
    }
    if (!state.pinned) {
        state.pinView();
    }
    return state.changes ? state.changes->pinnedSnapshot() : *state.pinned;
}

Result<ft::Snapshot> SessionTransaction::latestView() {
    State& state = *state_;
    state.noteUse();
    return state.changes ? state.changes->snapshot() : state.catalog.database().store().snapshot();
}

table::Transaction& SessionTransaction::writer(Duration longestWait) {
    State& state = *state_;
    state.noteUse();
    table::Transaction& changes = state.madeChanges();
    if (state.open && !state.statementStart) {
        state.statementStart = changes.setSavepoint();
    }
    state.holder.setTimeout(std::min(state.context.variables.lockWait, longestWait));
    changes.setUniqueChecks(checksInserts(state.context.variables));
    return changes;
}

Status SessionTransaction::endStatement(Status outcome) {
    State& state = *state_;
    const bool wasUsed = std::exchange(state.isUsed, false);
    if (!state.open && outcome) {
        return wasUsed ? state.commit() : Status();
    }
    state.statementView.reset();
    bool endsAll = state.open ? !outcome && outcome.error().code == ErrorCode::Deadlock : wasUsed;
    if (const auto start = std::exchange(state.statementStart, std::nullopt)) {
        endsAll = endsAll || (!outcome && !state.changes->rollbackTo(*start));
        state.changes->release(*start);
    }
    if (endsAll) {
        state.end();
    }
    return inMysqlWords(std::move(outcome));
}

} // namespace fernbench::mysql
