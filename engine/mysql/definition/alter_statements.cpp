// ALTER TABLE, CREATE INDEX and DROP INDEX. Each takes the cheapest way that gives its result.
#include "engine/base/text.h"
#include "engine/mysql/definition/definer.h"
#include "engine/mysql/definition/row_conversion.h"
#include "engine/schema/inner/alteration_reader.h"

#include <algorithm>

namespace fernbench::mysql {
namespace {

bool hasSameTraits(const table::Table& table, const schema::TableTraits& traits) {
    for (std::size_t column = 0; column < traits.columns.size(); ++column) {
        if (table.traits().of(column) != traits.columns[column]) {
            return false;
        }
    }
    return table.traits().comment == traits.comment;
}

bool buildsIndex(const schema::TableSchema& before, const schema::TableSchema& after) {
    return std::ranges::any_of(after.indexes, [&](schema::Index index) {
        return std::ranges::none_of(before.indexes, [&](const schema::Index& old) {
            index.name = old.name;
            return index == old;
        });
    });
}

/// The position of the one index by which they differ, if they differ in nothing else.
std::optional<std::size_t> onlyNewIndex(const schema::TableSchema& before,
                                        schema::TableSchema after) {
    const auto added = std::ranges::mismatch(before.indexes, after.indexes).in2;
    if (added == after.indexes.end()) {
        return std::nullopt;
    }
    const auto position = static_cast<std::size_t>(added - after.indexes.begin());
    after.indexes.erase(added);
    return after == before ? std::optional(position) : std::nullopt;
}

class TableAlteration {
public:
    TableAlteration(Definer& definer, TableInfoPtr table)
        : definer_(definer), before_(std::move(table)), draft_(draftOf(*before_->table)) {}

    const schema::TableDraft& draft() const { return draft_; }

    Result<Outcome> run(const schema::Alteration& alteration,
                        const std::optional<schema::TableName>& newName = {}) {
        if (alteration.isBinary.value_or(false)) {
            return unsupported("the character set binary for a table that exists");
        }
        after_ = FB_TRY(settleTable(draft_, alteration, *definer_.in.server(), definer_.context));
        after_.definition.database = before_->database;
        after_.definition.traits.comment = after_.options.comment.value_or(before_->comment());
        FB_TRY(newName ? rename(*newName) : Status());
        const std::uint64_t copied = FB_TRY(carryOut());
        return Outcome{.affectedRows = copied,
                       .info = fmt::format("Records: {}  Duplicates: 0  Warnings: {}", copied,
                                           definer_.context.diagnostics.warningCount())};
    }

private:
    Status rename(const schema::TableName& name) {
        FB_TRY(checkName("a table", name.table, Errno::BadTableName));
        table::Definition& definition = after_.definition;
        definition.database = FB_TRY(definer_.databaseFor(name.database));
        definition.schema.name = name.table;
        const bool isOwnName = definition.database == before_->database &&
                               equalIgnoringCase(name.table, before_->schema().name);
        return isOwnName ? Status() : definer_.needFreeName(definition.database, name.table);
    }

    /// Gives the number of rows that MySQL would report.
    Result<std::uint64_t> carryOut() {
        const table::Table& table = *before_->table;
        const table::Definition& definition = after_.definition;
        const bool rowsStay = !after_.options.forcesRebuild && keepsRows(*before_, after_);
        const bool restStays = rowsStay && definition.database == table.database() &&
                               !after_.options.lastNumber &&
                               hasSameTraits(table, definition.traits);
        if (restStays && definition.schema == table.schema()) {
            FB_TRY(definer_.transaction.mayUse(*before_, true));
            return 0;
        }
        const std::optional<std::size_t> newIndex =
            restStays && !definer_.transaction.hasLockedTables()
                ? onlyNewIndex(table.schema(), definition.schema)
                : std::nullopt;
        FB_TRY(checkWishes(rowsStay, newIndex.has_value()));
        FB_TRY(definer_.claim(*before_));
        if (newIndex) {
            FB_TRY(addIndexOnline(*newIndex));
            return 0;
        }
        RowConverter converter(*before_, after_, definer_.context);
        const table::RowConversion convert = std::bind_front(&RowConverter::convert, &converter);
        FB_TRY(definer_.watching([&](const Progress& progress) {
            return definer_.redefinition.alter(table, {definition, rowsStay ? nullptr : convert,
                                                       after_.options.lastNumber, progress});
        }));
        FB_TRY(definer_.commit());
        return converter.copiedRows();
    }

