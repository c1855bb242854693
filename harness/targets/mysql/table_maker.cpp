#include "harness/targets/mysql/table_maker.h"

#include "engine/base/text.h"
#include "harness/targets/mysql/table_fitting.h"

#include <algorithm>

namespace fernbench::targets {

Status TableMaker::checkEngine() {
    std::vector<std::string> present;
    for (const auto rows = FB_TRY(connection_.query("SHOW ENGINES")); const auto& row : rows) {
        if (row[1] == "YES" || row[1] == "DEFAULT") {
            present.push_back(row[0].value_or(""));
        }
    }
    if (std::ranges::any_of(present, [&](const std::string& name) {
            return equalIgnoringCase(name, engine_.name());
        })) {
        return {};
    }
    return fail(ErrorCode::Unavailable, "the server has no {} engine; {}", engine_.name(),
                flavour_.loadsEngines && !engine_.plugin().package.empty()
                    ? "on Debian or Ubuntu it is in the package " + engine_.plugin().package
                    : "it has " + join(present, ", "));
}

Status TableMaker::createSchema(bool isForProfilesTables) {
    if (setup_.isPrepared) {
        return {};
    }
    // An earlier trial of this run may have failed to drop it.
    FB_TRY(connection_.execute("DROP DATABASE IF EXISTS " + setup_.schemaName));
    std::string statement = "CREATE DATABASE " + setup_.schemaName + " CHARACTER SET utf8mb4";
    if (isForProfilesTables) {
        statement += fmt::format(" COLLATE {}", engine_.collation(flavour_));
    }
    return within("cannot make the schema " + setup_.schemaName, connection_.execute(statement));
}

/// InnoDB refuses a table whose widest row would not fit a page, though the real rows may.
Status TableMaker::define(const std::string& statement) {
    Status made = connection_.execute(statement);
    if (!made && isRowTooLarge(made.error()) &&
        connection_.execute("SET SESSION innodb_strict_mode = 0")) {
        made = connection_.execute(statement);
        FB_TRY(connection_.execute("SET SESSION innodb_strict_mode = DEFAULT"));
    }
    return made;
}

void TableMaker::fit(schema::TableSchema& table) {
    for (schema::Index& index : table.indexes) {
        if (std::exchange(index.clustering, false)) {
            notes_.push_back(
                fmt::format("It has no clustering indexes, so {} is a plain one.", index.name));
        }
    }
    if (const std::vector<std::string> moved = fitRow(table); !moved.empty()) {
        notes_.push_back(fmt::format("Its rows hold {} bytes, at 4 bytes a character, so in table "
                                     "{} column {}.",
                                     serverRowBytes, table.name, join(moved, ", ")));
    }
}

Status TableMaker::createTable(const TablePlan& plan) {
    schema::TableSchema table = plan.definition;
    if (!engine_.takesAnyTable()) {
        fit(table);
    }
    const std::string options = " ENGINE=" + schema::quotedName(engine_.name()) +
                                FB_TRY(engine_.tableOptions(plan, setup_, flavour_, notes_));
    if (setup_.isPrepared) {
        return {};
    }
    // Also with indexes that come later, to find now whether the engine can have them.
    Status made = define(table.toSql() + options);
    constexpr int largeColumnHasDefault = 1101;
    if (!made && made.error().serverNumber == largeColumnHasDefault) {
        notes_.push_back(fmt::format("Its TEXT and BLOB columns cannot have a default, so table {} "
                                     "has none for {}.",
                                     table.name, join(dropLargeDefaults(table), ", ")));
        made = define(table.toSql() + options);
    }
    if (!made) {
        std::string_view cause;
        if (isRefusedDefinition(made.error())) {
            made.error().code = ErrorCode::Unavailable;
            cause = engine_.whyRefused(table);
        }
        if (cause.empty() && isRowTooLarge(made.error())) {
            cause = ", whose text takes 4 bytes a character here";
        }
        return within(fmt::format("it cannot have table {}{}", table.name, cause), made);
    }
    if (plan.indexesLater) {
        table.indexes.clear();
        FB_TRY(connection_.execute("DROP TABLE " + schema::quotedName(table.name)));
        FB_TRY(within("table " + table.name, define(table.toSql() + options)));
    }
    return {};
}

} // namespace fernbench::targets
