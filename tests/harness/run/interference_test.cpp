#include "harness/trial/interference_meter.h"
#include "harness/trial/trial_notes.h"
#include "tests/support/expect.h"
#include "tests/support/temp_folder.h"

#include <fmt/format.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

#include <cstdlib>

namespace fernbench::test {
namespace {

using run::MachineCounters;
constexpr double megabytes = 1 << 20;

class Interference : public testing::Test {
protected:
    Interference() {
        trial.phases.push_back({.name = "insert"});
        meter.pass(counters);
    }

    /// Some seconds, in each of which the trial and the others use so much.
    void spend(int seconds, MachineCounters::Use own, MachineCounters::Use others,
               double stolen = 0) {
        using Use = MachineCounters::Use;
        for (int i = 0; i < seconds; ++i) {
            counters.time += 1s;
            for (const auto part :
                 {&Use::userSeconds, &Use::systemSeconds, &Use::readBytes, &Use::writtenBytes}) {
                counters.own.*part += own.*part;
                counters.all.*part += own.*part + others.*part;
            }
            counters.stolenSeconds += stolen;
            counters.quota.usedSeconds += own.userSeconds + others.userSeconds;
            ++trial.phases.back().seconds;
            meter.measure(counters, trial);
        }
    }

    const results::Interference& seen() const { return trial.phases.back().interference; }

    MachineCounters counters{.cores = 2};
    run::InterferenceMeter meter;
    results::TrialSummary trial;
};

TEST_F(Interference, TheTrialsOwnWorkAndTheKernelsForItAreNotOthers) {
    spend(5, {1.2, 0.4, 300 * megabytes, 300 * megabytes}, {0.05, 0.3, 0, 20 * megabytes});
    EXPECT_EQ(seen().busySeconds, 0);
    EXPECT_EQ(seen().watchedSeconds, 5);
    EXPECT_NEAR(seen().mean.cores, 0.05, 1e-9);
    run::addMachineNotes(trial, true);
    EXPECT_THAT(trial.notes, ElementsAre());
}

TEST_F(Interference, ATenthOfAPhaseThatIsBusyDisturbsIt) {
    spend(18, {1}, {});
    spend(1, {1}, {0.9});
    EXPECT_FALSE(seen().disturbs());
    spend(1, {1}, {0.7});
    EXPECT_TRUE(seen().disturbs());
    ASSERT_EQ(trial.marks.size(), 1U);
    EXPECT_EQ(trial.marks[0].seconds, 18);
    run::addMachineNotes(trial, true);
    EXPECT_THAT(trial.notes,
                ElementsAre("The machine was busy for 2.00 s of 20.0 s: others used up to 0.9 "
                            "cores. No finding is drawn from “insert”."));
}

TEST_F(Interference, OthersDiskTrafficAndStolenTimeEachMakeASecondBusy) {
    spend(1, {1}, {.readBytes = 30 * megabytes});
    spend(1, {1}, {.writtenBytes = 30 * megabytes});
    spend(1, {1}, {}, 0.3);
    spend(1, {1}, {}, 0.12);
    EXPECT_EQ(seen().busySeconds, 3);
    EXPECT_NEAR(seen().peak.stolenCores, 0.3, 1e-9);
}

TEST_F(Interference, OwnWritesThatReachTheDiskLaterAndTheirJournalAreNotOthers) {
    counters.unwrittenBytes = 200 * megabytes;
    spend(1, {.writtenBytes = 200 * megabytes}, {.writtenBytes = -200 * megabytes});
    counters.unwrittenBytes = 0;
    spend(1, {}, {.writtenBytes = 200 * megabytes});
    counters.ownWriteCalls += 2560;
    spend(1, {.writtenBytes = 10 * megabytes}, {.writtenBytes = 30 * megabytes});
    EXPECT_EQ(seen().busySeconds, 0);
    spend(1, {}, {.writtenBytes = 30 * megabytes});
    EXPECT_EQ(seen().busySeconds, 1);
}

TEST_F(Interference, ALargeMachineHasRoomForOthersButAContainersQuotaHasNot) {
    counters.cores = 64;
    spend(1, {1}, {4});
    counters.quota = {2, 0};
    spend(2, {1}, {});
    EXPECT_EQ(seen().busySeconds, 0);
    spend(1, {1}, {1});
    EXPECT_EQ(seen().busySeconds, 1);
}

TEST_F(Interference, AShortPhaseIsJudgedWithTheTimeBeforeIt) {
    spend(1, {1}, {1});
    trial.phases.push_back({.name = "query"});
    counters.time += 20ms;
    meter.measure(counters, trial);
    EXPECT_TRUE(seen().disturbs());
    EXPECT_NEAR(seen().watchedSeconds, 0.02, 1e-9);
}

TEST_F(Interference, WhatCannotBeReadIsUnknownAndSaidToBe) {
    counters.own = {results::absent, results::absent, results::absent, results::absent};
    spend(2, {}, {2, 0, 99 * megabytes});
    EXPECT_FALSE(seen().disturbs());
    EXPECT_FALSE(results::isKnown(seen().mean.cores));
    run::addMachineNotes(trial, true);
    EXPECT_THAT(trial.notes,
                ElementsAre("Others' use of the processor and the disk could not be measured."));
}

class SystemFiles : public testing::Test {
protected:
    SystemFiles() { ::setenv("FERNBENCH_SYSTEM_ROOT", root.path().c_str(), 1); }
    ~SystemFiles() override { ::unsetenv("FERNBENCH_SYSTEM_ROOT"); }

