// Reads a server's settings, and says where they differ from those of the other targets.
#pragma once

#include "harness/settings/settings.h"
#include "harness/targets/mysql/connection/connection.h"
#include "harness/targets/mysql/engines/server_engine.h"

#include <map>

namespace fernbench::targets {

using Variables = std::map<std::string, std::string>;

/// The server's version, and the variables that bear on the engine's speed.
Result<Variables> readVariables(Connection& connection, ServerEngine::Family family,
                                const workload::Settings& settings);
bool isMariaDb(const Variables& variables);
/// "MariaDB 10.11.6"
std::string versionOf(const Variables& variables);

std::vector<std::string> fairnessNotes(const ServerEngine& engine, Variables variables,
                                       const workload::Settings& settings);

/// What else may slow a user's server, which the private one is spared.
std::vector<std::string> sharedServerNotes(Connection& connection, ServerEngine::Family family,
                                           const workload::Settings& settings);

} // namespace fernbench::targets
