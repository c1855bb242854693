// A balancer on a port of this machine, which hands each connection to the next of some servers.
#pragma once

#include "harness/targets/process/child_process.h"

#include <arpa/inet.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/socket.h>

#include <array>
#include <mutex>
#include <thread>

namespace fernbench::test {

class Relay {
public:
    /// Where a client sends `spoiled`, the server gets that word with another last letter.
    explicit Relay(std::vector<int> ports, std::string spoiled = {})
        : ports_(std::move(ports)), spoiled_(std::move(spoiled)) {
        sockaddr_in place = loopback(0);
        socklen_t size = sizeof place;
        auto* general = reinterpret_cast<sockaddr*>(&place);
        FB_CHECK(::bind(listener_.number(), general, size) == 0 &&
                 ::getsockname(listener_.number(), general, &size) == 0 &&
                 ::listen(listener_.number(), SOMAXCONN) == 0);
        port_ = ntohs(place.sin_port);
        thread_ = std::jthread([this](const std::stop_token& stop) { serve(stop); });
    }

    std::string url() const { return fmt::format("mysql://dba@127.0.0.1:{}", port_); }

    /// How often the clients have sent these words unencrypted.
    std::size_t timesSent(std::string_view words) {
        const std::lock_guard lock(mutex_);
        std::size_t count = 0;
        for (std::size_t at = 0; (at = sent_.find(words, at)) != std::string::npos; ++at) {
            ++count;
        }
        return count;
    }

private:
    static constexpr int pollMilliseconds = 50;

    static sockaddr_in loopback(int port) {
        return {.sin_family = AF_INET,
                .sin_port = htons(static_cast<std::uint16_t>(port)),
                .sin_addr = {htonl(INADDR_LOOPBACK)}};
    }
    static targets::Descriptor newSocket() {
        return targets::Descriptor(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
    }

    void serve(const std::stop_token& stop) {
        std::vector<std::jthread> links;
        while (!stop.stop_requested()) {
            if (pollfd caller{listener_.number(), POLLIN, 0};
                ::poll(&caller, 1, pollMilliseconds) > 0) {
                links.emplace_back([this, port = ports_[links.size() % ports_.size()],
                                    client = targets::Descriptor(
                                        ::accept4(caller.fd, nullptr, nullptr, SOCK_CLOEXEC))](
                                       const std::stop_token& end) { link(end, client, port); });
            }
        }
    }

    void link(const std::stop_token& stop, const targets::Descriptor& client, int port) {
        const targets::Descriptor server = newSocket();
        const sockaddr_in place = loopback(port);
        bool isOpen = ::connect(server.number(), reinterpret_cast<const sockaddr*>(&place),
                                sizeof place) == 0;
        std::array<pollfd, 2> ends{{{client.number(), POLLIN, 0}, {server.number(), POLLIN, 0}}};
        while (isOpen && !stop.stop_requested()) {
            if (::poll(ends.data(), ends.size(), pollMilliseconds) > 0) {
                const bool isRequest = ends[0].revents != 0;
                isOpen = pass(ends[isRequest ? 0 : 1].fd, ends[isRequest ? 1 : 0].fd, isRequest);
            }
        }
        ::shutdown(client.number(), SHUT_RDWR);
    }

    bool pass(int from, int to, bool isRequest) {
        std::string bytes(65536, '\0');
        bytes.resize(std::max<ssize_t>(::recv(from, bytes.data(), bytes.size(), 0), 0));
        if (isRequest) {
            const std::lock_guard lock(mutex_);
            sent_ += bytes;
            if (const std::size_t at = bytes.find(spoiled_);
                !spoiled_.empty() && at != std::string::npos) {
                ++bytes[at + spoiled_.size() - 1];
            }
        }
        return !bytes.empty() && ::send(to, bytes.data(), bytes.size(), MSG_NOSIGNAL) > 0;
    }

    std::vector<int> ports_;
    std::string spoiled_;
    targets::Descriptor listener_ = newSocket();
    int port_ = 0;
    std::mutex mutex_;
    std::string sent_;
    std::jthread thread_;
};

} // namespace fernbench::test
