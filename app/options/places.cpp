#include "app/options/places.h"

#include "app/terminal/prompts.h"
#include "harness/plan/stoppable.h"
#include "harness/results/storage/user_folders.h"
#include "harness/targets/mysql/client/client_file.h"
#include "harness/targets/mysql/client/connection.h"
#include "harness/workspace/preferences.h"
#include "harness/workspace/scratch_folder.h"

#include <filesystem>

namespace fernbench::app {
namespace {

Result<targets::ServerAddress> addressNamed(const std::string& word) {
    if (word.find("://") != std::string::npos) {
        return targets::ServerAddress::parse(word);
    }
    if (const run::Preferences preferences = FB_TRY(run::Preferences::load());
        preferences.servers.contains(word)) {
        return preferences.servers.at(word);
    }
    // The shell leaves the tilde of --server=~/.my.cnf alone.
    const std::string path =
        word.starts_with("~/") ? results::environmentVariable("HOME") + word.substr(1) : word;
    if (std::error_code error; std::filesystem::exists(path, error)) {
        return targets::readClientFile(path);
    }
    // It is not repeated, since it may be a mistyped URL with a password.
    return invalid("the server is no saved name ('fernbench servers' lists them), no option file, "
                   "and no URL such as mysql://user@host:3306");
}

} // namespace

void PlaceOptions::addTo(CLI::App& command, CommandLine& line) {
    command.add_option("--server", server, std::string("Your own server. ") + serverHelp)
        ->type_name("SERVER");
    line.hidePasswordIn(server);
    command
        .add_option("--scratch", scratch, "The folder for the trials' data, on the disk to measure")
        ->type_name("FOLDER");
}

Result<std::string> PlaceOptions::scratchRoot() const {
    return !scratch.empty()
               ? scratch
               : run::ScratchFolder::defaultRoot(FB_TRY(run::Preferences::load()).scratch);
}

Result<targets::ServerAddress> serverFrom(const std::string& word, const run::Control& control) {
    targets::ServerAddress address = FB_TRY(addressNamed(word));
    if (address.password.empty()) {
        address.password = results::environmentVariable("MYSQL_PWD");
    }
    ::unsetenv("MYSQL_PWD"); // The workers need not have it.
    address = FB_TRY(unlessStopped(control, [address] {
        return Result<targets::ServerAddress>(withStoredPassword(address));
    }));
    if (canAsk()) {
        const auto logIn = [address] {
            return targets::Connection::open(address, std::chrono::seconds(10));
        };
        if (const auto tried = unlessStopped(control, logIn);
            !tried && tried.error().kind == ErrorKind::LoginFailed) {
            address.password =
                FB_TRY(askSecret(fmt::format("Password for {}: ", address.url()), control));
        }
    }
    return address;
}

Result<targets::ServerReport> inspected(const targets::ServerAddress& address,
                                        const run::Control& control) {
    return unlessStopped(control, [address] { return targets::inspectServer(address, {}); });
}

} // namespace fernbench::app
