#include "engine/base/text.h"
#include "engine/sql/inner/comparisons.h"
#include "engine/sql/inner/translator.h"

#include <algorithm>

namespace fernbench::sql {
namespace {

/// After these, the types of a recursive table that still change are given up.
constexpr int recursionRounds = 4;

/// The columns that a USING or, without `names`, a NATURAL join compares.
std::vector<std::pair<Field*, Field*>> joinedPairs(const Node* names, Fields& left, Fields& right) {
    std::vector<std::pair<Field*, Field*>> pairs;
    for (Field& field : right) {
        const Field* partner = findField(left, field.name);
        if (partner != nullptr && !field.isJoined &&
            (names == nullptr || std::ranges::any_of(names->parts, [&](const Node& name) {
                 return equalIgnoringCase(name.word, field.name);
             }))) {
            field.isJoined = true;
            pairs.emplace_back(&left[partner - left.data()], &field);
        }
    }
    return pairs;
}

/// A USING whose columns need a conversion becomes an ON.
Status joinOn(Node* names, bool mayBecomeOn, Fields& left, Fields& right) {
    const auto pairs = joinedPairs(names, left, right);
    Status comparable;
    for (const auto& [a, b] : pairs) {
        comparable = comparable ? needComparable(*a, *b, "join with ON") : comparable;
        mayBecomeOn = mayBecomeOn && !a->table.empty() && !b->table.empty();
    }
    if (comparable || !mayBecomeOn) {
        return comparable;
    }
    std::vector<std::string> tests;
    for (const auto& [a, b] : pairs) {
        Node one = columnNode(*a);
        Node other = columnNode(*b);
        one.replacement = a->fullName();
        other.replacement = b->fullName();
        const std::string test = FB_TRY(compareColumns(one, "=", other));
        tests.push_back(test.empty() ? a->fullName() + " = " + b->fullName() : test);
        a->needsTable = true;
    }
    names->replacement = "ON " + join(tests, " AND ");
    return {};
}

/// The table of a WITH that a Name means, and the scope that has it. Both are null if there is
/// none.
std::pair<CommonTable*, Scope*> findCommonTable(const Node& name, Scope& scope) {
    for (Scope* at = &scope; at != nullptr && name.qualifier.empty(); at = at->outer) {
        for (CommonTable& table : at->commonTables) {
            if (equalIgnoringCase(table.definition->word, name.word)) {
                return {&table, at};
            }
        }
    }
    return {};
}

bool namesTableList(const Node& name) {
    return equalIgnoringCase(name.word, "fernbench_tables") && lowered(name.qualifier) != "main";
}

} // namespace

Status needComparable(const Field& a, const Field& b, std::string_view advice) {
    Node left = columnNode(a);
    Node right = columnNode(b);
    FB_TRY(makeComparable({&left, &right}));
    if (left.isChanged() || right.isChanged()) {
        return invalid(ErrorKind::NotSupported,
                       "column '{}' is compared with one of another type; {}", b.name, advice);
    }
    return {};
}

/// It leaves the conditions to `clauses`, since they can use the results' aliases.
Status Translator::from(Node& node, Scope& scope) {
    for (std::size_t i = 0; i < node.parts.size(); ++i) {
        Node& part = node.parts[i];
        if (part.form != Form::Source) {
            continue;
        }
        Fields fields = FB_TRY(source(part, scope));
        const bool hasNames = i + 1 < node.parts.size() && node.parts[i + 1].form == Form::Names;
        if (hasNames || part.isMarked) {
            FB_TRY(joinOn(hasNames ? &node.parts[i + 1] : nullptr, hasNames && !node.isMarked,
                          scope.columns, fields));
        }
        std::ranges::move(fields, std::back_inserter(scope.columns));
    }
    return {};
}

Result<Fields> Translator::source(Node& node, Scope& scope) {
    Node& inner = node.parts[0];
    Fields fields;
    if (inner.form == Form::Query) {
        fields = asTable(FB_TRY(query(inner, scope.outer)), nullptr);
    } else if (inner.form == Form::From) {
        Scope joined{scope.outer};
        FB_TRY(from(inner, joined));
        FB_TRY(clauses(inner, joined));
        fields = std::move(joined.columns);
    } else {
        fields = FB_TRY(namedTable(inner, scope));
    }
    for (Field& field : fields) {
        field.table = node.word.empty() ? field.table : node.word;
    }
    return fields;
}

Result<Fields> Translator::namedTable(const Node& name, Scope& scope) {
    if (const auto [table, owner] = findCommonTable(name, scope); table != nullptr) {
        return commonTable(*table, *owner);
    }
    if (namesTableList(name)) {
        return Fields{{"name", {Sort::Text}}, {"definition", {Sort::Text}}};
    }
    const auto position = findTable(name.word);
    if (!position) {
        return Fields(); // One of SQLite's own.
    }
    Fields fields;
    for (const schema::Column& column : tables_[*position]->schema().columns) {
        Type type = typeOf(column.type);
        if (type.sort == Sort::Enum) {
            type.table = *position;
            type.column = fields.size();
        }
        fields.push_back({column.name, type});
    }
    return fields;
}

Result<Fields> Translator::commonTable(CommonTable& table, Scope& scope) {
    if (table.isOpen) {
        table.isRecursive = true;
        return table.fields.value_or(Fields());
    }
    if (!table.fields) {
        table.isOpen = true;
        Node& body = table.definition->parts.back();
        const Node original = body;
        Fields fields = FB_TRY(query(body, &scope, {}, &table));
        fields = asTable(std::move(fields), table.definition->find(Form::Names));
        FB_TRY(table.isRecursive ? settle(table, original, scope, fields) : Status());
        table.fields = std::move(fields);
        table.isOpen = false;
    }
    return *table.fields;
}

/// Translates a recursive table again until it gives the types that it was taken to have.
Status Translator::settle(CommonTable& table, const Node& original, Scope& scope, Fields& fields) {
    Node& body = table.definition->parts.back();
    for (int round = 1; !std::ranges::equal(fields, *table.fields, {}, &Field::type, &Field::type);
         ++round) {
        if (round > 2 * recursionRounds || fields.size() != table.fields->size()) {
            return invalid(ErrorKind::NotSupported,
                           "the types of the columns of '{}' keep changing; CAST them",
                           table.definition->word);
        }
        for (std::size_t i = 0; i < fields.size() && round == recursionRounds; ++i) {
            // A product gains decimals in each round.
            if (fields[i].type.isDecimal() && fields[i].type != (*table.fields)[i].type) {
                fields[i].type = {Sort::Real};
            }
        }
        table.fields = fields;
        body = original;
        fields = asTable(FB_TRY(query(body, &scope, *table.fields, &table)),
                         table.definition->find(Form::Names));
    }
    return {};
}

std::optional<std::size_t> Translator::findTable(std::string_view name) const {
    const auto found = std::ranges::find_if(tables_, [&](const table::TablePtr& one) {
        return equalIgnoringCase(one->schema().name, name);
    });
    return found == tables_.end() ? std::nullopt
                                  : std::optional<std::size_t>(found - tables_.begin());
}

const schema::TableSchema* Translator::storedTable(const Node& name, Scope& scope) const {
    const auto position = findTable(name.word);
    return position && name.form == Form::Name && !namesTableList(name) &&
                   findCommonTable(name, scope).first == nullptr
               ? &tables_[*position]->schema()
               : nullptr;
}

} // namespace fernbench::sql
