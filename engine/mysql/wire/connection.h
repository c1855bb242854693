// A client's socket, and the thread that serves it.
#pragma once

#include "engine/base/descriptor.h"
#include "engine/mysql/session/session.h"

#include <pthread.h>

namespace fernbench::mysql::wire {

/// Its methods are for the thread that made it.
class Connection {
public:
    /// Without a password, the client is let in as whoever it says.
    Connection(Instance& instance, Descriptor socket, std::optional<std::string> password);
    Connection(const Connection&) = delete;
    Connection& operator=(const Connection&) = delete;
    /// Cuts it off, and waits for its thread.
    ~Connection();

    Status start();
    /// Closes the socket and interrupts the statement. One that is just starting may miss that, so
    /// it is to be called again until `hasEnded`.
    void cutOff();

    int socket() const { return socket_.number(); }
    TimePoint started() const { return started_; }
    bool isLoggedIn() const { return isLoggedIn_; }
    /// Its transaction is then rolled back.
    bool hasEnded() const { return hasEnded_; }

private:
    void serve();
    void closeSocket();
    void publish(Session* session);

    Instance& instance_;
    const Descriptor socket_;
    const std::optional<std::string> password_;
    const TimePoint started_ = systemClock().now();
    std::optional<pthread_t> thread_;
    std::atomic<bool> isLoggedIn_ = false;
    std::atomic<bool> isCutOff_ = false;
    std::atomic<bool> hasEnded_ = false;

    std::mutex mutex_;
    Session* session_ = nullptr; ///< Guarded by `mutex_`.
};

} // namespace fernbench::mysql::wire
