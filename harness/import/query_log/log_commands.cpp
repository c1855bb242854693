#include "harness/import/query_log/log_commands.h"

#include "engine/base/text.h"

#include <array>

namespace fernbench::workload {
namespace {

/// The common ones are first, and a name comes before a shorter one that it starts with.
constexpr auto logCommands = std::to_array<LogCommand>({
    {"administrator command: Query", LogEntry::Kind::Statement},
    {"administrator command: Execute", LogEntry::Kind::Statement},
    {"administrator command: Prepare"},
    {"administrator command: Close stmt"},
    {"administrator command: Quit", LogEntry::Kind::Quit},
    {"administrator command: Connect Out"},
    {"administrator command: Connect", LogEntry::Kind::Connect},
    {"administrator command: Init DB"},
    {"administrator command: Ping"},
    {"administrator command: Change user", LogEntry::Kind::Reset},
    {"administrator command: Reset Connection", LogEntry::Kind::Reset},
    {"administrator command: Reset connection", LogEntry::Kind::Reset},
    {"administrator command: Reset stmt"},
    {"administrator command: Long Data"},
    {"administrator command: Set option"},
    {"administrator command: Fetch"},
    {"administrator command: Field List"},
    {"administrator command: Statistics"},
    {"administrator command: Processlist"},
    {"administrator command: Refresh"},
    {"administrator command: Shutdown"},
    {"administrator command: Kill"},
    {"administrator command: Debug"},
    {"administrator command: Sleep"},
    {"administrator command: Time"},
    {"administrator command: Delayed insert"},
    {"administrator command: Create DB"},
    {"administrator command: Drop DB"},
    {"administrator command: Binlog Dump GTID"},
    {"administrator command: Binlog Dump"},
    {"administrator command: Table Dump"},
    {"administrator command: Register Slave"},
    {"administrator command: Register Replica"},
    {"administrator command: Daemon"},
    {"administrator command: Error"},
    {"administrator command: Bulk_execute"},
    {"administrator command: Slave_worker"},
    {"administrator command: Slave_IO"},
    {"administrator command: Slave_SQL"},
    {"administrator command: clone"},
    {"administrator command: Group Replication Data Stream subscription"},
});

} // namespace

const LogCommand* logCommandAt(std::string_view text) {
    for (const LogCommand& command : logCommands) {
        const std::string_view name = command.name();
        if (text.starts_with(name) &&
            (text.size() == name.size() || !isWordCharacter(text[name.size()]))) {
            return &command;
        }
    }
    return nullptr;
}

} // namespace fernbench::workload
