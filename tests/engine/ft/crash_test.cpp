// Power losses, kills and failing disks, at random and at every I/O of a script.
#include "tests/support/effort.h"
#include "tests/support/expect.h"
#include "tests/support/scenario.h"
#include "tests/support/superblock_faults.h"

#include <future>
#include <thread>

namespace fernbench::test {
namespace {

/// The seeds take the three durability modes in turn, and every fourth migrates its store. Returns
/// how often the power was lost.
Result<int> survivePowerLosses(int count, const SimulatedDisk::OnSync& onSync,
                               std::uint64_t firstSeed = 0) {
    int losses = 0;
    for (std::uint64_t seed = firstSeed; losses < count; ++seed) {
        Scenario run(seed);
        run.sim.disk.onSync = onSync;
        run.migrates = seed % 4 == 3;
        run.hasLongKeys = seed % 32 == 5;
        losses += FB_TRY(within(fmt::format("seed {}", seed), surviveCrashes(run)));
    }
    return losses;
}

const std::set<std::string> syncs{
    "name of the store",  "new data file",       "name of the data file",
    "data file as found", "repaired superblock", "name of a log",
    "newest log",         "older log",           "extents",
    "first superblock",   "second superblock"};

TEST(Crash, PowerLossesLeaveAPrefixWithEveryDurableCommitAndNoUpsertTwice) {
    const char* const asked = std::getenv("FERNBENCH_POWER_LOSSES");
    const int usual = std::getenv("FERNBENCH_SANITIZED") != nullptr ? 600 : effort(10'000, 50'000);
    const int count = asked != nullptr ? std::stoi(asked) : usual;
    const int threads =
        asked != nullptr ? std::max(1, static_cast<int>(std::thread::hardware_concurrency())) : 1;
    const auto surviveShare = [&](std::uint64_t firstSeed) {
        std::set<std::string> seen;
        const auto note = [&](const std::string& purpose) { return seen.insert(purpose), true; };
        const int losses =
            must(survivePowerLosses((count + threads - 1) / threads, note, firstSeed));
        EXPECT_EQ(seen, syncs);
        return losses;
    };
    std::vector<std::future<int>> shares(threads);
    for (std::size_t i = 0; i < shares.size(); ++i) {
        shares[i] = std::async(std::launch::async, surviveShare, i * 1'000'000'000);
    }
    int losses = 0;
    for (std::future<int>& share : shares) {
        losses += share.get();
    }
    fmt::print("{} power losses\n", losses);
}

TEST(Crash, ASuperblockOutlastsAnyChainOfFailedSyncsAndPowerLosses) {
    fmt::print("{} power losses\n", must(surviveSuperblockFaults(effort(6'000, 200'000), {})));
}

class WithoutOneSync : public testing::TestWithParam<std::string> {};

TEST_P(WithoutOneSync, ThatTestFails) {
    const auto onSync = [](const std::string& purpose) { return purpose != GetParam(); };
    // These two matter only in chains of faults that a whole store seldom meets.
    const bool isOfTheRepair =
        GetParam() == "data file as found" || GetParam() == "repaired superblock";
    const Result<int> outcome =
        isOfTheRepair ? surviveSuperblockFaults(6'000, onSync) : survivePowerLosses(10'000, onSync);
    ASSERT_FALSE(outcome);
    fmt::print("noticed at {}\n", outcome.error().message);
}

INSTANTIATE_TEST_SUITE_P(Each, WithoutOneSync, testing::ValuesIn(syncs));

/// From the first opening on, through a second one. False once the disk has failed it.
bool runScript(Scenario& run) {
    for (int life = 0; life < 2; ++life) {
        if (!run.sim.open()) {
            return false;
        }
        for (int commits = 0; commits < 25; ++commits) {
            if (!run.commit()) {
                return false;
            }
            run.background();
        }
        if (life == 0 ? !run.checkpoint() : !run.sim.store->optimize()) {
            return false;
        }
    }
    return !run.sim.disk.hasFailed();
}

void losePowerAtEachStep(int seed) {
    std::uint64_t step = 0;
    for (bool finished = false; !finished; ++step) {
        SCOPED_TRACE(fmt::format("seed {}, step {}", seed, step));
        Scenario run(seed);
        run.sim.disk.plan({{step}});
        finished = runScript(run);
        Status opened;
        for (std::uint64_t second = 0; second == 0 || (!opened && run.sim.disk.hasFailed());
             ++second) {
            run.sim.kill();
            run.sim.disk.losePower(run.random);
            run.sim.disk.plan({{second}});
            opened = run.sim.open();
        }
        must(opened);
        must(run.checkRecovery(true));
    }
    EXPECT_GT(step, 100U);
}

void failAtEachStep(int seed) {
    for (const bool isSingle : {false, true}) {
        bool finished = false;
        for (std::uint64_t step = 0; !finished; ++step) {
            SCOPED_TRACE(fmt::format("seed {}, step {}", seed, step));
            Scenario run(seed);
            run.sim.disk.plan({{.after = step, .isSingle = isSingle}});
            finished = runScript(run);
            run.sim.disk.plan({});
            if (run.sim.store && !finished) {
                ASSERT_EQ(errorOf(run.commit()), "simulated disk failure");
                must(run.stored());
            }
            must(run.sim.open());
            must(run.checkRecovery(false));
            must(run.commit());
            must(run.checkpoint());
            run.sim.kill();
            run.sim.disk.losePower(run.random);
            must(run.sim.open());
            must(run.checkRecovery(true));
        }
    }
}

TEST(AtEveryIo, ThePowerFailsAndThenAgainAtEachStepOfRecovery) {
    for (int seed = 0; seed < effort(1, 12); ++seed) {
        losePowerAtEachStep(seed);
    }
}

TEST(AtEveryIo, TheDiskIsFullOrFailsOnceAndThenWorkGoesOn) {
    for (int seed = 0; seed < effort(1, 12); ++seed) {
        failAtEachStep(seed);
    }
}

} // namespace
} // namespace fernbench::test
