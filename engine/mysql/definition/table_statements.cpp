// CREATE, DROP, RENAME and TRUNCATE TABLE.
#include "engine/base/text.h"
#include "engine/mysql/definition/definer.h"
#include "engine/mysql/definition/settling.h"
#include "engine/schema/inner/alteration_reader.h"

#include <map>

namespace fernbench::mysql {
namespace {

Status refuseCreationFromQuery(schema::Tokens tokens) {
    for (; !tokens.atEnd(); tokens.take()) {
        if (tokens.at("SELECT") || (tokens.at("AS") && tokens.at("TABLE", 1))) {
            return unsupported("CREATE TABLE ... SELECT");
        }
    }
    return {};
}

Result<SettledTable> readNewTable(Definer& definer, const std::string& name) {
    schema::SchemaText& in = definer.in;
    if (const bool isBracketed = in.acceptPhrase({"(", "LIKE"}); isBracketed || in.accept("LIKE")) {
        const schema::TableName modelName = FB_TRY(in.tableName());
        FB_TRY(isBracketed ? in.expect(")") : Status());
        FB_TRY(definer.expectEnd());
        const TableInfoPtr model = FB_TRY(definer.find(modelName));
        SettledTable copy{{.schema = model->schema(), .traits = model->table->traits()}};
        copy.definition.schema.name = name;
        return copy;
    }
    FB_TRY(refuseCreationFromQuery(in));
    if (in.atEnd()) {
        return refuse(Errno::NoColumns, "A table must have at least 1 column");
    }
    const schema::TableDraft none{name};
    schema::AlterationReader reader(in, none);
    FB_TRY(reader.readCreation());
    return settleTable(none, reader.alteration(), *in.server(), definer.context);
}

/// Follows a series of renamings, in which a table may have several names in turn.
class Renamings {
public:
    explicit Renamings(Definer& definer) : definer_(definer) {}

    Status follow(const schema::TableName& from, const schema::TableName& to, bool isOptional) {
        const TableInfoPtr table = FB_TRY(tableAt(from));
        if (!table) {
            const Error missing = errorOf(Errno::NoSuchTable, "Table '{}.{}' doesn't exist",
                                          placeOf(from).first, excerpt(from.table));
            if (!isOptional) {
                return Failure(missing);
            }
            definer_.note(missing);
            return {};
        }
        FB_TRY(checkName("a table", to.table, Errno::BadTableName));
        const std::string database = FB_TRY(definer_.databaseFor(to.database));
        const bool changesOnlyCase = placeOf(from) == placeOf(to) && from.table != to.table;
        if (FB_TRY(tableAt(to)) && !changesOnlyCase) {
            return refuse(Errno::TableExists, "Table '{}' already exists", to.table);
        }
        // Claimed at once, so that no other statement brings it under a second one of the names.
        FB_TRY(definer_.claim(*table));
        changed_[placeOf(from)] = {};
        changed_[placeOf(to)] = {table, database, to.table};
        return {};
    }

    Status apply() {
        for (const auto& [place, move] : changed_) {
            if (move.table) {
                const table::Table& table = *move.table->table;
                table::Definition renamed{move.database, table.schema(), table.traits()};
                renamed.schema.name = move.name;
                FB_TRY(definer_.redefinition.alter(table, {std::move(renamed)}));
            }
        }
        return definer_.commit();
    }

private:
    using Key = std::pair<std::string, std::string>;
    struct Move {
        TableInfoPtr table; ///< Null where the name has become free.
        std::string database;
        std::string name;
    };

    Key placeOf(const schema::TableName& name) const {
        return {lowered(name.database.empty() ? definer_.context.database : name.database),
                lowered(name.table)};
    }

    Result<TableInfoPtr> tableAt(const schema::TableName& name) const {
        const auto found = changed_.find(placeOf(name));
        if (found != changed_.end()) {
            return found->second.table;
        }
        return definer_.findIfAny(name);
    }

