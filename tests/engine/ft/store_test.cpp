#include "engine/ft/store.h"
#include "tests/support/expect.h"
#include "tests/support/simulation.h"
#include "tests/support/temp_folder.h"

#include <future>

namespace fernbench::test {
namespace {

constexpr ft::TreeId tree{0};

Status put(ft::Store& store, const std::string& key, const std::string& value) {
    ft::WriteBatch batch;
    batch.put(tree, key, value);
    return store.commit(batch);
}

std::ptrdiff_t countOf(const std::vector<ft::Event>& events, ft::EventKind kind) {
    return std::ranges::count(events, kind, &ft::Event::kind);
}

class StoreTest : public testing::Test {
protected:
    void start() {
        must(sim.open());
        sim.createTrees(2);
        sim.store->takeEvents();
    }

    Contents fill(int rows) {
        Contents contents;
        for (int i = 0; i < rows; ++i) {
            const std::string key = std::to_string(i * 7919 % 100'003);
            must(put(*sim.store, key, contents[key] = fmt::format("value of row {}", i)));
            sim.scheduler.step("ft-flush");
        }
        return contents;
    }

    Simulation sim;
};

TEST_F(StoreTest, ABatchWithAnUnknownTreeChangesNothing) {
    start();
    ft::WriteBatch batch;
    batch.put(tree, "key", "value");
    batch.put(ft::TreeId{7}, "key", "value");
    EXPECT_EQ(errorOf(sim.store->commit(batch)), "there is no tree 7");
    EXPECT_EQ(must(sim.store->snapshot().get(tree, "key")), std::nullopt);
}

TEST_F(StoreTest, TheLongestKeyIsKeptAndALongerOneRefused) {
    start();
    const std::string key(ft::keyLimitBytes, 'k');
    must(put(*sim.store, key, std::string(100'000, 'v')));
    EXPECT_THAT(errorOf(put(*sim.store, key + "k", "")), HasSubstr("over the limit"));
    must(sim.open());
    EXPECT_EQ(must(sim.store->snapshot().get(tree, key)), std::string(100'000, 'v'));
}

TEST_F(StoreTest, DataManyTimesTheBudgetStaysWithinIt) {
    sim.options.memoryBytes = 512 * kibibyte;
    sim.options.nodeBytes = 32 * kibibyte;
    sim.options.leafBytes = 32 * kibibyte;
    sim.options.blockBytes = 2 * kibibyte;
    start();
    for (int i = 0; i < 40'000; ++i) {
        must(put(*sim.store, std::to_string(i * 7919 % 100'003), std::string(100, 'x')));
        ASSERT_LE(sim.store->statistics().memoryBytes, sim.options.memoryBytes * 11 / 10) << i;
    }
    EXPECT_EQ(must(contentsOf(sim.store->snapshot(), tree)).size(), 40'000U);
}

TEST_F(StoreTest, APacedCheckpointBeginsOnTimeAndTakesHalfTheInterval) {
    start();
    fill(300);
    sim.clock.advance(9s);
    sim.scheduler.runUntilIdle();
    EXPECT_EQ(countOf(sim.store->takeEvents(), ft::EventKind::CheckpointBegan), 0);

    sim.clock.advance(1s);
    sim.scheduler.runUntilIdle();
    const auto events = sim.store->takeEvents();
    EXPECT_EQ(countOf(events, ft::EventKind::CheckpointBegan), 1);
    EXPECT_EQ(countOf(events, ft::EventKind::CheckpointEnded), 0);

    sim.clock.advance(5s);
    sim.scheduler.runUntilIdle();
    EXPECT_EQ(countOf(sim.store->takeEvents(), ft::EventKind::CheckpointEnded), 1);
    EXPECT_EQ(sim.store->statistics().logBytes, 0U);
}

TEST_F(StoreTest, AnEagerCheckpointWaitsForNoClock) {
    sim.options.pacing = ft::Pacing::Eager;
    start();
    fill(300);
    sim.clock.advance(10s);
    sim.scheduler.runUntilIdle();
    EXPECT_EQ(countOf(sim.store->takeEvents(), ft::EventKind::CheckpointEnded), 1);
}

TEST_F(StoreTest, ACheckpointCanBeAskedFor) {
    start();
    fill(300);
    sim.store->requestCheckpoint();
    sim.scheduler.runUntilIdle();
    EXPECT_EQ(countOf(sim.store->takeEvents(), ft::EventKind::CheckpointEnded), 1);
}

TEST_F(StoreTest, AnIdleStoreWritesNothing) {
    start();
    const std::uint64_t written = sim.store->statistics().writtenBytes;
    sim.clock.advance(1h);
    sim.scheduler.runUntilIdle();
    EXPECT_EQ(sim.store->statistics().writtenBytes, written);
}

TEST_F(StoreTest, TheLogIsSyncedEachSecond) {
    start();
    const Contents contents = fill(200);
    sim.clock.advance(1s);
    sim.scheduler.step("ft-log");
    sim.store.reset();
    std::mt19937_64 random(1);
    sim.disk.losePower(random);
    must(sim.open());
    EXPECT_EQ(must(contentsOf(sim.store->snapshot(), tree)), contents);
}

TEST_F(StoreTest, AfterAFailedWriteOnlyReadsGoOnUntilItIsOpenedAgain) {
    start();
    must(put(*sim.store, "a", "1"));
    sim.disk.failAfter(0);
    EXPECT_EQ(errorOf(put(*sim.store, "b", "2")), "simulated disk failure");
    sim.disk.failAfter(std::nullopt);
    EXPECT_EQ(errorOf(put(*sim.store, "c", "3")), "simulated disk failure");
    EXPECT_EQ(must(sim.store->snapshot().get(tree, "a")), "1");
    must(sim.open());
    must(put(*sim.store, "c", "3"));
    EXPECT_EQ(must(contentsOf(sim.store->snapshot(), tree)), (Contents{{"a", "1"}, {"c", "3"}}));
}

TEST_F(StoreTest, ADamagedPageGivesAnErrorAndNeverAWrongAnswer) {
    start();
    const Contents contents = fill(150);
    must(sim.store->drain());
    sim.store.reset();
    int noticed = 0;
    for (std::size_t at = 20; at < sim.disk.inode("store/data").current.size();
         at += ft::pageBytes) {
        Simulation copy;
        const auto names = must(sim.disk.list("store"));
        for (const std::string& name : names) {
            must(copy.disk.open("store/" + name, {.create = true}));
            copy.disk.inode("store/" + name) = sim.disk.inode("store/" + name);
        }
        copy.disk.inode("store/data").current[at] ^= 0x10;
        const auto read = [&]() -> Result<Contents> {
            FB_TRY(copy.open());
            return contentsOf(copy.store->snapshot(), tree);
        }();
        noticed += read ? 0 : 1;
        ASSERT_TRUE(read ? *read == contents : read.error().code == ErrorCode::Damaged) << at;
    }
    EXPECT_GT(noticed, 5);
}

TEST_F(StoreTest, TheShapeCoversEachLevelAndAccountsForEveryBufferedByte) {
    start();
    fill(1500);
    const std::uint64_t read = sim.store->statistics().readBytes;
    const ft::TreeShape shape = must(sim.store->shape(tree));
    ASSERT_GE(shape.levels.size(), 3U);
    std::uint64_t waiting = 0;
    for (const auto& level : shape.levels) {
        EXPECT_NEAR(level.back().start + level.back().width, 1, 1e-9);
        for (const ft::NodeShape& node : level) {
            waiting += node.bytesAbove;
        }
    }
    EXPECT_EQ(waiting, sim.store->statistics().bufferedBytes);
    EXPECT_EQ(sim.store->statistics().readBytes, read);
}

TEST(StoreOnDisk, HasOneOpenerAtATime) {
    const TempFolder folder;
    auto first = must(ft::Store::open(folder / "store", {}));
    for (int attempt = 0; attempt < 2; ++attempt) {
        EXPECT_THAT(errorOf(ft::Store::open(folder / "store", {})), HasSubstr("already open"));
    }
    first.reset();
    must(ft::Store::open(folder / "store", {}));
}

TEST(StoreOnDisk, LeavesAForeignFileAlone) {
    const TempFolder folder;
    const std::string path = folder.write("data", "somebody's notes");
    EXPECT_THAT(errorOf(ft::Store::open(folder.path(), {})), HasSubstr("not a store"));
    EXPECT_EQ(contentsOf(path), "somebody's notes");
}

TEST(StoreOnDisk, RefusesOptionsThatDoNotFitEachOther) {
    EXPECT_THAT(errorOf(ft::validate({.memoryBytes = mebibyte})), HasSubstr("at least twice"));
    EXPECT_THAT(errorOf(ft::validate({.fanout = 2})), HasSubstr("fanout must be from 3"));
    EXPECT_THAT(errorOf(ft::validate({.leafBytes = 1024})), HasSubstr("must not exceed the leaf"));
}

std::uint64_t sumOf(const ft::Snapshot& snapshot, ft::TreeId counters) {
    std::uint64_t sum = 0;
    for (const auto& [key, value] : must(contentsOf(snapshot, counters))) {
        sum += loadBigEndian(value.data(), 4);
    }
    return sum;
}

TEST(StoreOnDisk, ThreadsSeeWholeCommitsAndLoseNoUpsert) {
    constexpr int writerCount = 3;
    constexpr int commitsEach = 4000;
    constexpr ft::TreeId other{1};
    const TempFolder folder;
    const ft::Options options{.memoryBytes = 256 * kibibyte,
                              .nodeBytes = 8 * kibibyte,
                              .leafBytes = 4 * kibibyte,
                              .blockBytes = 512,
                              .fanout = 4,
                              .checkpointInterval = 20ms};
    auto store = must(ft::Store::open(folder / "store", options));
    ft::WriteBatch creation;
    creation.createTree(tree);
    creation.createTree(other);
    must(store->commit(creation));

    const ft::Upsert plusOne = ft::Upsert(Bytes("\0\0\0\1", 4)).add({0, 4}, 1);
    std::array<std::future<void>, writerCount> writers;
    for (int seed = 0; seed < writerCount; ++seed) {
        writers[seed] = std::async(std::launch::async, [&, seed] {
            std::mt19937_64 random(seed);
            for (int i = 0; i < commitsEach; ++i) {
                ft::WriteBatch batch;
                batch.upsert(tree, std::to_string(random() % 5000), plusOne);
                batch.upsert(other, std::to_string(random() % 50), plusOne);
                must(store->commit(batch));
            }
        });
    }
    for (auto& writer : writers) {
        do {
            const ft::Snapshot snapshot = store->snapshot();
            EXPECT_EQ(sumOf(snapshot, tree), sumOf(snapshot, other));
        } while (writer.wait_for(1ms) != std::future_status::ready);
        writer.get();
    }
    store.reset();
    store = must(ft::Store::open(folder / "store", options));
    EXPECT_EQ(sumOf(store->snapshot(), tree), writerCount * commitsEach);
}

} // namespace
} // namespace fernbench::test
