#include "engine/sql/inner/translation.h"

#include "engine/base/text.h"
#include "engine/sql/inner/calls.h"
#include "engine/sql/inner/comparisons.h"
#include "engine/sql/inner/moment.h"
#include "engine/sql/inner/operations.h"
#include "engine/sql/inner/sqlite_error.h"
#include "engine/sql/inner/translator.h"

#include <algorithm>
#include <charconv>

namespace fernbench::sql {
namespace {

Status translateNumber(Node& node) {
    if (!equalIgnoringCase(node.source.substr(0, 2), "0x")) {
        // SQLite takes a number beyond the doubles for infinity or zero.
        node.type = {Sort::Real};
        return numberIn<double>(node.source) ? setNumberLiteral(node, node.source) : Status();
    }
    std::uint64_t number = 0;
    std::from_chars(node.source.data() + 2, node.source.data() + node.source.size(), number, 16);
    return setNumberLiteral(node, std::to_string(number));
}

bool isTruthValue(const Node& node) {
    return node.form == Form::Name && node.isConstant && node.type.sort == Sort::Integer;
}

void translateName(Node& node, Scope& scope) {
    const std::string keyword = lowered(node.source);
    node.isConstant = true;
    if (keyword == "null" || keyword == "current_time") {
        node.type = {keyword == "null" ? Sort::Null : Sort::Time};
    } else if (keyword == "current_date" || keyword == "current_timestamp") {
        node.type = {Sort::Moment, keyword == "current_date" ? dateLength : dateTimeLength};
    } else if (const Field* field = scope.resolve(node)) {
        node.type = field->type;
        node.isConstant = false;
        node.isColumn = field->item == nullptr;
        node.isCollated = true;
        if (field->needsTable && node.qualifier.empty()) {
            node.replacement = field->fullName();
        }
        // SQLite puts a result's expression in the place of its alias.
        node.namesCollation = field->item != nullptr && field->type.isSpelled();
    } else if (keyword == "true" || keyword == "false") {
        node.type = {Sort::Integer};
    }
}

} // namespace

Status Translator::takeStep() {
    if (stepsLeft_ == 0 || depth_ > deepest) {
        return tooDeep();
    }
    --stepsLeft_;
    return {};
}

Status Translator::expressions(Node& node, Scope& scope) {
    node.isConstant = true;
    for (Node& part : node.parts) {
        FB_TRY(expression(part, scope));
        node.isConstant = node.isConstant && part.isConstant;
    }
    return {};
}

Status Translator::expression(Node& node, Scope& scope) {
    const Descent descent(depth_, 1);
    FB_TRY(takeStep());
    switch (node.form) {
    case Form::Name:
        translateName(node, scope);
        return {};
    case Form::Query: {
        const Fields fields = FB_TRY(query(node, &scope));
        node.type = fields.empty() ? Type() : fields[0].type;
        return {};
    }
    case Form::Window:
        return window(node, scope);
    case Form::Comparison:
    case Form::In:
        return comparison(node, scope);
    default:
        FB_TRY(expressions(node, scope));
    }
    switch (node.form) {
    case Form::Number:
        return translateNumber(node);
    case Form::String:
        node.literal = node.word;
        node.type = {Sort::Text};
        break;
    case Form::Blob:
    case Form::Test:
        node.type = {node.form == Form::Blob ? Sort::Binary : Sort::Integer};
        break;
    case Form::Subquery:
        node.type = node.parts[0].type;
        break;
    case Form::Collate:
        // A collation means nothing to a number or a date.
        node.type = node.parts[0].type.sort == Sort::Enum ? Type{Sort::Text} : node.parts[0].type;
        break;
    case Form::Like:
        translateLike(node);
        break;
    case Form::Prefix:
        return translatePrefix(node);
    case Form::Infix:
        return translateInfix(node);
    case Form::Case:
        return translateCase(node);
    case Form::Cast:
        return translateCast(node);
    case Form::Call:
        node.isConstant = node.isConstant && node.parts.size() > 1;
        return translateCall(node);
    default:
        break;
    }
    return {};
}

Status Translator::comparison(Node& node, Scope& scope) {
    node.type = {Sort::Integer};
    if (Node* table = node.find(Form::Source)) {
        FB_TRY(expression(node.parts[0], scope));
        const Operands subjects = rowsOf(node.parts[0])[0];
        const Fields fields = FB_TRY(source(*table, scope));
        for (std::size_t i = 0; i < std::min(subjects.size(), fields.size()); ++i) {
            FB_TRY(needComparable({.type = subjects[i]->type}, fields[i], "write IN (SELECT ...)"));
            collate(*subjects[i]);
        }
        return {};
    }
    FB_TRY(expressions(node, scope));
    if (node.word == "is" && isTruthValue(node.parts[1])) {
        return {};
    }
    if (node.form == Form::In && FB_TRY(translateMixedList(node))) {
        return {};
    }
    if (isAmong(node.word, {"=", "==", "<", "<=", ">", ">="}) &&
        std::ranges::all_of(node.parts, &Node::isColumn)) {
        std::string test = FB_TRY(compareColumns(node.parts[0], node.word, node.parts[1]));
        node.replacement = test.empty() ? std::nullopt : std::optional(std::move(test));
        return {};
    }
    std::vector<Operands> columns;
    for (Node& part : node.parts) {
        for (const Operands& row : rowsOf(part)) {
            columns.resize(std::max(columns.size(), row.size()));
            for (std::size_t i = 0; i < row.size(); ++i) {
                columns[i].push_back(row[i]);
            }
        }
    }
    const bool orders =
        node.word == "between" || (node.word != "<>" && node.word.find_first_of("<>") == 0);
    for (const Operands& column : columns) {
        FB_TRY(makeComparable(column, orders ? Asked::Order : Asked::Equality));
    }
    return {};
}

Status Translator::window(Node& node, Scope& scope) {
    for (Node& list : node.parts) {
        for (Node& term : list.parts) {
            FB_TRY(expression(term, scope));
            if (list.form == Form::Order && node.isMarked) { // SQLite adds the distance to it.
                FB_TRY(toNumber(term));
                if (term.type.isSpelled()) {
                    applyFunction(term, "short", {Sort::Real});
                }
            }
            toSortKey(term);
        }
    }
    return {};
}

Status Translator::store(Node& values, const Node* names, const Node& table) const {
    const auto position = findTable(table.parts[0].word);
    if (!position) {
        return {};
    }
    const schema::TableSchema& definition = tables_[*position]->schema();
    std::vector<std::size_t> columns(names != nullptr ? names->parts.size()
                                                      : definition.columns.size());
    for (std::size_t i = 0; i < columns.size(); ++i) {
        columns[i] = names != nullptr ? FB_TRY(definition.findColumn(names->parts[i].word)) : i;
    }
    for (const Operands& row : rowsOf(values)) {
        for (std::size_t i = 0; i < std::min(row.size(), columns.size()); ++i) {
            toStored(*row[i], definition.columns[columns[i]].type);
        }
    }
    return {};
}

Status Translator::insert(Node& node, Scope& scope, Translation& translation) {
    translation.replaces = node.isMarked;
    const Node* names = node.find(Form::Names);
    for (std::size_t i = 0; names != nullptr && i < names->parts.size(); ++i) {
        translation.insertedColumns.push_back(names->parts[i].word);
    }
    Node* rows = node.find(Form::Query);
    if (rows == nullptr) {
        translation.insertedColumns.emplace_back();
        return {};
    }
    // Each value of a plain VALUES goes to its column by itself, and needs no common type.
    if (rows->parts.size() == 1 && rows->parts[0].form == Form::Values) {
        rows = rows->parts.data();
        FB_TRY(expressions(*rows, scope));
    } else {
        FB_TRY(query(*rows, &scope));
    }
    return store(*rows, names, *node.find(Form::Source));
}

Status Translator::change(Node& node, Scope& scope) {
    Node& table = *node.find(Form::Source);
    Scope withoutCommonTables;
    scope.columns = FB_TRY(source(table, withoutCommonTables));
    if (Node* others = node.find(Form::From)) {
        FB_TRY(from(*others, scope));
    }
    for (Node& part : node.parts) {
        if (part.form == Form::Set) {
            FB_TRY(expression(part.parts[1], scope));
            FB_TRY(store(part.parts[1], part.parts.data(), table));
        }
    }
    return clauses(node, scope);
}

Status Translator::statement(Node& node, Translation& translation) {
    if (node.form == Form::Query) {
        for (const Field& field : FB_TRY(query(node, nullptr))) {
            translation.types.push_back(field.type);
        }
        return {};
    }
    Scope common = scopeOf(node, nullptr);
    Scope scope{&common};
    return node.form == Form::Insert ? insert(node, scope, translation) : change(node, scope);
}

Result<Translation> translate(std::string_view statement, std::span<const table::TablePtr> tables) {
    Node tree = FB_TRY(parse(statement));
    Translation translation;
    FB_TRY(Translator(tables, statement.size()).statement(tree, translation));
    const auto start = static_cast<std::size_t>(tree.source.data() - statement.data());
    translation.text = std::string(statement).replace(start, tree.source.size(), tree.print());
    return translation;
}

} // namespace fernbench::sql
