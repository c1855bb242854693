#include "harness/targets/mysql/table_maker.h"

#include "engine/base/text.h"
#include "harness/results/format.h"

#include <algorithm>
#include <filesystem>

namespace fernbench::targets {
namespace {

/// Every string takes its greatest length in such a row, which can fill a disk with little data.
Status checkRoomForFixedRows(const TablePlan& table, const std::string& folder) {
    double bytes = 0;
    for (const schema::Column& column : table.definition.columns) {
        bytes += static_cast<double>(column.type.isString() ? std::size_t{column.type.length} *
                                                                  (column.type.isBinary() ? 1 : 4)
                                                            : column.type.width());
    }
    bytes *= static_cast<double>(table.plannedRows);
    std::error_code error;
    if (bytes > 0.8 * static_cast<double>(std::filesystem::space(folder, error).available)) {
        return fail(
            ErrorCode::Unavailable,
            "in rows of fixed length, table {} would take {}, which the disk has no room for",
            table.definition.name, results::formatFigure(bytes, results::Unit::Bytes));
    }
    return {};
}

} // namespace

Status TableMaker::checkEngine() {
    std::vector<std::string> present;
    for (const auto rows = FB_TRY(connection_.query("SHOW ENGINES")); const auto& row : rows) {
        if (row[1] == "YES" || row[1] == "DEFAULT") {
            present.push_back(row[0].value_or(""));
        }
    }
    if (std::ranges::any_of(present, [&](const std::string& name) {
            return equalIgnoringCase(name, engine_.name);
        })) {
        return {};
    }
    return fail(ErrorCode::Unavailable, "the server has no {} engine; {}", engine_.name,
                isMariaDb_ && !engine_.package.empty()
                    ? "on Debian or Ubuntu it is in the package " + engine_.package
                    : "it has " + join(present, ", "));
}

/// InnoDB refuses a table whose widest row would not fit a page, though the real rows may.
Status TableMaker::define(const std::string& statement) {
    Status made = connection_.execute(statement);
    if (!made && made.error().message.starts_with("Row size too large") &&
        connection_.execute("SET SESSION innodb_strict_mode = 0")) {
        made = connection_.execute(statement);
        FB_TRY(connection_.execute("SET SESSION innodb_strict_mode = DEFAULT"));
    }
    return made;
}

Status TableMaker::createTable(const TablePlan& plan) {
    schema::TableSchema table = plan.definition;
    for (schema::Index& index : table.indexes) {
        if (std::exchange(index.clustering, false)) {
            notes_.push_back(
                fmt::format("It has no clustering indexes, so {} is a plain one.", index.name));
        }
    }
    const std::string options = FB_TRY(engine_.tableOptions(plan, setup_.settings, isMariaDb_));
    if (engine_.layout == ServerEngine::Layout::Fixed && !setup_.server) {
        FB_TRY(checkRoomForFixedRows(plan, setup_.scratch));
    }
    if (engine_.layout == ServerEngine::Layout::Partitioned && plan.keySample.empty()) {
        notes_.push_back(fmt::format("Table {} is partitioned by a hash, since the range of "
                                     "its keys is not known beforehand.",
                                     table.name));
    }
    // Also with indexes that come later, to find now whether the engine can have them.
    if (const Status made = define(table.toSql() + options); !made) {
        const bool isOutOfSpace = made.error().message.find("errno: 28") != std::string::npos;
        const bool isRefusal = connection_.lastFailureWasOfDefinition() && !isOutOfSpace;
        std::string_view cause;
        if (engine_.name == "ARCHIVE" && isRefusal) {
            cause = table.primaryKey.empty()
                        ? ", since it has no secondary indexes (try indexes=none)"
                        : ", since its only key can be an AUTO_INCREMENT column";
        } else if (made.error().message.starts_with("Row size too large")) {
            cause = ", whose text takes 4 bytes a character here";
        }
        return fail(isRefusal ? ErrorCode::Unavailable : made.error().code,
                    "it cannot have table {}{}: {}", table.name, cause, made.error().message);
    }
    if (plan.indexesLater) {
        table.indexes.clear();
        FB_TRY(connection_.execute("DROP TABLE " + schema::quotedName(table.name)));
        FB_TRY(within("table " + table.name, define(table.toSql() + options)));
    }
    return {};
}

} // namespace fernbench::targets
