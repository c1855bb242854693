// The commands of MySQL's protocol, as logs name them.
#pragma once

#include "harness/import/query_log/log_entry.h"

namespace fernbench::workload {

/// The text of an entry that is no statement starts so.
constexpr std::string_view logCommandPrefix = "administrator command: ";

struct LogCommand {
    std::string_view text; ///< With the prefix.
    LogEntry::Kind kind = LogEntry::Kind::Command;

    std::string_view name() const { return text.substr(logCommandPrefix.size()); }
};

/// The one whose whole name the text starts with, or null.
const LogCommand* logCommandAt(std::string_view text);

} // namespace fernbench::workload