    Definer& definer_;
    std::map<Key, Move> changed_;
};

} // namespace

Result<Outcome> createTable(Definer& definer, bool replaces) {
    const bool isOnlyIfNew = definer.in.acceptIfNotExists();
    const schema::TableName name = FB_TRY(definer.in.tableName());
    FB_TRY(checkName("a table", name.table, Errno::BadTableName));
    const std::string database = FB_TRY(definer.databaseFor(name.database));
    const TableInfoPtr existing = FB_TRY(definer.findIfAny(name));
    if (existing && isOnlyIfNew) {
        definer.note(errorOf(Errno::TableExists, "Table '{}' already exists", name.table));
        return Outcome();
    }
    SettledTable settled = FB_TRY(readNewTable(definer, name.table));
    settled.definition.database = database;
    if (existing && !replaces) {
        return refuse(Errno::TableExists, "Table '{}' already exists", name.table);
    }
    if (definer.transaction.hasLockedTables()) {
        return refuse(Errno::NotLocked, "Table '{}' was not locked with LOCK TABLES", name.table);
    }
    if (existing) {
        FB_TRY(definer.claim(*existing));
        definer.redefinition.drop(*existing->table);
    }
    FB_TRY(definer.redefinition.create(std::move(settled.definition),
                                       settled.options.lastNumber.value_or(0)));
    FB_TRY(definer.commit());
    return Outcome();
}

Result<Outcome> dropTables(Definer& definer) {
    const bool isOptional = definer.in.acceptIfExists();
    std::vector<schema::TableName> names;
    do {
        names.push_back(FB_TRY(definer.in.tableName()));
    } while (definer.in.accept(","));
    definer.in.acceptAny({"RESTRICT", "CASCADE"});
    FB_TRY(definer.expectEnd());

    std::map<ft::TreeId, TableInfoPtr> tables; // In one order for all, against deadlocks.
    std::vector<std::string> missing;
    for (const schema::TableName& name : names) {
        const TableInfoPtr table = FB_TRY(definer.findIfAny(name));
        if (!table) {
            const std::string& database =
                name.database.empty() ? definer.context.database : name.database;
            missing.push_back(fmt::format("{}.{}", database, name.table));
        } else if (!tables.emplace(table->table->id(), table).second) {
            return refuse(Errno::DuplicateAlias, "Not unique table/alias: '{}'", name.table);
        }
    }
    if (!missing.empty()) {
        constexpr std::size_t citedNames = 20;
        missing.resize(std::min(missing.size(), citedNames));
        const Error unknown =
            errorOf(Errno::UnknownTable, "Unknown table '{}'", join(missing, ","));
        if (!isOptional) {
            return Failure(unknown);
        }
        definer.note(unknown);
    }
    for (const auto& [id, table] : tables) {
        FB_TRY(definer.claim(*table));
        definer.redefinition.drop(*table->table);
    }
    FB_TRY(definer.commit());
    for (const auto& [id, table] : tables) {
        definer.transaction.forgetTable(*table);
    }
    return Outcome();
}

Result<Outcome> renameTables(Definer& definer) {
    const bool isOptional = definer.in.acceptIfExists();
    std::vector<std::pair<schema::TableName, schema::TableName>> pairs;
    do {
        schema::TableName from = FB_TRY(definer.in.tableName());
        FB_TRY(definer.in.expect("TO"));
        pairs.emplace_back(std::move(from), FB_TRY(definer.in.tableName()));
    } while (definer.in.accept(","));
    FB_TRY(definer.expectEnd());

    Renamings renamings(definer);
    for (const auto& [from, to] : pairs) {
        FB_TRY(renamings.follow(from, to, isOptional));
    }
    FB_TRY(renamings.apply());
    return Outcome();
}

Result<Outcome> truncateTable(Definer& definer) {
    const schema::TableName name = FB_TRY(definer.in.tableName());
    FB_TRY(definer.expectEnd());
    const TableInfoPtr table = FB_TRY(definer.find(name));
    FB_TRY(definer.claim(*table));
    definer.redefinition.empty(*table->table);
    FB_TRY(definer.commit());
    return Outcome();
}

} // namespace fernbench::mysql
