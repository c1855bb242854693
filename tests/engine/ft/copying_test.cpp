// Backups and salvages of plain trees, against a model.
#include "engine/ft/backup.h"
#include "engine/ft/damaged_store.h"
#include "engine/ft/storage/log_format.h"
#include "engine/ft/storage/superblock.h"
#include "tests/support/effort.h"
#include "tests/support/scenario.h"
#include "tests/support/store_test.h"
#include "tests/support/two_disks.h"

#include <algorithm>

namespace fernbench::test {
namespace {

/// With the simulation's options, and background work of its own.
Result<Contents> contentsOfCopy(const Simulation& sim, ft::TreeId tree) {
    ManualScheduler scheduler;
    ft::Options options = sim.options;
    options.scheduler = &scheduler;
    options.create = false;
    const auto copy = FB_TRY(ft::Store::open("copy", options));
    EXPECT_TRUE(must(copy->verify()).empty());
    return contentsOf(copy->snapshot(), tree);
}

bool isNamedAsLost(const ft::SalvagedTree& saved, const std::string& key) {
    return std::ranges::any_of(saved.lost, [&](const ft::LostKeys& keys) {
        return (!keys.after || key > *keys.after) && (!keys.before || key < *keys.before);
    });
}

TEST(BackupModel, TheCopyHasTheTreesOfItsStartWhileCommitsAndCheckpointsGoOn) {
    for (int seed = 0; seed < effort(3, 60); ++seed) {
        SCOPED_TRACE(fmt::format("seed {}", seed));
        Scenario run(seed);
        TwoDisks disks(run.sim.disk);
        run.sim.options.fileSystem = &disks;
        must(run.sim.open());
        const auto work = [&](int commits) {
            for (; commits > 0; --commits) {
                must(run.commit());
                run.background();
            }
        };
        work(100);
        const Scenario::Model atStart = run.model;
        double shown = 0;
        must(ft::backup(*run.sim.store, "copy", [&](double share) {
            EXPECT_LE(std::exchange(shown, share), share + 1e-9);
            work(10);
            must(run.checkpoint());
            return true;
        }));
        EXPECT_NEAR(shown, 1, 1e-9);
        ASSERT_NE(run.model, atStart);
        EXPECT_EQ(must(run.stored()), run.model);
        run.sim.store.reset();
        disks.copy->losePower(run.random);
        for (std::uint32_t tree = 0; tree < Scenario::treeCount; ++tree) {
            EXPECT_EQ(must(contentsOfCopy(run.sim, ft::TreeId{tree})), atStart[tree]);
        }
    }
}

TEST(SalvageModel, WithAnyPageSpoiltEachEntryIsRightOrInARangeThatIsNamed) {
    for (int seed = 0; seed < effort(3, 60); ++seed) {
        Scenario run(seed);
        run.hasLongKeys = seed % 3 == 2;
        TwoDisks disks(run.sim.disk);
        run.sim.options.fileSystem = &disks;
        must(run.sim.open());
        for (int commits = 0; commits < 100; ++commits) {
            must(run.commit());
            run.background();
        }
        must(run.checkpoint());
        for (int commits = 0; commits < 10; ++commits) {
            must(run.sim.store->commit(run.write(run.model)));
        }
        run.sim.kill();
        std::string& data = run.sim.disk.inode("store/data").current;
        const std::string whole = data;
        std::size_t withLosses = 0;
        for (std::size_t at = 0; at < whole.size(); at += ft::pageBytes) {
            const std::size_t used = Bytes(whole).substr(at, ft::pageBytes).find_last_not_of('\0');
            if (used == Bytes::npos) {
                continue;
            }
            SCOPED_TRACE(fmt::format("seed {}, offset {}", seed, at));
            data = whole;
            disks.badPage.reset();
            if (const unsigned kind = run.pick(4); kind == 0) {
                disks.badPage = {"store/data", at};
            } else if (kind == 1) {
                data.replace(at, ft::pageBytes, ft::pageBytes, '\0');
            } else {
                data[at + run.pick(used + 1)] ^= 0x40;
            }
            const auto damaged = must(ft::DamagedStore::open("store", {run.sim.options}));
            for (std::uint32_t tree = 0; tree < Scenario::treeCount; ++tree) {
                Contents seen;
                const auto saved = must(damaged.read(ft::TreeId{tree}, [&](Bytes key, Bytes value) {
                    seen.emplace(key, value);
                    return Status();
                }));
                ASSERT_TRUE(std::ranges::includes(run.model[tree], seen));
                for (const auto& [key, value] : run.model[tree]) {
                    ASSERT_TRUE(seen.contains(key) || isNamedAsLost(saved, key)) << key;
                }
                withLosses += saved.lost.empty() ? 0 : 1;
            }
        }
        EXPECT_GT(withLosses, 10U);
    }
}

class Copying : public SimulatedStoreTest {
protected:
    Copying() {
        sim.options.fileSystem = &disks;
        sim.options.compression.codec = ft::Codec::None;
    }
    ~Copying() override { sim.store.reset(); }

