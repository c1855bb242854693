// Serves a database over MySQL's protocol, with a thread for each connection and one that takes
// connections and watches over them.
#pragma once

#include "engine/mysql/system/instance.h"

namespace fernbench::mysql {

struct ServerOptions {
    /// It gets mode 0600, and takes any user name without a password.
    std::string socketPath;
    /// On the loopback address only. It needs `password`.
    std::optional<std::uint16_t> port;
    std::string password;
    /// A client that has not logged in by then is dropped.
    Duration handshakeTime = std::chrono::seconds(10);

    /// What `Server::start` would refuse, as far as that can be told without changing anything.
    Status check() const;
};

class Server {
public:
    /// The socket exists only once it takes connections. It replaces one that nobody listens on.
    static Result<std::unique_ptr<Server>> start(Instance& instance, const ServerOptions& options);
    /// Ends every statement and connection, rolls their transactions back, and removes the socket.
    ~Server();

private:
    struct Parts;
    explicit Server(std::unique_ptr<Parts> parts);

    std::unique_ptr<Parts> parts_;
};

} // namespace fernbench::mysql
