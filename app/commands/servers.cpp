// `fernbench servers`: lists the saved servers, or tests, saves or forgets one.
#include "app/options/command_line.h"
#include "app/options/places.h"
#include "app/terminal/signals.h"
#include "app/terminal/text_layout.h"
#include "harness/targets/mysql/client/keychain.h"
#include "harness/workspace/preferences.h"

namespace fernbench::app {
namespace {

struct ServersOptions {
    std::string server;
    std::string name;
    bool keepsPassword = false;
    bool forgets = false;
};

std::string serverTable(const std::map<std::string, targets::ServerAddress>& servers) {
    std::vector<Line> lines;
    lines.reserve(servers.size());
    for (const auto& [name, address] : servers) {
        lines.push_back({name, address.url()});
    }
    return lines.empty() ? "No server is saved. 'fernbench servers mysql://user@host --save NAME' "
                           "saves one.\n"
                         : aligned(lines);
}

Result<std::string> testReport(const targets::ServerAddress& address, const run::Control& control) {
    const Result<targets::ServerReport> tested = inspected(address, control);
    if (!tested && targets::isForbidden(tested.error())) {
        return fmt::format("Connected, but only for watching: {}.\n", tested.error().message);
    }
    const targets::ServerReport report = FB_TRY(tested);
    std::string out = fmt::format("Connected to {}.\n", report.summary);
    for (const std::string& note : report.notes) {
        out += note + "\n";
    }
    return out;
}

Result<ExitStatus> manageServers(const ServersOptions& options, const Invocation& /*invocation*/) {
    if (options.server.empty()) {
        return print(serverTable(FB_TRY(run::Preferences::load()).servers));
    }
    if (options.forgets) {
        FB_TRY(run::Preferences::forgetServer(options.server));
        return ExitStatus::Done;
    }
    const run::Control& control = stopOnSignals();
    const targets::ServerAddress address = FB_TRY(serverFrom(options.server, control));
    std::string out = FB_TRY(testReport(address, control));
    if (!options.name.empty()) {
        FB_TRY(run::Preferences::saveServer(options.name, address));
        const bool keeps = options.keepsPassword && !address.password.empty();
        const Status kept = keeps ? targets::keepPassword(address) : Status();
        out += fmt::format("Saved as {}{}.\n", options.name,
                           !kept ? ", without its password: " + kept.error().message
                                 : (keeps ? ", with its password in the keychain" : ""));
    }
    return print(out);
}

} // namespace

void addServersCommand(CommandLine& line) {
    auto [command, options] =
        line.add("servers", "List the saved servers, or test one", manageServers);
    CLI::Option* server = command.add_option("SERVER", options.server, serverHelp);
    line.hidePasswordIn(options.server);
    command.add_option("--save", options.name, "Save it under this name, in place of any other")
        ->type_name("NAME")
        ->needs(server);
    command
        .add_flag("--keep-password", options.keepsPassword,
                  "Also put its password in the system's keychain")
        ->needs("--save");
    command.add_flag("--forget", options.forgets, "Remove the saved server and its password")
        ->needs(server)
        ->excludes("--save");
}

} // namespace fernbench::app
