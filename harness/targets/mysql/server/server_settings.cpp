#include "harness/targets/mysql/server/server_settings.h"

namespace fernbench::targets {

namespace {

using Family = ServerEngine::Family;
using Words = std::vector<std::string>;

/// InnoDB's number for the durability, which MyRocks shares.
int flushMode(const workload::Settings& settings) {
    const std::string& durability = settings.text("durability");
    return durability == "commit" ? 1 : (durability == "1s" ? 2 : 0);
}

Words innodbTuning(const workload::Settings& settings, bool isMariaDb) {
    const std::uint64_t memory = settings.bytes("memory");
    Words options{
        fmt::format("--innodb-buffer-pool-size={}", memory),
        fmt::format("--innodb-flush-log-at-trx-commit={}", flushMode(settings)),
        fmt::format("--innodb-flush-method={}", settings.isOn("direct_io") ? "O_DIRECT" : "fsync"),
        fmt::format("--innodb-{}={}", isMariaDb ? "log-file-size" : "redo-log-capacity",
                    settings.bytes("innodb.redo_size")),
        "--innodb-io-capacity=10000", "--innodb-io-capacity-max=20000",
        "--innodb-flush-neighbors=0",
        // A sort has three such buffers.
        fmt::format("--innodb-sort-buffer-size={}",
                    std::min(64 * mebibyte, memory / 3 / mebibyte * mebibyte)),

        // Or else loads into one table would take turns.
        "--innodb-autoinc-lock-mode=2"};
    if (isMariaDb) {
        // Address space alone, into which the pool can grow if the memory is changed in mid-run.
        options.push_back(fmt::format("--loose-innodb-buffer-pool-size-max={}",
                                      std::max(2 * memory, 4 * gibibyte)));
    } else {
        options.push_back(
            fmt::format("--loose-innodb-ddl-buffer-size={}", std::min(1024 * mebibyte, memory)));
        // MySQL rounds the pool up to whole chunks, of 128 MiB unless told.
        options.push_back(fmt::format("--innodb-buffer-pool-chunk-size={}",
                                      std::max(mebibyte, memory / 64 / mebibyte * mebibyte)));
    }
    return options;
}

// A server without the engine passes over `loose` options, and so starts and can say what it lacks.
Words rocksTuning(const workload::Settings& settings) {
    const std::string columnFamily =
        "compression=kLZ4Compression;bottommost_compression=kZSTD;level_compaction_dynamic_level_"
        "bytes=true;"
        "block_based_table_factory={filter_policy=bloomfilter:10:false}";
    return {fmt::format("--loose-rocksdb-block-cache-size={}", settings.bytes("memory")),
            fmt::format("--loose-rocksdb-flush-log-at-trx-commit={}", flushMode(settings)),
            fmt::format("--loose-rocksdb-use-direct-reads={:d}", settings.isOn("direct_io")),
            fmt::format("--loose-rocksdb-use-direct-io-for-flush-and-compaction={:d}",
                        settings.isOn("direct_io")),
            "--loose-rocksdb-max-row-locks=1073741824",
            "--loose-rocksdb-lock-wait-timeout=50",
            "--loose-rocksdb-deadlock-detect=1",
            "--loose-rocksdb-default-cf-options=" + columnFamily};
}

} // namespace

Words tuningFor(const ServerEngine& engine, const workload::Settings& settings, bool isMariaDb) {
    const std::uint64_t memory = settings.bytes("memory");
    Words options;
    switch (engine.family) {
    case Family::Innodb:
        options = innodbTuning(settings, isMariaDb);
        break;
    case Family::Myisam:
        options = {fmt::format("--key-buffer-size={}", memory),
                   fmt::format("--myisam-sort-buffer-size={}", memory), "--open-files-limit=16384"};
        break;
    case Family::Aria:
        options = {fmt::format("--loose-aria-pagecache-buffer-size={}", memory),
                   fmt::format("--loose-aria-sort-buffer-size={}", memory)};
        if (flushMode(settings) != 1) {
            options.insert(options.end(), {"--loose-aria-group-commit=soft",
                                           fmt::format("--loose-aria-group-commit-interval={}",
                                                       flushMode(settings) == 2 ? 1'000'000 : 0)});
        }
        break;
    case Family::Rocks:
        options = rocksTuning(settings);
        break;
    case Family::Other:
        options = {fmt::format("--max-heap-table-size={}", memory)};
        break;
    }
    options.insert(options.end(), {"--max-allowed-packet=1G", "--max-connections=600",
                                   "--performance-schema=OFF", "--skip-log-bin"});
    if (!isMariaDb) {
        options.emplace_back("--mysqlx=OFF");
    } else if (!engine.plugin.empty()) {
        options.push_back("--plugin-load-add=" + engine.plugin);
    }
    for (const auto& [name, value] : settings.inGroups({"server"})) {
        options.push_back(fmt::format("--{}={}", name.substr(name.find('.') + 1), value));
    }
    return options;
}

std::pair<std::string, std::string> liveVariable(const workload::Settings& settings,
                                                 const std::string& name) {
    return name == "memory"
               ? std::pair("innodb_buffer_pool_size", std::to_string(settings.bytes(name)))
               : std::pair("innodb_flush_log_at_trx_commit", std::to_string(flushMode(settings)));
}

} // namespace fernbench::targets
