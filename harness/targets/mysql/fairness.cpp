#include "harness/targets/mysql/fairness.h"

#include "engine/base/text.h"
#include "harness/results/format.h"

#include <cmath>
#include <thread>

namespace fernbench::targets {
namespace {

using Words = std::vector<std::string>;

/// A server passes over an option with this prefix if it does not know the rest.
constexpr std::string_view loosePrefix = "loose_";

std::string variableOf(const std::string& option) {
    return option.substr(option.starts_with(loosePrefix) ? loosePrefix.size() : 0);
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

} // namespace

Result<Variables> readVariables(Connection& connection, const ServerEngine& engine,
                                const workload::Settings& settings) {
    Words names = engine.variables();
    names.insert(names.end(), {"version", "log_bin"});
    for (const auto& [name, value] : settings.serverVariables) {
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

Words fairnessNotes(const ServerEngine& engine, Variables variables,
                    const workload::Settings& settings) {
    Words notes;
    if (const Words names = engine.variables(); !names.empty()) {
        const double cache = std::strtod(variables[names.front()].c_str(), nullptr);
        if (std::abs(cache / static_cast<double>(settings.memoryBytes) - 1) > 0.05) {
            notes.push_back(fmt::format("Its {} is {}, where the memory setting is {}.",
                                        engine.cacheName(),
                                        results::formatFigure(cache, results::Unit::Bytes),
                                        spelled(settings, &workload::Settings::memoryBytes)));
        }
    }
    engine.noteFairness(notes, variables, settings);
    for (const auto& [name, value] : settings.serverVariables) {
        if (name.starts_with(loosePrefix) && variables[variableOf(name)].empty()) {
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
    return fmt::format("{} {}", flavourOf(version).name, version.substr(0, version.find('-')));
}

Words sharedServerNotes(Connection& connection, const ServerEngine& engine,
                        const workload::Settings& settings) {
    Variables has;
    for (const auto& row :
         connection.query("SHOW GLOBAL VARIABLES").value_or(std::vector<Connection::TextRow>())) {
        has[row[0].value_or("")] = row[1].value_or("");
    }

    Words notes;
    const auto noteIf = [&](bool condition, std::string note) {
        if (condition) {
            notes.push_back(std::move(note));
        }
    };
    const bool countsScheduler =
        flavourOf(has["version"]).schedulerCountsAsRunning && has["event_scheduler"] == "ON";
    const double others = leastRunning(connection) - (countsScheduler ? 2 : 1);
    noteIf(others > 0, fmt::format("It is busy with other work: {} running.", others));
    noteIf(has["log_bin"] == "ON",
           "Its replicas, if it has any, get the schema and all the writes too.");
    noteIf(has["read_only"] == "ON", "It is read-only, as a replica is.");
    noteIf(has["general_log"] == "ON", "It writes each statement to its general log.");
    noteIf(has["performance_schema"] == "ON", "Its performance schema is on.");
    engine.noteUsersServer(notes, has, settings);
    return notes;
}

} // namespace fernbench::targets
