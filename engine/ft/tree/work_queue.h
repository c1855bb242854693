// Jobs for a few threads, among which the one that makes the jobs counts too.
#pragma once

#include <condition_variable>
#include <deque>
#include <future>
#include <thread>
#include <vector>

namespace fernbench::ft {

/// Destroying it waits for the jobs under way, and drops the rest.
template <typename Outcome>
class WorkQueue {
public:
    explicit WorkQueue(unsigned helpers) {
        while (helpers_.size() < helpers) {
            helpers_.emplace_back([this](const std::stop_token& stop) {
                for (std::unique_lock lock(mutex_); added_.wait(lock, stop, [this] {
                         return !jobs_.empty();
                     }) && !stop.stop_requested();) {
                    doOldest(lock);
                }
            });
        }
    }

    template <typename Job>
    std::future<Outcome> add(Job job) {
        // What the job holds is freed when it has run, and not only with its future.
        std::packaged_task<Outcome()> task(
            [held = std::move(job)]() mutable { return Job(std::move(held))(); });
        std::future<Outcome> outcome = task.get_future();
        const std::lock_guard lock(mutex_);
        jobs_.push_back(std::move(task));
        added_.notify_one();
        return outcome;
    }

    /// Does jobs until no more than `left` are waiting for a thread.
    void help(std::size_t left) {
        for (std::unique_lock lock(mutex_); jobs_.size() > left;) {
            doOldest(lock);
        }
    }

private:
    void doOldest(std::unique_lock<std::mutex>& lock) {
        std::packaged_task<Outcome()> job = std::move(jobs_.front());
        jobs_.pop_front();
        lock.unlock();
        job();
        lock.lock();
    }

    std::mutex mutex_;
    std::condition_variable_any added_;
    std::deque<std::packaged_task<Outcome()>> jobs_;
    std::vector<std::jthread> helpers_; ///< Last, so that they are joined first.
};

} // namespace fernbench::ft
