// SHOW.
#include "engine/mysql/syntax/grammar.h"

namespace fernbench::mysql::syntax {
namespace {

enum class Follows : std::uint8_t { Nothing, Filter, Database, Table, Limit };

struct ShowSyntax {
    std::string_view first;
    std::string_view second; ///< Empty if it has one word.
    std::string_view what;
    Follows follows = Follows::Nothing;
};

constexpr auto showSyntaxes = std::to_array<ShowSyntax>({
    {"databases", "", "databases", Follows::Filter},
    {"schemas", "", "databases", Follows::Filter},
    {"tables", "", "tables", Follows::Database},
    {"table", "status", "table status", Follows::Database},
    {"open", "tables", "open tables", Follows::Database},
    {"triggers", "", "triggers", Follows::Database},
    {"events", "", "events", Follows::Database},
    {"columns", "", "columns", Follows::Table},
    {"fields", "", "columns", Follows::Table},
    {"index", "", "index", Follows::Table},
    {"indexes", "", "index", Follows::Table},
    {"keys", "", "index", Follows::Table},
    {"variables", "", "variables", Follows::Filter},
    {"status", "", "status", Follows::Filter},
    {"warnings", "", "warnings", Follows::Limit},
    {"errors", "", "errors", Follows::Limit},
    {"processlist", "", "processlist"},
    {"engines", "", "engines"},
    {"storage", "engines", "engines"},
    {"character", "set", "character set", Follows::Filter},
    {"char", "set", "character set", Follows::Filter},
    {"charset", "", "character set", Follows::Filter},
    {"collation", "", "collation", Follows::Filter},
    {"plugins", "", "plugins"},
    {"privileges", "", "privileges"},
    {"grants", "", "grants"},
    {"function", "status", "function status", Follows::Filter},
    {"procedure", "status", "procedure status", Follows::Filter},
    {"package", "status", "package status", Follows::Filter},
    {"master", "status", "master status"},
    {"binlog", "status", "master status"},
    {"slave", "status", "slave status"},
    {"replica", "status", "slave status"},
    {"binary", "logs", "binary logs"},
    {"master", "logs", "binary logs"},
});

void readShowFilter(Cursor& in, Show& show) {
    if (in.accept("like")) {
        in.lackIfAt("?", "a parameter after SHOW ... LIKE");
        show.like = in.string();
    } else {
        show.where = readWhere(in);
    }
}

void readShowClauses(Cursor& in, Follows follows, Show& show) {
    if (follows == Follows::Limit) {
        show.limit = readLimit(in);
        return;
    }
    if (follows == Follows::Table) {
        in.expectAny({"from", "in"});
        show.subject = readTableName(in);
    }
    if (follows >= Follows::Database && in.acceptAny({"from", "in"})) {
        show.subject.database = in.name();
    }
    if (follows != Follows::Nothing) {
        readShowFilter(in, show);
    }
}

void readShowCreate(Cursor& in, Show& show) {
    if (in.accept("table")) {
        show.what = "create table";
        show.subject = readTableName(in);
    } else if (in.acceptAny({"database", "schema"})) {
        show.what = "create database";
        show.saysIfNotExists = in.accept("if", "not");
        if (show.saysIfNotExists) {
            in.expect("exists");
        }
        show.subject.database = in.name();
    } else if (in.atAny({"view", "trigger", "procedure", "function", "event", "user", "sequence",
                         "package", "server"})) {
        in.lack("SHOW CREATE " + inCapitals(in.spelling()));
    } else {
        in.reject();
    }
}

/// Those that `showSyntaxes` cannot tell.
void readIrregularShow(Cursor& in, Show& show) {
    if (in.accept("create")) {
        readShowCreate(in, show);
    } else if (in.accept("count", "(")) {
        in.expect("*");
        in.expect(")");
        show.what = in.at("errors") ? "error count" : "warning count";
        in.expectAny({"warnings", "errors"});
    } else if (in.accept("engine")) {
        show.what = "engine status";
        show.subject.name = in.nameOrString();
        in.lackIfAt("mutex", "SHOW ENGINE ... MUTEX");
        in.expect("status");
    } else if (in.accept("package", "body")) {
        show.what = "package body status";
        in.expect("status");
        readShowFilter(in, show);
    } else if (in.atAny({"all",
                         "analyze",
                         "authors",
                         "binary",
                         "binlog",
                         "client_statistics",
                         "contributors",
                         "explain",
                         "extended",
                         "function",
                         "index_statistics",
                         "locales",
                         "procedure",
                         "profile",
                         "profiles",
                         "query_response_time",
                         "relaylog",
                         "replica",
                         "replicas",
                         "slave",
                         "table_statistics",
                         "user_statistics",
                         "user_variables",
                         "wsrep_membership",
                         "wsrep_status"})) {
        in.lack("SHOW " + inCapitals(in.spelling()));
    } else {
        in.reject();
    }
}

} // namespace

Show readShow(Cursor& in) {
    Show show;
    in.advance();
    show.isFull = in.accept("full");
    if (in.atAny({"global", "session", "local"})) {
        show.scope = in.at("global") ? VariableScope::Global : VariableScope::Session;
        in.advance();
        if (!in.atAny({"variables", "status"})) {
            in.reject();
        }
    }
    for (const ShowSyntax& form : showSyntaxes) {
        if (form.second.empty() ? in.accept(form.first) : in.accept(form.first, form.second)) {
            show.what = form.what;
            readShowClauses(in, form.follows, show);
            if (show.what == "grants" && in.accept("for", "current_user")) {
                in.accept("(", ")");
            }
            if (in.at("for") || in.at("soname")) {
                in.fail(
                    unsupported("SHOW {} {}", inCapitals(show.what), inCapitals(in.spelling())));
            }
            return show;
        }
    }
    readIrregularShow(in, show);
    return show;
}

} // namespace fernbench::mysql::syntax
