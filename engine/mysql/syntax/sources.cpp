// What stands in FROM.
#include "engine/base/text.h"
#include "engine/mysql/syntax/grammar.h"

#include <utility>

namespace fernbench::mysql::syntax {
namespace {

/// A source takes about as much memory as so many operands, beside its level.
constexpr std::size_t nodesPerSource = 2;

std::string readListedName(Cursor& in) {
    in.countNodes(1);
    return in.name();
}

IndexHint readIndexHint(Cursor& in) {
    IndexHint hint{.ignores = in.at("ignore")};
    const bool mayBeEmpty = in.at("use");
    in.countNodes(1);
    in.advance();
    in.expectAny({"index", "key"});
    if (in.accept("for") && !in.accept("join")) {
        in.expectAny({"order", "group"});
        in.expect("by");
    }
    in.expect("(");
    if (!mayBeEmpty || !in.at(")")) {
        hint.indexes = readList(in, [](Cursor& list) {
            list.countNodes(1);
            return list.accept("primary") ? "PRIMARY" : list.name();
        });
    }
    in.expect(")");
    return hint;
}

Source readTable(Cursor& in) {
    if (in.atAny({"lateral", "json_table"}) && in.nextIs("(")) {
        in.lack(inCapitals(in.spelling()));
    }
    in.lackIfAt("{", "ODBC's escapes in braces");
    Source source{.table = readTableName(in)};
    if (in.kind() != TokenKind::Word && in.kind() != TokenKind::QuotedName) {
        return source;
    }
    in.lackIfAt("partition", "PARTITION");
    if (in.at("for") && (in.nextIs("system_time") || in.nextIs("portion"))) {
        in.lack("periods of time on a table");
    }
    source.alias = readTableAlias(in);
    while (in.atAny({"use", "force", "ignore"})) {
        source.hints.push_back(readIndexHint(in));
    }
    return source;
}

bool isUnnamedQuery(const Source& source) {
    return source.query && source.alias.empty();
}

/// Whether `((SELECT 1)` begins a join or a query shows only after it. So a query that directly
/// follows a bracket may lack its alias, and the caller reads on from it.
Source readBracketedSource(Cursor& in) {
    const bool followsBracket = in.follows('(');
    in.expect("(");
    Source source;
    if (atQuery(in) || in.at("values")) {
        source.query = std::make_shared<Query>(readQuery(in));
    } else {
        source = readSources(in);
        if (isUnnamedQuery(source) && atQueryTail(in)) {
            readQueryTail(in, source.query);
        }
    }
    in.expect(")");
    if (!isUnnamedQuery(source)) {
        return source;
    }
    source.alias = readTableAlias(in);
    if (!source.alias.empty() && in.at("(")) {
        source.columnNames = readNames(in);
    } else if (source.alias.empty() && !(followsBracket && (in.at(")") || atQueryTail(in)))) {
        in.fail(refuse(Errno::DerivedNeedsAlias, "Every derived table must have its own alias"));
    }
    return source;
}

Source readFactor(Cursor& in) {
    const Level level(in);
    in.countNodes(nodesPerSource);
    return in.at("(") ? readBracketedSource(in) : readTable(in);
}

bool atJoin(const Cursor& in) {
    return in.atAny({"join", "inner", "cross", "straight_join", "left", "right", "natural"});
}

bool atJoinCondition(const Cursor& in) {
    if (!in.at("on")) {
        return in.at("using");
    }
    schema::Scanner ahead = in.ahead();
    return !equalIgnoringCase(ahead.next().text, "duplicate") ||
           !equalIgnoringCase(ahead.next().text, "key");
}

void readJoinWords(Cursor& in, Source& join) {
    join.isStraight = in.accept("straight_join");
    if (join.isStraight) {
        return;
    }
    join.isNatural = in.accept("natural");
    if (in.atAny({"left", "right"})) {
        join.join = in.at("left") ? Source::Join::Left : Source::Join::Right;
        in.advance();
        in.accept("outer");
    } else {
        in.acceptAny({"inner", "cross"});
    }
    in.expect("join");
}

/// Makes it the left side of a new join.
void beginJoin(Cursor& in, Source& source) {
    in.sink();
    in.countNodes(nodesPerSource);
    std::vector<Source> sides;
    sides.reserve(2);
    sides.push_back(std::move(source));
    source = Source();
    source.sides = std::move(sides);
}

Source readJoins(Cursor& in) {
    const Level level(in);
    Source source = readFactor(in);
    while (atJoin(in)) {
        beginJoin(in, source);
        readJoinWords(in, source);
        // An outer join must have a condition, so all before that is its right side.
        const bool needsCondition = source.join != Source::Join::Inner && !source.isNatural;
        source.sides.push_back(needsCondition ? readJoins(in) : readFactor(in));
        if (source.isNatural || !atJoinCondition(in)) {
            if (needsCondition) {
                in.reject();
            }
        } else if (in.accept("on")) {
            source.on = readExpression(in);
        } else {
            in.expect("using");
            source.usingColumns = readNames(in);
        }
    }
    return source;
}

/// In `a JOIN b JOIN c ON x ON y`, the first join takes the last condition.
bool awaitsCondition(const Source& source) {
    return !source.sides.empty() &&
           ((!source.on && source.usingColumns.empty() && !source.isNatural) ||
            awaitsCondition(source.sides[0]));
}

Source readReference(Cursor& in) {
    Source source = readJoins(in);
    if (atJoinCondition(in) && awaitsCondition(source)) {
        in.lack("a join within an inner join, without brackets");
    }
    return source;
}

} // namespace

Source readSources(Cursor& in) {
    const Level level(in);
    Source source = readReference(in);
    while (in.accept(",")) {
        beginJoin(in, source);
        source.sides.push_back(readReference(in));
    }
    return source;
}

TableName readTableName(Cursor& in) {
    in.countNodes(1);
    TableName table{.name = in.rest().starts_with('.') ? in.anyName() : in.name()};
    if (in.accept(".")) {
        if (table.name.empty()) {
            in.fail(refuse(Errno::BadDatabaseName, "Incorrect database name ''"));
        }
        table.database = std::exchange(table.name, in.anyName());
    }
    if (table.name.empty() && !in.hasFailed()) {
        in.fail(refuse(Errno::BadTableName, "Incorrect table name ''"));
    }
    return table;
}

bool atAlias(const Cursor& in) {
    return in.atName() && !in.at("offset") && !in.at("returning") && !in.at("window");
}

std::string readTableAlias(Cursor& in) {
    return in.accept("as") || atAlias(in) ? in.name() : std::string();
}

std::vector<std::string> readNames(Cursor& in) {
    in.expect("(");
    std::vector<std::string> names = readList(in, readListedName);
    in.expect(")");
    return names;
}

} // namespace fernbench::mysql::syntax
