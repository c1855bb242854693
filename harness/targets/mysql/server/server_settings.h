// Gives a private server the other targets' memory, I/O mode and durability.
#pragma once

#include "harness/targets/mysql/engines/server_engine.h"

namespace fernbench::targets {

/// The options that show the engine at its best on an SSD, and then the user's own.
std::vector<std::string> tuningFor(const ServerEngine& engine, const workload::Settings& settings,
                                   bool isMariaDb);

/// The variable and the value that give a running InnoDB the settings' `memory` or `durability`.
std::pair<std::string, std::string> liveVariable(const workload::Settings& settings,
                                                 const std::string& name);

} // namespace fernbench::targets
