// The options that name a user's server and a scratch folder.
#pragma once

#include "app/options/command_line.h"
#include "harness/plan/control.h"
#include "harness/targets/mysql/user_server.h"

namespace fernbench::app {

constexpr auto serverHelp =
    "A saved name, mysql://user@host:port, or an option file such as ~/.my.cnf";

struct PlaceOptions {
    std::string server;
    std::string scratch;

    void addTo(CLI::App& command, CommandLine& line);
    Result<std::string> scratchRoot() const;
};

/// A URL, a saved name or an option file, with its password. docs/servers.md says where that is
/// looked for.
Result<targets::ServerAddress> serverFrom(const std::string& word, const run::Control& control);
Result<targets::ServerReport> inspected(const targets::ServerAddress& address,
                                        const run::Control& control);

} // namespace fernbench::app
