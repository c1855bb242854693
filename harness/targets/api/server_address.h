// Where a MySQL or MariaDB server is, and whom to log in as.
#pragma once

#include "engine/base/result.h"

#include <optional>

namespace fernbench::targets {

struct ServerAddress {
    /// There is no mode that falls back to plain text.
    enum class Tls {
        /// `Verify` if the server is on another machine or a certificate is named, and else off.
        Automatic,
        Verify, ///< The authority and the host's name: the `mysql` client's VERIFY_IDENTITY.
        Off,
        Required,        ///< Any certificate will do.
        VerifyAuthority, ///< VERIFY_CA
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
    /// The server is Fernbench's own, so its global settings are the run's and sessions keep them.
    bool isPrivate = false;

    bool operator==(const ServerAddress&) const = default;

    bool isLocal() const;
    bool usesTls() const;
    /// One of the `mysql` client's modes, in any case, but for PREFERRED; or `verify` or `off`.
    static std::optional<Tls> tlsNamed(std::string_view name);

    /// Reads `mysql://user:password@host:port?OPTION=VALUE&...`, with `%XX` for special characters.
    /// The options are `socket`, `ssl-mode` or `tls`, `ssl-ca`, `ssl-cert` and `ssl-key`. An error
    /// never repeats the text, which may hold a password.
    static Result<ServerAddress> parse(std::string_view url);
    /// Without the password.
    std::string url() const;
};

} // namespace fernbench::targets
