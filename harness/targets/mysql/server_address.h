// Where a MySQL or MariaDB server is, and whom to log in as.
#pragma once

#include "engine/base/result.h"

namespace fernbench::targets {

struct ServerAddress {
    std::string user = "root";
    std::string password;
    std::string host = "localhost";
    int port = 3306;
    std::string socket; ///< If set, it is used in place of the host and port.

    bool operator==(const ServerAddress&) const = default;

    /// Reads `mysql://user:password@host:port` or `mysql://user@localhost?socket=/path`, with `%XX`
    /// for special characters. An error never repeats the text, which may hold a password.
    static Result<ServerAddress> parse(std::string_view url);
    /// Without the password.
    std::string url() const;
};

} // namespace fernbench::targets
