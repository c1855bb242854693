// The user's servers and scratch folder on the command line: naming, testing, saving and cleaning
// them.
#pragma once

#include "app/arguments.h"
#include "harness/targets/api/server_address.h"
#include "harness/trial/control.h"

#include <span>

namespace fernbench::app {

/// If this server's URL has a password, overwrites it in the process's arguments, which others can
/// read.
void hidePassword(std::span<char* const> words, const std::string& server);

/// A URL, a saved name or an option file, with its password. docs/servers.md says where that is
/// looked for.
Result<targets::ServerAddress> serverFrom(const std::string& word, const run::Control& control);
Result<std::string> scratchRootFrom(const Arguments& arguments);

Result<ExitStatus> manageServers(const Arguments& arguments);
Result<ExitStatus> cleanUp(const Arguments& arguments);

} // namespace fernbench::app
