// Asks a server for readings on another thread, since a call to one that hangs cannot be
// interrupted.
#pragma once

#include "harness/watch/server_reader.h"

#include <future>
#include <thread>

namespace fernbench::watch {

class Inquirer {
public:
    explicit Inquirer(std::shared_ptr<ServerReader> reader) : reader_(std::move(reader)) {}
    Inquirer(const Inquirer&) = delete;
    Inquirer& operator=(const Inquirer&) = delete;
    /// A question that is still open is left to end by itself.
    ~Inquirer();

    /// It waits three seconds at most. An answer that takes longer is given by a later call, and
    /// nothing more is asked meanwhile.
    Result<Reading> next();

private:
    std::shared_ptr<ServerReader> reader_;
    std::thread thread_;
    std::future<Result<Reading>> answer_;
    TimePoint askedAt_;
    TimePoint answeredAt_ = systemClock().now();
    TimePoint retryAt_;
    Error failure_;
};

} // namespace fernbench::watch
