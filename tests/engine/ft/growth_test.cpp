// Uses that must not make reads, memory or the log grow.
#include "engine/ft/tree/node.h"
#include "tests/support/store_test.h"

namespace fernbench::test {
namespace {

class Growth : public SimulatedStoreTest {
protected:
    void startWithLargeNodes() {
        sim.options.nodeBytes = 4 * mebibyte;
        sim.options.leafBytes = 64 * kibibyte;
        sim.options.memoryBytes = 64 * mebibyte;
        start();
    }

    /// Short scans from all over the tree, with the background work keeping up.
    void readAbout(int scans) {
        for (int i = 0; i < scans; ++i) {
            const ft::KeyRange range{fmt::format("{:05}", i * 7919 % 99'991), ""};
            static_cast<void>(must(sim.store->snapshot().scan(tree, range)).next());
            sim.clock.advance(std::chrono::milliseconds(1));
            sim.scheduler.step("ft-flush");
        }
    }

    std::uint64_t buffered() const { return sim.store->statistics().bufferedBytes; }
};

TEST_F(Growth, BuffersGoDownOnceReadsHavePaidForIt) {
    startWithLargeNodes();
    const Contents contents = fill(3000);
    must(sim.store->drain());
    idle();
    const std::uint64_t before = buffered();
    ASSERT_GT(before, 50'000U);
    readAbout(10);
    EXPECT_EQ(buffered(), before);
    readAbout(2000);
    EXPECT_EQ(buffered(), 0U);
    EXPECT_EQ(stored(), contents);
}

TEST_F(Growth, DamageThatAFlushForReadsMeetsStopsNoWriter) {
    sim.options.compression.codec = ft::Codec::None;
    startWithLargeNodes();
    fill(3000);
    must(sim.store->drain());
    must(sim.open());
    const Bytes row = "value of row 1234";
    for (std::size_t at = 0; (at = dataFile().find(row, at)) != std::string::npos;) {
        dataFile()[at] = 'V';
    }
    readAbout(2000);
    EXPECT_GT(buffered(), 0U);
    EXPECT_EQ(must(sim.store->verify()).size(), 1U);
    must(put("new", "row"));
}

TEST_F(Growth, AQueuesDeletesDoNotPileUp) {
    startWithLargeNodes();
    std::uint64_t most = 0;
    for (int job = 0; job < 3000; ++job) {
        const std::string key = fmt::format("{:09}", job);
        must(put(key, "job"));
        ft::Cursor first = must(sim.store->snapshot().scan(tree));
        ASSERT_TRUE(must(first.next()) && first.key() == key);
        erase(key);
        sim.scheduler.step("ft-flush");
        most = std::max(most, buffered());
    }
    EXPECT_LT(most, 10'000U); // Their entries take 300,000 bytes.
}

TEST_F(Growth, OpenSnapshotsStayWithinTheMemoryAndKeepTheirRows) {
    sim.options.nodeBytes = sim.options.leafBytes = 64 * kibibyte;
    sim.options.blockBytes = 2 * kibibyte;
    sim.options.memoryBytes = mebibyte;
    start();
    std::mt19937_64 random(1);
    Contents model;
    std::vector<std::pair<ft::Snapshot, Contents>> open;
    for (int i = 1; i <= 15'000; ++i) {
        const std::string key = std::to_string(random() % 60);
        if (i % 4 == 0) {
            erase(key);
            model.erase(key);
        } else {
            must(put(key, model[key] = fmt::format("{:200}", i)));
        }
        sim.scheduler.step("ft-flush");
        if (i % 50 == 0) {
            open.emplace_back(sim.store->snapshot(), model);
        }
    }
    EXPECT_LE(sim.store->statistics().memoryBytes, sim.options.memoryBytes);
    for (const auto& [snapshot, rows] : open) {
        ASSERT_EQ(must(contentsOf(snapshot, tree)), rows);
        ASSERT_GE(must(snapshot.keyCeiling(tree)), rows.rbegin()->first);
        ft::Cursor down = must(snapshot.scan(tree, {}, ft::Direction::Backward));
        for (auto row = rows.rbegin(); row != rows.rend(); ++row) {
            ASSERT_TRUE(must(down.next()) && down.value() == row->second);
        }
        for (const std::string key : {"0", "17", "59", "none"}) {
            ASSERT_EQ(must(snapshot.get(tree, key)).value_or(""),
                      rows.contains(key) ? rows.at(key) : "");
        }
    }
}

TEST_F(Growth, TheArenasOfManyTreesShareOneLimit) {
    sim.options.nodeBytes = 256 * kibibyte;
    sim.options.memoryBytes = 4 * mebibyte;
    must(sim.open());
    constexpr std::uint32_t trees = 300;
    sim.createTrees(trees);
    for (std::uint32_t i = 0; i < 20 * trees; ++i) {
        ft::WriteBatch batch;
        batch.put(ft::TreeId{i % trees}, std::to_string(i), std::string(1000, 'v'));
        must(sim.store->commit(batch));
    }
    EXPECT_LE(sim.store->statistics().memoryBytes, sim.options.memoryBytes);
    sim.kill();
    must(sim.open());
    for (std::uint32_t id = 0; id < trees; ++id) {
        ASSERT_EQ(must(contentsOf(sim.store->snapshot(), ft::TreeId{id})).size(), 20U);
    }
}

TEST_F(Growth, ARecoveryTargetBoundsTheLog) {
    startWithLargeNodes();
    const auto longestLog = [&](Duration target) {
        sim.options.recoveryTarget = target;
        must(sim.store->changeOptions(sim.options));
        must(sim.store->checkpoint());
        std::uint64_t longest = 0;
        for (int i = 0; i < 1000; ++i) {
            must(put(std::to_string(i), std::string(4000, 'v')));
            sim.scheduler.runUntilIdle();
            longest = std::max(longest, sim.store->statistics().logBytes);
        }
        return longest;
    };
    // The clock stands still, so the estimate goes by the log's size alone.
    EXPECT_GT(longestLog({}), 4'000'000U);
    EXPECT_THAT(longestLog(std::chrono::milliseconds(1)),
                testing::AllOf(testing::Gt(200'000U), testing::Lt(700'000U)));
    sim.store->takeEvents();
    sim.scheduler.runUntilIdle();
    EXPECT_TRUE(sim.store->takeEvents().empty());

    sim.options.recoveryTarget = Duration(-1);
    EXPECT_THAT(errorOf(sim.store->changeOptions(sim.options)),
                testing::HasSubstr("recovery target"));
}

TEST_F(Growth, ARecoveryTargetCountsTheWritingOfWhatIsDirty) {
    sim.options.recoveryTarget = std::chrono::milliseconds(10);
    startWithLargeNodes();
    must(sim.store->checkpoint());
    sim.store->takeEvents();
    // Each commit is large enough to become a dirty run. The log alone would allow 4 MB.
    constexpr std::size_t commitBytes = 300'000;
    std::size_t committed = 0;
    for (bool hasBegun = false; !hasBegun && committed < 10'000'000; committed += commitBytes) {
        must(put(std::to_string(committed), std::string(commitBytes, 'v')));
        sim.scheduler.step("ft-checkpoint");
        hasBegun = std::ranges::count(sim.store->takeEvents(), ft::EventKind::CheckpointBegan,
                                      &ft::Event::kind) > 0;
    }
    EXPECT_THAT(committed, testing::AllOf(testing::Gt(1'500'000U), testing::Lt(3'000'000U)));
}

TEST(MapOfTrees, AgreesWithAMapAndLeavesItsCopiesAlone) {
    const auto root = std::make_shared<const ft::Node>();
    const auto entriesOf = [](const auto& map) {
        std::vector<ft::TreeMap::Entry> entries;
        entries.reserve(map.size());
        for (const auto& [id, tree] : map) {
            entries.emplace_back(id, tree);
        }
        return entries;
    };
    std::mt19937_64 random(1);
    ft::TreeMap map;
    std::map<ft::TreeId, std::shared_ptr<const ft::Tree>> model;
    for (int step = 0; step < 1000; ++step) {
        const ft::TreeMap copy = map;
        const auto before = entriesOf(model);
        const ft::TreeId id{random() % 100};
        if (random() % 3 == 0) {
            map.remove(id);
            model.erase(id);
        } else {
            map.set(id, model[id] = std::make_shared<const ft::Tree>(ft::Tree{.root = root}));
        }
        ASSERT_EQ(map.find(id) != nullptr, model.contains(id));
        ASSERT_EQ(map.size(), model.size());
        ASSERT_EQ(entriesOf(map), entriesOf(model));
        ASSERT_EQ(entriesOf(copy), before);
    }
}

} // namespace
} // namespace fernbench::test
