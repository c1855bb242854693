// The base of tests on one simulated store with two trees.
#pragma once

#include "tests/support/expect.h"
#include "tests/support/simulation.h"

namespace fernbench::test {

class SimulatedStoreTest : public testing::Test {
protected:
    static constexpr ft::TreeId tree{0};

    void start() {
        must(sim.open());
        sim.createTrees(2);
        sim.store->takeEvents();
    }

    Status put(const std::string& key, const std::string& value) const {
        ft::WriteBatch batch;
        batch.put(tree, key, value);
        return sim.store->commit(batch);
    }

    void erase(const std::string& key) const {
        ft::WriteBatch batch;
        batch.erase(tree, key);
        must(sim.store->commit(batch));
    }

    void eraseRange(const ft::KeyRange& range) const {
        ft::WriteBatch batch;
        batch.eraseRange(tree, range);
        must(sim.store->commit(batch));
    }

    /// Keys of five digits, in a scattered order.
    Contents fill(int rows) {
        Contents contents;
        for (int i = 0; i < rows; ++i) {
            const std::string key = fmt::format("{:05}", i * 7919 % 99'991);
            must(put(key, contents[key] = fmt::format("value of row {}", i)));
            sim.scheduler.step("ft-flush");
        }
        return contents;
    }

    /// Lets a checkpoint's interval pass twice, with no writes.
    void idle() {
        for (int half = 0; half < 4; ++half) {
            sim.clock.advance(sim.options.checkpointInterval / 2);
            sim.scheduler.runUntilIdle();
        }
    }

    Contents stored() const { return must(contentsOf(sim.store->snapshot(), tree)); }
    std::size_t levels() const { return must(sim.store->shape(tree)).levels.size(); }
    std::string& dataFile() { return sim.disk.inode("store/data").current; }

    Simulation sim;
};

} // namespace fernbench::test
