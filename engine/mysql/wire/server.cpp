#include "engine/mysql/wire/server.h"

#include "engine/mysql/wire/connection.h"
#include "engine/mysql/wire/listener.h"
#include "engine/mysql/wire/replies.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <sys/socket.h>

#include <thread>

namespace fernbench::mysql {
namespace {

/// How often the connections are looked at. A statement has no need to look at its own socket.
constexpr std::chrono::milliseconds watchInterval(100);

/// In place of the greeting.
void turnAway(int socket, const Error& error) {
    std::string payload;
    wire::appendError(payload, error, CharacterSet::Utf8, false);
    std::string packet;
    appendFixed<std::uint32_t>(packet, payload.size());
    packet += payload;
    ::send(socket, packet.data(), packet.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
}

} // namespace

/// Until `thread` has ended, only it uses `guests`.
struct Server::Parts {
    struct Guest {
        std::unique_ptr<wire::Connection> connection;
        bool isOnPort = false;
    };

    Parts(Instance& served, ServerOptions given) : instance(served), options(std::move(given)) {}

    void run();
    void accept(int listener, bool isOnPort);
    void watch();
    void forgetEnded();

    Instance& instance;
    ServerOptions options;
    Descriptor port;
    std::unique_ptr<wire::SocketFile> socketFile;
    Descriptor stopSignal;
    std::vector<Guest> guests;
    std::thread thread;
};

void Server::Parts::run() {
    for (TimePoint nextWatch = systemClock().now();;) {
        std::array<pollfd, 3> sockets{{{stopSignal.number(), POLLIN},
                                       {socketFile->socket(), POLLIN},
                                       {port.number(), POLLIN}}};
        ::poll(sockets.data(), sockets.size(), guests.empty() ? -1 : watchInterval.count());
        if (sockets[0].revents != 0) {
            return;
        }
        if (sockets[1].revents != 0) {
            accept(sockets[1].fd, false);
        }
        if (sockets[2].revents != 0) {
            accept(sockets[2].fd, true);
        }
        if (const TimePoint now = systemClock().now(); now >= nextWatch) {
            watch();
            nextWatch = now + watchInterval / 2;
        }
    }
}

void Server::Parts::accept(int listener, bool isOnPort) {
    forgetEnded();
    Descriptor socket(::accept4(listener, nullptr, nullptr, SOCK_CLOEXEC));
    const int number = socket.number();
    if (number < 0) {
        if (errno == EMFILE || errno == ENFILE || errno == ENOMEM) { // The client stays in line.
            std::this_thread::sleep_for(watchInterval);
        }
        return;
    }
    auto connection = std::make_unique<wire::Connection>(
        instance, std::move(socket), isOnPort ? std::optional(options.password) : std::nullopt);
    const Status started = guests.size() < connectionLimit
                               ? connection->start()
                               : refuse(Errno::TooManyConnections, "Too many connections");
    if (started) {
        guests.push_back({std::move(connection), isOnPort});
    } else {
        instance.count(Counter::AbortedConnects);
        turnAway(number, started.error());
    }
}

void Server::Parts::watch() {
    forgetEnded();
    std::vector<pollfd> sockets;
    sockets.reserve(guests.size());
    for (const Guest& guest : guests) {
        // TCP cannot tell a client that has gone from one that has only stopped writing.
        sockets.push_back(
            {guest.connection->socket(), guest.isOnPort ? short{POLLRDHUP} : short{}});
    }
    ::poll(sockets.data(), sockets.size(), 0);
    const TimePoint lateIfBefore = systemClock().now() - options.handshakeTime;
    for (std::size_t i = 0; i < guests.size(); ++i) {
        wire::Connection& connection = *guests[i].connection;
        if (sockets[i].revents != 0 ||
            (!connection.isLoggedIn() && connection.started() < lateIfBefore)) {
            connection.cutOff();
        }
    }
}

void Server::Parts::forgetEnded() {
    std::erase_if(guests, [](const Guest& guest) { return guest.connection->hasEnded(); });
}

Status ServerOptions::check() const {
    if (port && password.empty()) {
        return invalid("a port needs a password, since every user of this machine can reach it");
    }
    return wire::SocketFile::check(socketPath);
}

Result<std::unique_ptr<Server>> Server::start(Instance& instance, const ServerOptions& options) {
    FB_TRY(options.check());
    auto parts = std::make_unique<Parts>(instance, options);
    parts->stopSignal = Descriptor(::eventfd(0, EFD_CLOEXEC));
    if (parts->stopSignal.number() < 0) {
        return failIo(errno, "cannot start the server: {}", systemMessage(errno));
    }
    if (options.port) {
        parts->port = FB_TRY(wire::listenOnLoopback(*options.port));
    }
    parts->socketFile = FB_TRY(wire::SocketFile::make(options.socketPath));
    parts->thread = std::thread(&Parts::run, parts.get());
    return std::unique_ptr<Server>(new Server(std::move(parts)));
}

Server::Server(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}

Server::~Server() {
    ::eventfd_write(parts_->stopSignal.number(), 1);
    parts_->thread.join();
    parts_->port = Descriptor();
    parts_->socketFile.reset();
    // All are told before any is waited for, since one may wait for another's lock.
    for (const Parts::Guest& guest : parts_->guests) {
        guest.connection->cutOff();
    }
}

} // namespace fernbench::mysql
