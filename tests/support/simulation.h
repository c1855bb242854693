// A store on a simulated disk, with a clock and background work that move only when told to.
#pragma once

#include "engine/ft/store.h"
#include "tests/support/expect.h"
#include "tests/support/simulated_disk.h"

namespace fernbench::test {

class ManualClock final : public Clock {
public:
    TimePoint now() const override { return now_; }
    void advance(Duration duration) { now_ += duration; }

private:
    TimePoint now_;
};

class ManualScheduler final : public ft::Scheduler {
public:
    std::unique_ptr<ft::Task> start(std::string name, unsigned threads, Step step) override;

    bool step(const std::string& name) { return steps_.at(name)(); }
    void stepAny(std::mt19937_64& random);
    void runUntilIdle();

private:
    std::map<std::string, Step> steps_;
};

using Contents = std::map<std::string, std::string>;

Result<Contents> contentsOf(const ft::Snapshot& snapshot, ft::TreeId tree);

/// Nodes so small that a few hundred writes build a deep tree, and a few thousand outgrow memory.
ft::Options tinyOptions();

struct Simulation {
    SimulatedDisk disk;
    ManualClock clock;
    ManualScheduler scheduler;
    ft::Options options = tinyOptions();
    std::unique_ptr<ft::Store> store;

    Simulation();
    /// Closes the store first if it is open.
    Status open();
    /// Ends the store as a killed process would: it writes nothing more.
    void kill();
    void createTrees(std::uint32_t count) const;
};

} // namespace fernbench::test
