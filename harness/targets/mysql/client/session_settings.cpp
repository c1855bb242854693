#include "harness/targets/mysql/client/session_settings.h"

#include "engine/base/text.h"

#include <algorithm>
#include <array>

namespace fernbench::targets {
namespace {

struct UsualValue {
    std::string_view variable;
    std::string_view value; ///< As `SHOW VARIABLES` spells it.
    bool isTold = false;    ///< A note says so if the server's own is another.
};

/// No server has all of them.
constexpr auto usualValues = std::to_array<UsualValue>({
    // Transactions.
    {"transaction_isolation", usualIsolation, true},
    {"tx_isolation", usualIsolation, true},
    {"transaction_read_only", "OFF"},
    {"tx_read_only", "OFF"},
    {"completion_type", "NO_CHAIN"},
    {"low_priority_updates", "OFF"},
    {"innodb_table_locks", "ON"},
    // Time limits.
    {"max_execution_time", "0"},
    {"max_statement_time", "0.000000"},
    {"innodb_lock_wait_timeout", "50"},
    {"lock_wait_timeout", "86400"},
    {"idle_transaction_timeout", "0"},
    {"idle_readonly_transaction_timeout", "0"},
    {"idle_write_transaction_timeout", "0"},
    {"net_read_timeout", "30"},
    // Statements and their answers.
    {"sql_safe_updates", "OFF"},
    {"sql_big_selects", "ON"},
    {"sql_auto_is_null", "OFF"},
    {"sql_buffer_result", "OFF"},
    {"big_tables", "OFF"},
    {"query_cache_type", "OFF"},
    {"profiling", "OFF"},
    {"auto_increment_increment", "1"},
    {"auto_increment_offset", "1"},
    {"foreign_key_checks", "ON"},
    {"group_concat_max_len", "1048576"},
    {"max_sort_length", "1024"},
    {"max_recursive_iterations", "1000"},
    {"cte_max_recursion_depth", "1000"},
    {"default_week_format", "0"},
    {"lc_time_names", "en_US"},
    // Making tables and indexes.
    {"explicit_defaults_for_timestamp", "ON"},
    {"sql_generate_invisible_primary_key", "OFF"},
    {"innodb_compression_default", "OFF"},
    {"old_alter_table", "OFF"},
    {"alter_algorithm", "DEFAULT"},
});

struct Departure {
    const UsualValue* usual;
    std::string value;
};

/// `scope` is SESSION or GLOBAL.
Result<std::vector<Departure>> departuresIn(Connection& connection, std::string_view scope) {
    std::vector<std::string> names;
    names.reserve(usualValues.size());
    for (const UsualValue& usual : usualValues) {
        names.emplace_back(usual.variable);
    }
    std::vector<Departure> found;
    for (const auto rows = FB_TRY(connection.query(fmt::format(
             "SHOW {} VARIABLES WHERE Variable_name IN ('{}')", scope, join(names, "', '"))));
         const auto& row : rows) {
        const std::string value = row[1].value_or("");
        const auto* usual =
            std::ranges::find(usualValues, row[0].value_or(""), &UsualValue::variable);
        // MariaDB's old_alter_table is another name for alter_algorithm.
        if (usual != usualValues.end() && value != usual->value && value != "DEFAULT") {
            found.push_back({usual, value});
        }
    }
    return found;
}

} // namespace

Status setUpSession(Connection& connection) {
    // A connection may be idle all night, and a result be read slowly.
    FB_TRY(connection.execute(fmt::format(
        "SET NAMES utf8mb4, SESSION wait_timeout = 2000000, SESSION net_write_timeout = 3600, "
        "SESSION autocommit = 1, SESSION time_zone = '+00:00', SESSION sql_mode = '{}'",
        storingModes)));
    // Older servers have it only as a global setting.
    static_cast<void>(connection.execute("SET SESSION explicit_defaults_for_timestamp = 1"));
    return {};
}

bool isSetInEachSession(std::string_view variable) {
    constexpr auto names = std::to_array<std::string_view>(
        {"wait_timeout", "net_write_timeout", "autocommit", "default_time_zone", "sql_mode",
         "explicit_defaults_for_timestamp", "unique_checks", "div_precision_increment"});
    return std::ranges::count(names, variable) > 0;
}

Status takeServersIsolation(Connection& connection) {
    constexpr int unknownVariable = 1193;
    Status set = connection.execute("SET SESSION transaction_isolation = DEFAULT");
    if (!set && set.error().serverNumber == unknownVariable) {
        return connection.execute("SET SESSION tx_isolation = DEFAULT");
    }
    return set;
}

Status resetSession(Connection& connection) {
    for (const auto departures = FB_TRY(departuresIn(connection, "SESSION"));
         const Departure& departure : departures) {
        const auto& [variable, value, isTold] = *departure.usual;
        const std::string_view quote = isDigit(value.front()) ? "" : "'";
        if (Status set = connection.execute(
                fmt::format("SET SESSION {0} = {1}{2}{1}", variable, quote, value));
            !set && set.error().kind == ErrorKind::ServerLost) {
            return set;
        }
    }
    return {};
}

std::vector<std::string> sessionNotes(Connection& connection) {
    std::vector<std::string> notes;
    for (const auto& [usual, value] :
         departuresIn(connection, "GLOBAL").value_or(std::vector<Departure>())) {
        if (usual->isTold) {
            addOnce(notes,
                    fmt::format("Its isolation level is {}, but Fernbench's sessions use {}.",
                                value, usual->value));
        }
    }
    for (const auto& [usual, value] :
         departuresIn(connection, "SESSION").value_or(std::vector<Departure>())) {
        notes.push_back(fmt::format("Its {} is {}, and this account's sessions cannot make it {}.",
                                    usual->variable, value, usual->value));
    }
    return notes;
}

} // namespace fernbench::targets
