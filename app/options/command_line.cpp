#include "app/options/command_line.h"

#include "harness/results/storage/history.h"

#include <cstring>
#include <filesystem>

namespace fernbench::app {
namespace {

std::string ownProgram() {
    std::error_code error;
    const std::filesystem::path path = std::filesystem::read_symlink("/proc/self/exe", error);
    return error ? "/proc/self/exe" : path.string();
}

void hidePassword(std::span<char* const> words, const std::string& server) {
    const std::size_t at = server.rfind('@');
    const std::size_t colon = server.find(':', server.find("://") + 3);
    if (server.find("://") == std::string::npos || at == std::string::npos || colon >= at) {
        return;
    }
    for (char* word : words) {
        if (char* url = std::strstr(word, server.c_str())) {
            std::fill(url + colon + 1, url + at, 'x');
        }
    }
    say("Warning: other users could see that password as the command began, and the shell may keep "
        "it. Leave it out to be asked, or use ~/.my.cnf.");
}

ExitStatus statusOf(const Error& error) {
    switch (error.code) {
    case ErrorCode::Cancelled:
        return ExitStatus::Interrupted;
    case ErrorCode::InvalidInput:
    case ErrorCode::DuplicateKey:
    case ErrorCode::Unsupported:
        return ExitStatus::BadInput;
    default:
        return ExitStatus::Failed;
    }
}

} // namespace

CommandLine::CommandLine()
    : parser_("Fernbench measures a fractal-tree storage engine against InnoDB.\n"
              "Without a command, it opens the window.",
              "fernbench") {
    parser_.set_version_flag("--version", "fernbench " FERNBENCH_VERSION);
    parser_.require_subcommand(0, 1);
    parser_.failure_message([](const CLI::App*, const CLI::Error& error) {
        return "fernbench: " + std::string(error.what()) +
               "\nAdd --help for the commands and options.\n";
    });
}

void CommandLine::addHistoryOption(CLI::App& command) {
    command.add_option("--history", history_, "The file that keeps the runs")->type_name("FILE");
}

CLI::App& CommandLine::addSubcommand(const char* name, const char* help) {
    CLI::App& added = *parser_.add_subcommand(name, help);
    addHistoryOption(added);
    return added;
}

Result<ExitStatus> CommandLine::dispatch() {
    const std::vector<CLI::App*> named = parser_.get_subcommands();
    if (!named.empty() && parser_.count("--start") > 0) {
        return invalid("--start is for the window, and goes with no command");
    }
    return actions_.at(named.empty() ? &parser_ : named.front())(
        {history_.empty() ? results::History::defaultPath() : history_, ownProgram()});
}

ExitStatus CommandLine::carryOut(std::span<char* const> words) {
    try {
        parser_.parse(static_cast<int>(words.size()), words.data());
    } catch (const CLI::ParseError& error) {
        return parser_.exit(error) == 0 ? ExitStatus::Done : ExitStatus::BadInput;
    }
    for (const std::string* server : servers_) {
        hidePassword(words, *server);
    }
    const Result<ExitStatus> outcome = dispatch();
    if (!outcome) {
        say("fernbench: " + outcome.error().message);
    }
    return outcome ? *outcome : statusOf(outcome.error());
}

} // namespace fernbench::app
