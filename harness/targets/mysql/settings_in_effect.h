// What a server has made of the settings, by the variables that were read back from it.
#pragma once

#include "harness/targets/mysql/engines/server_engine.h"

namespace fernbench::targets {

/// For `TrialSummary::settingsInEffect`.
std::map<std::string, std::string> settingsInEffect(const ServerEngine& engine,
                                                    const Variables& variables,
                                                    const workload::Settings& settings);

} // namespace fernbench::targets
