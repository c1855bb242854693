// Reads a server's settings, and says where they differ from those of the other targets.
#pragma once

#include "harness/settings/settings.h"
#include "harness/targets/mysql/client/connection.h"
#include "harness/targets/mysql/engines/server_engine.h"

#include <map>

namespace fernbench::targets {

/// The server's version, and the variables that bear on the engine's speed.
Result<Variables> readVariables(Connection& connection, const ServerEngine& engine,
                                const workload::Settings& settings);

/// "MariaDB 10.11.6"
std::string versionOf(const Variables& variables);

std::vector<std::string> fairnessNotes(const ServerEngine& engine, Variables variables,
                                       const workload::Settings& settings);

/// What else may slow a user's server, which the private one is spared.
std::vector<std::string> sharedServerNotes(Connection& connection, const ServerEngine& engine,
                                           const workload::Settings& settings);

} // namespace fernbench::targets
