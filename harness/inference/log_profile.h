// The profile that does what a query log did, on rows like those of a dump.

#pragma once

#include "engine/base/progress.h"
#include "harness/import/query_log/digest.h"

namespace fernbench::inference {

/// The profile's parameter that multiplies its rows and its ranges of keys.
constexpr std::string_view scaleParameter = "scale";

struct LogProfileRequest {
    std::string logFile;
    std::string dumpFile;
    /// The database to take. If empty, the two files must leave no doubt.
    std::string database;
    workload::SchemaCounts logSchemas; ///< From the log's digest, if there is one.
};

/// The profile's TOML, which has no text literal of either file but the values of an ENUM. Its
/// `notes` say what was left out. Both files are streamed.
Result<std::string> profileForLog(const LogProfileRequest& request, const Progress& progress = {});

} // namespace fernbench::inference
