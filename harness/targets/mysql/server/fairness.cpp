#include "harness/targets/mysql/server/fairness.h"

#include "engine/base/text.h"
#include "harness/results/format.h"

#include <cmath>
#include <thread>

namespace fernbench::targets {
namespace {

using Words = std::vector<std::string>;

std::string variableOf(const std::string& setting) {
    return setting.substr(setting.find(setting.starts_with("server.loose_") ? '_' : '.') + 1);
}

/// The first is the engine's cache.
Words variablesOf(ServerEngine::Family family) {
    switch (family) {
    case ServerEngine::Family::Innodb:
        return {
            "innodb_buffer_pool_size", "innodb_flush_log_at_trx_commit", "innodb_flush_method",
            "innodb_log_file_size",    "innodb_redo_log_capacity",       "innodb_io_capacity",
            "innodb_doublewrite",      "innodb_sort_buffer_size",        "innodb_change_buffering"};
    case ServerEngine::Family::Myisam:
        return {"key_buffer_size", "myisam_sort_buffer_size", "bulk_insert_buffer_size"};
    case ServerEngine::Family::Aria:
        return {"aria_pagecache_buffer_size", "aria_sort_buffer_size", "aria_group_commit",
                "aria_group_commit_interval"};
    case ServerEngine::Family::Rocks:
        return {"rocksdb_block_cache_size", "rocksdb_flush_log_at_trx_commit",
                "rocksdb_use_direct_reads", "rocksdb_default_cf_options"};
    case ServerEngine::Family::Other:
        break;
    }
    return {};
}

/// Of several readings, since one may catch a connection of our own as it opens.
double leastRunning(Connection& connection) {
    double least = results::absent;
    for (int reading = 0; reading < 3 && least != 1; ++reading) {
        std::this_thread::sleep_for(std::chrono::milliseconds(reading == 0 ? 0 : 50));
        for (const auto& row : connection.query("SHOW GLOBAL STATUS LIKE 'Threads_running'")
                                   .value_or(std::vector<Connection::TextRow>())) {
            least = std::fmin(least, numberIn<double>(row[1].value_or("")).value_or(0));
        }
    }
    return least;
}

void noteDurability(Words& notes, const std::string& flush, const workload::Settings& settings) {
    const bool syncsEachCommit = flush != "0" && flush != "2";
    if (syncsEachCommit != (settings.text("durability") == "commit") ||
        settings.text("durability") == "none") {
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

Result<Variables> readVariables(Connection& connection, ServerEngine::Family family,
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
            notes.push_back(fmt::format(
                "Its {} is {}, where the memory setting is {}.",
                engine.family == ServerEngine::Family::Innodb ? "buffer pool" : "cache",
                results::formatFigure(cache, results::Unit::Bytes), settings.text("memory")));
        }
    }
    switch (engine.family) {
    case ServerEngine::Family::Innodb:
        noteInnodb(notes, variables, settings);
        break;
    case ServerEngine::Family::Myisam:
        notes.emplace_back(
            "It has no transactions and no log, and all of the kernel's cache helps it.");
        break;
    case ServerEngine::Family::Aria:
        notes.emplace_back(
            "It has a log but no transactions, and all of the kernel's cache helps it.");
        break;
    case ServerEngine::Family::Rocks:
        noteDurability(notes, variables["rocksdb_flush_log_at_trx_commit"], settings);
        notes.emplace_back(
            "Its memtables come on top of the memory setting. Its keys ignore trailing spaces. Its "
            "sizes by index are shares of its files, and so estimates.");
        break;
    case ServerEngine::Family::Other:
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

std::string versionOf(const Variables& variables) {
    const std::string& version = variables.at("version");
    return (isMariaDb(variables) ? "MariaDB " : "MySQL ") + version.substr(0, version.find('-'));
}

Words sharedServerNotes(Connection& connection, ServerEngine::Family family,
                        const workload::Settings& settings) {
    Variables has;
    for (const auto& row :
         connection.query("SHOW GLOBAL VARIABLES").value_or(std::vector<Connection::TextRow>())) {
        has[row[0].value_or("")] = row[1].value_or("");
    }
    const auto number = [&](const char* name) { return std::strtod(has[name].c_str(), nullptr); };
    Words notes;
    const auto noteIf = [&](bool condition, std::string note) {
        if (condition) {
            notes.push_back(std::move(note));
        }
    };
    // MySQL counts its event scheduler.
    const double others =
        leastRunning(connection) - (isMariaDb(has) || has["event_scheduler"] != "ON" ? 1 : 2);
    noteIf(others > 0, fmt::format("It is busy with other work: {} running.", others));
    noteIf(has["log_bin"] == "ON",
           "Its replicas, if it has any, get the schema and all the writes too.");
    noteIf(has["read_only"] == "ON", "It is read-only, as a replica is.");
    noteIf(has["general_log"] == "ON", "It writes each statement to its general log.");
    noteIf(has["performance_schema"] == "ON", "Its performance schema is on.");
    if (family == ServerEngine::Family::Innodb) {
        const double redo =
            number(has.contains("innodb_redo_log_capacity") ? "innodb_redo_log_capacity"
                                                            : "innodb_log_file_size");
        noteIf(redo < 0.5 * static_cast<double>(settings.bytes("innodb.redo_size")),
               fmt::format("Its redo log is {}, where the private server's is {}, which forces its "
                           "checkpoints sooner.",
                           results::formatFigure(redo, results::Unit::Bytes),
                           settings.text("innodb.redo_size")));
        noteIf(number("innodb_io_capacity") < 2000,
               fmt::format("Its innodb_io_capacity is {}, which is low for an SSD.",
                           has["innodb_io_capacity"]));
        noteIf(has["innodb_doublewrite"] == "OFF", "Its doublewrite buffer is off, so unlike our "
                                                   "engine it is not safe against torn writes.");
        noteIf(has["innodb_file_per_table"] == "OFF",
               "Its tables share one file, so their size on disk cannot be read.");
    }
    return notes;
}

} // namespace fernbench::targets
