// InnoDB, on a private server or on the user's own. There it touches only a schema that it makes,
// named `fernbench_` and sixteen random digits, and changes no global setting.
#pragma once

#include "harness/targets/target.h"

namespace fernbench::targets {

/// Connects, and returns the server's version.
Result<std::string> testServer(const ServerAddress& address);

Status checkInnodb(const TargetSetup& setup);
Result<std::unique_ptr<Target>> startInnodb(const TargetSetup& setup);
/// Drops the setup's schema from the user's server, if it is there.
Status cleanUpInnodb(const TargetSetup& setup);

} // namespace fernbench::targets
