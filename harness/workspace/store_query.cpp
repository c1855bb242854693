#include "harness/workspace/store_query.h"

#include "engine/base/clock.h"
#include "harness/workspace/store_care.h"

namespace fernbench::run {

Result<StoreAnswer> askStore(const std::string& folder, const std::string& statement,
                             const std::atomic<bool>& cancelled) {
    constexpr std::size_t valueLimit = 1024;
    const auto database = FB_TRY(openKeptStore(folder));
    StoreAnswer answer;
    if (const auto& why = database->store().recovery().whyReadOnly) {
        answer.whyReadOnly = why->message;
    }
    for (const table::TablePtr& table : database->tables()) {
        answer.tables.push_back(table->schema());
    }
    if (statement.empty()) {
        return answer;
    }
    const auto takeColumns = [&](const std::vector<std::string>& names) {
        answer.columns = names;
        return Status();
    };
    const auto takeRow = [&](const std::vector<sql::Cell>& cells) {
        if (++answer.rowCount <= StoreAnswer::rowLimit) {
            std::vector<sql::Cell>& row = answer.rows.emplace_back();
            for (const sql::Cell& cell : cells) {
                if (const auto* text = std::get_if<std::string>(&cell)) {
                    row.emplace_back(text->substr(0, valueLimit));
                } else if (const auto* blob = std::get_if<sql::Blob>(&cell)) {
                    row.emplace_back(sql::Blob{blob->bytes.substr(0, valueLimit)});
                } else {
                    row.push_back(cell);
                }
            }
        }
        return Status();
    };
    const TimePoint start = systemClock().now();
    const std::uint64_t changed = FB_TRY(sql::Session(*database).execute(
        statement, {takeColumns, takeRow, [&] { return cancelled.load(); }}));
    answer.seconds = toSeconds(systemClock().now() - start);
    answer.rowCount = answer.columns.empty() ? changed : answer.rowCount;
    FB_TRY(changed > 0 ? database->store().checkpoint() : Status());
    return answer;
}

} // namespace fernbench::run
