// Random commits, reads, background steps, changes of options and reopenings, against std::map.
#include "tests/support/effort.h"
#include "tests/support/expect.h"
#include "tests/support/scenario.h"

namespace fernbench::test {
namespace {

void checkReads(Scenario& run, const ft::Snapshot& snapshot, const Scenario::Model& model,
                ft::WriteBatch* pending = nullptr) {
    const ft::TreeId tree{run.pick(Scenario::treeCount)};
    const Contents& contents = model[static_cast<std::size_t>(tree)];
    const ft::Snapshot view = pending != nullptr ? must(snapshot.with(*pending)) : snapshot;
    const std::string key = run.key();
    const auto expected = contents.contains(key) ? std::optional(contents.at(key)) : std::nullopt;
    ASSERT_EQ(must(snapshot.get(tree, key, pending)), expected);
    ASSERT_EQ(must(view.get(tree, key)), expected);
    ASSERT_GE(must(view.keyCeiling(tree)), contents.empty() ? "" : contents.rbegin()->first);

    const ft::KeyRange range = run.range();
    const auto first = contents.lower_bound(range.from);
    const auto end = range.empty()
                         ? first
                         : (range.to.empty() ? contents.end() : contents.lower_bound(range.to));
    const auto compare = [&](ft::Direction direction, auto row, const auto& stop) {
        ft::Cursor cursor = must(view.scan(tree, range, direction));
        for (int i = 0; i < 40 && row != stop; ++i, ++row) {
            ASSERT_TRUE(must(cursor.next()) && cursor.key() == row->first &&
                        cursor.value() == row->second)
                << row->first;
        }
        ASSERT_EQ(must(cursor.next()), row != stop);
    };
    compare(ft::Direction::Forward, first, end);
    compare(ft::Direction::Backward, std::reverse_iterator(end), std::reverse_iterator(first));
}

void changeOptions(Scenario& run) {
    ft::Options& options = run.sim.options;
    options.memoryBytes = (16 * kibibyte) << run.pick(5);
    options.compression.codec = static_cast<ft::Codec>(run.pick(4));
    options.durability = static_cast<ft::Durability>(run.pick(3));
    options.pacing = static_cast<ft::Pacing>(run.pick(3));
    must(run.sim.store->changeOptions(options));
}

void compareWithMap(int seed, bool hasLongKeys) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    Scenario run(seed);
    run.hasLongKeys = hasLongKeys;
    must(run.sim.open());
    std::optional<std::pair<ft::Snapshot, Scenario::Model>> earlier;
    std::size_t deepest = 0;
    for (int step = 0; step < 1500 && !testing::Test::HasFailure(); ++step) {
        run.deleteShare = step > 1100 ? 9 : 2;
        must(run.commit());
        run.background();
        checkReads(run, run.sim.store->snapshot(), run.model);
        if (earlier) {
            checkReads(run, earlier->first, earlier->second);
        }
        if (const unsigned chance = run.pick(200); chance < 2) {
            earlier.reset();
            if (chance == 0) {
                run.sim.kill();
            }
            run.sim.options.fanout = 3 + run.pick(7);
            must(run.sim.open());
            must(run.checkRecovery(false));
        } else if (chance == 2) {
            must(run.sim.store->drain());
        } else if (chance < 5) {
            changeOptions(run);
        } else if (chance < 9) {
            earlier.emplace(run.sim.store->snapshot(), run.model);
        } else if (chance < 30) {
            Scenario::Model changed = run.model;
            ft::WriteBatch pending = run.write(changed);
            checkReads(run, run.sim.store->snapshot(), changed, &pending);
        }
        deepest = std::max(deepest, must(run.sim.store->shape(ft::TreeId{0})).levels.size());
    }
    must(run.checkRecovery(false));
    EXPECT_GE(deepest, 3U);
}

TEST(ModelTest, StoreAgreesWithAMap) {
    for (int seed = 0; seed < effort(9, 120) && !HasFailure(); ++seed) {
        compareWithMap(seed, false);
    }
}

TEST(ModelTest, StoreOfLongKeysAgreesWithAMap) {
    for (int seed = 0; seed < effort(3, 40) && !HasFailure(); ++seed) {
        compareWithMap(seed, true);
    }
}

} // namespace
} // namespace fernbench::test
