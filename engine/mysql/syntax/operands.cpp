// Columns, variables, brackets and CASE.
#include "engine/base/text.h"
#include "engine/mysql/syntax/grammar.h"

#include <utility>

namespace fernbench::mysql::syntax {
namespace {

/// The rest of `a.b.c`.
void readQualified(Cursor& in, Expr& column) {
    for (int dots = 0; dots < 2 && in.accept("."); ++dots) {
        column.database = std::exchange(column.table, std::move(column.name));
        column.name = in.anyName();
    }
}

Expr readCase(Cursor& in) {
    Expr node = in.at("when") ? nodeOf(Form::Case) : nodeOf(Form::CaseOf, readExpression(in));
    in.expect("when");
    do {
        node.operands.push_back(readExpression(in));
        in.expect("then");
        node.operands.push_back(readExpression(in));
    } while (in.accept("when"));
    node.operands.push_back(in.accept("else") ? readExpression(in) : Expr());
    in.expect("end");
    return node;
}

Expr readColumnArgument(Cursor& in, Form form) {
    const Level level(in);
    in.advance();
    in.expect("(");
    Expr node = nodeOf(form, readColumn(in));
    in.expect(")");
    return node;
}

Expr readExists(Cursor& in) {
    in.expect("(");
    Expr node{.form = Form::Exists, .query = std::make_shared<Query>(readQuery(in))};
    in.expect(")");
    return node;
}

Expr readLeadingInterval(Cursor& in) {
    const Level level(in);
    Expr interval = readInterval(in);
    if (interval.form != Form::Interval) {
        return interval;
    }
    in.expect("+");
    return callOf("date_add", readOperand(in, Precedence::Not), std::move(interval));
}

Expr readReserved(Cursor& in) {
    if (in.accept("case")) {
        return readCase(in);
    }
    if (in.accept("exists")) {
        return readExists(in);
    }
    if (in.at("interval")) {
        return readLeadingInterval(in);
    }
    if (in.at("default") || in.at("values")) {
        return readColumnArgument(in, in.at("default") ? Form::Default : Form::InsertedValue);
    }
    in.lackIfAt("match", "MATCH ... AGAINST");
    const bool needsNoBrackets =
        in.atAny({"current_date", "current_time", "current_timestamp", "current_user", "localtime",
                  "localtimestamp", "utc_date", "utc_time", "utc_timestamp"});
    if (!needsNoBrackets && !in.atAny({"if", "left", "right", "insert", "replace", "repeat", "mod",
                                       "char", "convert", "row_number"})) {
        in.reject();
        return {};
    }
    std::string name(in.spelling());
    in.advance();
    return needsNoBrackets && !in.at("(") ? callOf(name) : readCall(in, std::move(name));
}

Expr readJsonPath(Cursor& in, Expr column, const char* start) {
    const Level level(in);
    in.sink();
    const bool unquotes = in.at("->>");
    in.advance();
    const std::string_view path = in.written();
    Expr call =
        callOf("json_extract", std::move(column), literalOf(stringConstant(in.string()), path));
    call.source = in.since(start);
    return unquotes ? callOf("json_unquote", std::move(call)) : std::move(call);
}

/// A column or a call.
Expr readNamed(Cursor& in) {
    const char* start = in.position();
    if (in.at("value") && in.nextIs("(")) {
        return readColumnArgument(in, Form::InsertedValue);
    }
    if ((in.at("next") || in.at("previous")) && in.nextIs("value")) {
        in.lack("sequences");
    }
    Expr node{.form = Form::Column, .name = in.anyName()};
    if (in.at("(")) {
        return readCall(in, lowered(node.name));
    }
    if (in.at(".")) {
        readQualified(in, node);
        in.lackIfAt("(", "stored functions");
    }
    if (in.at("->") || in.at("->>")) {
        node.source = in.since(start);
        return readJsonPath(in, std::move(node), start);
    }
    return node;
}

Expr readUnbracketed(Cursor& in) {
    if (in.at("?")) {
        return {.form = Form::Parameter, .position = in.parameter()};
    }
    if (in.at("@")) {
        Expr variable = readVariableName(in);
        in.lackIfAt(":=", "assigning a variable within an expression");
        return variable;
    }
    if (in.atName() || (in.kind() == TokenKind::Word && in.rest().starts_with('.'))) {
        return readNamed(in);
    }
    in.lackIfAt("{", "ODBC's escapes in braces");
    return readReserved(in);
}

/// A user variable's name may hold dots and start with a digit, so it may be several tokens.
std::string readVariableWord(Cursor& in) {
    if (!in.isAdjacent()) {
        in.reject();
    }
    if (in.kind() == TokenKind::String || in.kind() == TokenKind::QuotedName) {
        return lowered(in.nameOrString());
    }
    const char* start = in.position();
    while (in.isAdjacent() &&
           (in.kind() == TokenKind::Word || in.kind() == TokenKind::Number || in.at("."))) {
        in.advance();
    }
    if (in.since(start).empty() || !utf8Length(in.since(start))) {
        in.reject();
    }
    return lowered(in.since(start));
}

} // namespace

Expr readPrimary(Cursor& in) {
    const char* start = in.position();
    if (!in.at("(")) {
        Expr node = readUnbracketed(in);
        node.source = in.since(start);
        return node;
    }
    std::vector<Expr> list = readBracketed(in);
    Expr node = list.size() == 1 ? std::move(list[0])
                                 : Expr{.form = Form::Row, .operands = std::move(list)};
    // MySQL names a result's column after these alone, whatever brackets they have.
    if (node.form != Form::Literal && node.form != Form::Column) {
        node.source = in.since(start);
    }
    return node;
}

// Whether `((SELECT 1)` begins an expression or a query shows only after it. Reading on from there,
// rather than going back, keeps the time linear.
std::vector<Expr> readBracketed(Cursor& in) {
    const char* start = in.position();
    in.expect("(");
    std::vector<Expr> list;
    if (atQuery(in)) {
        list.push_back({.form = Form::Subquery, .query = std::make_shared<Query>(readQuery(in))});
        in.expect(")");
        list[0].source = in.since(start);
        return list;
    }
    list = readList(in, readExpression);
    if (list.size() == 1 && list[0].form == Form::Subquery && atQueryTail(in)) {
        readQueryTail(in, list[0].query);
    }
    in.expect(")");
    return list;
}

Expr readColumn(Cursor& in) {
    const char* start = in.position();
    in.countNodes(1);
    Expr column{.form = Form::Column,
                .name = in.rest().starts_with('.') ? in.anyName() : in.name()};
    readQualified(in, column);
    column.source = in.since(start);
    return column;
}

std::optional<int> qualifiersOfStar(const Cursor& in) {
    if (in.at("*")) {
        return 0;
    }
    schema::Scanner ahead = in.ahead();
    for (int names = 1; names <= 2 && ahead.next().text == "."; ++names) {
        if (ahead.next().text == "*") {
            return names;
        }
    }
    return std::nullopt;
}

Expr readVariableName(Cursor& in) {
    const char* start = in.position();
    in.expect("@");
    Expr variable{.form = Form::UserVariable};
    if (in.isAdjacent() && in.accept("@")) {
        variable.form = Form::SystemVariable;
        if (in.atAny({"global", "session", "local", "persist", "persist_only"}) && in.nextIs(".")) {
            if (in.spelling().starts_with("persist")) {
                in.lack("persisted variables");
            }
            variable.scope = in.at("global") ? VariableScope::Global : VariableScope::Session;
            in.advance();
            in.advance();
        }
    }
    variable.name = readVariableWord(in);
    variable.source = in.since(start);
    return variable;
}

std::string readCharacterName(Cursor& in) {
    return lowered(in.at("binary") ? in.anyName() : in.nameOrString());
}

} // namespace fernbench::mysql::syntax
