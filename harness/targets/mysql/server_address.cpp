#include "harness/targets/mysql/server_address.h"

#include "engine/base/text.h"

#include <charconv>

namespace fernbench::targets {
namespace {

constexpr std::string_view socketOption = "?socket=";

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
        const bool isSpecial = std::string_view("%@:? ").find(c) != std::string_view::npos;
        out += isSpecial ? fmt::format("%{:02X}", static_cast<unsigned>(c)) : std::string(1, c);
    }
    return out;
}

Failure malformed(std::string_view cause) {
    return invalid("the server's address {}; write mysql://user@host:port or "
                   "mysql://user@localhost?socket=/path",
                   cause);
}

} // namespace

Result<ServerAddress> ServerAddress::parse(std::string_view url) {
    if (!url.starts_with("mysql://") && !url.starts_with("mariadb://")) {
        return malformed("must start with mysql://");
    }
    url.remove_prefix(url.find("://") + 3);
    ServerAddress address;
    if (const std::size_t option = url.rfind(socketOption); option != std::string_view::npos) {
        address.socket = unescaped(url.substr(option + socketOption.size()));
        url = url.substr(0, option);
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
        return malformed(
            "takes no schema, since Fernbench makes its own, and no option but socket");
    }
    if (const std::size_t colon = url.rfind(':');
        colon != std::string_view::npos && !url.ends_with(']')) {
        const char* end = url.data() + url.size();
        if (std::from_chars(url.data() + colon + 1, end, address.port) !=
                std::from_chars_result{end, std::errc()} ||
            address.port < 1 || address.port > 65535) {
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

std::string ServerAddress::url() const {
    if (socket.empty()) {
        return fmt::format("mysql://{}@{}:{}", escaped(user), host, port);
    }
    return fmt::format("mysql://{}@localhost{}{}", escaped(user), socketOption, escaped(socket));
}

} // namespace fernbench::targets
