// Keys, values, options and numbers at their limits, and messages at every depth.
#include "engine/ft/storage/superblock.h"
#include "engine/ft/tree/forest.h"
#include "engine/ft/tree/path.h"
#include "engine/ft/tree/version_file.h"
#include "tests/support/store_test.h"
#include "tests/support/temp_folder.h"

namespace fernbench::test {
namespace {

using Extremes = SimulatedStoreTest;

TEST_F(Extremes, KeysAndValuesAroundEachLimitAreKeptOrRefused) {
    start();
    Contents contents;
    for (const std::size_t limit : {std::size_t{1}, sim.options.blockBytes, sim.options.leafBytes,
                                    sim.options.nodeBytes, ft::keyLimitBytes - 1}) {
        for (const std::size_t size : {limit - 1, limit, limit + 1}) {
            const std::string key(size, 'k');
            must(put(key, contents[key] = std::string(3 * size, 'v')));
        }
    }
    must(put("huge", contents["huge"] = std::string(ft::valueLimitBytes, 'v')));
    EXPECT_THAT(errorOf(put(std::string(ft::keyLimitBytes + 1, 'k'), "")),
                HasSubstr("over the limit"));
    EXPECT_THAT(errorOf(put("", std::string(ft::valueLimitBytes + 1, 'v'))),
                HasSubstr("over the limit"));
    sim.kill();
    must(sim.open());
    must(sim.store->drain());
    EXPECT_TRUE(stored() == contents);
}

TEST_F(Extremes, AwkwardSeriesOfKeysKeepTinyNodesShallow) {
    sim.options = {.memoryBytes = 64 * kibibyte,
                   .nodeBytes = 256,
                   .leafBytes = 128,
                   .blockBytes = 64,
                   .fanout = 3,
                   .fileSystem = &sim.disk,
                   .clock = &sim.clock,
                   .scheduler = &sim.scheduler};
    start();
    const std::vector<std::function<std::string(int)>> series{
        [](int i) { return fmt::format("{:x>{}}", i % 40, ft::keyLimitBytes); },
        [](int i) { return std::string(300, 'p') + std::to_string(i * 7919 % 1000); },
        [](int i) { return std::string(i, '\0'); }, [](int i) { return std::to_string(9999 - i); },
        [](int) { return "hot"; }};
    for (const auto& keyOf : series) {
        Contents contents;
        for (int i = 0; i < 200; ++i) {
            must(put(keyOf(i), contents[keyOf(i)] = std::to_string(i)));
        }
        must(sim.store->drain());
        EXPECT_TRUE(stored() == contents && must(sim.store->verify()).empty());
        EXPECT_LE(levels(), 10U);
        eraseRange({});
    }
}

TEST_F(Extremes, EachOptionWorksAtItsEndsAndIsRefusedBeyond) {
    const auto works = [](ft::Options options) {
        Simulation other;
        options.fileSystem = &other.disk;
        options.clock = &other.clock;
        options.scheduler = &other.scheduler;
        other.options = options;
        if (const Status opened = other.open(); !opened) {
            EXPECT_EQ(opened.error().code, ErrorCode::InvalidInput);
            return false;
        }
        other.createTrees(1);
        for (int i = 0; i < 300; ++i) {
            ft::WriteBatch batch;
            batch.put(tree, std::to_string(i), "some value");
            must(other.store->commit(batch));
            other.clock.advance(1ms);
            other.scheduler.runUntilIdle();
        }
        must(other.store->drain());
        return must(contentsOf(other.store->snapshot(), tree)).size() == 300;
    };
    const auto checkEnds = [&](const auto& with, auto least, decltype(least) most,
                               decltype(least) overflowing) {
        EXPECT_TRUE(works(with(least)) && works(with(most)));
        for (const auto beyond : {decltype(least){}, --least, ++most, overflowing}) {
            EXPECT_FALSE(works(with(beyond)));
        }
    };
    const auto field = [](auto member) {
        return [member](auto value) {
            ft::Options options{
                .memoryBytes = 2 * gibibyte, .nodeBytes = 256, .leafBytes = 128, .blockBytes = 64};
            options.*member = value;
            options.leafBytes = options.blockBytes > 64 ? 4 * mebibyte : options.leafBytes;
            return options;
        };
    };
    checkEnds(field(&ft::Options::memoryBytes), 4 * kibibyte, 65536 * gibibyte, UINT64_MAX);
    checkEnds(field(&ft::Options::nodeBytes), std::uint64_t{256}, 256 * mebibyte, UINT64_MAX);
    checkEnds(field(&ft::Options::leafBytes), std::uint64_t{128}, 256 * mebibyte, UINT64_MAX);
    checkEnds(field(&ft::Options::blockBytes), std::uint64_t{64}, 4 * mebibyte, UINT64_MAX);
    checkEnds(field(&ft::Options::logLimitBytes), kibibyte, 65536 * gibibyte, UINT64_MAX);
    checkEnds(field(&ft::Options::fanout), 3U, 256, UINT32_MAX);
    checkEnds(field(&ft::Options::flushThreads), 1U, 64, UINT32_MAX);
    checkEnds(field(&ft::Options::checkpointInterval), Duration(1ms), 10'000'000s, Duration::max());
    checkEnds([](int level) { return ft::Options{.compression = {ft::Codec::Zstd, level}}; }, 1, 19,
              INT32_MAX);
    EXPECT_THAT(errorOf(ft::validate({.memoryBytes = mebibyte})), HasSubstr("at least twice"));
    EXPECT_THAT(errorOf(ft::validate({.leafBytes = 1024})), HasSubstr("must not exceed the leaf"));
}

/// A forest without a store around it, so that a test decides each flush.
struct BareForest {
    BareForest(std::unique_ptr<ft::File> file, std::uint64_t reservedBytes)
        : data(std::move(file), reservedBytes, reservedBytes) {}

