// One entry of a slow or general query log.
#pragma once

#include "harness/results/format.h"

#include <cstdint>
#include <optional>
#include <string_view>

namespace fernbench::workload {

/// Its texts point into the reader, and are valid until the next entry is read. A figure that the
/// log does not give is `absent` or empty.
struct LogEntry {
    enum class Kind {
        Statement, ///< The only kind with something to send. A prepared one has its values in it.
        Connect,
        Quit,    ///< The session ends, and its open transaction is rolled back.
        Reset,   ///< Likewise, but the connection goes on.
        Restart, ///< Every session ends. It has no text, and is not counted.
        Command, ///< It changes no data: Ping, Prepare, Close stmt, Init DB, `USE`...
    };

    Kind kind = Kind::Statement;
    /// The server's id, made unique across its restarts. It is 0 if the log names none.
    std::uint64_t connection = 0;
    /// The connection's default schema; empty if it has none, or the log does not say.
    std::string_view schema;
    /// Without its closing `;`. For a command it is like "administrator command: Quit".
    std::string_view statement;

    /// In seconds since 1970; a log that names no time zone is taken as UTC. A slow log is in the
    /// order of the statements' ends, so starts can go back.
    double start = results::absent;
    /// If not, the log has only whole seconds, and many entries share a start.
    bool isStartExact = false;
    double seconds = results::absent;

    /// For `SET timestamp`: what NOW() gave, as nearly as the log tells.
    double timestamp = results::absent;
    std::optional<std::uint64_t> insertId;
    std::optional<std::uint64_t> lastInsertId;

    std::optional<std::uint64_t> rowsSent;
    std::optional<std::uint64_t> rowsAffected;
    std::optional<int> error; ///< The server's number; 0 if it is known to have succeeded.
};

} // namespace fernbench::workload
