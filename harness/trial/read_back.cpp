#include "harness/trial/read_back.h"

#include "harness/trial/logical_size.h"

#include <nlohmann/json.hpp>

#include <future>

namespace fernbench::run {

namespace {

/// MySQL gives a JSON value back with its own spacing and order of keys.
schema::Row withPlainJson(const schema::TableSchema& table, schema::Row row) {
    for (std::size_t column = 0; column < row.size(); ++column) {
        if (auto* text = std::get_if<std::string>(&row[column]);
            text != nullptr && table.columns[column].type.isJson) {
            if (const auto value = nlohmann::json::parse(*text, nullptr, false);
                !value.is_discarded()) {
                *text = value.dump();
            }
        }
    }
    return row;
}

} // namespace

std::uint64_t digestOf(const schema::TableSchema& table, const schema::Row& row) {
    const bool hasJson = std::ranges::any_of(
        table.columns, [](const schema::Column& column) { return column.type.isJson; });
    return hasJson ? hashOf(withPlainJson(table, row)) : hashOf(row);
}

Status scanUnlessStopped(targets::Client& client, std::size_t table, const Control& control,
                         const std::function<void(const schema::Row&)>& visit) {
    FB_TRY(client.scan(table, [&](const schema::Row& row) {
        visit(row);
        return !control.stop;
    }));
    return control.stop ? Status(fail(ErrorCode::Cancelled, "stopped")) : Status();
}

Result<targets::ReadBack> readBack(targets::Client& client,
                                   const std::vector<schema::TableSchema>& tables,
                                   const Control& control) {
    targets::ReadBack all;
    for (const schema::TableSchema& table : tables) {
        const workload::RowSizer sizer(table);
        results::TableContents found{table.name};
        FB_TRY(scanUnlessStopped(client, all.tables.size(), control, [&](const schema::Row& row) {
            ++found.rows;
            found.digest += digestOf(table, row);
            all.logicalBytes += static_cast<double>(sizer.bytesOf(row));
        }));
        all.tables.push_back(std::move(found));
    }
    return all;
}

Result<targets::ReadBack> readBackSchema(targets::Target& target, const Control& control) {
    const auto session = FB_TRY(target.openSession({.lockWait = std::chrono::minutes(1)}));
    auto reading = std::async(std::launch::async, [&] { return session->readTables(); });
    while (reading.wait_for(std::chrono::milliseconds(50)) != std::future_status::ready) {
        if (control.stop) {
            session->cancel();
        }
    }
    return reading.get();
}

} // namespace fernbench::run
