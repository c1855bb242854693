// For an editor: tries one of a profile's operations in MySQL's dialect.
#pragma once

#include "harness/plan/own_sql_check.h"

namespace fernbench::run {

struct TriedStatement {
    std::string text; ///< As the profile has it.
    /// The name and the text of each value that was bound.
    std::vector<std::pair<std::string, std::string>> values;
    /// Such as "2 rows", "1 row changed" or "rolled back"; or the error.
    std::string outcome;
    bool hasFailed = false;
    /// Of a result: its columns, and its first five rows.
    std::vector<std::string> columns;
    std::vector<std::vector<std::string>> rows;
};

struct TriedOperation {
    /// In the order in which they ran. None follows one that failed.
    std::vector<TriedStatement> statements;
    /// Sentences on the rows that it was tried on.
    std::vector<std::string> notes;
};

/// Runs it once on a scratch store, which has the first rows of each table that earlier phases
/// fill. Each `attempt` draws other values. It may take some seconds.
Result<TriedOperation> tryOperation(const workload::Workload& workload, const std::string& name,
                                    std::uint64_t attempt, const Control& control,
                                    const std::string& scratchRoot = {});

} // namespace fernbench::run
