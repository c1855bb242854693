// Where a MySQL or MariaDB server is, and whom to log in as.
#pragma once

#include "engine/base/result.h"

namespace fernbench::targets {

struct ServerAddress {
    /// There is no mode that falls back to plain text, or that takes any certificate.
    enum class Tls {
        Automatic, ///< Verified if the server is on another machine or a certificate is named, and
                   ///< else off.
        Verify,
        Off,
    };

    std::string user = "root";
    std::string password;
    std::string host = "localhost";
    int port = 3306;
    std::string socket; ///< If set, it is used in place of the host and port.
    Tls tls = Tls::Automatic;
    std::string caFile; ///< Empty for the system's authorities.
    /// For a server that wants a certificate from its clients.
    std::string certificateFile;
    std::string keyFile;

    bool operator==(const ServerAddress&) const = default;

    bool isLocal() const;
    bool usesTls() const;

    /// Reads `mysql://user:password@host:port?OPTION=VALUE&...`, with `%XX` for special characters.
    /// The options are `socket`, `tls`, `ssl-ca`, `ssl-cert` and `ssl-key`. An error never repeats
    /// the text, which may hold a password.
    static Result<ServerAddress> parse(std::string_view url);
    /// Without the password.
    std::string url() const;
};

} // namespace fernbench::targets
