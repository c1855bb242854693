#include "harness/targets/mysql/private_server.h"

#include "engine/base/text.h"
#include "harness/settings/server_option.h"
#include "harness/targets/mysql/client/connection.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <sstream>

namespace fernbench::targets {
namespace {

using Arguments = std::vector<std::string>;

constexpr auto startPatience = std::chrono::minutes(5);
constexpr const char* smallRedoOption = "--innodb-log-file-size=8M";
constexpr std::string_view installAdvice =
    "install MariaDB (on Debian or Ubuntu: sudo apt install mariadb-server-core "
    "mariadb-client-core), or connect to a server of your own";

std::string findInstaller(const std::string& server) {
    const std::filesystem::path folder = std::filesystem::path(server).parent_path();
    for (const char* name : {"mariadb-install-db", "mysql_install_db"}) {
        for (const std::string& candidate :
             {(folder / name).string(), (folder / "../bin" / name).lexically_normal().string(),
              (folder / "../scripts" / name).lexically_normal().string(), findProgram(name)}) {
            if (::access(candidate.c_str(), X_OK) == 0) {
                return candidate;
            }
        }
    }
    return {};
}

/// A server that was moved after it was built may not find the texts of its errors.
Arguments messageOptions(const std::string& server) {
    const std::filesystem::path folder =
        std::filesystem::path(server).parent_path().parent_path() / "share/mysql";
    std::error_code ignored;
    return std::filesystem::exists(folder / "english/errmsg.sys", ignored)
               ? Arguments{"--lc-messages-dir=" + folder.string()}
               : Arguments();
}

} // namespace

Arguments PrivateServer::optionsFor(const ServerEngine& engine, const workload::Settings& settings,
                                    const ServerFlavour& flavour) {
    Arguments options = engine.tuning(settings, flavour);
    options.insert(options.end(), {"--max-allowed-packet=1G", "--max-connections=600",
                                   "--performance-schema=OFF", "--skip-log-bin"});
    std::ranges::copy(flavour.options, std::back_inserter(options));
    if (flavour.loadsEngines && !engine.plugin().name.empty()) {
        options.push_back("--plugin-load-add=" + engine.plugin().name);
    }
    // The last of two spellings wins, so an option file's loose ones go first.
    for (const bool isLoose : {true, false}) {
        for (const auto& [name, value] : settings.serverVariables) {
            if (workload::ServerOption::parse(name).isLoose == isLoose) {
                options.push_back(fmt::format("--{}={}", name, value));
            }
        }
    }
    return options;
}

Result<std::string> PrivateServer::findServerProgram() {
    if (const char* chosen = std::getenv("FERNBENCH_MYSQLD");
        chosen != nullptr && *chosen != '\0') {
        if (::access(chosen, X_OK) != 0) {
            return fail(ErrorCode::Unavailable,
                        "FERNBENCH_MYSQLD names {}, which cannot be run; {}", chosen,
                        installAdvice);
        }
        std::error_code ignored;
        return std::filesystem::absolute(chosen, ignored).string();
    }
    for (const char* name : {"mariadbd", "mysqld"}) {
        if (std::string program = findProgram(name); !program.empty()) {
            return program;
        }
    }
    return fail(ErrorCode::Unavailable, "no MariaDB or MySQL server is installed; {}",
                installAdvice);
}

Status PrivateServer::check(const workload::Settings& settings) {
    // The server also takes an option by a prefix of its name, so values are checked as well.
    constexpr std::array reserved{"networking", "bind",   "port",     "socket",     "mysqlx",
                                  "dir",        "init_",  "plugin",   "user",       "chroot",
                                  "wsrep",      "admin_", "defaults", "secure_file"};
    for (const auto& [name, value] : settings.serverVariables) {
        const auto isInName = [&text = name](std::string_view word) {
            return text.find(word) != std::string::npos && text.find("dirty") == std::string::npos;
        };
        const std::string last = name.substr(name.rfind('_') + 1);
        const auto isShortened = [&](std::string_view folder) {
            return last.size() > 3 && folder.starts_with(last);
        };
        if (std::ranges::any_of(reserved, isInName) ||
            std::ranges::any_of(std::array{"basedir", "datadir", "tmpdir"}, isShortened) ||
            value.find('/') != std::string::npos || value.find("..") != std::string::npos) {
            return invalid("server.{} cannot be set: the private server keeps to its scratch "
                           "folder, with no network",
                           name);
        }
    }
    FB_TRY(findServerProgram());
    return {};
}

std::string PrivateServer::log() const {
    std::ostringstream text;
    text << std::ifstream(folder_ + "/server.log").rdbuf();
    return text.str();
}

Failure PrivateServer::failure(std::string_view what, const ChildProcess& process) const {
    std::vector<std::string> lines = split(trimmed(log()), '\n');
    const auto cause = std::ranges::find_if(
        lines, [](const std::string& line) { return line.find("ERROR") != std::string::npos; });
    return fail(ErrorCode::Io, "{} {}: {}", what, process.describeEnd(),
                cause != lines.end() ? *cause : lines.back());
}

Result<std::unique_ptr<ChildProcess>> PrivateServer::launch(Arguments arguments) const {
    const Descriptor nothing(::open("/dev/null", O_RDONLY | O_CLOEXEC));
    const Descriptor output(
        ::open((folder_ + "/server.log").c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600));
    if (output.number() < 0) {
        return failIo(errno, "cannot write in {}: {}", folder_, systemMessage(errno));
    }
    return ChildProcess::start({std::move(arguments), folder_, nothing.number(), output.number(),
                                output.number(), false, true});
}

Status PrivateServer::runToEnd(Arguments arguments) const {
    const std::string program = arguments.front();
    const auto process = FB_TRY(launch(std::move(arguments)));
    if (!process->waitFor(startPatience)) {
        return fail(ErrorCode::Io, "{} did not finish", program);
    }
    return process->succeeded() ? Status() : failure(program, *process);
}

Status PrivateServer::awaitConnections() {
    const TimePoint deadline = systemClock().now() + startPatience;
    while (!process_->waitFor(std::chrono::milliseconds(30))) {
        const auto connection = Connection::open(address_);
        if (connection) {
            return {};
        }
        if (systemClock().now() > deadline) {
            return Failure(connection.error());
        }
    }
    return failure("the private server", *process_);
}

Result<std::unique_ptr<PrivateServer>> PrivateServer::start(const std::string& folder,
                                                            const workload::Settings& settings,
                                                            const ServerEngine& engine) {
    FB_TRY(check(settings));
    const std::string program = FB_TRY(findServerProgram());
    std::unique_ptr<PrivateServer> server(new PrivateServer(folder));
    FB_TRY(server->runToEnd({program, "--no-defaults", "--version"}));
    const ServerFlavour& flavour = flavourOf(server->log());

    // MariaDB's installer splits paths at spaces, which the alias has none of.
    const std::string alias = server->alias_.path();
    server->address_.socket = alias + "/socket";
    server->address_.isPrivate = true;
    const auto command = [&](const std::string& name, Arguments more) {
        more.insert(more.begin(),
                    {name, "--no-defaults", "--datadir=" + alias + "/data", "--tmpdir=" + alias});
        if (::geteuid() == 0) {
            more.emplace_back("--user=root");
        }
        return more;
    };

    const auto install = [&]() -> Status {
        // A server cannot open files that were made with another page size.
        const std::string pages = settings.text("server.innodb_page_size");
        const std::string pageOption = "--innodb-page-size=" + (pages.empty() ? "16K" : pages);
        if (!flavour.hasInstaller) {
            return server->runToEnd(command(program, {"--initialize-insecure", pageOption}));
        }
        const std::string installer = findInstaller(program);
        if (installer.empty()) {
            return fail(ErrorCode::Unavailable, "mariadb-install-db is missing; {}", installAdvice);
        }
        return server->runToEnd(
            command(installer, {"--auth-root-authentication-method=normal", "--skip-test-db",
                                "--skip-name-resolve", smallRedoOption, pageOption}));
    };
    std::error_code ignored; // The server says so if a folder is missing.
    FB_TRY(std::filesystem::exists(server->dataDirectory(), ignored) ? Status() : install());
    std::filesystem::create_directory(server->loadDirectory(), ignored);
    Arguments options = optionsFor(engine, settings, flavour);
    std::ranges::copy(flavour.hasInstaller ? Arguments() : messageOptions(program),
                      std::back_inserter(options));
    options.insert(options.end(),
                   {"--socket=" + server->address_.socket, "--pid-file=" + alias + "/server.pid",
                    "--secure-file-priv=" + server->loadDirectory(), "--skip-networking"});
    server->command_ = command(program, std::move(options));
    server->process_ = FB_TRY(server->launch(server->command_));
    FB_TRY(server->awaitConnections());
    return server;
}

Status PrivateServer::awaitShutdown() {
    ::kill(process_->id(), SIGTERM);
    if (!process_->waitFor(startPatience)) {
        return fail(ErrorCode::Io, "the private server did not shut down");
    }
    return process_->succeeded() ? Status() : failure("the private server", *process_);
}

Status PrivateServer::shutDown(const ServerFlavour& flavour) {
    FB_TRY(awaitShutdown());
    if (flavour.redoLayout == RedoLayout::SingleFile) {
        // It does not start without its log, but makes that anew when told another size.
        Arguments command = command_;
        command.insert(command.end(),
                       {smallRedoOption, "--innodb-buffer-pool-load-at-startup=OFF",
                        "--innodb-buffer-pool-dump-at-shutdown=OFF", "--innodb-fast-shutdown=1"});
        process_ = FB_TRY(launch(std::move(command)));
        FB_TRY(awaitConnections());
        return awaitShutdown();
    }
    std::error_code error;
    for (std::filesystem::recursive_directory_iterator file(dataDirectory(), error), end;
         !error && file != end; file.increment(error)) {
        if (const std::string name = file->path().filename();
            name.starts_with("ib_logfile") || name.starts_with("#ib_redo")) {
            ::unlink(file->path().c_str());
        }
    }
    return error ? fail(ErrorCode::Io, "cannot read {}: {}", dataDirectory(), error.message())
                 : Status();
}

Result<double> PrivateServer::killAndRestart() {
    process_->kill();
    process_->waitFor(startPatience);
    const TimePoint start = systemClock().now();
    process_ = FB_TRY(launch(command_));
    FB_TRY(awaitConnections());
    return toSeconds(systemClock().now() - start);
}

} // namespace fernbench::targets
