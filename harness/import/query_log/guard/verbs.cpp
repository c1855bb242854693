// The kinds of statement that may run, and the reasons against the others.
#include "harness/import/query_log/guard/passes.h"

namespace fernbench::workload::guard {
namespace {

/// By a statement's verb, or by what it would create, change or show.
LeftOut reasonAgainst(const SqlToken& word) {
    if (word.isAny({"use", "database", "schema"})) {
        return LeftOut::WholeSchema;
    }
    if (word.isAny({"databases", "schemas"})) {
        return LeftOut::OtherSchema;
    }
    if (word.isAny({"grant", "grants", "revoke", "user", "role", "privileges"})) {
        return LeftOut::Accounts;
    }
    if (word.isAny({"load", "import", "clone", "backup", "tablespace", "undo", "logfile"})) {
        return LeftOut::Files;
    }
    if (word.isAny({"install", "uninstall", "plugins"})) {
        return LeftOut::Plugins;
    }
    if (word.isAny({"change", "stop", "purge", "binlog", "binary", "master", "slave", "replica",
                    "replicas", "relaylog", "group_replication"})) {
        return LeftOut::Replication;
    }
    if (word.isAny({"call", "procedure", "function", "trigger", "triggers", "event", "events",
                    "package"})) {
        return LeftOut::Program;
    }
    if (word.isAny({"prepare", "execute", "deallocate"})) {
        return LeftOut::Prepared;
    }
    if (word.isAny({"flush", "kill", "shutdown", "restart", "reset", "xa", "cache", "server",
                    "instance", "resource", "global", "processlist", "engine"})) {
        return LeftOut::Server;
    }
    return LeftOut::Unknown;
}

LeftOut expectEnd(const Reading& reading) {
    return reading.atEnd() ? LeftOut::No : reasonAgainst(reading.token());
}

bool startsQuery(const Reading& reading) {
    return reading.atAny(
        {"select", "insert", "update", "delete", "replace", "with", "(", "table", "values"});
}

/// A view runs with its definer's rights, and that account is not ours.
void eraseDefiner(Reading& reading) {
    const SqlToken first = reading.take();
    reading.accept("=");
    reading.advance();
    if (reading.accept("(")) {
        reading.accept(")");
    } else if (reading.token().kind == TokenKind::Variable && reading.take().is("@")) {
        reading.advance();
    }
    reading.eraseSince(first);
}

/// After CREATE, ALTER, DROP or RENAME.
LeftOut checkDefinition(Reading& reading) {
    reading.skipAny({"or", "replace", "temporary", "online", "ignore", "unique", "fulltext",
                     "spatial", "vector", "aggregate", "algorithm", "=", "undefined", "merge",
                     "temptable"});
    if (reading.at("definer")) {
        eraseDefiner(reading);
    }
    if (reading.accept("sql")) {
        reading.skipAny({"security", "definer", "invoker"});
    }
    return reading.acceptAny({"table", "tables", "index", "view", "sequence"})
               ? checkRest(reading, Place::Definition)
               : reasonAgainst(reading.token());
}

LeftOut checkExplain(Reading& reading) {
    reading.skipAny({"analyze", "extended", "partitions"});
    if (reading.accept("format")) {
        reading.skipAny({"=", "json", "tree", "traditional"});
    }
    if (startsQuery(reading)) {
        return checkRest(reading, Place::Values);
    }
    FB_GUARD(checkTableName(reading));
    reading.advance(); // A column, perhaps.
    return expectEnd(reading);
}

LeftOut checkShownTables(Reading& reading, bool namesTable) {
    if (namesTable) {
        reading.acceptAny({"from", "in"});
        FB_GUARD(checkTableName(reading));
    }
    if (!reading.atAny({"from", "in"})) {
        return reading.isElsewhere && !namesTable ? LeftOut::OtherSchema : LeftOut::No;
    }
    const SqlToken first = reading.take();
    if (!reading.isOwnSchema(reading.take())) {
        return LeftOut::OtherSchema;
    }
    reading.eraseSince(first);
    return LeftOut::No;
}

LeftOut checkShow(Reading& reading) {
    reading.skipAny({"full", "extended", "session", "local"});
    if (reading.accept("create")) {
        if (!reading.acceptAny({"table", "view"})) {
            return reasonAgainst(reading.token());
        }
        FB_GUARD(checkTableName(reading));
    } else if (reading.accept("tables") || (reading.accept("table") && reading.accept("status"))) {
        FB_GUARD(checkShownTables(reading, false));
    } else if (reading.acceptAny({"columns", "fields", "index", "indexes", "keys"})) {
        FB_GUARD(checkShownTables(reading, true));
    } else if (reading.accept("count")) {
        reading.skipAny({"(", "*", ")", "warnings", "errors"});
    } else if (reading.accept("character")) {
        reading.accept("set");
    } else if (!reading.acceptAny({"warnings", "errors", "variables", "status", "collation",
                                   "charset", "engines"})) {
        return reasonAgainst(reading.token());
    }
    return reading.atAny({"like", "where", "limit"}) ? checkRest(reading, Place::Values)
                                                     : expectEnd(reading);
}

/// `COMMIT RELEASE` would end the session, and `BEGIN NOT ATOMIC` is a program.
LeftOut checkTransaction(Reading& reading) {
    reading.skipAny({"work", "transaction", "read", "only", "write", "with", "consistent",
                     "snapshot", ",", "and", "chain"});
    while (reading.accept("no")) {
        reading.acceptAny({"chain", "release"});
    }
    if (reading.accept("to")) {
        reading.accept("savepoint");
        reading.advance();
    }
    return expectEnd(reading);
}

} // namespace

LeftOut checkStatement(Reading& reading) {
    if (reading.atEnd()) {
        return LeftOut::Empty;
    }
    if (startsQuery(reading) || reading.at("do")) {
        return checkRest(reading, Place::Values);
    }
    const SqlToken verb = reading.take();
    if (verb.isAny({"begin", "commit", "rollback", "start"})) {
        return checkTransaction(reading);
    }
    if (verb.is("set")) {
        return checkSettings(reading);
    }
    if (verb.is("savepoint") || (verb.is("release") && reading.accept("savepoint"))) {
        reading.advance();
        return expectEnd(reading);
    }
    if (verb.isAny({"create", "alter", "drop", "rename"})) {
        return checkDefinition(reading);
    }
    if (verb.is("show")) {
        return checkShow(reading);
    }
    if (verb.isAny({"explain", "describe", "desc"})) {
        return checkExplain(reading);
    }
    if (verb.is("truncate")) {
        reading.accept("table");
        return checkRest(reading, Place::Definition);
    }
    if (verb.isAny({"lock", "unlock", "analyze", "optimize", "check", "checksum", "repair"})) {
        reading.acceptAny({"no_write_to_binlog", "local"});
        if (!reading.acceptAny({"table", "tables"})) {
            return reasonAgainst(reading.token());
        }
        return reading.atEnd() ? LeftOut::No : checkRest(reading, Place::Definition);
    }
    return reasonAgainst(verb);
}

} // namespace fernbench::workload::guard