    void put(const std::string& name, const std::string& text) const {
        std::filesystem::create_directories(std::filesystem::path(root / name).parent_path());
        root.write(name, text);
    }

    TempFolder root;
};

TEST_F(SystemFiles, TheProcessorsAndTheScratchDiskAreRead) {
    const targets::TargetSetup setup{.scratch = "/proc"}; // It is never in memory's file system.
    put("proc/stat", "cpu  9 9 9 9 9 9 9 9\ncpu0 100 50 200 7 7 7 7 30 0 0\nintr 5\n");
    put("proc/vmstat", "pgpgin 3\npgpgout 4\n");
    MachineCounters counters = run::CounterReader(setup, true).read();
    EXPECT_EQ(counters.cores, 1);
    EXPECT_EQ(counters.all.userSeconds, 1.5);
    EXPECT_EQ(counters.all.systemSeconds, 2);
    EXPECT_EQ(counters.stolenSeconds, 0.3);
    EXPECT_EQ(counters.all.writtenBytes, 4096);

    struct stat file{};
    ASSERT_EQ(::stat("/proc", &file), 0);
    put("proc/diskstats", fmt::format(" 999 9 other 1 1 1 1 1 1 1\n {} {} ours 1 1 10 1 1 1 20\n",
                                      major(file.st_dev), minor(file.st_dev)));
    counters = run::CounterReader(setup, true).read();
    EXPECT_EQ(counters.all.readBytes, 5120);
    EXPECT_EQ(counters.all.writtenBytes, 10240);
    EXPECT_FALSE(results::isKnown(run::CounterReader(setup, false).read().all.readBytes));
}

TEST_F(SystemFiles, AContainersLimitsCountInBothVersionsOfControlGroups) {
    EXPECT_FALSE(results::isKnown(run::totalMemoryBytes()));
    put("proc/meminfo", "MemTotal:       8000 kB\nMemAvailable:   2000 kB\n");
    put("proc/self/cgroup", "0::/pod/box\n");
    put("sys/fs/cgroup/pod/box/memory.max", "max\n");
    put("sys/fs/cgroup/pod/box/cpu.max", "max 100000\n");
    EXPECT_EQ(run::totalMemoryBytes(), 8000 * 1024);
    EXPECT_FALSE(results::isKnown(run::processorQuota().cores));
    put("sys/fs/cgroup/pod/memory.max", "4000000\n");
    put("sys/fs/cgroup/pod/cpu.max", "150000 100000\n");
    put("sys/fs/cgroup/pod/cpu.stat", "usage_usec 2500000\n");
    EXPECT_EQ(run::totalMemoryBytes(), 4e6);
    EXPECT_EQ(run::availableMemoryBytes(), 2000 * 1024);
    EXPECT_EQ(run::processorQuota().cores, 1.5);
    EXPECT_EQ(run::processorQuota().usedSeconds, 2.5);

    put("proc/self/cgroup", "4:memory:/docker/1\n3:cpu,cpuacct:/docker/1\n");
    put("sys/fs/cgroup/memory/memory.limit_in_bytes", "3000000\n");
    put("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "50000\n");
    put("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
    EXPECT_EQ(run::totalMemoryBytes(), 3e6);
    EXPECT_EQ(run::processorQuota().cores, 0.5);
}

} // namespace
} // namespace fernbench::test
