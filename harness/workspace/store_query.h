// One look at a kept store, for a person to read. The store is open only meanwhile.
#pragma once

#include "engine/base/result.h"
#include "engine/schema/table_schema.h"
#include "engine/sql/session.h"

#include <atomic>
#include <string>
#include <vector>

namespace fernbench::run {

struct StoreAnswer {
    static constexpr std::size_t rowLimit = 1000;

    std::vector<schema::TableSchema> tables;
    std::string whyReadOnly;          ///< Empty if the store can be written.
    std::vector<std::string> columns; ///< None if the statement has no result.
    /// The first rows, with long values cut short.
    std::vector<std::vector<sql::Cell>> rows;
    std::uint64_t rowCount = 0; ///< Of the whole result, or else those changed.
    double seconds = 0;
};

/// With no statement, it only lists the tables.
Result<StoreAnswer> askStore(const std::string& folder, const std::string& statement,
                             const std::atomic<bool>& cancelled);

} // namespace fernbench::run
