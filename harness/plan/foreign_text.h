// The SQL and the server settings of a run that someone else may have written.
#pragma once

#include "harness/plan/request.h"

namespace fernbench::run {

struct ForeignText {
    std::vector<std::string> lines;
    /// They are from a bundle, set a server's variables, run a file's statements, or go to the
    /// user's server.
    bool needsConsent = false;
};

Result<ForeignText> foreignTextOf(const Request& request, const workload::Profile& profile,
                                  bool reachesUsersServer);

} // namespace fernbench::run
