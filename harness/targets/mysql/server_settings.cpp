#include "harness/targets/mysql/server_settings.h"

#include "engine/base/text.h"

namespace fernbench::targets {

namespace {

using Family = ServerEngine::Family;
using Words = std::vector<std::string>;

/// InnoDB's number for the durability, which MyRocks shares.
int flushMode(const workload::Settings& settings) {
    const std::string& durability = settings.text("durability");
    return durability == "commit" ? 1 : (durability == "1s" ? 2 : 0);
}

std::string variableOf(const std::string& setting) {
    return setting.substr(setting.find(setting.starts_with("server.loose_") ? '_' : '.') + 1);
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

/// The first is the engine's cache.
Words variablesOf(Family family) {
    switch (family) {
    case Family::Innodb:
        return {
            "innodb_buffer_pool_size", "innodb_flush_log_at_trx_commit", "innodb_flush_method",
            "innodb_log_file_size",    "innodb_redo_log_capacity",       "innodb_io_capacity",
            "innodb_doublewrite",      "innodb_sort_buffer_size",        "innodb_change_buffering"};
    case Family::Myisam:
        return {"key_buffer_size", "myisam_sort_buffer_size", "bulk_insert_buffer_size"};
    case Family::Aria:
        return {"aria_pagecache_buffer_size", "aria_sort_buffer_size", "aria_group_commit",
                "aria_group_commit_interval"};
    case Family::Rocks:
        return {"rocksdb_block_cache_size", "rocksdb_flush_log_at_trx_commit",
                "rocksdb_use_direct_reads", "rocksdb_default_cf_options"};
    case Family::Other:
        break;
    }
    return {};
}

void noteDurability(Words& notes, const std::string& flush, const workload::Settings& settings) {
    const bool syncsEachCommit = flush != "0" && flush != "2";
    if (syncsEachCommit != (flushMode(settings) == 1) || flushMode(settings) == 0) {
        notes.push_back(fmt::format("It syncs its log {}, where the durability setting is {}.",
                                    syncsEachCommit ? "at each commit" : "each second",
                                    settings.text("durability")));
    }
}

void noteInnodb(Words& notes, Variables& variables, const workload::Settings& settings) {
    noteDurability(notes, variables["innodb_flush_log_at_trx_commit"], settings);
    if (variables["innodb_flush_method"].starts_with("O_DIRECT") != settings.isOn("direct_io")) {
        notes.push_back(fmt::format("Its flush method is {}, where direct I/O is {}.",
                                    variables["innodb_flush_method"], settings.text("direct_io")));
    }
    const std::string& buffering = variables["innodb_change_buffering"];
    if (buffering.empty() || buffering == "none") {
        notes.emplace_back(isMariaDb(variables)
                               ? "Its change buffer is off, as in all current versions of MariaDB."
                               : "Its change buffer is off.");
    } else {
        notes.push_back(fmt::format("Its change buffer is set to {}.", buffering));
    }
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

Result<Variables> readVariables(Connection& connection, Family family,
                                const workload::Settings& settings) {
    Words names = variablesOf(family);
    names.insert(names.end(), {"version", "log_bin"});
    for (const auto& [name, value] : settings.inGroups({"server"})) {
        names.push_back(variableOf(name));
    }
    Variables variables;
    const auto rows = FB_TRY(connection.query("SHOW GLOBAL VARIABLES WHERE Variable_name IN ('" +
                                              join(names, "', '") + "')"));
    for (const auto& row : rows) {
        variables[row[0].value_or("")] = row[1].value_or("");
    }
    return variables;
}

bool isMariaDb(const Variables& variables) {
    return variables.at("version").find("MariaDB") != std::string::npos;
}

Words fairnessNotes(const ServerEngine& engine, Variables variables,
                    const workload::Settings& settings) {
    Words notes;
    if (const Words names = variablesOf(engine.family); !names.empty()) {
        const double cache = std::strtod(variables[names.front()].c_str(), nullptr);
        if (std::abs(cache / static_cast<double>(settings.bytes("memory")) - 1) > 0.05) {
            notes.push_back(fmt::format("Its {} is {}, where the memory setting is {}.",
                                        engine.family == Family::Innodb ? "buffer pool" : "cache",
                                        results::formatFigure(cache, results::Unit::Bytes),
                                        settings.text("memory")));
        }
    }
    switch (engine.family) {
    case Family::Innodb:
        noteInnodb(notes, variables, settings);
        break;
    case Family::Myisam:
        notes.emplace_back(
            "It has no transactions and no log, and all of the kernel's cache helps it.");
        break;
    case Family::Aria:
        notes.emplace_back(
            "It has a log but no transactions, and all of the kernel's cache helps it.");
        break;
    case Family::Rocks:
        noteDurability(notes, variables["rocksdb_flush_log_at_trx_commit"], settings);
        notes.emplace_back(
            "Its memtables come on top of the memory setting. Its keys ignore trailing spaces. Its "
            "sizes by index are shares of its files, and so estimates.");
        break;
    case Family::Other:
        notes.emplace_back(
            engine.storesRows()
                ? "It is not given the settings for durability and direct I/O, and the memory only "
                  "as the limit of a MEMORY table."
                : "It stores nothing: its rate is the ceiling that the server and the socket set.");
    }
    for (const auto& [name, value] : settings.inGroups({"server"})) {
        if (name.starts_with("server.loose_") && variables[variableOf(name)].empty()) {
            notes.push_back(
                fmt::format("It has no variable {}, so that was passed over.", variableOf(name)));
        }
    }
    if (variables["log_bin"] == "ON") {
        notes.emplace_back("It also writes a binary log.");
    }
    return notes;
}

} // namespace fernbench::targets
