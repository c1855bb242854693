// The history's tables for the figures of each operation.
#include "harness/results/storage/encoding.h"
#include "harness/results/storage/history.h"
#include "harness/results/storage/packing.h"

#include <array>

namespace fernbench::results {

Result<bool> History::hasOperationTables() {
    return FB_TRY(database_.integer("PRAGMA user_version")) >= 3;
}

Status History::addOperationTables() {
    constexpr std::array statements{
        "CREATE TABLE operations (run INTEGER NOT NULL REFERENCES runs, trial INTEGER NOT NULL,"
        " phase INTEGER NOT NULL, figures BLOB NOT NULL, PRIMARY KEY (run, trial, phase))",
        "CREATE TABLE operation_chunks (id INTEGER PRIMARY KEY,"
        " run INTEGER NOT NULL REFERENCES runs, trial INTEGER NOT NULL, samples BLOB NOT NULL)",
        "CREATE INDEX operation_chunks_by_run ON operation_chunks (run)",
        "PRAGMA user_version = 3",
    };
    for (const char* statement : statements) {
        FB_TRY(database_.run(statement));
    }
    return {};
}

Status History::writeOperations(std::int64_t run, std::int64_t trial, const TrialUpdate& update) {
    if (update.operations.empty() && update.operationSamples.empty()) {
        return {};
    }
    if (!FB_TRY(hasOperationTables())) {
        FB_TRY(addOperationTables());
    }
    for (const auto& [phase, list] : update.operations) {
        FB_TRY(database_.run("INSERT OR REPLACE INTO operations VALUES (?, ?, ?, ?)",
                             {run, trial, static_cast<std::int64_t>(phase), encode(list)}));
    }
    if (update.operationSamples.empty()) {
        return {};
    }
    return database_.run("INSERT INTO operation_chunks (run, trial, samples) VALUES (?, ?, ?)",
                         {run, trial, packOperationSamples(update.operationSamples)});
}

Result<OperationLists> History::operationsOf(std::int64_t run, std::size_t trial) {
    OperationLists lists;
    const auto addList = [&](const Sqlite::Row& row) -> Status {
        lists[static_cast<std::size_t>(row.integer(0))] = FB_TRY(decodeOperations(row.bytes(1)));
        return {};
    };
    if (FB_TRY(hasOperationTables())) {
        FB_TRY(database_.run("SELECT phase, figures FROM operations WHERE run = ? AND trial = ?",
                             {run, static_cast<std::int64_t>(trial)}, addList));
    }
    return lists;
}

Status History::loadOperations(Run& run) {
    if (!FB_TRY(hasOperationTables())) {
        return {};
    }
    for (std::size_t trial = 0; trial < run.trials.size(); ++trial) {
        run.trials[trial].operations = FB_TRY(operationsOf(run.summary.id, trial));
    }
    return database_.run("SELECT trial, samples FROM operation_chunks WHERE run = ? ORDER BY id",
                         {run.summary.id}, [&](const Sqlite::Row& row) {
                             const auto trial = static_cast<std::size_t>(row.integer(0));
                             return trial < run.trials.size()
                                        ? unpackOperationSamples(row.bytes(1),
                                                                 run.trials[trial].operationSamples)
                                        : Status();
                         });
}

} // namespace fernbench::results
