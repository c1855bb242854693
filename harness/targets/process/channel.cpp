#include "harness/targets/process/channel.h"

#include "engine/base/bytes.h"

#include <poll.h>
#include <sys/socket.h>

#include <array>
#include <cerrno>

namespace fernbench::targets {

Result<std::pair<Channel, Descriptor>> Channel::open() {
    std::array<int, 2> ends{};
    if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
        return failIo(errno, "cannot make a socket: {}", systemMessage(errno));
    }
    return std::pair(Channel(Descriptor(ends[0])), Descriptor(ends[1]));
}

bool Channel::send(std::string_view message) const {
    std::string frame;
    appendSized(frame, message);
    for (std::string_view rest = frame; !rest.empty();) {
        const ssize_t sent = ::send(socket_.number(), rest.data(), rest.size(), MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR) {
            return false;
        }
        rest.remove_prefix(std::max<ssize_t>(sent, 0));
    }
    return true;
}

std::optional<std::string> Channel::takeWhole() {
    ByteReader in(received_);
    std::string message(in.sized());
    if (!in.ok()) {
        return std::nullopt;
    }
    received_.erase(0, received_.size() - in.rest().size());
    return message;
}

std::optional<std::string> Channel::receive(std::chrono::milliseconds patience) {
    while (true) {
        pollfd waiting{socket_.number(), POLLIN, 0};
        if (auto message = takeWhole();
            message || closed_ || ::poll(&waiting, 1, static_cast<int>(patience.count())) <= 0) {
            return message;
        }
        std::array<char, 65536> piece{};
        const ssize_t got = ::recv(socket_.number(), piece.data(), piece.size(), 0);
        closed_ = got == 0 || (got < 0 && errno != EINTR);
        received_.append(piece.data(), std::max<ssize_t>(got, 0));
    }
}

std::optional<std::string> Channel::receive() {
    while (true) {
        if (auto message = receive(std::chrono::hours(1)); message || closed_) {
            return message;
        }
    }
}

} // namespace fernbench::targets
