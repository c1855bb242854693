// Gives a private server the other targets' memory, I/O mode and durability, and says where any
// server differs from them.
#pragma once

#include "harness/targets/mysql/connection.h"
#include "harness/targets/mysql/server_engine.h"

namespace fernbench::targets {

using Variables = std::map<std::string, std::string>;

/// The options that show the engine at its best on an SSD, and then the user's own.
std::vector<std::string> tuningFor(const ServerEngine& engine, const workload::Settings& settings,
                                   bool isMariaDb);

/// The variable and the value that give a running InnoDB the settings' `memory` or `durability`.
std::pair<std::string, std::string> liveVariable(const workload::Settings& settings,
                                                 const std::string& name);

/// The server's version, and the variables that bear on the engine's speed.
Result<Variables> readVariables(Connection& connection, ServerEngine::Family family,
                                const workload::Settings& settings);
bool isMariaDb(const Variables& variables);

std::vector<std::string> fairnessNotes(const ServerEngine& engine, Variables variables,
                                       const workload::Settings& settings);

} // namespace fernbench::targets
