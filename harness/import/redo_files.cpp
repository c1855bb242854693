#include "harness/import/redo_files.h"

#include "engine/base/text.h"

#include <algorithm>
#include <array>
#include <span>

namespace fernbench::workload {

namespace {

// How the names start of options that only such servers have.
constexpr auto ofMySqlOrOldMariaDb = std::to_array<std::string_view>(
    {"innodb_file_format", "innodb_large_prefix", "innodb_additional_mem_pool_size",
     "innodb_locks_unsafe_for_binlog", "innodb_support_xa", "innodb_dedicated_server", "tokudb_",
     "gtid_mode", "enforce_gtid_consistency", "default_authentication_plugin", "log_timestamps",
     "log_error_verbosity", "master_info_repository", "mysqlx", "group_replication_"});
constexpr auto ofNewMariaDb = std::to_array<std::string_view>(
    {"innodb_log_file_buffering", "innodb_data_file_buffering", "innodb_log_file_write_through",
     "innodb_snapshot_isolation", "innodb_deadlock_report", "innodb_buffer_pool_size_max"});
constexpr auto ofAnyMariaDb =
    std::to_array<std::string_view>({"aria_", "gtid_domain_id", "gtid_strict_mode"});

/// The first option that starts like one of these; or empty.
std::string signAmong(const OptionSet& options, std::span<const std::string_view> starts) {
    for (const auto& entry : options.untaken()) {
        if (std::ranges::any_of(
                starts, [&](std::string_view start) { return entry.first.starts_with(start); })) {
            return entry.first;
        }
    }
    return {};
}

/// 10.5 is 1005. It is 0 for a group without a version.
int versionOfGroup(const std::string& group) {
    const std::vector<std::string> parts = split(group.substr(group.find('-') + 1), '.');
    return parts.size() < 2 ? 0
                            : 100 * numberIn<std::uint8_t>(parts[0]).value_or(0) +
                                  numberIn<std::uint8_t>(parts[1]).value_or(0);
}

} // namespace

RedoFiles usualRedoFiles(const OptionSet& options) {
    std::string ofTwo = signAmong(options, ofMySqlOrOldMariaDb);
    std::string ofOne = signAmong(options, ofNewMariaDb);
    bool isMariaDb = !signAmong(options, ofAnyMariaDb).empty();
    for (const std::string& group : options.serverGroups()) {
        isMariaDb = isMariaDb || group.starts_with("mariadb");
        if (const int version = versionOfGroup(group); version >= 100) {
            (version >= 1005 ? ofOne : ofTwo) = "[" + group + "]";
        }
    }
    const bool isShown = ofTwo.empty() != ofOne.empty();
    const bool hasOne = isShown ? ofTwo.empty() : isMariaDb;
    const std::string_view server =
        hasOne ? "MariaDB 10.5 or later" : "MySQL, or MariaDB before 10.5";
    return {hasOne ? 1U : 2U, fmt::format("innodb_log_file_size counts {}, as in {}, which {}. "
                                          "innodb_log_files_in_group gives another number.",
                                          hasOne ? "once" : "twice", server,
                                          isShown ? ofTwo + ofOne + " points to" : "is assumed")};
}

} // namespace fernbench::workload
