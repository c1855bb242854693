// Stores that can be opened for reading only: on a full or read-only disk, or with damage.
#include "engine/ft/draft.h"
#include "engine/ft/loader.h"
#include "engine/ft/storage/bloom_filter.h"
#include "engine/ft/storage/superblock.h"
#include "tests/support/scenario.h"
#include "tests/support/store_test.h"
#include "tests/support/temp_folder.h"

#include <algorithm>
#include <filesystem>

namespace fernbench::test {
namespace {

Contents filesOn(SimulatedDisk& disk) {
    Contents files;
    for (const std::string& name : must(disk.list("store"))) {
        files[name] = disk.inode("store/" + name).current;
    }
    return files;
}

TEST(ReadOnlyModel, EveryCommitOfALongLogIsReadAndLaterRecovered) {
    for (std::uint64_t seed = 0; seed < 3; ++seed) {
        SCOPED_TRACE(fmt::format("seed {}", seed));
        Scenario run(seed);
        must(run.sim.open());
        for (int commits = 0; commits < 100; ++commits) {
            must(run.commit());
            run.background();
        }
        for (int commits = 0; commits < 600; ++commits) { // No draft, which would end the log.
            must(run.sim.store->commit(run.write(run.model)));
        }
        run.sim.kill();
        run.sim.options.mayOpenReadOnly = true;
        run.sim.disk.plan({{.systemNumber = ENOSPC}});
        must(run.sim.open());
        EXPECT_TRUE(run.sim.store->recovery().whyReadOnly);
        EXPECT_GE(run.sim.store->recovery().replayedCommits, 600U);
        EXPECT_EQ(must(run.stored()), run.model);
        EXPECT_TRUE(must(run.sim.store->verify()).empty());
        run.sim.disk.plan({});
        must(run.sim.open());
        EXPECT_FALSE(run.sim.store->recovery().whyReadOnly);
        EXPECT_EQ(must(run.stored()), run.model);
    }
}

class ReadOnly : public SimulatedStoreTest {
protected:
    /// A checkpoint of a deep tree, and a log that writes over all its leaves. `original` keeps it.
    Contents killWithLog() {
        start();
        Contents contents = fill(150);
        must(sim.store->optimize());
        for (auto& [key, value] : contents) {
            if (key.back() % 2 == 0) {
                must(put(key, value = std::string(200, key.back())));
            }
        }
        sim.kill();
        original.copyFrom(sim.disk);
        return contents;
    }

    void restore() {
        sim.kill();
        sim.disk.copyFrom(original);
    }

    /// Each read must be right, or name damage. Returns how many keys cannot be read.
    std::size_t countUnreadable(const Contents& contents) const {
        const ft::Snapshot snapshot = sim.store->snapshot();
        std::size_t failed = 0;
        for (const auto& [key, value] : contents) {
            const auto found = snapshot.get(tree, key);
            EXPECT_TRUE(found ? *found == value : found.error().code == ErrorCode::Damaged) << key;
            failed += found ? 0 : 1;
        }
        for (const ft::Direction direction : {ft::Direction::Forward, ft::Direction::Backward}) {
            ft::Cursor cursor = must(snapshot.scan(tree, {}, direction));
            Contents seen;
            while (cursor.next().value_or(false)) {
                seen.emplace(cursor.key(), cursor.value());
            }
            EXPECT_TRUE(std::ranges::includes(contents, seen));
            EXPECT_TRUE(cursor.next() ? seen == contents : !must(sim.store->verify()).empty());
        }
        return failed;
    }

