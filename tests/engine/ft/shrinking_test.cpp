// What deletes, range deletes, dropped trees and `optimize` give back.
#include "engine/ft/storage/superblock.h"
#include "tests/support/store_test.h"

namespace fernbench::test {
namespace {

class Shrinking : public SimulatedStoreTest {
protected:
    std::size_t pagesInUse() {
        must(sim.store->drain());
        std::size_t pages = 0;
        for (std::size_t at = 0; (at = dataFile().find_first_not_of('\0', at)) != std::string::npos;
             ++pages) {
            at += ft::pageBytes - at % ft::pageBytes;
        }
        return pages;
    }

    /// Of nodes and of the list of trees, in pages.
    std::size_t secondCopies() {
        const Bytes file = dataFile();
        std::size_t copies = 0;
        for (std::size_t at = ft::superblockBytes; at + ft::pageBytes < file.size();
             at += ft::pageBytes) {
            const Bytes page = file.substr(at, ft::pageBytes);
            copies += page.find_first_not_of('\0') != Bytes::npos &&
                              page == file.substr(at + ft::pageBytes, ft::pageBytes)
                          ? 1
                          : 0;
        }
        return copies;
    }
    std::size_t bytesWithoutCopies() { return dataFile().size() - secondCopies() * ft::pageBytes; }

    void expectLikeNew(std::size_t pagesWhenNew) {
        const ft::Statistics before = sim.store->statistics();
        EXPECT_TRUE(stored().empty());
        const ft::Statistics after = sim.store->statistics();
        EXPECT_EQ(after.cacheHits + after.cacheMisses, before.cacheHits + before.cacheMisses);
        EXPECT_EQ(after.bufferedBytes, 0U);
        EXPECT_EQ(levels(), 2U);
        EXPECT_EQ(must(sim.store->snapshot().estimateEntries(tree)), 0U);
        EXPECT_EQ(pagesInUse(), pagesWhenNew);
    }
};

TEST_F(Shrinking, ATreeEmptiedByDeletesWhileItIsScannedEndsLikeANewOne) {
    start();
    const std::size_t pagesWhenNew = pagesInUse();
    fill(3000);
    ASSERT_GE(levels(), 5U);
    int rows = 0;
    for (ft::Cursor cursor = must(sim.store->snapshot().scan(tree)); must(cursor.next()); ++rows) {
        erase(std::string(cursor.key()));
        sim.scheduler.step("ft-flush");
    }
    EXPECT_EQ(rows, 3000);
    idle();
    expectLikeNew(pagesWhenNew);
}

TEST_F(Shrinking, ARangeDeleteFreesItsSpaceWithoutReadingItOrAnotherWrite) {
    start();
    const std::size_t pagesWhenNew = pagesInUse();
    fill(3000);
    must(sim.store->drain());
    must(sim.open());
    const std::uint64_t read = sim.store->statistics().readBytes;
    eraseRange({});
    EXPECT_TRUE(stored().empty());
    idle();
    EXPECT_EQ(sim.store->statistics().readBytes, read);
    expectLikeNew(pagesWhenNew);
}

TEST_F(Shrinking, SpaceComesBackEvenIfACheckpointCameBeforeTheFlushes) {
    start();
    fill(3000);
    must(sim.store->drain());
    eraseRange({});
    must(sim.store->checkpoint());
    idle();
    const auto isZero = [](char byte) { return byte == 0; };
    EXPECT_LT(std::ssize(dataFile()) - std::ranges::count_if(dataFile(), isZero), 20'000);
}

TEST_F(Shrinking, ASeekIntoAGapOfManyLeavesFindsItsEdges) {
    start();
    Contents contents = fill(3000);
    const std::size_t leaves = must(sim.store->shape(tree)).levels.back().size();
    eraseRange({"2", "5"});
    for (auto row = contents.lower_bound("5"); row->first < "8"; ++row) {
        erase(row->first);
    }
    for (int round = 0; round < 2; ++round, idle()) {
        for (const char* inside : {"2", "33333", "5", "79999"}) {
            ft::Cursor up = must(sim.store->snapshot().scan(tree, {inside}));
            ft::Cursor down =
                must(sim.store->snapshot().scan(tree, {"", inside}, ft::Direction::Backward));
            ASSERT_TRUE(must(up.next()) && must(down.next()));
            EXPECT_EQ(up.key(), contents.lower_bound("8")->first);
            EXPECT_EQ(down.key(), std::prev(contents.lower_bound("2"))->first);
        }
    }
    EXPECT_LT(must(sim.store->shape(tree)).levels.back().size(), leaves * 6 / 10);
}

TEST_F(Shrinking, ThinnedLeavesAndTheirNodesAreJoined) {
    start();
    Contents contents = fill(3000);
    const std::size_t before = levels();
    std::erase_if(contents, [&](const auto& row) {
        return !row.first.ends_with("00") && (erase(row.first), true);
    });
    must(sim.store->optimize());
    EXPECT_EQ(stored(), contents);
    EXPECT_LE(must(sim.store->shape(tree)).levels.back().size(), 6U);
    EXPECT_LT(levels(), before - 1);
}

TEST_F(Shrinking, ADroppedTreeLivesOnlyAsLongAsItsSnapshots) {
    start();
    const Contents contents = fill(1000);
    const std::size_t pages = pagesInUse();
    std::optional<ft::Snapshot> old = sim.store->snapshot();
    ft::WriteBatch batch;
    batch.dropTree(tree);
    must(sim.store->commit(batch));
    EXPECT_EQ(errorOf(put("a", "b")), "there is no tree 0");
    EXPECT_GE(pagesInUse(), pages);
    EXPECT_EQ(must(contentsOf(*old, tree)), contents);
    old.reset();
    const std::size_t left = pagesInUse();
    EXPECT_LE(left - secondCopies(), 4U);
    EXPECT_EQ(secondCopies(), 2U); // Of the list and of the other root.
}

TEST_F(Shrinking, OptimizeEmptiesTheBuffersAndLeavesNoGapInTheFile) {
    start();
    Contents contents = fill(4000);
    must(sim.store->checkpoint());
    eraseRange({"", "7"});
    contents.erase(contents.begin(), contents.lower_bound("7"));
    const std::size_t before = bytesWithoutCopies();
    EXPECT_EQ(errorOf(sim.store->optimize([](double share) { return share < 0.2; })),
              "it was cancelled");

    std::vector<double> shares;
    must(sim.store->optimize([&](double share) { return shares.push_back(share), true; }));
    EXPECT_TRUE(std::ranges::is_sorted(shares, [](double a, double b) { return a < b - 1e-9; }) &&
                shares.back() == 1);
    EXPECT_EQ(sim.store->statistics().bufferedBytes, 0U);
    EXPECT_LT(bytesWithoutCopies(), before / 3);
    EXPECT_LE(dataFile().size(), pagesInUse() * ft::pageBytes * 14 / 10);
    must(sim.open());
    EXPECT_EQ(stored(), contents);
}

TEST_F(Shrinking, AThousandReopeningsLeakNothing) {
    start();
    fill(20);
    std::size_t settled = 0;
    for (int life = 0; life < 1000; ++life) {
        must(put(std::to_string(life % 10), std::string(life % 50, 'v')));
        if (life % 3 == 0) {
            sim.kill();
        }
        must(sim.open());
        sim.scheduler.runUntilIdle();
        settled = life < 200 ? dataFile().size() : settled;
    }
    EXPECT_LE(dataFile().size(), settled * 5 / 4);
    EXPECT_EQ(must(sim.disk.list("store")).size(), 3U);
}

} // namespace
} // namespace fernbench::test
