#include "harness/targets/mysql/client/client_file.h"

#include "engine/base/text.h"
#include "harness/import/option_lines.h"
#include "harness/import/text_file.h"
#include "harness/results/storage/user_folders.h"
#include "harness/settings/units.h"
#include "harness/targets/mysql/client/keychain.h"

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

/// Whether MariaDB's client is told not to check the host's name.
bool waivesHostName(const ClientOptions& options) {
    const auto verify = options.find("ssl_verify_server_cert");
    return options.contains("skip_ssl_verify_server_cert") ||
           options.contains("disable_ssl_verify_server_cert") ||
           (verify != options.end() &&
            !workload::parseSwitch(lowered(verify->second.value.value_or("on"))).value_or(true));
}

/// A wish for TLS that names no mode means the verified kind. Of two lines that disagree, the later
/// holds.
Result<ServerAddress::Tls> tlsIn(const ClientOptions& options) {
    using Tls = ServerAddress::Tls;
    const Tls unnamed = options.contains("ssl_ca") ? Tls::VerifyAuthority : Tls::Required;
    const Tls wished = waivesHostName(options) ? unnamed : Tls::Verify;
    std::map<std::size_t, Tls> byLine{{0, Tls::Automatic}};
    for (const auto& [name, line] : options) {
        const std::string value = lowered(line.value.value_or("on"));
        const bool isOn = workload::parseSwitch(value).value_or(true);
        if (name == "ssl_mode") {
            const auto mode = ServerAddress::tlsNamed(value);
            if (!mode && value != "preferred") {
                return invalid("line {}: ssl-mode is none of DISABLED, PREFERRED, REQUIRED, "
                               "VERIFY_CA and VERIFY_IDENTITY",
                               line.number);
            }
            byLine[line.number] = mode.value_or(Tls::Automatic);
        } else if (name == "ssl") {
            byLine[line.number] = isOn ? wished : Tls::Off;
        } else if (isOn && (name == "skip_ssl" || name == "disable_ssl")) {
            byLine[line.number] = Tls::Off;
        } else if (isOn && name == "ssl_verify_server_cert") {
            byLine[line.number] = Tls::Verify;
        }
    }
    // The system's authorities vouch for anybody's host, so with them the name is checked too.
    const Tls last = byLine.rbegin()->second;
    return last == Tls::VerifyAuthority && !options.contains("ssl_ca") ? Tls::Verify : last;
}

/// A socket and the usual port of this machine count as one server, unless the file names another
/// port.
bool isSameServer(const ServerAddress& a, const ServerAddress& b) {
    if (!a.socket.empty() && !b.socket.empty()) {
        std::error_code error;
        return std::filesystem::equivalent(a.socket, b.socket, error);
    }
    return a.port == b.port && (a.isLocal() ? b.isLocal() : a.host == b.host && b.socket.empty());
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
    ServerAddress address{.tls = FB_TRY(within(path, tlsIn(options)))};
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
    if (const auto own = readClientFile(usersClientFile()); own && address.password.empty() &&
                                                            own->user == address.user &&
                                                            isSameServer(*own, address)) {
        address.password = own->password;
    }
    return address;
}

} // namespace fernbench::targets