    SimulatedDisk original;
};

TEST_F(ReadOnly, TheDiskMayFillAtAnyStepOfTheOpening) {
    const Contents contents = killWithLog();
    std::uint64_t step = 0;
    for (bool isWritable = false; !isWritable; ++step) {
        restore();
        sim.disk.plan({{.after = step, .systemNumber = ENOSPC}});
        must(sim.open());
        isWritable = !sim.store->recovery().whyReadOnly;
        ASSERT_EQ(isWritable, !sim.disk.hasFailed()) << step;
        ASSERT_EQ(stored(), contents) << step;
        sim.kill();
        must(sim.open());
        ASSERT_EQ(stored(), contents) << step;
    }
    EXPECT_GT(step, 20U);
}

TEST_F(ReadOnly, ThePowerMayFailAfterAnyOneStepOfTheOpeningHas) {
    const Contents contents = killWithLog();
    std::mt19937_64 random(1);
    bool hasFailed = true;
    for (std::uint64_t step = 0; hasFailed; ++step) {
        restore();
        sim.disk.plan({{.after = step, .isSingle = true}});
        must(sim.open());
        hasFailed = sim.disk.hasFailed();
        sim.kill();
        sim.disk.losePower(random);
        must(sim.open());
        ASSERT_FALSE(sim.store->recovery().whyReadOnly) << step;
        ASSERT_EQ(stored(), contents) << step;
    }
}

TEST_F(ReadOnly, EveryKindOfWriteIsRefusedWithTheCauseAndChangesNothing) {
    const Contents contents = killWithLog();
    sim.disk.plan({{.isSingle = true, .systemNumber = EROFS}});
    must(sim.open());
    ft::WriteBatch batch;
    batch.put(tree, "k", "v");
    ft::Store& store = *sim.store;
    for (const Status& refused : {store.commit(batch), store.checkpoint(), store.drain(),
                                  store.optimize(), ft::Draft(store).write(batch)}) {
        ASSERT_EQ(errorOf(refused), "the store is open for reading only: simulated disk failure");
        EXPECT_EQ(refused.error().kind, ErrorKind::EarlierFailure);
        EXPECT_EQ(refused.error().systemNumber, EROFS);
    }
    EXPECT_THAT(errorOf(must(ft::Loader::open(store, {ft::TreeId{1}})).finish()),
                HasSubstr("reading only"));
    store.requestCheckpoint();
    idle();
    EXPECT_EQ(stored(), contents);
    sim.store.reset();
    EXPECT_EQ(filesOn(sim.disk), filesOn(original));
}

TEST_F(ReadOnly, ARecoveryThatFailsGivesBackTheRoomThatItTook) {
    killWithLog();
    sim.disk.onSync = [&](const std::string& purpose) {
        if (purpose == "extents") {
            EXPECT_GT(dataFile().size(), original.inode("store/data").current.size());
            sim.disk.plan({{.isSingle = true, .systemNumber = ENOSPC}});
        }
        return true;
    };
    must(sim.open());
    sim.disk.onSync = nullptr;
    EXPECT_TRUE(sim.store->recovery().whyReadOnly);
    EXPECT_EQ(must(sim.disk.list("store")), must(original.list("store")));
    EXPECT_EQ(dataFile().size(), original.inode("store/data").current.size());
}

TEST_F(ReadOnly, ItFailsForANewStoreAndForACallerThatMustWrite) {
    sim.disk.plan({{.systemNumber = ENOSPC}});
    EXPECT_EQ(errorOf(sim.open()), "simulated disk failure");
    sim.disk.plan({});
    killWithLog();
    sim.options.mayOpenReadOnly = false;
    sim.disk.plan({{.systemNumber = ENOSPC}});
    EXPECT_EQ(errorOf(sim.open()), "simulated disk failure");
}

TEST_F(ReadOnly, WithAnyPageAndItsCopySpoiltTheRestIsReadAndNothingIsLost) {
    const Contents contents = killWithLog();
    const std::string whole = dataFile();
    int unopened = 0;
    int readOnly = 0;
    int mostlyLost = 0;
    for (std::size_t at = ft::superblockBytes, copy = 0; at < whole.size();
         at = copy + ft::pageBytes) {
        SCOPED_TRACE(at);
        const std::size_t next = at + ft::pageBytes;
        copy = whole.compare(at, ft::pageBytes, whole, next, ft::pageBytes) == 0 ? next : at;
        restore();
        dataFile()[at + 1] = dataFile()[copy + 1] ^= 1;
        if (const Status opened = sim.open(); !opened) {
            EXPECT_THAT(errorOf(opened), HasSubstr("the list of trees"));
            ++unopened;
            continue;
        }
        mostlyLost += countUnreadable(contents) >= contents.size() / 2 ? 1 : 0;
        if (sim.store->recovery().whyReadOnly) {
            ++readOnly;
            EXPECT_EQ(must(sim.store->verify()).size(), 1U);
            sim.store.reset();
            dataFile()[at + 1] = dataFile()[copy + 1] ^= 1;
            must(sim.open());
            EXPECT_FALSE(sim.store->recovery().whyReadOnly);
            EXPECT_EQ(stored(), contents);
        }
    }
    EXPECT_EQ(unopened, 1);
    EXPECT_GT(readOnly, 5);
    EXPECT_LE(mostlyLost, 1); // The root.
}

TEST_F(ReadOnly, ADamagedFilterHidesNoRow) {
    sim.options.leafBytes = 4 * kibibyte;
    sim.options.nodeBytes = 8 * kibibyte;
    start();
    must(put("a", "1"));
    must(put("z", "2"));
    must(sim.store->optimize());
    sim.store.reset();
    ft::BloomFilter filter(2);
    filter.add(checksum("a"));
    filter.add(checksum("z"));
    dataFile().replace(dataFile().find(filter.bytes()), filter.bytes().size(),
                       filter.bytes().size(), '\0');
    must(sim.open());
    for (int miss = 0; miss < 10; ++miss) {
        EXPECT_EQ(must(sim.store->snapshot().get(tree, "m")), std::nullopt);
    }
    EXPECT_EQ(must(sim.store->snapshot().get(tree, "z")), "2");
    EXPECT_EQ(must(sim.store->verify()).size(), 1U);
}

/// The real disk, as one sees it who has no right to write.
class WithoutWriting final : public ft::FileSystem {
public:
    Result<std::unique_ptr<ft::File>> open(const std::string& path, ft::OpenMode mode) override {
        FB_TRY(mode.readOnly ? Status() : denied());
        return ft::posixFileSystem().open(path, mode);
    }
    Result<std::vector<std::string>> list(const std::string& directory) override {
        return ft::posixFileSystem().list(directory);
    }
    Status createDirectory(const std::string& /*path*/) override { return {}; }
    Status rename(const std::string& /*from*/, const std::string& /*to*/) override {
        return denied();
    }
    Status remove(const std::string& /*path*/) override { return denied(); }
    Status syncDirectory(const std::string& /*path*/) override { return denied(); }

private:
    static Status denied() { return failIo(EACCES, "denied"); }
};

TEST(ReadOnlyOnDisk, ReadersAndAWriterKeepEachOtherOutEvenWithoutTheLockFile) {
    for (const bool hasLockFile : {true, false}) {
        const TempFolder folder;
        WithoutWriting denying;
        const auto read = [&] { return ft::Store::open(folder.path(), {.fileSystem = &denying}); };
        auto writer = must(ft::Store::open(folder.path()));
        if (!hasLockFile) {
            std::filesystem::remove(folder / "lock");
        }
        EXPECT_THAT(errorOf(read()), HasSubstr("already open"));
        writer.reset();
        const auto first = must(read());
        const auto second = must(read());
        EXPECT_THAT(errorOf(ft::Store::open(folder.path())), HasSubstr("already open"));
    }
}

} // namespace
} // namespace fernbench::test