    /// Of the first tree. It checks that the original stays as it is, and fills in the members.
    Contents salvage(bool keepsDoubtful = false) {
        const auto before = disks.originalFiles();
        disks.clearCopy();
        const auto damaged = must(ft::DamagedStore::open("store", {sim.options, keepsDoubtful}));
        saved = must(damaged.salvage("copy")).front();
        log = damaged.logDamage();
        EXPECT_TRUE(disks.originalFiles() == before);
        return must(contentsOfCopy(sim, tree));
    }

    Contents killAfterFiveCommits() {
        sim.options.durability = ft::Durability::Commit;
        start();
        Contents contents;
        for (const char* key : {"1", "2", "3", "4", "5"}) {
            must(put(key, contents[key] = "value "s + key));
        }
        sim.kill();
        return contents;
    }

    std::string logPath() { return "store/" + must(sim.disk.list("store")).back(); }
    std::string& logBytes() { return sim.disk.inode(logPath()).current; }

    TwoDisks disks{sim.disk};
    ft::SalvagedTree saved;
    ft::LogDamage log;
};

TEST_F(Copying, ABackupThatFailsAtAnyStepLeavesNoStoreOrAWholeOne) {
    start();
    const Contents contents = fill(60);
    std::mt19937_64 random(1);
    std::uint64_t step = 0;
    for (bool isDone = false; !isDone; ++step) {
        for (const bool isSingle : {true, false}) {
            disks.clearCopy();
            disks.copy->plan({{.after = step, .isSingle = isSingle, .systemNumber = ENOSPC}});
            isDone = ft::backup(*sim.store, "copy").has_value();
            ASSERT_EQ(isDone, !disks.copy->hasFailed()) << step;
            ASSERT_TRUE(isDone || !isSingle || must(disks.list("copy")).empty()) << step;
            disks.copy->losePower(random);
            const Result<Contents> copied = contentsOfCopy(sim, tree);
            ASSERT_TRUE(copied ? *copied == contents
                               : !isDone && copied.error().kind == ErrorKind::NoSuchStore)
                << step;
        }
    }
    EXPECT_GT(step, 10U);
    must(put("the original", "goes on"));
}

TEST_F(Copying, NoNewStoreIsMadeOverAnUnfinishedCopy) {
    start();
    disks.copy->plan({{.after = 2}});
    ASSERT_FALSE(ft::backup(*sim.store, "copy"));
    disks.copy->plan({});
    EXPECT_THAT(errorOf(ft::Store::open("copy", sim.options)), HasSubstr("was not finished"));
}

TEST_F(Copying, ABackupCanBeCancelledAndRefusesAFolderThatIsNotEmpty) {
    start();
    const Contents contents = fill(60);
    const auto cancelled = ft::backup(*sim.store, "copy", [](double share) { return share == 0; });
    EXPECT_EQ(errorOf(cancelled), "it was cancelled");
    EXPECT_THAT(must(disks.list("copy")), ElementsAre());
    must(ft::backup(*sim.store, "copy"));
    erase(contents.begin()->first);
    for (const char* folder : {"copy", "store"}) {
        EXPECT_THAT(errorOf(ft::backup(*sim.store, folder)), HasSubstr("is not empty"));
    }
    EXPECT_EQ(must(contentsOfCopy(sim, tree)), contents);
}

TEST_F(Copying, ABackupThatMeetsDamageFails) {
    start();
    must(put("a", "needle"));
    sim.store.reset();
    dataFile()[dataFile().find("needle")] = 'N';
    must(sim.open());
    EXPECT_THAT(errorOf(ft::backup(*sim.store, "copy")), HasSubstr("fail their checksum"));
    EXPECT_THAT(must(disks.list("copy")), ElementsAre());
}

TEST_F(Copying, ADamagedCopyOfANodeOrOfTheListOfTreesLosesNothingAndIsMended) {
    start();
    const Contents contents = fill(150);
    must(sim.store->drain());
    ASSERT_GE(levels(), 3U);
    sim.store.reset();
    SimulatedDisk original;
    original.copyFrom(sim.disk);
    const std::string whole = dataFile();
    int copies = 0;
    for (std::size_t at = ft::superblockBytes; at + ft::pageBytes < whole.size();
         at += ft::pageBytes) {
        if (whole[at] == 0 ||
            whole.compare(at, ft::pageBytes, whole, at + ft::pageBytes, ft::pageBytes) != 0) {
            continue;
        }
        for (const std::size_t page : {at, at + ft::pageBytes}) {
            sim.kill();
            sim.disk.copyFrom(original);
            dataFile().replace(page, ft::pageBytes, ft::pageBytes, 'x');
            must(sim.open());
            ASSERT_FALSE(sim.store->recovery().whyReadOnly) << page;
            EXPECT_EQ(must(sim.store->verify()).size(), 1U) << page;
            must(sim.open());
            EXPECT_TRUE(must(sim.store->verify()).empty()) << page;
            ASSERT_EQ(stored(), contents) << page;
            ++copies;
        }
    }
    EXPECT_GE(copies, 10);
}

TEST_F(Copying, ADamagedBufferCostsOnlyTheEntriesThatItMayHaveChanged) {
    start();
    Contents contents = fill(200);
    must(sim.store->optimize());
    const Contents old = contents;
    const std::string added = std::next(contents.begin(), 100)->first;
    const std::string overwritten = std::next(contents.begin(), 150)->first;
    ft::WriteBatch batch;
    batch.put(tree, contents.begin()->first, "needle");
    batch.upsert(tree, added, ft::Upsert("").add({0, 1}, 1));
    batch.put(tree, overwritten, "lost");
    batch.erase(tree, contents.rbegin()->first);
    must(sim.store->commit(batch));
    must(sim.store->checkpoint());
    must(put(overwritten, contents[overwritten] = "newer"));
    sim.kill();
    dataFile()[dataFile().find("needle")] = 'N';

    const Contents certain = salvage();
    for (const std::string& key : {old.begin()->first, added, old.rbegin()->first}) {
        EXPECT_FALSE(certain.contains(key));
    }
    EXPECT_TRUE(std::ranges::includes(contents, certain));
    EXPECT_TRUE(certain.contains(overwritten));
    EXPECT_GT(certain.size(), 190U);
    EXPECT_EQ(saved.doubtful, contents.size() - certain.size());
    ASSERT_EQ(saved.lost.size(), 1U);

    EXPECT_EQ(salvage(true), contents);
    EXPECT_EQ(saved.doubtful, contents.size() - certain.size());
}

TEST_F(Copying, DamageThatARangeDeleteHidesIsNoLoss) {
    start();
    must(put("a", "needle"));
    must(put("b", "1"));
    must(put("c", "2"));
    must(sim.store->optimize());
    eraseRange({"a", "d"});
    must(put("b", "3"));
    sim.kill();
    dataFile()[dataFile().find("needle")] = 'N';
    EXPECT_EQ(salvage(), (Contents{{"b", "3"}}));
    EXPECT_TRUE(saved.lost.empty());
}

TEST_F(Copying, AFileThatIsCutShortKeepsTheTreesWhoseNodesAreLeft) {
    start();
    const Contents contents = fill(100);
    sim.store.reset();
    dataFile().resize(dataFile().find_last_not_of('\0') / ft::pageBytes * ft::pageBytes);
    const Contents certain = salvage();
    EXPECT_TRUE(std::ranges::includes(contents, certain));
    EXPECT_TRUE(certain == contents || !saved.lost.empty());
}

TEST_F(Copying, WithAnyByteOfTheLogSpoiltOneCommitIsLostAndThatIsSaid) {
    const Contents contents = killAfterFiveCommits();
    for (std::size_t at = 0; at < logBytes().size(); at += effort(7, 1)) {
        logBytes()[at] ^= 4;
        const Contents kept = salvage();
        logBytes()[at] ^= 4;
        ASSERT_EQ(kept.size(), 4U) << at;
        ASSERT_TRUE(std::ranges::includes(contents, kept)) << at;
        ASSERT_THAT(log.losses, ElementsAre(HasSubstr("Any row may lack"))) << at;
    }
}

TEST_F(Copying, ALogThatEndsInPartOfARecordGetsANoteAndAMissingOneIsALoss) {
    Contents contents = killAfterFiveCommits();
    contents.erase("5");
    for (const std::size_t cut : {1, 30}) {
        logBytes().resize(logBytes().size() - cut);
        EXPECT_EQ(salvage(), contents);
        EXPECT_THAT(log.losses, ElementsAre());
        EXPECT_THAT(log.notes, ElementsAre(HasSubstr("part of a record")));
    }
    disks.badPage = {logPath(), 0};
    EXPECT_EQ(salvage(), Contents());
    EXPECT_THAT(log.losses, ElementsAre(HasSubstr("The end of the log cannot be read")));
    must(sim.disk.remove(logPath()));
    EXPECT_EQ(salvage(), Contents());
    EXPECT_THAT(log.losses, ElementsAre(HasSubstr("is missing")));
}

TEST_F(Copying, AValueThatLooksLikeALogRecordIsNotTakenForOne) {
    start();
    const auto next = static_cast<std::uint64_t>(sim.store->snapshot().lastCommit()) + 1;
    must(put("a", ft::RecordHeader{0, next, 0, checksum("")}.encode() +
                      ft::RecordHeader{0, next + 1000, 0, checksum("")}.encode()));
    must(put("b", "2"));
    sim.kill();
    logBytes()[0] ^= 1;
    EXPECT_EQ(salvage(), (Contents{{"b", "2"}}));
    EXPECT_THAT(log.losses, ElementsAre(HasSubstr("One commit")));
}

TEST_F(Copying, WithoutEitherSuperblockNothingIsGuessed) {
    start();
    sim.store.reset();
    dataFile().replace(0, ft::superblockBytes, ft::superblockBytes, '\0');
    EXPECT_THAT(errorOf(ft::DamagedStore::open("store", {sim.options})),
                HasSubstr("no valid superblock"));
}

} // namespace
} // namespace fernbench::test