    /// A statement with ALGORITHM or LOCK would rather fail than hold writers up for long.
    Status checkWishes(bool rowsStay, bool isOnline) const {
        const TableOptions& options = after_.options;
        const bool readsRows =
            !rowsStay || buildsIndex(before_->schema(), after_.definition.schema);
        if ((options.algorithm == "instant" && readsRows) ||
            (options.algorithm == "nocopy" && !rowsStay)) {
            return unsupported("ALGORITHM={} for this change, which reads every row",
                               options.algorithm == "instant" ? "INSTANT" : "NOCOPY");
        }
        if (options.lock == "none" && readsRows && !isOnline) {
            return unsupported("LOCK=NONE for this change, which keeps writers out");
        }
        return {};
    }

    Status addIndexOnline(std::size_t position) {
        const auto letWritersIn = [this] {
            definer_.isLocking = false;
            // It has written nothing, so these two only end its lock.
            static_cast<void>(definer_.transaction.endStatement({}));
            static_cast<void>(definer_.transaction.commit());
        };
        return definer_.watching([&](const Progress& progress) {
            return std::move(definer_.redefinition)
                .addIndex(*before_->table, after_.definition.schema.indexes[position], position,
                          letWritersIn, progress);
        });
    }

    Definer& definer_;
    TableInfoPtr before_;
    schema::TableDraft draft_;
    SettledTable after_;
};

/// The ALGORITHM and the LOCK that may end a statement on an index.
Result<schema::Alteration> readIndexOptions(Definer& definer, const schema::TableDraft& draft) {
    schema::AlterationReader reader(definer.in, draft);
    FB_TRY(reader.readOptions());
    for (const schema::TableOption& option : reader.alteration().options) {
        if (option.name != "algorithm" && option.name != "lock") {
            return invalid(ErrorKind::Syntax, "'{}' is no option of an index",
                           excerpt(option.name));
        }
    }
    return reader.alteration();
}

} // namespace

Result<Outcome> alterTable(Definer& definer) {
    const bool isOptional = definer.in.acceptIfExists();
    Result<TableInfoPtr> table = definer.find(FB_TRY(definer.in.tableName()));
    if (!table && isOptional && numberOf(table.error()) == Errno::NoSuchTable) {
        definer.note(table.error());
        return Outcome();
    }
    TableAlteration alteration(definer, FB_TRY(std::move(table)));
    schema::AlterationReader reader(definer.in, alteration.draft());
    FB_TRY(reader.readClauses());
    FB_TRY(definer.expectEnd());
    return alteration.run(reader.alteration(), reader.newName());
}

Result<Outcome> createIndex(Definer& definer, bool replaces) {
    schema::SchemaText& in = definer.in;
    schema::KeyDraft key = schema::readKeyKind(in);
    const bool isOnlyIfNew = in.acceptIfNotExists();
    key.name = FB_TRY(in.identifier("an index name"));
    FB_TRY(checkName("an index", key.name, Errno::BadIndexName));
    schema::readKeyOptions(in, key);
    FB_TRY(in.expect("ON"));
    const schema::TableName name = FB_TRY(in.tableName());
    FB_TRY(schema::readKeyParts(in, key));
    TableAlteration alteration(definer, FB_TRY(definer.find(name)));
    schema::Alteration clauses = FB_TRY(readIndexOptions(definer, alteration.draft()));
    if (alteration.draft().key(key.name) != nullptr) {
        if (isOnlyIfNew) {
            definer.note(errorOf(Errno::DuplicateKeyName, "Duplicate key name '{}'", key.name));
            return Outcome();
        }
        if (replaces) {
            clauses.droppedKeys = {key.name};
        }
    }
    clauses.keys = {key};
    return alteration.run(clauses);
}

Result<Outcome> dropIndex(Definer& definer) {
    schema::SchemaText& in = definer.in;
    const bool isOptional = in.acceptIfExists();
    const std::string name = FB_TRY(in.identifier("an index name"));
    FB_TRY(in.expect("ON"));
    TableAlteration alteration(definer, FB_TRY(definer.find(FB_TRY(in.tableName()))));
    schema::Alteration clauses = FB_TRY(readIndexOptions(definer, alteration.draft()));
    if (isOptional && alteration.draft().key(name) == nullptr) {
        definer.note(errorOf(Errno::NothingToDrop, "Can't DROP INDEX `{}`; check that it exists",
                             excerpt(name)));
        return Outcome();
    }
    clauses.droppedKeys = {name};
    return alteration.run(clauses);
}

} // namespace fernbench::mysql
