#include "engine/mysql/definition/settling.h"

#include "engine/base/text.h"

#include <algorithm>
#include <set>

namespace fernbench::mysql {
namespace {

using schema::Alteration;
using schema::KeyDraft;
using schema::TableDraft;

KeyDraft keyDraftOf(const schema::TableSchema& table, const schema::Index& index) {
    KeyDraft key{.name = index.name, .isUnique = index.unique, .isClustering = index.clustering};
    for (const std::size_t column : index.columns) {
        key.parts.push_back({table.columns[column].name, index.prefixOf(key.parts.size())});
    }
    return key;
}

Status judgeConstraints(const Alteration& alteration, Context& context) {
    for (const schema::ConstraintDraft& constraint : alteration.constraints) {
        if (!constraint.isForeignKey) {
            return unsupported("{}", constraint.loss.what);
        }
        if (context.variables.foreignKeyChecks) {
            return unsupported("{}; with foreign_key_checks=0 it is left out, and its index stays",
                               constraint.loss.what);
        }
        context.diagnostics.warn(
            unsupported("{}; it is left out, but its index stays", constraint.loss.what).value());
    }
    return {};
}

/// The names of the columns that are dropped, in lower case.
Result<std::set<std::string>> checkColumnClauses(const TableDraft& before,
                                                 const Alteration& alteration) {
    std::set<std::string> dropped;
    for (const std::string& name : alteration.droppedColumns) {
        if (before.column(name) == nullptr || !dropped.insert(lowered(name)).second) {
            return refuse(Errno::NothingToDrop, "Can't DROP COLUMN `{}`; check that it exists",
                          excerpt(name));
        }
    }
    std::set<std::string> used = dropped;
    std::size_t count = before.columns.size() - dropped.size();
    for (const Alteration::ColumnClause& clause : alteration.columns) {
        const std::string& name = clause.formerName;
        if (!name.empty() &&
            (before.column(name) == nullptr || !used.insert(lowered(name)).second)) {
            return refuse(Errno::UnknownColumn, "Unknown column '{}' in '{}'", excerpt(name),
                          before.name);
        }
        count += name.empty() ? 1 : 0;
    }
    if (count == 0) {
        return before.columns.empty()
                   ? refuse(Errno::NoColumns, "A table must have at least 1 column")
                   : refuse(
                         Errno::CannotDropAllColumns,
                         "You can't delete all columns with ALTER TABLE; use DROP TABLE instead");
    }
    return dropped;
}

Status refuseKeyColumn(const std::string& name) {
    return refuse(Errno::NoSuchKeyColumn, "Key column '{}' doesn't exist in table", excerpt(name));
}

Status checkNewKey(const KeyDraft& key, const std::set<std::string>& columns) {
    constexpr std::size_t partLimit = 16;
    if (key.kind == KeyDraft::Kind::LeftOut) {
        return unsupported("{}", key.losses.front().what);
    }
    if (key.parts.size() > partLimit) {
        return refuse(Errno::TooManyKeyParts, "Too many key parts specified; max {} parts allowed",
                      partLimit);
    }
    if (key.kind != KeyDraft::Kind::Primary &&
        equalIgnoringCase(key.name, schema::primaryKeyName)) {
        return refuse(Errno::BadIndexName, "Incorrect index name '{}'", key.name);
    }
    std::set<std::string> seen;
    for (const schema::KeyPart& part : key.parts) {
        FB_TRY(columns.contains(lowered(part.column)) ? Status() : refuseKeyColumn(part.column));
        if (!seen.insert(lowered(part.column)).second) {
            return refuse(Errno::DuplicateColumn, "Duplicate column name '{}'", part.column);
        }
    }
    return {};
}

/// In lower case.
std::set<std::string> columnsAfter(const TableDraft& before, const Alteration& alteration,
                                   const std::set<std::string>& dropped) {
    std::set<std::string> names;
    for (const schema::ColumnDraft& draft : before.columns) {
        names.insert(lowered(draft.column.name));
    }
    std::erase_if(names, [&](const std::string& name) { return dropped.contains(name); });
    for (const Alteration::ColumnClause& clause : alteration.columns) {
        names.erase(lowered(clause.formerName));
    }
    for (const Alteration::ColumnClause& clause : alteration.columns) {
        names.insert(lowered(clause.draft.column.name));
    }
    return names;
}

/// A unique key that lost only some of its columns would forbid more than it did.
Status checkKeptKey(const KeyDraft& key, const std::set<std::string>& droppedColumns,
                    const std::set<std::string>& columns) {
    const auto isLost = [&](const schema::KeyPart& part) {
        return droppedColumns.contains(lowered(part.column)) &&
               !columns.contains(lowered(part.column));
    };
    const auto lost = std::ranges::find_if(key.parts, isLost);
    return key.isUnique && lost != key.parts.end() && !std::ranges::all_of(key.parts, isLost)
               ? refuseKeyColumn(lost->column)
               : Status();
}

Status checkKeyClauses(const TableDraft& before, const Alteration& alteration,
                       const std::set<std::string>& droppedColumns) {
    std::set<std::string> dropped;
    for (const std::string& name : alteration.droppedKeys) {
        if (before.key(name) == nullptr || !dropped.insert(lowered(name)).second) {
            return refuse(Errno::NothingToDrop, "Can't DROP INDEX `{}`; check that it exists",
                          excerpt(name));
        }
    }
    for (const auto& [from, to] : alteration.renamedKeys) {
        if (equalIgnoringCase(from, schema::primaryKeyName) ||
            equalIgnoringCase(to, schema::primaryKeyName)) {
            return refuse(Errno::BadIndexName, "Incorrect index name 'PRIMARY'");
        }
        if (before.key(from) == nullptr || dropped.contains(lowered(from))) {
            return refuse(Errno::NoSuchKey, "Key '{}' doesn't exist in table '{}'", excerpt(from),
                          before.name);
        }
    }
    const std::set<std::string> columns = columnsAfter(before, alteration, droppedColumns);
    auto primaryKeys =
        std::ranges::count(alteration.keys, KeyDraft::Kind::Primary, &KeyDraft::kind);
    for (const KeyDraft& key : before.keys) {
        if (!dropped.contains(lowered(key.name))) {
            FB_TRY(checkKeptKey(key, droppedColumns, columns));
            const std::string first = lowered(key.parts.front().column);
            const bool goes = droppedColumns.contains(first) && !columns.contains(first);
            primaryKeys += key.kind == KeyDraft::Kind::Primary && !goes ? 1 : 0;
        }
    }
    if (primaryKeys > 1) {
        return refuse(Errno::SecondPrimaryKey, "Multiple primary key defined");
    }
    for (const KeyDraft& key : alteration.keys) {
        FB_TRY(checkNewKey(key, columns));
    }
    return {};
}

std::optional<std::size_t> sourceOf(const std::string& name, const TableDraft& before,
                                    const Alteration& alteration) {
    const auto clause = std::ranges::find_if(alteration.columns, [&](const auto& one) {
        return equalIgnoringCase(one.draft.column.name, name);
    });
    const schema::ColumnDraft* source =
        before.column(clause != alteration.columns.end() ? clause->formerName : name);
    return source != nullptr ? std::optional<std::size_t>(source - before.columns.data())
                             : std::nullopt;
}

} // namespace

TableDraft draftOf(const table::Table& table) {
    const schema::TableSchema& definition = table.schema();
    TableDraft draft{definition.name};
    for (const schema::Column& column : definition.columns) {
        draft.columns.push_back({.column = column,
                                 .hasOwnCharacterSet = true,
                                 .traits = table.traits().of(draft.columns.size())});
    }
    if (!definition.primaryKey.empty()) {
        draft.keys.push_back(keyDraftOf(
            definition, {std::string(schema::primaryKeyName), definition.primaryKey, true}));
        draft.keys.back().kind = KeyDraft::Kind::Primary;
    }
    for (const schema::Index& index : definition.indexes) {
        draft.keys.push_back(keyDraftOf(definition, index));
    }
    return draft;
}

Result<SettledTable> settleTable(const TableDraft& before, Alteration alteration,
                                 const schema::ServerReading& reading, Context& context) {
    SettledTable settled{.options = FB_TRY(settleOptions(alteration.options, context.diagnostics))};
    FB_TRY(judgeCharacterSets(reading, context.diagnostics));
    FB_TRY(judgeConstraints(alteration, context));
    for (Alteration::ColumnClause& clause : alteration.columns) {
        if (alteration.isBinary.value_or(false) && !clause.draft.hasOwnCharacterSet) {
            clause.draft.makeBinary();
        }
        FB_TRY(settleColumn(clause.draft));
    }
    FB_TRY(checkKeyClauses(before, alteration, FB_TRY(checkColumnClauses(before, alteration))));
    const TableDraft after = FB_TRY(before.altered(alteration, 1));
    if (after.columns.size() > schema::columnLimit) {
        return refuse(Errno::TooManyColumns, "Too many columns: the limit is {}",
                      schema::columnLimit);
    }

    table::Definition& definition = settled.definition;
    definition.schema.name = after.name;
    definition.traits.comment = settled.options.comment.value_or("");
    for (const schema::ColumnDraft& draft : after.columns) {
        definition.schema.columns.push_back(draft.column);
        definition.traits.columns.push_back(draft.traits);
        settled.sources.push_back(sourceOf(draft.column.name, before, alteration));
    }
    FB_TRY(settleKeys(after, definition.schema, context.diagnostics));
    return settled;
}

} // namespace fernbench::mysql
