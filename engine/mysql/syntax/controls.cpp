// The statements on transactions, on tables' locks and on their upkeep.
#include "engine/mysql/syntax/grammar.h"

namespace fernbench::mysql::syntax {
namespace {

void readStartOptions(Cursor& in, TransactionControl& control) {
    if (in.atEnd()) {
        return;
    }
    do {
        if (in.accept("with")) {
            in.expect("consistent");
            in.expect("snapshot");
            control.withSnapshot = true;
        } else {
            in.expect("read");
            if (control.isReadOnly == !in.at("only")) {
                in.reject();
            }
            control.isReadOnly = in.at("only");
            in.expectAny({"only", "write"});
        }
    } while (in.accept(","));
}

void readEndOptions(Cursor& in, TransactionControl& control) {
    if (in.accept("and")) {
        control.chains = !in.accept("no");
        in.expect("chain");
    }
    in.lackIfAt("release", "RELEASE after COMMIT or ROLLBACK");
    in.accept("no", "release");
}

LockTables::Wish readLockWish(Cursor& in) {
    LockTables::Wish wish{readTableName(in)};
    readTableAlias(in);
    if (in.accept("read")) {
        in.accept("local");
        return wish;
    }
    in.accept("low_priority");
    in.expect("write");
    in.accept("concurrent");
    wish.writes = true;
    return wish;
}

void readFlush(Cursor& in, Maintenance& flush) {
    if (in.acceptAny({"table", "tables"})) {
        if (in.atName()) {
            flush.tables = readList(in, readTableName);
        }
        in.lackIfAt("with", "FLUSH TABLES WITH READ LOCK");
        in.lackIfAt("for", "FLUSH TABLES FOR EXPORT");
        return;
    }
    // There are no such logs, accounts or caches, so nothing is left undone.
    do {
        in.acceptAny({"binary", "engine", "error", "general", "slow", "relay"});
        if (!in.acceptAny({"logs", "privileges", "hosts"})) {
            in.kind() == TokenKind::Word ? in.lack("FLUSH " + inCapitals(in.spelling()))
                                         : in.reject();
        }
    } while (in.accept(","));
}

} // namespace

TransactionControl readTransactionControl(Cursor& in) {
    using enum TransactionControl::Action;
    TransactionControl control;
    if (in.accept("begin")) {
        in.lackIfAt("not", "compound statements");
        in.accept("work");
    } else if (in.accept("start")) {
        if (in.atAny({"slave", "replica", "all", "group_replication"})) {
            in.lack("replication");
        }
        in.expect("transaction");
        readStartOptions(in, control);
    } else if (in.at("savepoint") || in.at("release")) {
        control.action = in.accept("release") ? Release : Savepoint;
        in.expect("savepoint");
        control.savepoint = in.name();
    } else {
        control.action = in.at("commit") ? Commit : Rollback;
        in.advance();
        in.accept("work");
        if (control.action == Rollback && in.accept("to")) {
            control.action = RollbackTo;
            in.accept("savepoint");
            control.savepoint = in.name();
        } else {
            readEndOptions(in, control);
        }
    }
    return control;
}

LockTables readLockTables(Cursor& in) {
    const bool unlocks = in.at("unlock");
    in.advance();
    in.lackIfAt("instance", "locking the instance");
    in.expectAny({"table", "tables"});
    if (unlocks) {
        return {};
    }
    LockTables lock{readList(in, readLockWish)};
    if (in.atAny({"wait", "nowait"})) {
        in.lack("WAIT or NOWAIT after LOCK TABLES");
    }
    return lock;
}

Maintenance readMaintenance(Cursor& in) {
    using enum Maintenance::Action;
    Maintenance upkeep;
    upkeep.action = in.at("analyze") ? Analyze
                    : in.at("check") ? Check
                    : in.at("flush") ? Flush
                                     : Optimize;
    in.advance();
    in.acceptAny({"local", "no_write_to_binlog"});
    if (upkeep.action == Flush) {
        readFlush(in, upkeep);
        return upkeep;
    }
    in.lackIfAt("view", "views");
    if (upkeep.action == Analyze && in.atAny({"select", "with", "update", "delete", "format"})) {
        in.lack("ANALYZE of a statement");
    }
    in.expectAny({"table", "tables"});
    upkeep.tables = readList(in, readTableName);
    if (upkeep.action == Analyze && in.atAny({"update", "drop", "persistent"})) {
        in.lack("histograms");
    }
    // Every check is a full one.
    while (upkeep.action == Check && !in.atEnd()) {
        if (!in.accept("for", "upgrade")) {
            in.expectAny({"quick", "fast", "medium", "extended", "changed"});
        }
    }
    return upkeep;
}

} // namespace fernbench::mysql::syntax
