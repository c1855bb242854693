#include "engine/schema/create_table.h"

#include "engine/schema/inner/script_reader.h"

namespace fernbench::schema {
namespace {

Result<Dump> readWholeText(std::string_view text, int firstLine, Tolerance tolerance) {
    const auto source = [&](std::string& out) -> Result<bool> {
        out += text;
        return !std::exchange(text, {}).empty();
    };
    return readScript({source}, firstLine, tolerance);
}

} // namespace

Result<std::vector<TableSchema>> readCreateTables(std::string_view text, int firstLine) {
    return FB_TRY(readWholeText(text, firstLine, Tolerance::None)).tables;
}

Result<Schema> readSchema(std::string_view text, int firstLine) {
    return Schema(FB_TRY(readWholeText(text, firstLine, Tolerance::Features)));
}

} // namespace fernbench::schema
