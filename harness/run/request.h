// What a user asks to be run.
#pragma once

#include "harness/targets/target.h"

namespace fernbench::run {

struct Request {
    workload::Experiment experiment;
    std::vector<std::string> targets{"ft", "innodb"};
    std::optional<targets::ServerAddress> server;
    std::string keptStore;

    /// The shell command that runs it again. It has no password.
    std::string command() const;
};

} // namespace fernbench::run
