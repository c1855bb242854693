// Any text as CREATE TABLE. What is accepted must read back the same from the text that it is
// stored as.
#include "engine/schema/create_table.h"

using namespace fernbench;

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    const auto tables = schema::readCreateTables({data, size});
    for (const schema::TableSchema& table : tables.value_or(std::vector<schema::TableSchema>())) {
        const auto again = schema::readCreateTables(table.toSql());
        FB_CHECK(again && again->front() == table);
    }
    return 0;
}
