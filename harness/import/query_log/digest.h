// A query log's statements, grouped by fingerprint.
#pragma once

#include "engine/base/progress.h"
#include "harness/import/query_log/log_reader.h"

#include <map>

namespace fernbench::workload {

/// Past either limit, the statements of new classes are counted together as `otherLogClasses`.
constexpr std::size_t logClassLimit = 50'000;
constexpr std::size_t logClassTextLimitBytes = std::size_t{16} << 20;
constexpr std::string_view otherLogClasses = "(other classes)";

/// The number of statements under each default schema, for at most 1,000 schemas. An empty name
/// stands for none.
using SchemaCounts = std::map<std::string, std::uint64_t, std::less<>>;

/// Counts the entry, if it is a statement.
void countSchema(const LogEntry& entry, SchemaCounts& counts);

struct LogClass {
    std::string fingerprint;
    std::uint64_t count = 0;
    std::uint64_t timed = 0;          ///< Those of `count` whose time the log gives.
    double seconds = results::absent; ///< Their sum.
    double longestSeconds = results::absent;
    std::optional<std::uint64_t> rowsSent;
    std::optional<std::uint64_t> errors;
};

struct LogDigest {
    LogFacts facts;
    /// As pt-query-digest counts them: with commands such as Quit.
    std::uint64_t statements = 0;
    std::vector<LogClass> classes; ///< Most time first, and then most statements.
    SchemaCounts schemas;
    double spanSeconds = results::absent; ///< From the first start to the last end.

    /// The log's notes, and whether a limit was reached.
    std::vector<std::string> notes() const;
};

/// Errors name the file.
Result<LogDigest> digestLog(const std::string& path, const Progress& progress = {});

} // namespace fernbench::workload
