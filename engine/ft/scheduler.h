// Runs the store's background work. Tests replace the threads with steps in a seeded order.
#pragma once

#include <functional>
#include <memory>
#include <string>

namespace fernbench::ft {

/// Recurring work. Destroying it waits for the steps under way and starts no more.
class Task {
public:
    virtual ~Task() = default;
    /// A hint that a step would find something to do.
    virtual void wake() = 0;
};

class Scheduler {
public:
    /// Does one bounded piece of work, and returns false if there was none.
    using Step = std::function<bool()>;

    virtual ~Scheduler() = default;
    /// Calls `step` over and over, at most `threads` at once. The store needs no step to be called
    /// to make progress: a writer that must wait does the work itself.
    virtual std::unique_ptr<Task> start(std::string name, unsigned threads, Step step) = 0;
    /// Whether steps go on while a writer sleeps. If not, a writer that is ahead of them does one
    /// in place of sleeping.
    virtual bool runsConcurrently() const { return false; }
};

Scheduler& threadScheduler();

} // namespace fernbench::ft