    void apply(const ft::WriteBatch& batch) {
        forest.apply(batch, forest.sort(batch), forest.pin().sequence + 1);
    }

    void plant(ft::TreeId id, int rows) {
        ft::WriteBatch batch;
        batch.createTree(id);
        for (int i = 0; i < rows; ++i) {
            batch.put(id, std::to_string(1000 + i), "filling");
        }
        apply(batch);
        while (must(forest.flush([&](const auto& version, const auto& claims) {
            return planFlush(version, claims, options, true);
        }))) {
        }
    }

    ft::Snapshot snapshot() const { return {forest.pin().version, forest.pin().sequence}; }

    ft::LiveOptions options{tinyOptions()};
    ft::DataFile data;
    ft::RunPool pool{data, options};
    ft::EventQueue events;
    ft::Forest forest{pool, events, {std::make_shared<ft::Version>()}};
};

TEST_F(Extremes, OneKeysMessagesFoldRightlyAtAnyDepthsAndInAnyOrderOfFlushes) {
    using Kind = ft::FlushJob::Kind;
    const std::string key = "1100x";
    // The steps down are: sealing the arena, the ingest, and a flush from each of the two heights.
    for (int plan = 0; plan < 4 * 4 * 4 * 5 * 5; ++plan) {
        BareForest bare(must(sim.disk.open("store/data", {.create = true})), 0);
        bare.plant(tree, 260);
        ASSERT_EQ(bare.forest.pin().version->find(tree)->root->height, 2U);
        const auto moveDown = [&](int step) {
            if (step == 0) {
                bare.forest.sealArenas();
                return;
            }
            must(bare.forest.flush([&](const ft::Version& version, const ft::Claims&) {
                const ft::Tree& top = *version.find(tree);
                const ft::PathStep at = descend(top, key, step == 3 ? 1 : 2);
                return makeJob(std::array{Kind::Ingest, Kind::ToNode, Kind::ToLeaf}[step - 1], tree,
                               top, *at.node, at.child, bare.options);
            }));
        };
        std::optional<std::string> expected;
        for (int nth = 0; nth < 3; ++nth) {
            ft::WriteBatch batch;
            switch (plan >> 2 * nth & 3) {
            case 0:
                batch.put(tree, key,
                          *(expected = std::string(1, static_cast<char>('a' + 5 * nth))));
                break;
            case 1:
                batch.erase(tree, key);
                expected.reset();
                break;
            case 2:
                batch.eraseRange(tree, ft::keysWithPrefix(key));
                expected.reset();
                break;
            default:
                batch.upsert(tree, key, ft::Upsert("0").add({0, 1}, 1));
                expected =
                    expected ? std::string(1, static_cast<char>(expected->front() + 1)) : "0";
            }
            bare.apply(batch);
            for (int step = 0; step < std::array{plan / 64 % 5, plan / 320, 0}[nth]; ++step) {
                moveDown(step);
            }
        }
        const ft::Forest::Pinned placed = bare.forest.pin();
        std::array order{0, 1, 2, 3};
        do {
            bare.forest.edit([&](ft::Version& version) { version = *placed.version; });
            for (const int step : order) {
                moveDown(step);
                ASSERT_TRUE(must(bare.snapshot().get(tree, key)) == expected) << plan;
            }
            ft::Cursor cursor = must(bare.snapshot().scan(tree, ft::keysWithPrefix(key)));
            ASSERT_TRUE(must(cursor.next()) ? cursor.value() == expected : !expected) << plan;
        } while (std::ranges::next_permutation(order).found);
    }
}

TEST(StoreOnDisk, IdsSequenceNumbersAndOffsetsCrossTwoToTheThirtySecond) {
    constexpr std::uint64_t line = std::uint64_t{1} << 32;
    constexpr ft::TreeId high{line + 1};
    const TempFolder folder;
    {
        BareForest bare(must(ft::posixFileSystem().open(folder / "data", {.create = true})),
                        line - 3 * ft::pageBytes);
        bare.plant(ft::TreeId{1}, 10);
        bare.plant(high, 300);
        const ft::StoredVersion stored =
            must(writeVersion(*bare.forest.sealArenas().version, bare.pool));
        must(writeSuperblock(bare.data.file(), {line - 2, line - 2, line - 1, stored.directory}));
        folder.write(fmt::format("log-{}", line - 1), "");
    }
    for (int life = 0; life < 3; ++life) {

        ManualScheduler noThreads;
        const auto store = must(ft::Store::open(folder.path(), {.scheduler = &noThreads}));
        for (const char* suffix : {"a", "b"}) {
            ft::WriteBatch batch;
            batch.put(high, std::to_string(life) + suffix, "");
            EXPECT_GT(must(store->submit(batch)), ft::CommitId{line - 2 + 2 * life});
        }
        EXPECT_EQ(must(contentsOf(store->snapshot(), high)).size(), 302U + 2 * life);
        EXPECT_EQ(must(contentsOf(store->snapshot(), ft::TreeId{1})).size(), 10U);
        EXPECT_TRUE(must(store->verify()).empty());
    }
    EXPECT_GT(std::filesystem::file_size(folder / "data"), line);
}

} // namespace
} // namespace fernbench::test
