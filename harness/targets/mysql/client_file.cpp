#include "harness/targets/mysql/client_file.h"

#include "engine/base/text.h"
#include "harness/results/storage/user_folders.h"
#include "harness/targets/mysql/keychain.h"
#include "harness/workload/files/option_lines.h"
#include "harness/workload/files/text_file.h"
#include "harness/workload/units.h"

#include <pwd.h>
#include <unistd.h>

#include <algorithm>
#include <map>

namespace fernbench::targets {

namespace {

using ClientOptions = std::map<std::string, workload::OptionLine>;

Result<ClientOptions> clientOptions(const std::string& path) {
    constexpr std::array groups{"client",         "mysql",          "client-server",
                                "client-mariadb", "mariadb-client", "fernbench"};
    ClientOptions options;
    for (const auto lines =
             FB_TRY(within(path, workload::optionLinesOf(FB_TRY(workload::readTextFile(path)))));
         const workload::OptionLine& line : lines) {
        if (std::ranges::count(groups, line.group) > 0) {
            options[line.name] = line;
        }
    }
    return options;
}

/// Any wish for TLS means the verified kind.
ServerAddress::Tls tlsIn(const ClientOptions& options) {
    const auto valueOf = [&](const char* name) {
        return options.contains(name) ? lowered(options.at(name).value.value_or("on")) : "";
    };
    const auto isSwitched = [&](const char* name, bool on) {
        return workload::parseSwitch(valueOf(name)).value_or(!on) == on;
    };
    const std::string mode = valueOf("ssl_mode");
    if (mode == "disabled" || isSwitched("skip_ssl", true) || isSwitched("disable_ssl", true) ||
        isSwitched("ssl", false)) {
        return ServerAddress::Tls::Off;
    }
    return (!mode.empty() && mode != "preferred") || isSwitched("ssl", true) ||
                   isSwitched("ssl_verify_server_cert", true)
               ? ServerAddress::Tls::Verify
               : ServerAddress::Tls::Automatic;
}

} // namespace

std::string usersClientFile() {
    return results::environmentVariable("HOME") + "/.my.cnf";
}

Result<ServerAddress> readClientFile(const std::string& path) {
    const ClientOptions options = FB_TRY(clientOptions(path));
    if (options.empty()) {
        return invalid("{}: it has nothing under [client], and includes are not followed", path);
    }
    ServerAddress address{.tls = tlsIn(options)};
    if (const passwd* self = ::getpwuid(::geteuid())) {
        address.user = self->pw_name;
    }
    for (const auto& [name, field] :
         {std::pair("user", &address.user), std::pair("password", &address.password),
          std::pair("host", &address.host), std::pair("socket", &address.socket),
          std::pair("ssl_ca", &address.caFile), std::pair("ssl_cert", &address.certificateFile),
          std::pair("ssl_key", &address.keyFile)}) {
        *field = options.contains(name) ? options.at(name).value.value_or("") : *field;
    }
    if (options.contains("port")) {
        const std::uint64_t port =
            workload::parseCount(options.at("port").value.value_or("")).value_or(0);
        if (port < 1 || port > 65535) {
            return invalid("{}: line {}: the port is not from 1 to 65535", path,
                           options.at("port").number);
        }
        address.port = static_cast<int>(port);
    }
    // To the client, localhost means the socket.
    if (address.host != "localhost" ||
        (options.contains("protocol") &&
         lowered(options.at("protocol").value.value_or("")) == "tcp")) {
        address.socket.clear();
    } else if (address.socket.empty() && !options.contains("port")) {
        for (const char* usual :
             {"/tmp/mysql.sock", "/var/lib/mysql/mysql.sock", "/run/mysqld/mysqld.sock"}) {
            address.socket = ::access(usual, F_OK) == 0 ? usual : address.socket;
        }
    }
    return address;
}

ServerAddress withStoredPassword(ServerAddress address) {
    if (address.password.empty()) {
        address.password = keptPassword(address).value_or("");
    }
    if (const auto own = readClientFile(usersClientFile());
        own && address.password.empty() && own->user == address.user &&
        (own->isLocal() ? address.isLocal()
                        : own->host == address.host && address.socket.empty())) {
        address.password = own->password;
    }
    return address;
}

} // namespace fernbench::targets
