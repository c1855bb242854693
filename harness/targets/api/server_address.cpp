#include "harness/targets/api/server_address.h"

#include "engine/base/text.h"

#include <algorithm>
#include <array>
#include <charconv>

namespace fernbench::targets {
namespace {

constexpr std::array pathOptions{std::pair("socket", &ServerAddress::socket),
                                 std::pair("ssl-ca", &ServerAddress::caFile),
                                 std::pair("ssl-cert", &ServerAddress::certificateFile),
                                 std::pair("ssl-key", &ServerAddress::keyFile)};

struct TlsSpelling {
    ServerAddress::Tls tls;
    std::string_view option;
};
/// A mode's first is the one that is written. The keychain knows a server by its URL.
constexpr auto tlsSpellings = std::to_array<TlsSpelling>({
    {ServerAddress::Tls::Verify, "tls=verify"},
    {ServerAddress::Tls::Off, "tls=off"},
    {ServerAddress::Tls::Required, "ssl-mode=REQUIRED"},
    {ServerAddress::Tls::VerifyAuthority, "ssl-mode=VERIFY_CA"},
    {ServerAddress::Tls::Verify, "ssl-mode=VERIFY_IDENTITY"},
    {ServerAddress::Tls::Off, "ssl-mode=DISABLED"},
});

std::string unescaped(std::string_view text) {
    std::string out;
    for (std::size_t i = 0; i < text.size(); ++i) {
        unsigned char byte = 0;
        const char* digits = text.data() + i + 1;
        if (text[i] == '%' && i + 2 < text.size() &&
            std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2) {
            out.push_back(static_cast<char>(byte));
            i += 2;
        } else {
            out.push_back(text[i]);
        }
    }
    return out;
}

std::string escaped(std::string_view text) {
    std::string out;
    for (const char c : text) {
        const bool isSpecial = std::string_view("%@:?& ").find(c) != std::string_view::npos;
        out += isSpecial ? fmt::format("%{:02X}", static_cast<unsigned>(c)) : std::string(1, c);
    }
    return out;
}

Failure malformed(std::string_view cause) {
    return invalid("the server's address {}; write mysql://user@host:port or "
                   "mysql://user@localhost?socket=/path",
                   cause);
}

Status takeOptions(std::string_view options, ServerAddress& address) {
    for (const std::string& option : split(options, '&')) {
        const auto* path = std::ranges::find_if(pathOptions, [&](const auto& known) {
            return option.starts_with(std::string(known.first) + "=");
        });
        if (path != pathOptions.end()) {
            address.*path->second = unescaped(option.substr(option.find('=') + 1));
        } else if (option.starts_with("tls=") || option.starts_with("ssl-mode=")) {
            const auto tls = ServerAddress::tlsNamed(option.substr(option.find('=') + 1));
            if (!tls) {
                return invalid("the server's ssl-mode is REQUIRED, VERIFY_CA, VERIFY_IDENTITY or "
                               "DISABLED; no mode falls back to plain text, as PREFERRED would");
            }
            address.tls = *tls;
        } else {
            return malformed(
                "takes no options but socket, ssl-mode, tls, ssl-ca, ssl-cert and ssl-key");
        }
    }
    return {};
}

} // namespace

Result<ServerAddress> ServerAddress::parse(std::string_view url) {
    if (!url.starts_with("mysql://") && !url.starts_with("mariadb://")) {
        return malformed("must start with mysql://");
    }
    url.remove_prefix(url.find("://") + 3);
    ServerAddress address;
    // A password may hold a question mark, and a path an at sign.
    if (const std::size_t mark = url.rfind('?');
        mark != std::string_view::npos && url.find('=', mark) <= url.find('@', mark)) {
        FB_TRY(takeOptions(url.substr(mark + 1), address));
        url = url.substr(0, mark);
    }
    if (const std::size_t at = url.rfind('@'); at != std::string_view::npos) {
        const std::string_view login = url.substr(0, at);
        const std::size_t colon = std::min(login.find(':'), login.size());
        address.user = unescaped(login.substr(0, colon));
        address.password = unescaped(login.substr(std::min(colon + 1, login.size())));
        url.remove_prefix(at + 1);
    }
    url.remove_suffix(url.ends_with('/') ? 1 : 0);
    if (url.find_first_of("/?") != std::string_view::npos) {
        return malformed("takes no schema, since Fernbench makes its own");
    }
    if (const std::size_t colon = url.rfind(':');
        colon != std::string_view::npos && !url.ends_with(']')) {
        address.port = numberIn<int>(url.substr(colon + 1)).value_or(0);
        if (address.port < 1 || address.port > 65535) {
            return malformed("has no port from 1 to 65535 after its colon");
        }
        url = url.substr(0, colon);
    }
    if (!url.empty()) {
        address.host = url;
    } else if (address.socket.empty()) {
        return malformed("names no host");
    }
    return address;
}

bool ServerAddress::isLocal() const {
    return !socket.empty() || host == "localhost" || host == "127.0.0.1" || host == "[::1]" ||
           host == "::1";
}

bool ServerAddress::usesTls() const {
    return tls == Tls::Automatic
               ? !isLocal() || (socket.empty() && !(caFile.empty() && certificateFile.empty()))
               : tls != Tls::Off;
}

std::optional<ServerAddress::Tls> ServerAddress::tlsNamed(std::string_view name) {
    std::string plain(name);
    std::ranges::replace(plain, '-', '_');
    for (const auto& [mode, option] : tlsSpellings) {
        if (equalIgnoringCase(plain, option.substr(option.find('=') + 1))) {
            return mode;
        }
    }
    return std::nullopt;
}

std::string ServerAddress::url() const {
    std::vector<std::string> options;
    for (const auto& [name, path] : pathOptions) {
        if (!(this->*path).empty()) {
            options.push_back(fmt::format("{}={}", name, escaped(this->*path)));
        }
    }
    if (tls != Tls::Automatic) {
        options.emplace_back(std::ranges::find(tlsSpellings, tls, &TlsSpelling::tls)->option);
    }
    return fmt::format("mysql://{}@{}{}{}", escaped(user),
                       socket.empty() ? fmt::format("{}:{}", host, port) : "localhost",
                       options.empty() ? "" : "?", join(options, "&"));
}

} // namespace fernbench::targets
