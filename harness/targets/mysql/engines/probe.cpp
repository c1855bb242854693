#include "harness/targets/mysql/engines/probe.h"

#include "engine/base/text.h"
#include "harness/targets/process/folder_bytes.h"

namespace fernbench::targets {

double Probe::numberIn(const std::optional<std::string>& text) {
    const auto value = schema::parseValue({schema::TypeKind::Double}, text.value_or(""));
    return value ? std::get<double>(*value) : results::absent;
}

std::vector<Connection::TextRow> Probe::ask(const std::string& sql, std::string_view whatIsLost) {
    if (std::ranges::count(refused_, sql) > 0) {
        return {};
    }
    auto rows = connection_.query(sql);
    if (!rows && connection_.query("SELECT 1")) {
        refused_.push_back(sql);
        notes_.push_back(fmt::format("{} cannot be read: {}.", whatIsLost, rows.error().message));
    }
    return std::move(rows).value_or(std::vector<Connection::TextRow>());
}

std::vector<Connection::TextRow> Probe::askOfTables(std::string_view columns,
                                                    std::string_view whatIsLost) {
    if (const std::string_view statement = setup_.flavour.freshTableSizes;
        !statement.empty() && !std::exchange(hasFreshSizes_, true)) {
        static_cast<void>(connection_.execute(std::string(statement)));
    }
    // With the schema as a constant, the server opens no other's tables.
    return ask(fmt::format("SELECT TABLE_NAME, {} FROM information_schema.TABLES WHERE "
                           "TABLE_SCHEMA = '{}' ORDER BY 1",
                           columns, setup_.schemaName),
               whatIsLost);
}

void Probe::note(const std::string& text) {
    addOnce(notes_, text);
}

void Probe::noteRowsIn(const std::string& table, const std::string& index) {
    note(fmt::format("It takes the unique key {} for the primary key of table {}, so that index "
                     "counts as the data.",
                     index, table));
}

std::string Probe::tableList() const {
    std::vector<std::string> names;
    names.reserve(setup_.tables.size());
    for (const schema::TableSchema& table : setup_.tables) {
        names.push_back(schema::quotedName(table.name));
    }
    return join(names, ", ");
}

double Probe::bytesIn(const std::string& folder, bool (*isWanted)(const std::string&)) const {
    return bytesInFolder(setup_.dataDirectory + "/" + folder, isWanted).allocated;
}

void Probe::apportion(std::vector<results::PartSize>& parts, double total) {
    double sum = 0;
    for (const results::PartSize& part : parts) {
        sum += part.bytes;
    }
    for (results::PartSize& part : parts) {
        part.bytes = sum > 0 ? std::round(part.bytes * total / sum) : 0;
    }
}

results::Readings Probe::read() {
    double bytes = 0;
    if (!setup_.dataDirectory.empty()) {
        bytes = bytesIn(setup_.schemaName, [](const std::string& extension) {
            return extension != ".frm" && extension != ".opt" && extension != ".par" &&
                   extension != ".sdi";
        });
    } else {
        for (const results::PartSize& part : Probe::inspect()) {
            bytes += part.bytes;
        }
    }
    results::Readings readings;
    readings[results::Metric::DiskBytes] = bytes > 0 ? bytes : results::absent;
    return readings;
}

Status Probe::drain(Connection& connection) const {
    return connection.execute("FLUSH LOCAL TABLES " + tableList());
}

std::vector<results::PartSize> Probe::inspect() {
    std::vector<results::PartSize> parts;
    for (const auto& row : askOfTables("DATA_LENGTH, INDEX_LENGTH", "The size of its tables")) {
        if (numberIn(row[1]) > 0) {
            parts.push_back({row[0].value_or(""), "", numberIn(row[1])});
        }
        if (numberIn(row[2]) > 0) {
            parts.push_back({row[0].value_or(""), std::string(results::PartSize::allIndexes),
                             numberIn(row[2])});
        }
    }
    return parts;
}

} // namespace fernbench::targets
