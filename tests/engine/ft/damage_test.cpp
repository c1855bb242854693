// Files that are torn, spoilt, of another version, or shared with another process.
#include "engine/ft/storage/superblock.h"
#include "tests/support/store_test.h"
#include "tests/support/temp_folder.h"

#include <sys/wait.h>
#include <unistd.h>

#include <future>

namespace fernbench::test {
namespace {

class Damage : public SimulatedStoreTest {
protected:
    std::string& logFile() {
        return sim.disk.inode("store/" + must(sim.disk.list("store")).back()).current;
    }
};

TEST_F(Damage, TheLastLogRecordMayBeCutZeroedOrGarbledAtAnyByte) {
    sim.options.durability = ft::Durability::Commit;
    start();
    must(put("first", "1"));
    const std::size_t start = logFile().size();
    must(put("last", "2"));
    sim.kill();
    SimulatedDisk original;
    original.copyFrom(sim.disk);
    const std::string whole = logFile();
    std::mt19937_64 random(1);
    for (std::size_t at = start; at < whole.size(); ++at) {
        const std::string head = whole.substr(0, at);
        for (const std::string& spoilt :
             {head, head + std::string(whole.size() - at, '\0'),
              head + static_cast<char>(~whole[at]) + whole.substr(at + 1)}) {
            sim.kill();
            sim.disk.copyFrom(original);
            logFile() = spoilt;
            must(sim.open());
            must(put("later", "3"));
            sim.kill();
            sim.disk.losePower(random);
            must(sim.open());
            ASSERT_EQ(stored(), (Contents{{"first", "1"}, {"later", "3"}})) << at;
        }
    }
}

TEST_F(Damage, ASyncedLogRecordThatIsSpoiltIsReported) {
    sim.options.durability = ft::Durability::Commit;
    start();
    must(put("first", "1"));
    const std::size_t end = logFile().size();
    must(put("last", "2"));
    sim.kill();
    for (std::size_t at = 0; at < end; ++at) {
        logFile()[at] ^= 4;
        ASSERT_THAT(errorOf(sim.open()), HasSubstr("the log is damaged")) << at;
        logFile()[at] ^= 4;
    }
}

TEST_F(Damage, AMissingLogOrDataFileIsReported) {
    start();
    must(put("a", "1"));
    sim.kill();
    SimulatedDisk original;
    original.copyFrom(sim.disk);
    for (const std::string& name : {"data"s, must(original.list("store")).back()}) {
        sim.disk.copyFrom(original);
        must(sim.disk.remove("store/" + name));
        EXPECT_THAT(errorOf(sim.open()), HasSubstr(name + " is missing"));
    }
}

TEST_F(Damage, ATornSuperblockIsRepairedAndTwoAreReported) {
    start();
    const Contents contents = fill(50);
    for (const std::size_t copy : {0, 1, 0}) {
        sim.store.reset();
        dataFile().replace(copy * ft::pageBytes + 15, 20, 20, 'x');
        must(sim.open());
        EXPECT_TRUE(sim.store->recovery().repairedSuperblock);
        EXPECT_EQ(stored(), contents);
    }
    sim.store.reset();
    dataFile()[14] ^= 1;
    dataFile()[ft::pageBytes + 14] ^= 1;
    EXPECT_THAT(errorOf(sim.open()), HasSubstr("no valid superblock"));
}

/// The parameter says whether the other copy is spoilt too.
class DroppedSuperblock : public Damage, public testing::WithParamInterface<bool> {};

TEST_P(DroppedSuperblock, IsWrittenAgainAtTheOpeningAfterTheFailedSync) {
    start();
    must(put("a", "1"));
    sim.disk.onSync = [&](const std::string& purpose) {
        if (purpose == "second superblock") {
            sim.disk.plan({{.isSingle = true}});
        }
        return true;
    };
    ASSERT_FALSE(sim.store->checkpoint());
    sim.kill();
    SimulatedDisk::Inode& data = sim.disk.inode("store/data");
    const auto isOnDisk = [&] {
        return data.current.compare(0, ft::superblockBytes, data.durable, 0, ft::superblockBytes) ==
               0;
    };
    ASSERT_FALSE(isOnDisk());
    if (GetParam()) {
        data.durable[14] = data.current[14] ^= 1;
    }
    sim.disk.onSync = [&](const std::string& purpose) {
        EXPECT_TRUE(purpose != "extents" || isOnDisk());
        return true;
    };
    must(sim.open());
    sim.disk.onSync = nullptr;
}

INSTANTIATE_TEST_SUITE_P(Damage, DroppedSuperblock, testing::Bool());

TEST_F(Damage, ANewerFormatIsRefusedAndLeftUntouched) {
    start();
    sim.store.reset();
    std::string page = "FernTree";
    appendFixed(page, ft::formatVersion + 1);
    appendSized(page, "who knows");
    appendFixed(page, checksum(page));
    const std::string before = dataFile().replace(0, page.size(), page);
    const auto names = must(sim.disk.list("store"));
    EXPECT_THAT(errorOf(sim.open()),
                HasSubstr(fmt::format("format version {}", ft::formatVersion + 1)));
    EXPECT_EQ(dataFile(), before);
    EXPECT_EQ(must(sim.disk.list("store")), names);
}

// Each page in turn is replaced by a whole, valid page: its parent's, or an older one of the same
// store.
TEST_F(Damage, APointerToAnAncestorOrToAStaleBlockIsNoticed) {
    start();
    fill(100);
    must(sim.store->drain());
    const std::string stale = dataFile();
    const Contents contents = fill(120);
    must(sim.store->drain());
    ASSERT_GE(levels(), 3U);
    sim.store.reset();
    SimulatedDisk original;
    original.copyFrom(sim.disk);
    const std::string whole = dataFile();
    const std::string donors =
        whole.substr(ft::superblockBytes) + stale.substr(ft::superblockBytes);
    for (std::size_t at = ft::superblockBytes; at < whole.size(); at += ft::pageBytes) {
        for (std::size_t from = 0;
             from < donors.size() && whole.find_first_not_of('\0', at) < at + ft::pageBytes;
             from += ft::pageBytes) {
            if (donors.compare(from, ft::pageBytes, whole, at, ft::pageBytes) != 0) {
                sim.kill();
                sim.disk.copyFrom(original);
                dataFile().replace(at, ft::pageBytes, donors, from, ft::pageBytes);
                const Status opened = sim.open();
                ASSERT_TRUE(opened ? !must(sim.store->verify()).empty()
                                   : opened.error().code == ErrorCode::Damaged)
                    << at << " " << from;
            }
        }
    }
}

TEST_F(Damage, ACursorThatMeetsItKeepsFailingInEitherDirection) {
    sim.options.compression.codec = ft::Codec::None;
    start();
    fill(300);
    must(put("50000", "needle"));
    must(sim.store->optimize());
    sim.store.reset();
    dataFile()[dataFile().find("needle")] = 'N';
    must(sim.open());
    for (const ft::Direction direction : {ft::Direction::Forward, ft::Direction::Backward}) {
        ft::Cursor cursor = must(sim.store->snapshot().scan(tree, {}, direction));
        int rows = 0;
        for (; cursor.next().value_or(false); ++rows) {
            ASSERT_EQ(cursor.key() < "50000", direction == ft::Direction::Forward);
        }
        EXPECT_GT(rows, 100);
        for (int again = 0; again < 3; ++again) {
            EXPECT_THAT(errorOf(cursor.next()), HasSubstr("fail their checksum"));
        }
    }
    const auto damage = must(sim.store->verify());
    ASSERT_EQ(damage.size(), 1U);
    EXPECT_TRUE(damage[0].firstKey <= "50000" && damage[0].lastKey >= "50000");
}

class GroupCommit : public SimulatedStoreTest {
protected:
    /// The first sync of the log is held back until all eight commits are in it.
    std::vector<Status> commitEight(bool syncFails) {
        sim.options.durability = ft::Durability::Commit;
        start();
        sim.disk.onSync = [&](const std::string&) {
            while (stored().size() < 8) {
                std::this_thread::yield();
            }
            return ++syncs > 0;
        };
        sim.disk.plan({{syncFails ? 0U : 100U, true, true}});
        std::vector<std::future<Status>> writers(8);
        for (std::size_t i = 0; i < writers.size(); ++i) {
            writers[i] =
                std::async(std::launch::async, [this, i] { return put(std::to_string(i), ""); });
        }
        std::vector<Status> outcomes(writers.size());
        std::ranges::transform(writers, outcomes.begin(), &std::future<Status>::get);
        sim.disk.onSync = nullptr;
        return outcomes;
    }

