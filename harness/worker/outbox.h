// Sends a worker's updates from a thread of its own, so that a parent that is suspended or busy
// delays no sample.
#pragma once

#include "harness/targets/process/channel.h"
#include "harness/worker/protocol.h"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>
#include <thread>

namespace fernbench::run {

/// Destroying it waits until all is sent, or the parent has gone.
class Outbox {
public:
    explicit Outbox(const targets::Channel& channel);

    void post(const results::TrialUpdate& update);
    /// Tells the parent that the server hangs, after the updates that wait.
    void postAlarm();

private:
    void sendAll(const std::stop_token& done);

    const targets::Channel& channel_;
    std::mutex mutex_;
    std::condition_variable_any posted_;
    std::deque<Report> waiting_;
    std::jthread thread_;
};

} // namespace fernbench::run
