// Messages over a socket, each behind its length.
#pragma once

#include "harness/targets/process/child_process.h"

namespace fernbench::targets {

/// One thread may send while another receives.
class Channel {
public:
    explicit Channel(Descriptor socket) : socket_(std::move(socket)) {}
    /// With its other end, for a child process.
    static Result<std::pair<Channel, Descriptor>> open();

    /// False if the other end has gone.
    bool send(std::string_view message) const;
    /// Empty if no whole message came in time, or if the other end has gone.
    std::optional<std::string> receive(std::chrono::milliseconds patience);
    /// Waits for as long as it takes. Empty if the other end has gone.
    std::optional<std::string> receive();
    bool isClosed() const { return closed_; }

private:
    std::optional<std::string> takeWhole();

    Descriptor socket_;
    std::string received_;
    bool closed_ = false;
};

} // namespace fernbench::targets