    std::atomic<int> syncs = 0;
};

TEST_F(GroupCommit, EightWritersShareTheirSyncs) {
    EXPECT_TRUE(std::ranges::all_of(commitEight(false), &Status::has_value));
    EXPECT_LE(syncs, 2);
}

TEST_F(GroupCommit, AllEightHearWhenTheirSyncFails) {
    EXPECT_TRUE(std::ranges::none_of(commitEight(true), &Status::has_value));
}

TEST(StoreOnDisk, HasOneOpenerAtATimeInThisProcessOrAnother) {
    const TempFolder folder;
    ManualScheduler noThreads;
    auto first = must(ft::Store::open(folder / "store", {.scheduler = &noThreads}));
    EXPECT_THAT(errorOf(ft::Store::open(folder / "store")), HasSubstr("already open"));
    const pid_t child = ::fork();
    if (child == 0) {
        const auto second = ft::Store::open(folder / "store");
        ::_exit(!second && second.error().code == ErrorCode::AlreadyOpen ? 0 : 1);
    }
    int status = -1;
    ::waitpid(child, &status, 0);
    EXPECT_EQ(status, 0);
    first.reset();
    must(ft::Store::open(folder / "store"));
}

TEST(StoreOnDisk, LeavesWhatIsNotAStoreAlone) {
    const TempFolder folder;
    EXPECT_THAT(errorOf(ft::Store::open(folder.path(), {.create = false})),
                HasSubstr("is not a store"));
    EXPECT_THAT(errorOf(ft::Store::open(folder / "none", {.create = false})),
                HasSubstr("No such file"));
    EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
    const std::string path = folder.write("data", "somebody's notes");
    EXPECT_THAT(errorOf(ft::Store::open(folder.path())), HasSubstr("not a store"));
    EXPECT_EQ(contentsOf(path), "somebody's notes");
}

} // namespace
} // namespace fernbench::test
