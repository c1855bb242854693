#include "engine/mysql/syntax/parser.h"

#include "engine/base/text.h"
#include "engine/mysql/syntax/grammar.h"

namespace fernbench::mysql::syntax {
namespace {

struct LackedWord {
    std::string_view word;
    std::string_view construct;
};

/// By their first words.
constexpr auto lackedStatements = std::to_array<LackedWord>({
    {"backup", "BACKUP"},
    {"binlog", "BINLOG"},
    {"cache", "CACHE INDEX"},
    {"call", "CALL"},
    {"case", "compound statements"},
    {"change", "replication"},
    {"checksum", "CHECKSUM TABLE"},
    {"clone", "CLONE"},
    {"deallocate", "DEALLOCATE PREPARE"},
    {"execute", "EXECUTE as a statement"},
    {"for", "compound statements"},
    {"get", "GET DIAGNOSTICS"},
    {"grant", "GRANT"},
    {"handler", "HANDLER"},
    {"help", "HELP"},
    {"if", "compound statements"},
    {"import", "IMPORT TABLE"},
    {"install", "INSTALL"},
    {"load", "LOAD DATA"},
    {"loop", "compound statements"},
    {"prepare", "PREPARE as a statement"},
    {"purge", "PURGE BINARY LOGS"},
    {"repair", "REPAIR TABLE"},
    {"repeat", "compound statements"},
    {"reset", "RESET"},
    {"resignal", "RESIGNAL"},
    {"restart", "RESTART"},
    {"revoke", "REVOKE"},
    {"shutdown", "SHUTDOWN"},
    {"signal", "SIGNAL"},
    {"stop", "replication"},
    {"uninstall", "UNINSTALL"},
    {"while", "compound statements"},
    {"xa", "XA transactions"},
});

/// By the word after CREATE, ALTER, DROP or RENAME.
constexpr auto lackedObjects = std::to_array<LackedWord>({
    {"aggregate", "stored functions"},
    {"algorithm", "views"},
    {"definer", "views, triggers, events or routines"},
    {"event", "events"},
    {"function", "stored functions"},
    {"instance", "ALTER INSTANCE"},
    {"logfile", "tablespaces"},
    {"package", "packages"},
    {"prepare", "DROP PREPARE"},
    {"procedure", "stored procedures"},
    {"resource", "resource groups"},
    {"role", "roles"},
    {"sequence", "sequences"},
    {"server", "servers"},
    {"sql", "views"},
    {"tablespace", "tablespaces"},
    {"trigger", "triggers"},
    {"undo", "tablespaces"},
    {"user", "user accounts"},
    {"view", "views"},
});

void lackIfAmong(Cursor& in, std::span<const LackedWord> words) {
    for (const LackedWord& lacked : words) {
        in.lackIfAt(lacked.word, lacked.construct);
    }
}

Definition readDefinition(Cursor& in) {
    const char* start = in.outerPosition();
    const bool namesObject = !in.at("truncate");
    in.advance();
    if (namesObject) {
        in.accept("or", "replace");
        lackIfAmong(in, lackedObjects);
    }
    while (!in.atEnd()) {
        in.kind() == TokenKind::Unclosed ? in.reject() : in.advance();
    }
    return {trimmed({start, in.position()})};
}

Kill readKill(Cursor& in) {
    in.advance();
    in.acceptAny({"hard", "soft"});
    const bool isQueryOnly = in.at("query");
    in.acceptAny({"query", "connection"});
    if (in.atAny({"id", "user"}) && !in.nextIs("(")) {
        in.lack("KILL by a query's id or by a user");
    }
    return {readExpression(in), isQueryOnly};
}

bool atRetrieval(const Cursor& in) {
    return in.at("select") || in.atAny({"(", "with", "table", "values"});
}

/// Those that can be explained.
bool readSearch(Cursor& in, Statement& statement) {
    if (atRetrieval(in)) {
        std::vector<std::string> into;
        statement.body = Retrieval{readQuery(in, &into), std::move(into)};
    } else if (in.at("update")) {
        statement.body = readUpdate(in);
    } else if (in.at("delete")) {
        statement.body = readDelete(in);
    } else {
        return false;
    }
    return true;
}

/// EXPLAIN and DESCRIBE are one.
void readExplanation(Cursor& in, Statement& statement) {
    if (in.accept("format", "=") && !in.accept("traditional")) {
        in.lack("EXPLAIN in another format");
    }
    if (in.atAny({"extended", "partitions"}) && in.peek().kind == TokenKind::Word) {
        in.advance();
    }
    if (in.atAny({"analyze", "insert", "replace", "for"})) {
        in.lack("EXPLAIN " + inCapitals(in.spelling()));
    }
    statement.isExplained = readSearch(in, statement);
    if (!statement.isExplained) {
        Show show{.what = "columns", .subject = readTableName(in)};
        if (!in.atEnd()) {
            show.like = in.nameOrString();
        }
        statement.body = std::move(show);
    }
}

void readStatement(Cursor& in, Statement& statement) {
    if (readSearch(in, statement)) {
        return;
    }
    if (in.at("insert") || in.at("replace")) {
        statement.body = readInsert(in);
    } else if (in.atAny({"begin", "commit", "start", "rollback", "savepoint", "release"})) {
        statement.body = readTransactionControl(in);
    } else if (in.at("set")) {
        statement.body = readSet(in);
    } else if (in.at("show")) {
        statement.body = readShow(in);
    } else if (in.atAny({"create", "alter", "drop", "rename", "truncate"})) {
        statement.body = readDefinition(in);
    } else if (in.atAny({"lock", "unlock"})) {
        statement.body = readLockTables(in);
    } else if (in.atAny({"analyze", "check", "optimize", "flush"})) {
        statement.body = readMaintenance(in);
    } else if (in.acceptAny({"explain", "describe", "desc"})) {
        readExplanation(in, statement);
    } else if (in.accept("use")) {
        statement.body = Use{in.name()};
    } else if (in.accept("do")) {
        statement.body = Do{readList(in, readExpression)};
    } else if (in.at("kill")) {
        statement.body = readKill(in);
    } else {
        lackIfAmong(in, lackedStatements);
    }
}

} // namespace

std::string inCapitals(std::string_view word) {
    std::string capitals(word);
    for (char& c : capitals) {
        c = isLetter(c) ? static_cast<char>(c & ~0x20) : c;
    }
    return capitals;
}

Result<Statement> parse(std::string_view& text, const SqlMode& mode) {
    if (text.find_first_not_of(" \t\r\n;") == std::string_view::npos) {
        text = {};
        return refuse(Errno::EmptyQuery, "Query was empty");
    }
    Cursor in(text, mode);
    Result<Statement> statement(tl::in_place);
    readStatement(in, *statement);
    if (!in.atEnd()) {
        in.reject();
    }
    std::string_view rest;
    while (in.at(";")) {
        const bool isInComment = in.outerPosition() != in.position();
        rest = in.rest();
        in.advance();
        if (isInComment && !in.atEnd()) {
            in.reject();
        }
    }
    text = in.kind() == TokenKind::End ? text.substr(text.size()) : rest;
    statement->parameterCount = in.parameterCount();
    if (in.hasFailed()) {
        statement = in.failure();
    }
    return statement;
}

} // namespace fernbench::mysql::syntax
