// What is said before a run, or as its targets start, so that its figures do not mislead.
#include "harness/plan/memory_need.h"
#include "harness/plan/sweep_length.h"
#include "harness/run/varied_settings.h"
#include "harness/trial/trial_notes.h"
#include "harness/trial/unwritten_data.h"
#include "tests/support/expect.h"
#include "tests/support/temp_folder.h"

namespace fernbench::test {
namespace {

class Forewarning : public testing::Test {
protected:
    Forewarning() {
        experiment.profile = must(workload::findProfile("iibench"));
        request.scratchRoot = folder.path();
        request.targets = {"ft"};
    }

    Result<run::Plan> plan() const { return run::makePlan(request, run::Control()); }
    Result<std::vector<std::string>> warningsWith(double gibibytes) const {
        return run::checkMemory(must(plan()), gibibytes * gibibyte, gibibytes * gibibyte / 2);
    }

    TempFolder folder;
    run::Request request;
    workload::Experiment& experiment = request.experiment;
};

TEST_F(Forewarning, AShortSweepIsOfferedALengthThatThenGetsNoWarning) {
    must(experiment.sweep.add("ft.checkpoint_interval", {"2s", "5s", "20s", "60s"}));
    EXPECT_THAT(run::checkSweepLength(must(plan())).value().warning, HasSubstr("are not timed"));
    experiment.duration = "6s";
    const run::ShortSweep found = run::checkSweepLength(must(plan())).value();
    EXPECT_THAT(found.warning,
                HasSubstr("Trials of 6s are too short for checkpoints every 5s or 20s or 1m,"));
    EXPECT_EQ(found.length, "138s");
    experiment.duration = found.length;
    EXPECT_FALSE(run::checkSweepLength(must(plan())));
    experiment.changes = {{"warmup", "2m"}};
    EXPECT_EQ(run::checkSweepLength(must(plan())).value().length, "3m");
}

TEST_F(Forewarning, PacingNeedsCheckpointsTooAndACodecDoesNot) {
    experiment.duration = "6s";
    must(experiment.sweep.add("ft.compression", {"lz4", "zstd"}));
    EXPECT_FALSE(run::checkSweepLength(must(plan())));
    must(experiment.sweep.add("ft.checkpoint_pacing", {"paced", "eager"}));
    EXPECT_TRUE(run::checkSweepLength(must(plan())));
}

TEST_F(Forewarning, GigabytesOfBatchesGetAWarningOrARefusal) {
    EXPECT_THAT(must(warningsWith(4)), ElementsAre());
    experiment.changes = {{"threads", "256"}, {"batch", "100K"}};
    experiment.duration = "1m";
    EXPECT_THAT(must(warningsWith(512)),
                ElementsAre(HasSubstr("threads=256 and batch=100K, full batches take")));
    EXPECT_THAT(errorOf(warningsWith(4)), HasSubstr("this machine has 4.00 GiB"));
    experiment.duration.clear();
    experiment.rows = "2000";
    EXPECT_THAT(must(warningsWith(4)), ElementsAre(HasSubstr("too few rows")));
}

TEST_F(Forewarning, MoreMemoryThanTheMachineHasGetsAWarningHoweverItIsAskedFor) {
    const auto warnsOf = [&](const std::string& setting) {
        EXPECT_THAT(must(warningsWith(4)), ElementsAre(HasSubstr(setting + " may not fit")));
    };
    experiment.changes = {{"memory", "1TiB"}};
    warnsOf("memory=1TiB");
    request.targets = {"innodb"};
    experiment.changes = {{"server.innodb_buffer_pool_size", "64G"}};
    warnsOf("server.innodb_buffer_pool_size=64G");
    experiment.changes.clear();
    request.steering.schedule = {must(run::TimedChange::parse("1s:memory=8GiB"))};
    warnsOf("memory=8GiB");
    request.steering.schedule.clear();
    must(experiment.sweep.add("memory", {"1G", "3G"}));
    warnsOf("memory=3GiB");
}

TEST_F(Forewarning, YourServerIsNotRunTwiceWithTheSameSettings) {
    request.targets = {"ft", "innodb"};
    request.server = targets::ServerAddress{.socket = folder / "no server"};
    must(experiment.sweep.add("durability", {"commit", "1s"}));
    const run::Plan made = must(plan());
    ASSERT_EQ(made.trials.size(), 3U);
    EXPECT_THAT(made.trials[2].variation, ElementsAre());
    EXPECT_THAT(made.heading.notes, testing::Contains(HasSubstr("not varied on your server")));
    request.targets = {"innodb"};
    EXPECT_THAT(errorOf(plan()), HasSubstr("durability cannot be varied"));
}

TEST_F(Forewarning, TwoWeightsThatGiveOneMixAreRefused) {
    experiment.profile = must(workload::findProfile("mixed"));
    must(experiment.sweep.add("mix.upsert", {"5", "50"}));
    EXPECT_EQ(must(plan()).trials.size(), 2U);
    experiment.profile = must(workload::findProfile("checkpoints"));
    experiment.sweep = {};
    must(experiment.sweep.add("mix.insert", {"5", "50"}));
    EXPECT_THAT(errorOf(plan()), HasSubstr("give the same mix"));
}

TEST(ReadBack, OnlyTrialsThatDifferInOneSettingMustDifferInIt) {
    const auto trialOf = [](const char* x, const char* memory, const char* inEffect) {
        return results::TrialSummary{.title = "InnoDB",
                                     .variation = {{"server.x", x}, {"batch", memory}},
                                     .settingsInEffect = {{"server.x", inEffect}}};
    };
    const std::array earlier{results::Trial{trialOf("1", "5", "x=100")},
                             results::Trial{trialOf("3", "5", "")}};
    EXPECT_TRUE(run::checkThatItDiffers(trialOf("1", "5", "x=100"), earlier));
    EXPECT_TRUE(run::checkThatItDiffers(trialOf("1", "6", "x=100"), earlier));
    EXPECT_TRUE(run::checkThatItDiffers(trialOf("2", "5", "x=200"), earlier));
    EXPECT_THAT(
        errorOf(run::checkThatItDiffers(trialOf("2", "5", "x=100"), earlier)),
        HasSubstr(
            "server.x=1 and server.x=2 would measure the same, since both read back as x=100"));
    EXPECT_THAT(errorOf(run::checkThatItDiffers(trialOf("2", "5", ""), earlier)),
                HasSubstr("InnoDB ignores"));
}

TEST(ReadBack, ANoteNamesAChangedValueButNotAnotherSpelling) {
    results::TrialSummary trial{.settings = {{"server.a", "1G"},
                                             {"server.b", "1"},
                                             {"server.c", "75"},
                                             {"server.d", "2"},
                                             {"server.e", "5"},
                                             {"server.f", "on"}},
                                .settingsInEffect = {{"server.a", "a=1073741824"},
                                                     {"server.b", "b=ON"},
                                                     {"server.c", "c=75.000000"},
                                                     {"server.d", "d=DEMAND"},
                                                     {"server.e", "e=100"}}};
    run::addSettingNotes(trial);
    EXPECT_THAT(trial.notes, ElementsAre("It was given server.e=5, and has e=100.",
                                         "It has no variable by which to read server.f back."));
}

TEST_F(Forewarning, TheCompressionRatioWaitsForTheDataToReachTheDisk) {
    workload::Profile profile = must(plan()).workload.profile;
    results::TrialSummary trial{.isEmbedded = true, .phases = {{}}};
    results::Readings readings;
    const auto awaits = [&](double logicalBytes, double growth = 0) {
        trial.phases[0].logicalBytes = logicalBytes - growth;
        return run::awaitsWriting(trial, profile, readings, logicalBytes, 100);
    };
    EXPECT_TRUE(awaits(400)) << "without a reading, the memory may be full of it";
    EXPECT_FALSE(awaits(600));
    readings[results::Metric::DirtyPages] = 30;
    EXPECT_TRUE(awaits(40));
    EXPECT_FALSE(awaits(400));
    EXPECT_TRUE(awaits(400, 100)) << "the reading does not know of the latest rows";
    readings[results::Metric::DirtyPages] = 0;
    readings[results::Metric::LogBytes] = 10;
    EXPECT_TRUE(awaits(40)) << "a memtable holds them";
    EXPECT_FALSE(awaits(60));
    trial.isEmbedded = false;
    EXPECT_FALSE(awaits(40));
    profile.phases[0].isBulk = true;
    EXPECT_TRUE(awaits(40));
    trial.phases[0].drainSeconds = 1;
    EXPECT_FALSE(awaits(40));
}

} // namespace
} // namespace fernbench::test
