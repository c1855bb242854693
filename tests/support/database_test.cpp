#include "tests/support/database_test.h"

#include "engine/base/text.h"
#include "engine/schema/create_table.h"
#include "engine/table/check.h"

namespace fernbench::test {

Result<Lines> linesOf(table::Database& database, const std::string& statement) {
    const auto textOf = []<typename Kind>(const Kind& value) -> std::string {
        if constexpr (std::is_same_v<Kind, schema::Null>) {
            return "NULL";
        } else if constexpr (std::is_same_v<Kind, sql::Blob>) {
            return value.bytes;
        } else {
            return fmt::format("{}", value);
        }
    };
    Lines lines;
    for (const auto& cells : FB_TRY(sql::Session(database).query(statement))) {
        Lines parts(cells.size());
        std::ranges::transform(cells, parts.begin(),
                               [&](const sql::Cell& cell) { return std::visit(textOf, cell); });
        lines.push_back(join(parts, " "));
    }
    return lines;
}

void DatabaseTest::reopen() {
    database.reset();
    database = must(table::Database::open("store", sim.options));
}

void DatabaseTest::killAndReopen() {
    sim.disk.plan(SimulatedDisk::Fault{});
    database.reset();
    sim.disk.plan({});
    reopen();
}

void DatabaseTest::useThreads() {
    sim.options = {.memoryBytes = mebibyte,
                   .nodeBytes = 16 * kibibyte,
                   .leafBytes = 8 * kibibyte,
                   .blockBytes = 1024,
                   .fanout = 4,
                   .compression = {ft::Codec::Lz4},
                   .checkpointInterval = 50ms,
                   .fileSystem = &sim.disk};
    reopen();
}

table::TablePtr DatabaseTest::create(const std::string& sql) const {
    return must(database->createTable(must(schema::readCreateTables(sql))[0]));
}

Status DatabaseTest::insert(const std::string& name, schema::Row row) const {
    table::Transaction changes(*database);
    FB_TRY(changes.insert(*find(name), row));
    return std::move(changes).commit();
}

Lines DatabaseTest::rows(const std::string& name, const table::Scan& scan) const {
    const table::TablePtr found = find(name);
    auto cursor = must(table::RowCursor::open(database->store().snapshot(), *found, scan));
    Lines lines;
    while (must(cursor.next())) {
        Lines parts;
        for (const schema::Value& value : cursor.row()) {
            parts.push_back(formatValue(found->schema().columns[parts.size()].type, value));
        }
        lines.push_back(join(parts, " "));
    }
    return lines;
}

Lines DatabaseTest::problems() const {
    return must(table::check(*database)).problems;
}

} // namespace fernbench::test
