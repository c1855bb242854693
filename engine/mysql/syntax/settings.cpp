// SET.
#include "engine/base/text.h"
#include "engine/mysql/syntax/grammar.h"

namespace fernbench::mysql::syntax {
namespace {

Set::Change changeOf(std::string name, VariableScope scope, Expr value) {
    return {{.form = Form::SystemVariable, .scope = scope, .name = std::move(name)},
            std::move(value)};
}

Expr readCharacterValue(Cursor& in) {
    in.countNodes(2);
    return in.accept("default") ? nodeOf(Form::Default)
                                : literalOf(stringConstant(readCharacterName(in)));
}

bool readCharacterChanges(Cursor& in, Set& set) {
    constexpr VariableScope scope = VariableScope::Unstated;
    if (in.accept("names")) {
        set.changes.push_back(changeOf("names", scope, readCharacterValue(in)));
        if (in.accept("collate") && !in.accept("default")) {
            set.changes.push_back(changeOf("collation_connection", scope, readCharacterValue(in)));
        }
        return true;
    }
    if (in.accept("charset") || in.accept("character", "set") || in.accept("char", "set")) {
        const Expr value = readCharacterValue(in);
        set.changes.push_back(changeOf("character_set_client", scope, value));
        set.changes.push_back(changeOf("character_set_results", scope, value));
        return true;
    }
    return false;
}

std::string readIsolationLevel(Cursor& in) {
    if (in.accept("read", "uncommitted")) {
        return "READ-UNCOMMITTED";
    }
    if (in.accept("read", "committed")) {
        return "READ-COMMITTED";
    }
    if (in.accept("repeatable", "read")) {
        return "REPEATABLE-READ";
    }
    in.expect("serializable");
    return "SERIALIZABLE";
}

void readTransactionChanges(Cursor& in, VariableScope scope, Set& set) {
    do {
        if (in.accept("isolation", "level")) {
            set.changes.push_back(changeOf("transaction_isolation", scope,
                                           literalOf(stringConstant(readIsolationLevel(in)))));
        } else {
            in.expect("read");
            set.changes.push_back(changeOf("transaction_read_only", scope,
                                           literalOf(wholeConstant(in.at("only") ? 1 : 0))));
            in.expectAny({"only", "write"});
        }
        set.changes.back().isForNextTransaction = scope == VariableScope::Unstated;
    } while (set.changes.size() < 2 && in.accept(","));
}

Expr readSetting(Cursor& in) {
    const std::string_view source = in.written();
    if (in.atAny({"on", "all"}) || (in.at("binary") && (in.peek().kind == TokenKind::End ||
                                                        in.nextIs(",") || in.nextIs(";")))) {
        return literalOf(stringConstant(in.anyName()), source);
    }
    Expr value = readValue(in);
    if (value.form == Form::Column && value.table.empty()) {
        return literalOf(stringConstant(std::move(value.name)), value.source);
    }
    return value;
}

Set::Change readChange(Cursor& in, VariableScope scope) {
    Set::Change change;
    in.countNodes(2);
    if (in.at("@")) {
        change.variable = readVariableName(in);
    } else {
        const char* start = in.position();
        change = changeOf(lowered(in.name()), scope, {});
        if (in.accept(".")) {
            change.variable.name += "." + lowered(in.anyName());
        }
        change.variable.source = in.since(start);
    }
    in.expectAny({"=", ":="});
    change.value =
        change.variable.form == Form::UserVariable ? readExpression(in) : readSetting(in);
    return change;
}

} // namespace

Set readSet(Cursor& in) {
    in.advance();
    if (in.atAny({"password", "role", "statement", "resource"})) {
        in.lack("SET " + inCapitals(in.spelling()));
    }
    in.lackIfAt("default", "SET DEFAULT ROLE");
    Set set;
    // A scope holds for the later variables too, until another is stated.
    VariableScope scope = VariableScope::Unstated;
    do {
        if (in.atAny({"persist", "persist_only"})) {
            in.lack("persisted variables");
        }
        if (in.atAny({"global", "session", "local"})) {
            scope = in.at("global") ? VariableScope::Global : VariableScope::Session;
            in.advance();
        }
        if (set.changes.empty() && in.accept("transaction")) {
            readTransactionChanges(in, scope, set);
            break;
        }
        if (!readCharacterChanges(in, set)) {
            set.changes.push_back(readChange(in, scope));
        }
    } while (in.accept(","));
    return set;
}

} // namespace fernbench::mysql::syntax
