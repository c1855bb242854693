#include "engine/base/text.h"
#include "engine/sql/inner/comparisons.h"
#include "engine/sql/inner/translator.h"

#include <algorithm>

namespace fernbench::sql {
namespace {

bool isMember(const Node& node) {
    return node.form == Form::Select || node.form == Form::Values;
}

void setStandIns(Node& node, const Fields& fields) {
    for (const Field& field : fields) {
        Node& column = node.standIns.emplace_back(columnNode(field));
        column.qualifier = fmt::format("c{}", node.standIns.size());
    }
}

/// Gives the members of a query the same types, and puts those in `fields`.
Status unifyMembers(const Operands& members, const Fields& least, Fields& fields) {
    std::vector<Operands> columns(fields.size());
    for (Node* member : members) {
        for (const Operands& row : rowsOf(*member)) {
            for (std::size_t i = 0; i < std::min(row.size(), columns.size()); ++i) {
                columns[i].push_back(row[i]);
            }
        }
    }
    for (std::size_t i = 0; i < columns.size(); ++i) {
        Node floor{.type = i < least.size() ? least[i].type : Type{Sort::Null}};
        columns[i].push_back(&floor);
        fields[i].type = commonType(columns[i]);
        columns[i].pop_back();
        FB_TRY(unify(columns[i], fields[i].type));
        std::ranges::for_each(columns[i], [](Node* one) { collate(*one); });
    }
    return {};
}

/// The result that a term of ORDER BY or GROUP BY means by its number, or by its alias.
const Field* resultNamed(const Node& term, const Fields& results, bool byAlias) {
    if (const auto number = numberIn<std::size_t>(term.source); term.form == Form::Number) {
        return number && *number >= 1 && *number <= results.size() ? &results[*number - 1]
                                                                   : nullptr;
    }
    const auto found = std::ranges::find_if(results, [&](const Field& result) {
        return (result.item == nullptr || result.item->parts.size() > 1) &&
               equalIgnoringCase(result.name, term.word);
    });
    return byAlias && term.form == Form::Name && term.qualifier.empty() && found != results.end()
               ? &*found
               : nullptr;
}

/// The terms of a compound's ORDER BY repeat its first member's, whose text may have changed.
void numberTerms(Node& order, const Fields& results) {
    for (Node& term : order.parts) {
        const auto found = std::ranges::find_if(results, [&](const Field& result) {
            return result.item != nullptr && result.item->parts[0].source == term.source;
        });
        if (term.form != Form::Number && found != results.end() &&
            resultNamed(term, results, true) == nullptr) {
            term.replacement = std::to_string(found - results.begin() + 1);
        }
    }
}

bool isInStar(const Field& column, const Node& star) {
    return star.qualifier.empty() ? !column.isJoined
                                  : equalIgnoringCase(column.table, star.qualifier);
}

/// SQLite would give both columns of a USING that has become an ON.
Status spellOutStar(Node& star, const Fields& columns) {
    if (!star.qualifier.empty() || std::ranges::none_of(columns, &Field::needsTable)) {
        return {};
    }
    std::vector<std::string> items;
    for (const Field& one : columns) {
        if (one.table.empty()) {
            return invalid(ErrorKind::NotSupported, "give each subquery of this join an alias");
        }
        if (!one.isJoined) {
            items.push_back(one.fullName() + " AS " + enclosed(one.name, '"'));
        }
    }
    star.replacement = join(items, ", ");
    return {};
}

/// Whether a Select or a From has that table among its own.
bool readsTable(const Node& node, std::string_view table) {
    return std::ranges::any_of(node.parts, [&](const Node& part) {
        if (node.form == Form::Source && part.form == Form::Name) {
            return part.qualifier.empty() && equalIgnoringCase(part.word, table);
        }
        return (part.form == Form::From || part.form == Form::Source) && readsTable(part, table);
    });
}

/// Spells a star out with the conversions of the stand-ins from `next` on, and moves past those.
Status convertStar(Node& star, Node& select, const Fields& columns, std::size_t& next) {
    std::vector<std::string> items;
    bool isChanged = false;
    for (const Field& one : columns) {
        if (isInStar(one, star)) {
            const Node& standIn = select.standIns[next++];
            items.push_back(fmt::format("{}{}{}", standIn.before, one.fullName(), standIn.after));
            isChanged = isChanged || standIn.isChanged();
        }
    }
    if (!isChanged) {
        return {};
    }
    // There a USING's column can come from either side.
    if (star.qualifier.empty() && select.find(Form::From)->isMarked &&
        std::ranges::any_of(columns, &Field::isJoined)) {
        return invalid(ErrorKind::NotSupported,
                       "name the columns of this recursive SELECT in place of *");
    }
    star.replacement = join(items, ", ");
    return {};
}

/// SQLite allows no query around a recursive member, so its items take their stand-ins'
/// conversions.
Status convertInPlace(Node& select, const Scope& scope) {
    if (select.standIns.empty()) {
        return {};
    }
    std::size_t next = 0;
    for (Node& part : select.parts) {
        if (part.form == Form::Star) {
            FB_TRY(convertStar(part, select, scope.columns, next));
        } else if (part.form == Form::Item) {
            const Node& standIn = select.standIns[next++];
            if (standIn.isChanged() && scope.areResultsUsed && part.parts.size() > 1) {
                return invalid(ErrorKind::NotSupported,
                               "'{}' needs a conversion, so its recursive SELECT cannot use "
                               "aliases in a condition; repeat their expressions",
                               part.word);
            }
            part.parts[0].before.insert(0, standIn.before);
            part.parts[0].after += standIn.after;
        }
    }
    select.standIns.clear();
    return {};
}

} // namespace

Scope scopeOf(Node& node, Scope* outer) {
    Scope scope{outer};
    if (Node* with = node.find(Form::With)) {
        for (Node& common : with->parts) {
            scope.commonTables.push_back({&common});
        }
    }
    return scope;
}

std::vector<Operands> rowsOf(Node& node) {
    std::vector<Operands> rows(1);
    if (node.form == Form::Values) {
        rows.clear();
        for (Node& row : node.parts) {
            rows.push_back(std::move(rowsOf(row)[0]));
        }
    } else if (node.form == Form::Subquery && node.parts[0].standIns.size() > 1) {
        return rowsOf(node.parts[0]);
    } else if (node.form == Form::Row || !node.standIns.empty()) {
        for (Node& column : node.form == Form::Row ? node.parts : node.standIns) {
            rows[0].push_back(&column);
        }
    } else if (node.form == Form::Select) {
        for (Node& part : node.parts) {
            if (part.form == Form::Item) {
                rows[0].push_back(part.parts.data());
            }
        }
    } else {
        rows[0].push_back(&node);
    }
    return rows;
}

Result<Fields> Translator::query(Node& node, Scope* outer, const Fields& least,
                                 CommonTable* defined) {
    const Descent descent(depth_, queryDepth);
    FB_TRY(takeStep());
    Scope common = scopeOf(node, outer);
    Operands members;
    std::vector<std::pair<Node*, Scope>> recursive;
    Fields fields;
    const bool isCompound = std::ranges::count_if(node.parts, isMember) > 1;
    for (Node& part : node.parts) {
        if (!isMember(part)) {
            continue;
        }
        Scope scope{&common};
        FB_TRY(member(part, scope, node.find(Form::Order) != nullptr));
        if (members.empty()) {
            fields = scope.results;
            if (defined != nullptr && !defined->fields) {
                defined->fields = asTable(fields, defined->definition->find(Form::Names));
            }
        }
        members.push_back(&part);
        FB_TRY(isCompound ? Status() : clauses(node, scope));
        if (defined != nullptr && defined->isRecursive &&
            readsTable(part, defined->definition->word)) {
            recursive.emplace_back(&part, std::move(scope));
        }
    }
    if (isCompound || members[0]->form == Form::Values) {
        FB_TRY(unifyMembers(members, least, fields));
    }
    for (const auto& [one, scope] : recursive) {
        FB_TRY(convertInPlace(*one, scope));
    }
    if (Node* order = isCompound ? node.find(Form::Order) : nullptr) {
        numberTerms(*order, fields);
    }
    setStandIns(node, fields);
    return fields;
}

Status Translator::member(Node& node, Scope& scope, bool isOrdered) {
    if (node.form == Form::Select) {
        return select(node, scope, isOrdered);
    }
    FB_TRY(expressions(node, scope));
    for (const Node& value : node.parts[0].parts) {
        scope.results.push_back({fmt::format("column{}", scope.results.size() + 1), value.type});
    }
    return {};
}

Status Translator::select(Node& node, Scope& scope, bool isOrdered) {
    if (Node* tables = node.find(Form::From)) {
        FB_TRY(from(*tables, scope));
        FB_TRY(isOrdered ? Status() : readIndexEnds(node, scope));
    }
    Fields results;
    for (Node& part : node.parts) {
        if (part.form == Form::Item) {
            FB_TRY(expression(part.parts[0], scope));
            collate(part.parts[0]);
            results.push_back({.name = part.word, .type = part.parts[0].type, .item = &part});
        } else if (part.form == Form::Star) {
            FB_TRY(spellOutStar(part, scope.columns));
            std::ranges::copy_if(scope.columns, std::back_inserter(results),
                                 [&](const Field& one) { return isInStar(one, part); });
        }
    }
    scope.results = std::move(results);
    FB_TRY(clauses(node, scope));
    // Its items can be converted where they stand only if nothing else depends on them.
    if (scope.areResultsUsed || node.isMarked || node.find(Form::Star) != nullptr) {
        setStandIns(node, scope.results);
    }
    return {};
}

Status Translator::clauses(Node& node, Scope& scope) {
    for (Node& part : node.parts) {
        if (part.form == Form::From) {
            FB_TRY(clauses(part, scope));
        } else if (part.form == Form::Clause || part.form == Form::Window) {
            FB_TRY(expression(part, scope));
        } else if (part.form == Form::Group || part.form == Form::Order) {
            FB_TRY(terms(part, scope));
        }
    }
    return {};
}

Status Translator::terms(Node& node, Scope& scope) {
    const bool sorts = node.form == Form::Order;
    for (Node& term : node.parts) {
        const Field* result = resultNamed(term, scope.results, sorts);
        if (result == nullptr) {
            FB_TRY(expression(term, scope));
            (sorts ? toSortKey : collate)(term);
            continue;
        }
        scope.areResultsUsed = true;
        if (sorts && result->type.sort == Sort::Enum) {
            term.replacement =
                result->item != nullptr ? result->item->parts[0].print() : result->fullName();
            term.type = result->type;
            toSortKey(term);
        }
    }
    return {};
}

} // namespace fernbench::sql
