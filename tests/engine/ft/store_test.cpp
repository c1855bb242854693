#include "tests/support/store_test.h"

#include "engine/ft/draft.h"
#include "engine/ft/store.h"
#include "tests/support/temp_folder.h"

#include <future>
#include <set>
#include <thread>

namespace fernbench::test {
namespace {

std::ptrdiff_t countOf(const std::vector<ft::Event>& events, ft::EventKind kind) {
    return std::ranges::count(events, kind, &ft::Event::kind);
}

using StoreTest = SimulatedStoreTest;

TEST_F(StoreTest, ABatchWithAnUnknownTreeChangesNothing) {
    start();
    ft::WriteBatch batch;
    batch.put(tree, "key", "value");
    batch.put(ft::TreeId{7}, "key", "value");
    EXPECT_EQ(errorOf(sim.store->commit(batch)), "there is no tree 7");
    EXPECT_EQ(must(sim.store->snapshot().get(tree, "key")), std::nullopt);
}

TEST_F(StoreTest, ADraftKeepsOtherWritersOutOfItsTreeUntilItEnds) {
    start();
    {
        ft::Draft draft(*sim.store);
        ft::WriteBatch batch;
        batch.put(tree, "drafted", "");
        must(draft.write(batch));
        EXPECT_THAT(errorOf(put("a", "")), HasSubstr("held by a draft"));
        EXPECT_THAT(errorOf(ft::Draft(*sim.store).write(batch)), HasSubstr("held by another"));
    }
    must(put("a", ""));
    EXPECT_EQ(stored(), (Contents{{"a", ""}}));
}

TEST_F(StoreTest, OptionsChangeOnAnOpenStore) {
    sim.options.memoryBytes = mebibyte;
    sim.options.durability = ft::Durability::None;
    sim.options.compression.codec = ft::Codec::None;
    start();
    fill(2000);
    must(sim.store->drain());
    ASSERT_GT(sim.store->statistics().memoryBytes, 128 * kibibyte);
    ft::Options options = sim.store->options();
    options.memoryBytes = 128 * kibibyte;
    options.compression.codec = ft::Codec::Lzma;
    options.durability = ft::Durability::Commit;
    options.checkpointInterval = 1s;
    options.pacing = ft::Pacing::Eager;
    must(sim.store->changeOptions(options));
    EXPECT_LE(sim.store->statistics().memoryBytes, 128 * kibibyte);

    int syncCount = 0;
    sim.disk.onSync = [&](const std::string&) { return ++syncCount > 0; };
    must(put("plain", std::string(500, 'x')));
    EXPECT_EQ(syncCount, 1);
    sim.disk.onSync = nullptr;
    sim.clock.advance(1s);
    sim.scheduler.runUntilIdle();
    EXPECT_EQ(sim.store->statistics().logBytes, 0U);
    EXPECT_EQ(dataFile().find("xxxxxxxx"), std::string::npos);
    options.fanout = 9;
    EXPECT_THAT(errorOf(sim.store->changeOptions(options)),
                HasSubstr("can change on an open store"));
}

TEST_F(StoreTest, BloomFiltersSpareAReadMostBuffers) {
    sim.options.nodeBytes = 64 * kibibyte;
    sim.options.memoryBytes = mebibyte;
    start();
    fill(1500);
    must(sim.store->drain());
    must(sim.open());
    const std::uint64_t before = sim.store->statistics().cacheMisses;
    for (int i = 0; i < 200; ++i) {
        ASSERT_FALSE(must(sim.store->snapshot().get(tree, fmt::format("{:03}x", 5 * i))));
    }
    ASSERT_GT(sim.store->statistics().bufferedBytes, 30'000U);
    EXPECT_LT(sim.store->statistics().cacheMisses - before, 30U);
}

TEST_F(StoreTest, ALeafsFilterIsReadOnlyOnceKeysAreMissing) {
    sim.options.leafBytes = sim.options.nodeBytes = 256 * kibibyte;
    sim.options.memoryBytes = 4 * mebibyte;
    start();
    const Contents contents = fill(5000);
    must(sim.store->optimize());
    must(sim.open());
    const auto reads = [&] { return sim.store->statistics().cacheMisses; };
    const std::uint64_t before = reads();
    ASSERT_TRUE(must(sim.store->snapshot().get(tree, "07919")));
    EXPECT_EQ(reads() - before, 2U); // The index and the block.
    for (const auto& [key, value] : contents) {
        ASSERT_FALSE(must(sim.store->snapshot().get(tree, key + "x")));
    }
    EXPECT_LT(reads() - before, 100U); // Of about 900 blocks.
    for (const auto& [key, value] : contents) {
        ASSERT_EQ(must(sim.store->snapshot().get(tree, key)), value);
    }
}

TEST_F(StoreTest, DataThatFitsOnlyWhenPackedIsReadFromDiskOnce) {
    sim.options.memoryBytes = mebibyte;
    sim.options.leafBytes = sim.options.nodeBytes = 128 * kibibyte;
    sim.options.blockBytes = 8 * kibibyte;
    start();
    constexpr int rows = 4000;
    for (int i = 0; i < rows; ++i) {
        must(put(fmt::format("{:05}", i), std::string(1000, 'x')));
    }
    must(sim.store->optimize());
    must(sim.open());
    const auto readAll = [&] {
        for (int i = 0; i < rows; ++i) {
            must(sim.store->snapshot().get(tree, fmt::format("{:05}", i * 1237 % rows))).value();
        }
        return sim.store->statistics().readBytes;
    };
    const std::uint64_t once = readAll();
    EXPECT_LT(readAll() - once, once / 10);
}

TEST_F(StoreTest, ALongLogIsRemovedALittleAtATime) {
    sim.options = {.compression = {ft::Codec::None},
                   .fileSystem = &sim.disk,
                   .clock = &sim.clock,
                   .scheduler = &sim.scheduler};
    sim.options.durability = ft::Durability::None;
    start();
    for (int i = 0; i < 10; ++i) {
        must(put("key", std::string(mebibyte, 'x')));
    }
    const auto logFileBytes = [&] {
        std::size_t bytes = 0;
        for (const std::string& name : must(sim.disk.list("store"))) {
            bytes += name.starts_with("log") ? sim.disk.inode("store/" + name).current.size() : 0;
        }
        return bytes / mebibyte;
    };
    sim.store->requestCheckpoint();
    while (sim.scheduler.step("ft-checkpoint") && sim.store->statistics().logBytes > 0) {
    }
    for (const std::size_t left : {6, 2, 0}) {
        EXPECT_EQ(logFileBytes(), left);
        sim.scheduler.step("ft-checkpoint");
    }
}

TEST_F(StoreTest, SmallSyncedCommitsSeldomGrowTheLogAndAllComeBack) {
    sim.options.durability = ft::Durability::Commit;
    start();
    std::set<std::size_t> sizes;
    for (int i = 0; i < 1000; ++i) {
        must(put(std::to_string(i), "value"));
        sizes.insert(sim.disk.inode("store/" + must(sim.disk.list("store")).back()).current.size());
    }
    EXPECT_LT(sizes.size(), 100U);
    sim.kill();
    must(sim.open());
    EXPECT_EQ(stored().size(), 1000U);
}

TEST_F(StoreTest, TheShapeShowsWhichLeafAReadHasCached) {
    start();
    fill(1500);
    must(sim.store->optimize());
    must(sim.open());
    const auto cachedLeaves = [&] {
        const ft::TreeShape shape = must(sim.store->shape(tree));
        return std::ranges::count_if(
            shape.levels.back(), [](const ft::NodeShape& leaf) { return leaf.cachedBytes > 0; });
    };
    EXPECT_EQ(cachedLeaves(), 0);
    ASSERT_TRUE(must(sim.store->snapshot().get(tree, "07919")));
    EXPECT_EQ(cachedLeaves(), 1);
}

TEST_F(StoreTest, DataManyTimesTheBudgetStaysWithinIt) {
    sim.options.memoryBytes = 512 * kibibyte;
    sim.options.nodeBytes = 32 * kibibyte;
    sim.options.leafBytes = 32 * kibibyte;
    sim.options.blockBytes = 2 * kibibyte;
    start();
    for (int i = 0; i < 40'000; ++i) {
        must(put(std::to_string(i * 7919 % 100'003), std::string(100, 'x')));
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

TEST_F(StoreTest, NoCommitReturnsWhileABlockingCheckpointIsUnderWay) {
    sim.options.pacing = ft::Pacing::Blocking;
    start();
    Contents contents = fill(300);
    sim.clock.advance(10s);
    ASSERT_TRUE(sim.scheduler.step("ft-checkpoint"));
    ASSERT_EQ(countOf(sim.store->takeEvents(), ft::EventKind::CheckpointEnded), 0);
    const std::uint64_t logBytes = sim.store->statistics().logBytes;

    must(put("late", contents["late"] = "it waited"));
    const auto events = sim.store->takeEvents();
    EXPECT_EQ(countOf(events, ft::EventKind::CheckpointEnded), 1);
    EXPECT_EQ(countOf(events, ft::EventKind::WaitedForCheckpoint), 1);
    EXPECT_LT(sim.store->statistics().logBytes, logBytes / 100);

    sim.kill();
    must(sim.open());
    EXPECT_EQ(sim.store->recovery().replayedCommits, 1U);
    EXPECT_EQ(stored(), contents);
}

TEST_F(StoreTest, ACommitPassesAnEagerCheckpoint) {
    sim.options.pacing = ft::Pacing::Eager;
    start();
    fill(300);
    sim.clock.advance(10s);
    ASSERT_TRUE(sim.scheduler.step("ft-checkpoint"));
    must(put("late", "it did not wait"));
    EXPECT_EQ(countOf(sim.store->takeEvents(), ft::EventKind::CheckpointEnded), 0);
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

TEST_F(StoreTest, AnEmptyCommitMakesWhatItCouldHaveReadDurable) {
    sim.options.durability = ft::Durability::Commit;
    start();
    ft::WriteBatch batch;
    batch.put(tree, "seen", "");
    must(sim.store->submit(batch));
    must(sim.store->commit({}));
    EXPECT_TRUE(
        sim.disk.inode("store/" + must(sim.disk.list("store")).back()).dirtySectors.empty());
}

TEST_F(StoreTest, TheLogIsSyncedEachSecond) {
    start();
    const Contents contents = fill(200);
    sim.clock.advance(1s);
    sim.scheduler.step("ft-log");
    sim.kill();
    std::mt19937_64 random(1);
    sim.disk.losePower(random);
    must(sim.open());
    EXPECT_EQ(must(contentsOf(sim.store->snapshot(), tree)), contents);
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
    constexpr ft::TreeId tree{0};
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

TEST(StoreOnDisk, ReadersKeepTheirViewsWhileTheCacheChurnsAndArenasFreeze) {
    constexpr ft::TreeId tree{0};
    constexpr int keys = 2000;
    const TempFolder folder;
    const auto store = must(ft::Store::open(folder / "store", {.memoryBytes = 256 * kibibyte,
                                                               .nodeBytes = 32 * kibibyte,
                                                               .leafBytes = 32 * kibibyte,
                                                               .blockBytes = 4 * kibibyte,
                                                               .checkpointInterval = 50ms}));
    ft::WriteBatch creation;
    creation.createTree(tree);
    must(store->commit(creation));

    // Commit number 2 + i writes the key i % keys, so a snapshot's last commit tells all it shows.
    const auto valueOf = [](std::uint64_t write) {
        std::minstd_rand random(write + 1);
        std::string value(200, 'a');
        std::ranges::generate(value, [&] { return static_cast<char>(random()); });
        return value;
    };
    std::atomic<bool> isDone = false;
    const auto read = [&](unsigned seed) {
        std::mt19937_64 random(seed);
        std::vector<ft::Snapshot> views(8, store->snapshot());
        while (!isDone) {
            views[random() % 100 == 0 ? random() % views.size() : 0] = store->snapshot();
            const ft::Snapshot& view = views[random() % views.size()];
            const std::uint64_t writes = static_cast<std::uint64_t>(view.lastCommit()) - 1;
            const std::uint64_t key = random() % keys;
            const std::string expected =
                key < writes ? valueOf(key + (writes - 1 - key) / keys * keys) : "";
            const std::string name = std::to_string(key);
            ASSERT_EQ(must(view.get(tree, name)).value_or(""), expected);
            ft::Cursor cursor = must(view.scan(tree, {name, name + '\0'}));
            ASSERT_EQ(must(cursor.next()) ? cursor.value() : "", expected);
        }
    };
    const std::array readers{std::jthread(read, 1), std::jthread(read, 2)};
    for (int write = 0; write < 4 * keys; ++write) {
        ft::WriteBatch batch;
        batch.put(tree, std::to_string(write % keys), valueOf(write));
        EXPECT_TRUE(store->commit(batch));
    }
    isDone = true;
}

} // namespace
} // namespace fernbench::test
