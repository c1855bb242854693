// Random commits, reads, background steps, reopenings and power losses, against std::map.
#include "tests/support/simulation.h"

namespace fernbench::test {
namespace {

constexpr std::uint32_t treeCount = 3;
using Model = std::array<Contents, treeCount>;

class Scenario {
public:
    explicit Scenario(std::uint64_t seed) : random(seed) {
        sim.options.fanout = 3 + pick(4);
        sim.options.nodeBytes = 512 << pick(4);
        sim.options.compression.codec = static_cast<ft::Codec>(seed % 3);
        sim.options.durability = static_cast<ft::Durability>(seed / 3 % 3);
        sim.options.pacing = static_cast<ft::Pacing>(seed % 2);
        must(sim.open());
        sim.createTrees(treeCount);
    }

    unsigned pick(std::size_t below) { return static_cast<unsigned>(random() % below); }

    std::string key() {
        switch (pick(8)) {
        case 0:
            return std::string(pick(3), pick(2) == 0 ? '\0' : '\xff');
        case 1:
            return fmt::format("a long shared prefix/{}", pick(200));
        case 2:
            return fmt::format("z{:06}", rising++);
        default:
            return std::to_string(pick(600));
        }
    }

    /// Adds random writes to a batch and to the model.
    ft::WriteBatch write() {
        ft::WriteBatch batch;
        for (unsigned left = pick(10) == 0 ? 1 + pick(120) : 1 + pick(4); left > 0; --left) {
            const ft::TreeId tree{pick(treeCount)};
            Contents& contents = model[static_cast<std::size_t>(tree)];
            const std::string name = key();
            const std::string value(pick(60) == 0 ? 700 : pick(20), static_cast<char>(pick(256)));
            if (const unsigned kind = pick(10); kind < deleteShare) {
                const auto near = contents.lower_bound(name);
                const std::string doomed = near != contents.end() ? near->first : name;
                batch.erase(tree, doomed);
                contents.erase(doomed);
            } else if (kind % 2 == 0) {
                batch.put(tree, name, value);
                contents[name] = value;
            } else {
                const int amount = static_cast<int>(pick(200)) - 100;
                batch.upsert(tree, name, ft::Upsert(value).add({0, 1}, amount));
                if (auto [row, added] = contents.emplace(name, value);
                    !added && !row->second.empty()) {
                    const int sum = static_cast<unsigned char>(row->second[0]) + amount;
                    row->second[0] = static_cast<char>(std::clamp(sum, 0, 255));
                }
            }
        }
        return batch;
    }

    void background() {
        sim.clock.advance(std::chrono::milliseconds(pick(300)));
        for (unsigned steps = pick(8); steps > 0; --steps) {
            sim.scheduler.stepAny(random);
        }
    }

    Model stored() const {
        Model all;
        for (std::uint32_t tree = 0; tree < treeCount; ++tree) {
            all[tree] = must(contentsOf(sim.store->snapshot(), ft::TreeId{tree}));
        }
        return all;
    }

    void checkReads(const ft::Snapshot& snapshot, const Model& expected) {
        const ft::TreeId tree{pick(treeCount)};
        const Contents& contents = expected[static_cast<std::size_t>(tree)];
        const std::string from = key();
        const auto value = must(snapshot.get(tree, from));
        ASSERT_EQ(value, contents.contains(from) ? std::optional(contents.at(from)) : std::nullopt);

        ft::Cursor cursor = must(snapshot.scan(tree, from));
        auto row = contents.lower_bound(from);
        for (int i = 0; i < 20 && row != contents.end(); ++i, ++row) {
            ASSERT_TRUE(must(cursor.next()));
            ASSERT_EQ(cursor.key(), row->first);
            ASSERT_EQ(cursor.value(), row->second);
        }
        ASSERT_EQ(must(cursor.next()), row != contents.end());
        ASSERT_GE(must(snapshot.keyCeiling(tree)),
                  contents.empty() ? "" : contents.rbegin()->first);
    }

    std::mt19937_64 random;
    Simulation sim;
    Model model;
    unsigned rising = 0;
    unsigned deleteShare = 2;
};

class ModelTest : public testing::TestWithParam<int> {};

TEST_P(ModelTest, StoreAgreesWithAMap) {
    Scenario run(GetParam());
    std::optional<std::pair<ft::Snapshot, Model>> earlier;
    std::size_t deepest = 0;
    for (int step = 0; step < 1500; ++step) {
        run.deleteShare = step > 1100 ? 9 : 2;
        must(run.sim.store->commit(run.write()));
        run.background();
        ASSERT_NO_FATAL_FAILURE(run.checkReads(run.sim.store->snapshot(), run.model));
        if (earlier) {
            ASSERT_NO_FATAL_FAILURE(run.checkReads(earlier->first, earlier->second));
        }
        if (const unsigned chance = run.pick(200); chance == 0) {
            earlier.reset();
            must(run.sim.open());
        } else if (chance == 1) {
            must(run.sim.store->drain());
        } else if (chance < 6) {
            earlier.emplace(run.sim.store->snapshot(), run.model);
        }
        deepest = std::max(deepest, must(run.sim.store->shape(ft::TreeId{0})).levels.size());
    }
    EXPECT_EQ(run.stored(), run.model);
    EXPECT_GE(deepest, 4U);
}

TEST_P(ModelTest, PowerLossLeavesAPrefixWithEveryDurableCommit) {
    Scenario run(GetParam());
    const bool eachIsDurable = run.sim.options.durability == ft::Durability::Commit;
    for (int crash = 0; crash < 25; ++crash) {
        std::vector<Model> allowed{run.model};
        run.sim.disk.failAfter(run.pick(300));
        while (true) {
            const bool committed = run.sim.store->commit(run.write()).has_value();
            allowed.push_back(run.model);
            if (!committed) {
                break;
            }
            if (eachIsDurable || (run.pick(30) == 0 && run.sim.store->checkpoint())) {
                allowed = {run.model};
            }
            run.background();
        }
        do { // The power also fails during recovery.
            run.sim.store.reset();
            run.sim.disk.losePower(run.random);
            run.sim.disk.failAfter(run.pick(2) == 0 ? run.pick(20) : UINT64_MAX);
        } while (errorOf(run.sim.open()) == "simulated disk failure");
        ASSERT_NE(run.sim.store, nullptr) << errorOf(run.sim.open());
        run.model = run.stored();
        ASSERT_NE(std::ranges::find(allowed, run.model), allowed.end()) << "crash " << crash;
    }
}

INSTANTIATE_TEST_SUITE_P(Seed, ModelTest, testing::Range(0, 18));

} // namespace
} // namespace fernbench::test
