// Runs programs for a test, with a home and a scratch folder of their own and no display.
#pragma once

#include "harness/targets/process/child_process.h"
#include "tests/support/temp_folder.h"

#include <csignal>
#include <functional>

namespace fernbench::test {

struct Outcome {
    std::string end; ///< "exited with status 0"
    std::string output;
    std::string errors;
};

class Sandbox : public TempFolder {
public:
    using Words = std::vector<std::string>;

    Sandbox();

    /// The words may begin with NAME=VALUE pairs for the environment.
    std::unique_ptr<targets::ChildProcess> start(Words words) const;
    Outcome finish(targets::ChildProcess& process) const;
    Outcome run(Words words) const { return finish(*start(std::move(words))); }

    std::string scratch() const { return *this / "scratch"; }
    /// The living processes that were started here, and those that they started.
    std::vector<pid_t> processes() const;
    /// Signals those of them that have this in their command.
    void kill(const std::string& commandPart, int signal = SIGKILL) const;
    /// Whether no process and no scratch file is left.
    bool isClean() const;
};

/// Whether the condition came true within two minutes.
bool eventually(const std::function<bool()>& condition);

} // namespace fernbench::test
