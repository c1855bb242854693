#include "engine/mysql/query/planning/from_clause.h"

#include "engine/base/text.h"
#include "engine/mysql/query/planning/conditions.h"
#include "engine/mysql/query/stages/finishing.h"

#include <algorithm>
#include <set>

namespace fernbench::mysql {
namespace {

using Join = syntax::Source::Join;

Result<std::vector<bool>> allowedKeysOf(const syntax::Source& written, const TableInfo& table) {
    if (written.hints.empty()) {
        return std::vector<bool>();
    }
    const bool listsAllowed = !std::ranges::all_of(written.hints, &syntax::IndexHint::ignores);
    std::vector<bool> allowed(table.schema().indexes.size() + 1, !listsAllowed);
    for (const bool ignores : {false, true}) {
        for (const syntax::IndexHint& hint : written.hints) {
            for (const std::string& name : hint.ignores == ignores
                                               ? std::span(hint.indexes)
                                               : std::span<const std::string>()) {
                const auto index = table.schema().findIndex(name);
                if (!index &&
                    (!equalIgnoringCase(name, "PRIMARY") || table.schema().primaryKey.empty())) {
                    return refuse(Errno::NoSuchKey, "Key '{}' doesn't exist in table '{}'", name,
                                  table.schema().name);
                }
                allowed[index ? *index + 1 : 0] = !ignores;
            }
        }
    }
    return allowed;
}

Result<Source> tableSource(const syntax::Source& written, Planner& planner, bool writes) {
    Source source{.alias = written.alias.empty() ? written.table.name : written.alias,
                  .table = FB_TRY(planner.findTable(written.table, writes))};
    source.database = source.table->database;
    source.allowedKeys = FB_TRY(allowedKeysOf(written, *source.table));
    return source;
}

Result<Source> sourceOf(const syntax::Source& written, Planner& planner) {
    const syntax::TableName& name = written.table;
    Source source{.alias = written.alias.empty() ? name.name : written.alias};
    if (written.query) {
        source.query = FB_TRY(planner.plan(*written.query, {.isTable = true}));
        FB_TRY(nameColumns(source.query->columns, written.columnNames));
    } else if (name.database.empty()) {
        Planner::Named named = FB_TRY(planner.planCommonTable(name.name));
        source.query = std::move(named.query);
        source.isRecursive = named.isRecursive;
    }
    if (source.query) {
        std::set<std::string> names;
        for (const ResultColumn& column : source.query->columns) {
            if (!names.insert(lowered(column.name)).second) {
                return refuse(Errno::DuplicateColumn, "Duplicate column name '{}'", column.name);
            }
        }
        return source;
    }
    if (!equalIgnoringCase(name.database.empty() ? planner.environment.context.database
                                                 : name.database,
                           informationSchema)) {
        return tableSource(written, planner, false);
    }
    planner.premises.isReusable = false;
    source.database = informationSchema;
    source.query = queryOf(FB_TRY(systemTable(name.name, planner.environment.asker())));
    return source;
}

SourceSet bitsOf(const Names& names) {
    SourceSet bits = 0;
    for (const Source* source : names.sources) {
        bits |= source->bit;
    }
    return bits;
}

syntax::Expr columnNamed(const SourceColumn& place) {
    return {.form = syntax::Form::Column,
            .name = place.source->nameOf(place.column),
            .table = place.source->alias,
            .database = place.source->database};
}

/// The pairs of columns that USING or NATURAL makes equal, in the order of the first side's.
Result<std::vector<std::pair<SourceColumn, SourceColumn>>>
sharedColumns(const syntax::Source& written, const Names& first, const Names& second) {
    for (const std::string& name : written.usingColumns) {
        for (const Names* side : {&first, &second}) {
            if (!FB_TRY(side->find({.name = name}, "from clause"))) {
                return unknownColumn({.name = name}, "from clause");
            }
        }
    }
    std::vector<std::pair<SourceColumn, SourceColumn>> pairs;
    for (const SourceColumn& own : first.columns) {
        const std::string& name = own.source->nameOf(own.column);
        const auto isSame = [&](const std::string& other) {
            return equalIgnoringCase(other, name);
        };
        if (written.isNatural || std::ranges::any_of(written.usingColumns, isSame)) {
            if (const auto other = FB_TRY(second.find({.name = name}, "from clause"))) {
                FB_TRY(first.find({.name = name}, "from clause"));
                pairs.emplace_back(own, *other);
            }
        }
    }
    return pairs;
}

} // namespace

Status FromClause::bindTo(const syntax::Source& written, NameScope& scope) {
    scope.names = FB_TRY(bindInto(nest, written, scope));
    return {};
}

Result<Source*> FromClause::bindTarget(const syntax::Source& written, NameScope& scope) {
    scope.names = FB_TRY(add(nest, FB_TRY(tableSource(written, scope.planner, true))));
    return &sources_.back();
}

void FromClause::bindQuery(QueryPtr query, NameScope& scope) {
    scope.names = *add(nest, {.query = std::move(query)});
}

Result<Names> FromClause::add(Nest& into, Source source) {
    if (sources_.size() == sourceLimit) {
        return refuse(Errno::TooManyTables, "Too many tables; a join can use only {}", sourceLimit);
    }
    for (const Source& other : sources_) {
        if (equalIgnoringCase(other.alias, source.alias) &&
            (other.database == source.database || other.query || source.query)) {
            return refuse(Errno::DuplicateAlias, "Not unique table/alias: '{}'", source.alias);
        }
    }
    source.bit = SourceSet{1} << sources_.size();
    source.row.resize(source.width());
    isRecursive = isRecursive || source.isRecursive;
    Source& added = sources_.emplace_back(std::move(source));
    into.members.push_back({.source = &added, .sources = added.bit});
    Names names;
    names.add(added);
    return names;
}

Result<Names> FromClause::bindInto(Nest& into, const syntax::Source& written, NameScope& scope) {
    if (!written.sides.empty()) {
        return bindJoin(into, written, scope);
    }
    return add(into, FB_TRY(sourceOf(written, scope.planner)));
}

Result<Names> FromClause::bindJoin(Nest& into, const syntax::Source& written, NameScope& scope) {
    isStraight = isStraight || written.isStraight;
    const bool isRight = written.join == Join::Right;
    auto optional = written.join == Join::Inner ? nullptr : std::make_unique<Nest>();
    Nest& joined = optional ? *optional : into;
    const Names kept = FB_TRY(bindInto(into, written.sides[isRight ? 1 : 0], scope));
    const Names other = FB_TRY(bindInto(joined, written.sides[isRight ? 0 : 1], scope));
    const auto pairs = FB_TRY(sharedColumns(written, kept, other));

    Names& names = scope.names = {};
    for (const auto& pair : pairs) {
        names.columns.push_back(pair.first);
    }
    const bool startsWithOther = isRight && !written.isNatural && written.usingColumns.empty();
    for (const Names* side : {startsWithOther ? &other : &kept, startsWithOther ? &kept : &other}) {
        names.sources.insert(names.sources.end(), side->sources.begin(), side->sources.end());
        std::ranges::copy_if(side->columns, std::back_inserter(names.columns),
                             [&](const SourceColumn& column) {
                                 return std::ranges::none_of(pairs, [&](const auto& pair) {
                                     return pair.first == column || pair.second == column;
                                 });
                             });
    }

    scope.clause = "on clause";
    for (const auto& [left, right] : pairs) {
        const auto& equality = scope.planner.keep(syntax::Expr{
            .form = syntax::Form::Compare, .operands = {columnNamed(left), columnNamed(right)}});
        FB_TRY(addConditions(equality, scope, joined));
    }
    if (written.on) {
        FB_TRY(addConditions(*written.on, scope, joined));
    }
    if (optional) {
        for (Source* source : other.sources) {
            source->isOptional = true;
        }
        into.members.push_back(
            {.optional = std::move(optional), .sources = bitsOf(other), .needs = bitsOf(kept)});
    }
    return std::exchange(scope.names, {});
}

} // namespace fernbench::mysql
