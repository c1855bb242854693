// What stands before a statement in each kind of log, and how an entry's first line is told.
#pragma once

#include "harness/import/query_log/log_commands.h"

#include <string>

namespace fernbench::workload {

struct LogTime {
    double seconds = results::absent; ///< Since 1970.
    bool hasFraction = false;
    bool hasZone = false;
    std::size_t length = 0; ///< Of its text; 0 if there is no time.
};

/// `2024-01-31T09:05:00.123456Z`, also with an offset, or `240131  9:05:00`.
LogTime logTimeAt(std::string_view text);

struct EntryHead {
    std::size_t length = 0;
    bool isWhole = true;
    bool isMariaDbs = false;
    const LogCommand* command = nullptr; ///< Null for a slow log's statement.
    std::optional<std::uint64_t> connection;
    std::optional<std::string_view> schema;
    LogTime time; ///< The start in a general log, and the end in a slow log.
    LogTime start;
    std::uint64_t rateLimit = 1;
    LogEntry figures; ///< Its seconds, timestamp, ids, rows and error.
};

/// The text starts with a line. `followsEnd` says whether the one before it ended with `;`.
bool startsSlowEntry(std::string_view text, bool followsEnd);
/// With the server's own `use` and `SET timestamp` lines, or with its command.
EntryHead slowHeadAt(std::string_view text);

/// Up to the command's argument. Its length is 0 unless the line starts an entry, whole or not.
EntryHead generalHeadAt(std::string_view text);
/// In the argument of Connect or Change user.
std::string_view schemaOfConnect(std::string_view argument);

/// The three lines that a server writes when it opens a log.
struct LogBanner {
    std::size_t length = 0;
    std::string_view version;
};
std::optional<LogBanner> logBannerAt(std::string_view text);

/// With its line end, if it has one.
inline std::string_view firstLineOf(std::string_view text) {
    const std::size_t end = text.find('\n');
    return text.substr(0, end == std::string_view::npos ? end : end + 1);
}

} // namespace fernbench::workload
