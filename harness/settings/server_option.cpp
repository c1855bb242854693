#include "harness/settings/server_option.h"

#include "engine/base/text.h"

#include <algorithm>
#include <array>

namespace fernbench::workload {
namespace {

/// Variables whose own names start like a prefix.
constexpr auto prefixedVariables = std::to_array<std::string_view>(
    {"skip_external_locking", "skip_grant_tables", "skip_name_resolve", "skip_networking",
     "skip_replica_start", "skip_show_database", "skip_slave_start",
     "disable_partition_engine_check", "enable_secondary_engine_statistics"});

} // namespace

ServerOption ServerOption::parse(std::string_view name) {
    ServerOption option{lowered(name)};
    std::ranges::replace(option.spelling, '-', '_');
    std::string_view rest = option.spelling;
    const auto drop = [&](std::string_view prefix) {
        const bool has = rest.starts_with(prefix);
        rest.remove_prefix(has ? prefix.size() : 0);
        return has;
    };
    while (std::ranges::count(prefixedVariables, rest) == 0) {
        if (drop("loose_")) {
            option.isLoose = true;
        } else if (drop("skip_") || drop("disable_")) {
            option.isSwitch = option.isNegated = true;
        } else if (drop("enable_")) {
            option.isSwitch = true;
        } else if (!drop("autoset_")) {
            break;
        }
    }
    option.variable = rest;
    // Older servers show these by names that none takes as an option.
    if (rest == "tx_isolation" || rest == "tx_read_only") {
        option.variable.replace(0, 2, "transaction");
        option.spelling.replace(option.spelling.size() - rest.size(), 2, "transaction");
    }
    return option;
}

} // namespace fernbench::workload
