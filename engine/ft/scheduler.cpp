#include "engine/ft/scheduler.h"

#include <pthread.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <vector>

namespace fernbench::ft {
namespace {

/// Timed work is found by polling, so this is also how late a timer can be.
constexpr std::chrono::milliseconds idlePoll{10};
/// Where cores are few, a client goes before the flushes. If they fall behind, it is held back.
constexpr int flushNiceness = 5;

class ThreadTask final : public Task {
public:
    ThreadTask(const std::string& name, unsigned threads, Scheduler::Step step)
        : step_(std::move(step)) {
        for (unsigned i = 0; i < threads; ++i) {
            threads_.emplace_back([this, niceness = name == "ft-flush" ? flushNiceness : 0] {
                [[maybe_unused]] const int now = ::nice(niceness); // On Linux, of this thread.
                loop();
            });
            pthread_setname_np(threads_.back().native_handle(), name.c_str());
        }
    }

    ~ThreadTask() override {
        stopping_ = true;
        wake();
    }

    void wake() override {
        {
            const std::lock_guard lock(mutex_);
            ++wakes_;
        }
        woken_.notify_all();
    }

private:
    void loop() {
        while (!stopping_) {
            const std::uint64_t seen = wakes_;
            if (!step_()) {
                std::unique_lock lock(mutex_);
                woken_.wait_for(lock, idlePoll, [&] { return wakes_ != seen; });
            }
        }
    }

    Scheduler::Step step_;
    std::mutex mutex_;
    std::condition_variable woken_;
    std::atomic<std::uint64_t> wakes_ = 0;
    std::atomic<bool> stopping_ = false;
    std::vector<std::jthread> threads_; // Last, so that they are joined first.
};

class ThreadScheduler final : public Scheduler {
public:
    std::unique_ptr<Task> start(std::string name, unsigned threads, Step step) override {
        return std::make_unique<ThreadTask>(name, threads, std::move(step));
    }
    bool runsConcurrently() const override { return true; }
};

} // namespace

Scheduler& threadScheduler() {
    static ThreadScheduler scheduler;
    return scheduler;
}

} // namespace fernbench::ft
