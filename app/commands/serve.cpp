// `fernbench serve`: a store behind MySQL's protocol.
#include "app/options/command_line.h"
#include "app/options/store_options.h"
#include "app/terminal/output.h"
#include "app/terminal/signals.h"
#include "engine/mysql/wire/server.h"

#include <cstdlib>
#include <filesystem>
#include <thread>

namespace fernbench::app {
namespace {

struct ServeOptions : StoreOptions {
    mysql::ServerOptions server;
};

Result<mysql::ServerOptions> withPassword(mysql::ServerOptions options) {
    if (const char* password = std::getenv("MYSQL_PWD")) {
        options.password = password;
    }
    if (options.port && options.password.empty()) {
        return invalid("--port needs a password: put one in MYSQL_PWD");
    }
    return options;
}

/// Such a socket's folder is not there yet.
bool isInNewStore(const std::filesystem::path& socket, const std::filesystem::path& store) {
    std::error_code ignored;
    return !exists(store, ignored) &&
           absolute(socket, ignored).lexically_normal().parent_path() ==
               (absolute(store, ignored) / "").lexically_normal().parent_path();
}

/// Another server's data directory, for one, would be served as an empty store.
Status refuseOthersFolder(const std::filesystem::path& store) {
    std::error_code ignored;
    if (exists(store, ignored) && !is_directory(store, ignored)) {
        return invalid("{} is a file, and a store is a folder", store.string());
    }
    if (is_regular_file(store / "data", ignored) || exists(store / "lock", ignored)) {
        return {};
    }
    for (const auto& entry : std::filesystem::directory_iterator(store, ignored)) {
        if (entry.path().filename() != "lost+found") {
            return invalid("{} is not a store, and a new one needs an empty folder",
                           store.string());
        }
    }
    return {};
}

Status serveUntilStopped(mysql::Instance& instance, const mysql::ServerOptions& options,
                         const run::Control& control) {
    const auto server = FB_TRY(mysql::Server::start(instance, options));
    say(fmt::format("Ready on {}{}. Ctrl-C stops the server.", options.socketPath,
                    options.port ? fmt::format(" and 127.0.0.1:{}", *options.port) : ""));
    while (!control.stop) {
        std::this_thread::sleep_for(signalDelay);
    }
    return {};
}

Result<ExitStatus> serveStore(const ServeOptions& options, const Invocation& /*invocation*/) {
    const run::Control& control = stopOnSignals();
    const mysql::ServerOptions server = FB_TRY(withPassword(options.server));
    FB_TRY(isInNewStore(server.socketPath, options.store) ? Status() : server.check());
    FB_TRY(refuseOthersFolder(options.store));
    const auto database = FB_TRY(options.open(StoreOptions::IfMissing::Make));
    const std::optional<Error> whyReadOnly = database->store().recovery().whyReadOnly;
    if (whyReadOnly) {
        say("Warning: " + whyReadOnly->message + ".");
    }
    mysql::Instance instance(*database, options.store);
    FB_TRY(serveUntilStopped(instance, server, control));
    FB_TRY(whyReadOnly ? Status() : database->store().checkpoint());
    return ExitStatus::Done;
}

} // namespace

void addServeCommand(CommandLine& line) {
    auto [command, options] = line.add("serve", "Serve a store to MySQL's clients", serveStore);
    options.addTo(command, "The store's folder; a store is made if there is none");
    command
        .add_option("--socket", options.server.socketPath,
                    "The socket to make, which only you can use; it needs no password")
        ->type_name("PATH")
        ->required();
    command
        .add_option("--port", options.server.port,
                    "Also listen on 127.0.0.1, with the password in MYSQL_PWD")
        ->type_name("N")
        ->check(CLI::Range(1, UINT16_MAX).description(""));
}

} // namespace fernbench::app
