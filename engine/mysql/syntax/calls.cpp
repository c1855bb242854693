// Calls of functions, and the special spellings that some of them have.
#include "engine/mysql/syntax/grammar.h"

#include <utility>

namespace fernbench::mysql::syntax {
namespace {

bool isAmong(std::string_view name, Spellings names) {
    return std::ranges::find(names, name) != names.end();
}

Expr readUnit(Cursor& in, bool mayBeCompound) {
    constexpr std::string_view odbcPrefix = "sql_tsi_";
    Expr unit{.form = Form::Unit, .name = std::string(in.spelling()), .source = in.written()};
    if (unit.name.starts_with(odbcPrefix)) {
        unit.name.erase(0, odbcPrefix.size());
    }
    if (!isAmong(unit.name, {"microsecond", "second", "minute", "hour", "day", "week", "month",
                             "quarter", "year"}) &&
        !(mayBeCompound &&
          in.atAny({"second_microsecond", "minute_microsecond", "minute_second", "hour_microsecond",
                    "hour_second", "hour_minute", "day_microsecond", "day_second", "day_minute",
                    "day_hour", "year_month"}))) {
        in.reject();
    }
    in.countNodes(1);
    in.advance();
    return unit;
}

void addArgument(Cursor& in, Expr& call) {
    call.operands.push_back(readExpression(in));
}

void addFurtherArguments(Cursor& in, Expr& call) {
    while (in.accept(",")) {
        addArgument(in, call);
    }
}

void readCastArguments(Cursor& in, Expr& call) {
    Expr operand = readExpression(in);
    const bool isConvert = call.name == "convert";
    if (isConvert && in.accept("using")) {
        call = castOf(std::move(operand), readCharacterSet(in));
        return;
    }
    in.lackIfAt("at", "AT TIME ZONE");
    in.expect(isConvert ? "," : "as");
    call = castOf(std::move(operand), readCastType(in));
}

void readCharArguments(Cursor& in, Expr& call) {
    const Level level(in);
    call.operands = readList(in, readExpression);
    if (in.accept("using")) {
        call = castOf(std::move(call), readCharacterSet(in));
    }
}

void readTrimArguments(Cursor& in, Expr& call) {
    std::string side = "both";
    const bool hasSide = in.atAny({"leading", "trailing", "both"});
    if (hasSide) {
        side = in.spelling();
        in.advance();
    }
    Expr first = hasSide && in.at("from") ? literalOf(stringConstant(" ")) : readExpression(in);
    if (!hasSide && !in.at("from")) {
        call.operands.push_back(std::move(first));
        return;
    }
    in.expect("from");
    call = callOf("trim_" + side, readExpression(in), std::move(first));
}

void readSubstringArguments(Cursor& in, Expr& call) {
    addArgument(in, call);
    if (!in.accept("from")) {
        return addFurtherArguments(in, call);
    }
    call.name = "substring";
    addArgument(in, call);
    if (in.accept("for")) {
        addArgument(in, call);
    }
}

void readPositionArguments(Cursor& in, Expr& call) {
    call = callOf("locate", readOperand(in, Precedence::BitOr));
    in.expect("in");
    addArgument(in, call);
}

void readExtractArguments(Cursor& in, Expr& call) {
    call.operands.push_back(readUnit(in, true));
    in.expect("from");
    addArgument(in, call);
}

void readTimestampArguments(Cursor& in, Expr& call) {
    call.operands.push_back(readUnit(in, false));
    for (int argument = 0; argument < 2; ++argument) {
        in.expect(",");
        addArgument(in, call);
    }
}

/// ADDDATE and SUBDATE also take a number of days.
void readDateSumArguments(Cursor& in, Expr& call) {
    addArgument(in, call);
    in.expect(",");
    if (!in.at("interval") && !call.name.starts_with("date_")) {
        return addArgument(in, call);
    }
    const Level level(in);
    call.operands.push_back(readInterval(in));
    if (call.operands.back().form != Form::Interval) {
        in.reject();
    }
}

void readRowArguments(Cursor& in, Expr& call) {
    call = nodeOf(Form::Row, readExpression(in));
    in.expect(",");
    addArgument(in, call);
    addFurtherArguments(in, call);
}

void readAggregateArguments(Cursor& in, Expr& call) {
    CallClauses clauses;
    const bool concatenates = call.name == "group_concat";
    clauses.isDistinct = in.acceptAny({"distinct", "distinctrow"});
    if (!clauses.isDistinct) {
        in.accept("all");
    }
    if (call.name == "count" && !clauses.isDistinct && in.at("*")) {
        call.operands.push_back({.form = Form::Star, .source = in.written()});
        in.advance();
        return;
    }
    addArgument(in, call);
    if (concatenates || (call.name == "count" && clauses.isDistinct)) {
        addFurtherArguments(in, call);
    }
    bool hasClauses = clauses.isDistinct;
    if (concatenates) {
        clauses.order = readOrder(in);
        if (in.accept("separator")) {
            clauses.separator = in.string();
        }
        in.lackIfAt("limit", "LIMIT in GROUP_CONCAT");
        hasClauses = hasClauses || !clauses.order.empty() || clauses.separator != ",";
    }
    if (hasClauses) {
        call.clauses = std::make_shared<CallClauses>(std::move(clauses));
    }
}

void readPlainArguments(Cursor& in, Expr& call) {
    if (in.at(")")) {
        return;
    }
    const bool isJson = call.name.starts_with("json_");
    if (isJson && in.at("distinct")) {
        in.fail(unsupported("DISTINCT in {}", inCapitals(call.name)));
    }
    call.operands = readList(in, readExpression);
    if (isJson && in.atAny({"order", "limit", "returning", "null", "error", "default"})) {
        in.fail(unsupported("{} in {}", inCapitals(in.spelling()), inCapitals(call.name)));
    }
}

void refuseFunction(Cursor& in, Expr& call) {
    in.fail(unsupported("the function {}", inCapitals(call.name)));
}

struct ArgumentSyntax {
    std::string_view function;
    void (*read)(Cursor&, Expr& call);
};

constexpr auto argumentSyntaxes = std::to_array<ArgumentSyntax>({
    {"count", readAggregateArguments},
    {"sum", readAggregateArguments},
    {"avg", readAggregateArguments},
    {"min", readAggregateArguments},
    {"max", readAggregateArguments},
    {"group_concat", readAggregateArguments},
    {"cast", readCastArguments},
    {"convert", readCastArguments},
    {"char", readCharArguments},
    {"trim", readTrimArguments},
    {"substring", readSubstringArguments},
    {"substr", readSubstringArguments},
    {"mid", readSubstringArguments},
    {"position", readPositionArguments},
    {"extract", readExtractArguments},
    {"timestampadd", readTimestampArguments},
    {"timestampdiff", readTimestampArguments},
    {"date_add", readDateSumArguments},
    {"date_sub", readDateSumArguments},
    {"adddate", readDateSumArguments},
    {"subdate", readDateSumArguments},
    {"row", readRowArguments},
    {"weight_string", refuseFunction},
    {"get_format", refuseFunction},
    {"column_add", refuseFunction},
    {"column_create", refuseFunction},
    {"column_get", refuseFunction},
});

void readWindowOfCall(Cursor& in, Expr& call) {
    if (in.at("within") && in.nextIs("group")) {
        in.lack("WITHIN GROUP");
    } else if (in.at("ignore") && in.nextIs("nulls")) {
        in.lack("IGNORE NULLS");
    }
    in.accept("respect", "nulls");
    if (call.form == Form::Call && in.accept("over")) {
        const auto clauses =
            std::make_shared<CallClauses>(call.clauses ? *call.clauses : CallClauses());
        readOver(in, clauses);
        call.clauses = clauses;
    }
}

} // namespace

Expr readCall(Cursor& in, std::string name) {
    const auto* special = std::ranges::find(argumentSyntaxes, name, &ArgumentSyntax::function);
    Expr call{.form = Form::Call, .name = std::move(name)};
    in.expect("(");
    (special == argumentSyntaxes.end() ? readPlainArguments : special->read)(in, call);
    in.expect(")");
    readWindowOfCall(in, call);
    return call;
}

Expr readInterval(Cursor& in) {
    const char* start = in.position();
    in.expect("interval");
    Expr amount;
    if (in.at("(")) {
        const Level level(in);
        const char* bracket = in.position();
        amount = readPrimary(in);
        if (amount.form == Form::Row) {
            return {.form = Form::Call,
                    .name = "interval",
                    .operands = std::move(amount.operands),
                    .source = in.since(start)};
        }
        amount = readOperators(in, std::move(amount), bracket, Precedence::Or);
    } else {
        amount = readExpression(in);
    }
    Expr interval = nodeOf(Form::Interval, std::move(amount));
    interval.name = readUnit(in, true).name;
    interval.source = in.since(start);
    return interval;
}

} // namespace fernbench::mysql::syntax
