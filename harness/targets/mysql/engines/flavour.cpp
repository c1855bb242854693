#include "harness/targets/mysql/engines/flavour.h"

#include "engine/base/bytes.h"

#include <fmt/core.h>

#include <algorithm>

namespace fernbench::targets {
namespace {

std::vector<std::string> mariaDbPoolOptions(std::uint64_t memoryBytes) {
    // Address space alone, into which the pool can grow if the memory is changed in mid-run.
    return {fmt::format("--loose-innodb-buffer-pool-size-max={}",
                        std::max(2 * memoryBytes, 4 * gibibyte))};
}

std::vector<std::string> mySqlPoolOptions(std::uint64_t memoryBytes) {
    return {
        fmt::format("--loose-innodb-ddl-buffer-size={}", std::min(1024 * mebibyte, memoryBytes)),
        // MySQL rounds the pool up to whole chunks, of 128 MiB unless told.
        fmt::format("--innodb-buffer-pool-chunk-size={}",
                    std::max(mebibyte, memoryBytes / 64 / mebibyte * mebibyte))};
}

} // namespace

const ServerFlavour& flavourOf(std::string_view version) {
    static const ServerFlavour mariaDb{
        .name = "MariaDB",
        .hasInstaller = true,
        .loadsEngines = true,
        .redoOption = "--innodb-log-file-size",
        .poolOptions = mariaDbPoolOptions,
        .collation = "utf8mb4_nopad_bin",
        .pageCompression = "PAGE_COMPRESSED=1",
        .innodbBulkMode = "SET SESSION unique_checks = 0, foreign_key_checks = 0",
        .innodbTablePrefix = "INNODB_SYS_",
        .checkpointAge = {"innodb_checkpoint_age", "", "innodb_checkpoint_max_age"},
        .changeBufferIsOff = "Its change buffer is off, as in all current versions of MariaDB."};
    static const ServerFlavour mySql{
        .name = "MySQL",
        .options = {"--mysqlx=OFF"},
        .redoOption = "--innodb-redo-log-capacity",
        .poolOptions = mySqlPoolOptions,
        .collation = "utf8mb4_0900_bin",
        .pageCompression = "COMPRESSION='zlib'",
        .freshTableSizes = "SET SESSION information_schema_stats_expiry = 0",
        .innodbTablePrefix = "INNODB_",
        .checkpointAge = {"innodb_redo_log_current_lsn", "innodb_redo_log_checkpoint_lsn",
                          "innodb_redo_log_capacity_resized"},
        .schedulerCountsAsRunning = true,
        .changeBufferIsOff = "Its change buffer is off."};
    return version.find(mariaDb.name) != std::string_view::npos ? mariaDb : mySql;
}

} // namespace fernbench::targets
