#include "harness/worker/outbox.h"

namespace fernbench::run {

Outbox::Outbox(const targets::Channel& channel)
    : channel_(channel), thread_([this](const std::stop_token& done) { sendAll(done); }) {}

void Outbox::post(const results::TrialUpdate& update) {
    const std::lock_guard lock(mutex_);
    // Samples that wait are gathered into one update, so that they take little memory.
    if (!waiting_.empty() && waiting_.back().update && !waiting_.back().update->samples.empty() &&
        !update.samples.empty()) {
        waiting_.back().update->add(update);
    } else {
        waiting_.push_back({update});
    }
    posted_.notify_one();
}

void Outbox::postAlarm() {
    const std::lock_guard lock(mutex_);
    waiting_.emplace_back();
    posted_.notify_one();
}

void Outbox::sendAll(const std::stop_token& done) {
    std::unique_lock lock(mutex_);
    while (posted_.wait(lock, done, [this] { return !waiting_.empty(); })) {
        const Report report = std::move(waiting_.front());
        waiting_.pop_front();
        lock.unlock();
        channel_.send(report.encode());
        lock.lock();
    }
}

} // namespace fernbench::run
