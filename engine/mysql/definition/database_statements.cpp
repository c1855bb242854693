// CREATE, ALTER and DROP DATABASE.
#include "engine/base/text.h"
#include "engine/mysql/definition/definer.h"
#include "engine/mysql/definition/table_options.h"
#include "engine/schema/inner/alteration_reader.h"

namespace fernbench::mysql {
namespace {

/// A database keeps none of them.
Status readDatabaseOptions(Definer& definer) {
    const schema::TableDraft none;
    schema::AlterationReader reader(definer.in, none);
    FB_TRY(reader.readOptions());
    if (reader.alteration().isBinary.value_or(false)) {
        return unsupported("the character set binary for a database");
    }
    FB_TRY(settleOptions(reader.alteration().options, definer.context.diagnostics));
    return judgeCharacterSets(*definer.in.server(), definer.context.diagnostics);
}

Status needNoLockedTables(const Definer& definer) {
    if (definer.transaction.hasLockedTables()) {
        return refuse(Errno::LocksOrTransactionActive,
                      "Can't execute the given command because you have active locked tables");
    }
    return {};
}

} // namespace

Result<Outcome> createDatabase(Definer& definer) {
    const bool isOnlyIfNew = definer.in.acceptIfNotExists();
    const std::string name = FB_TRY(definer.in.identifier("a database's name"));
    FB_TRY(readDatabaseOptions(definer));
    FB_TRY(checkName("a database", name, Errno::BadDatabaseName));
    FB_TRY(needNoLockedTables(definer));
    if (definer.catalog.findDatabase(name)) {
        FB_TRY(definer.databaseFor(name));
        const Error exists =
            errorOf(Errno::DatabaseExists, "Can't create database '{}'; database exists", name);
        if (!isOnlyIfNew) {
            return Failure(exists);
        }
        definer.note(exists);
        return Outcome();
    }
    FB_TRY(definer.redefinition.createDatabase(name));
    FB_TRY(definer.commit());
    return Outcome{.affectedRows = 1};
}

Result<Outcome> alterDatabase(Definer& definer) {
    const bool isNamed = !definer.in.atAny({"DEFAULT", "CHARACTER", "CHARSET", "COLLATE"});
    const std::string name = isNamed ? FB_TRY(definer.in.identifier("a database's name")) : "";
    if (definer.in.atEnd()) {
        return definer.in.unexpected("an option");
    }
    FB_TRY(readDatabaseOptions(definer));
    FB_TRY(definer.databaseFor(name));
    return Outcome{.affectedRows = 1};
}

Result<Outcome> dropDatabase(Definer& definer) {
    const bool isOptional = definer.in.acceptIfExists();
    const std::string given = FB_TRY(definer.in.identifier("a database's name"));
    FB_TRY(definer.expectEnd());
    FB_TRY(checkName("a database", given, Errno::BadDatabaseName));
    FB_TRY(needNoLockedTables(definer));
    const Result<std::string> name = definer.databaseFor(given);
    if (!name && numberOf(name.error()) == Errno::UnknownDatabase) {
        const Error missing = errorOf(Errno::NoDatabaseToDrop,
                                      "Can't drop database '{}'; database doesn't exist", given);
        if (!isOptional) {
            return Failure(missing);
        }
        definer.note(missing);
        return Outcome();
    }
    if (FB_TRY(name) == table::mainDatabase) {
        return unsupported("dropping the database '{}', which every store has", *name);
    }
    const std::vector<TableInfoPtr> tables = definer.catalog.tables(*name);
    for (const TableInfoPtr& info : tables) {
        FB_TRY(definer.claim(*info));
        definer.redefinition.drop(*info->table);
    }
    definer.redefinition.dropDatabase(*name);
    FB_TRY(definer.commit());
    if (equalIgnoringCase(definer.context.database, *name)) {
        definer.context.database.clear();
    }
    return Outcome{.affectedRows = tables.size()};
}

} // namespace fernbench::mysql
