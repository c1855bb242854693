// Messages over a socket, each behind its length.
#pragma once

#include "harness/targets/process/child_process.h"

namespace fernbench::run {

/// One thread may send while another receives.
class Channel {
public:
    explicit Channel(targets::Descriptor socket) : socket_(std::move(socket)) {}

    /// False if the other end has gone.
    bool send(std::string_view message) const;
    /// Empty if no whole message came in time, or if the other end has gone.
    std::optional<std::string> receive(std::chrono::milliseconds patience);
    bool isClosed() const { return closed_; }

private:
    std::optional<std::string> takeWhole();

    targets::Descriptor socket_;
    std::string received_;
    bool closed_ = false;
};

} // namespace fernbench::run
