// The parser that each command adds itself to. docs/commands.md describes the commands.
#pragma once

#include "app/terminal/output.h"

#include <CLI/CLI.hpp>

#include <functional>
#include <map>
#include <memory>
#include <span>

namespace fernbench::app {

/// What every command is given beside its own options.
struct Invocation {
    std::string historyPath;
    std::string program; ///< This executable, to be started again as a worker.
};

class CommandLine {
public:
    template <typename Options>
    using Action = Result<ExitStatus> (*)(const Options&, const Invocation&);

    /// A command's parser, and the options for that to fill in.
    template <typename Options>
    struct Added {
        CLI::App& command;
        Options& options;
    };

    CommandLine();

    template <typename Options>
    Added<Options> add(const char* name, const char* help, Action<Options> action) {
        return attach(addSubcommand(name, help), action);
    }
    /// What is done when no command is named.
    template <typename Options>
    Added<Options> addDefault(Action<Options> action) {
        return attach(parser_, action);
    }
    void addHistoryOption(CLI::App& command);
    /// The option's value may be a URL with a password, which is then overwritten in the process's
    /// arguments, since others can read those.
    void hidePasswordIn(const std::string& server) { servers_.push_back(&server); }

    /// Results go to standard output, progress and messages to standard error.
    ExitStatus carryOut(std::span<char* const> words);

private:
    template <typename Options>
    Added<Options> attach(CLI::App& command, Action<Options> action) {
        const auto options = std::make_shared<Options>();
        actions_[&command] = [=](const Invocation& invocation) {
            return action(*options, invocation);
        };
        return {command, *options};
    }
    CLI::App& addSubcommand(const char* name, const char* help);
    Result<ExitStatus> dispatch();

    CLI::App parser_;
    std::string history_;
    std::map<const CLI::App*, std::function<Result<ExitStatus>(const Invocation&)>> actions_;
    std::vector<const std::string*> servers_;
};

} // namespace fernbench::app
