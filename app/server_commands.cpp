#include "app/server_commands.h"

#include "app/output.h"
#include "app/prompts.h"
#include "app/signals.h"
#include "app/tables.h"
#include "harness/plan/stoppable.h"
#include "harness/results/storage/user_folders.h"
#include "harness/targets/mysql/connection/client_file.h"
#include "harness/targets/mysql/connection/connection.h"
#include "harness/targets/mysql/connection/keychain.h"
#include "harness/targets/mysql/server/user_server.h"
#include "harness/workspace/leftovers.h"
#include "harness/workspace/preferences.h"
#include "harness/workspace/scratch_folder.h"

#include <algorithm>
#include <cstring>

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

Result<targets::ServerReport> inspected(const targets::ServerAddress& address,
                                        const run::Control& control) {
    return unlessStopped(control, [address] { return targets::inspectServer(address, {}); });
}

} // namespace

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
        if (const auto tried = inspected(address, control);
            !tried && targets::meansLoginFailed(tried.error())) {
            address.password =
                FB_TRY(askSecret(fmt::format("Password for {}: ", address.url()), control));
        }
    }
    return address;
}

Result<std::string> scratchRootFrom(const Arguments& arguments) {
    return !arguments.scratch.empty()
               ? arguments.scratch
               : run::ScratchFolder::defaultRoot(FB_TRY(run::Preferences::load()).scratch);
}

Result<ExitStatus> manageServers(const Arguments& arguments) {
    if (arguments.server.empty()) {
        return print(serverTable(FB_TRY(run::Preferences::load()).servers));
    }
    if (arguments.forgets) {
        FB_TRY(run::Preferences::forgetServer(arguments.server));
        return ExitStatus::Done;
    }
    const run::Control& control = stopOnSignals();
    const targets::ServerAddress address = FB_TRY(serverFrom(arguments.server, control));
    const targets::ServerReport report = FB_TRY(inspected(address, control));
    std::string out = fmt::format("Connected to {}.\n", report.summary);
    for (const std::string& note : report.notes) {
        out += note + "\n";
    }
    if (!arguments.name.empty()) {
        FB_TRY(run::Preferences::saveServer(arguments.name, address));
        const bool keeps = arguments.keepsPassword && !address.password.empty();
        const Status kept = keeps ? targets::keepPassword(address) : Status();
        out += fmt::format("Saved as {}{}.\n", arguments.name,
                           !kept ? ", without its password: " + kept.error().message
                                 : (keeps ? ", with its password in the keychain" : ""));
    }
    return print(out);
}

Result<ExitStatus> cleanUp(const Arguments& arguments) {
    const run::Control& control = stopOnSignals();
    const std::string root = FB_TRY(scratchRootFrom(arguments));
    std::vector<run::Leftover> found = run::leftoversIn(root);
    if (!arguments.server.empty()) {
        const targets::ServerAddress server = FB_TRY(serverFrom(arguments.server, control));
        std::ranges::copy(
            FB_TRY(unlessStopped(control, [server] { return run::leftoversOn(server); })),
            std::back_inserter(found));
    }
    if (found.empty()) {
        return print(fmt::format("Nothing is left in {}{}.\n", root,
                                 arguments.server.empty() ? "; --server searches a server too"
                                                          : " or on the server"));
    }
    for (const run::Leftover& leftover : found) {
        FB_TRY(writeOutput("Left behind: " + leftover.description + "\n"));
    }
    if (!arguments.isConfirmed && !(canAsk() && FB_TRY(confirm("Remove them?", control)))) {
        return print("Nothing was removed; --yes removes them.\n");
    }
    for (const run::Leftover& leftover : found) {
        FB_TRY(unlessStopped(control, [leftover] { return leftover.remove(); }));
        FB_TRY(writeOutput("Removed " + leftover.description + "\n"));
    }
    return ExitStatus::Done;
}

} // namespace fernbench::app
