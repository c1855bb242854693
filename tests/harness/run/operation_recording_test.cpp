// From what the clients counted to the figures and samples of each operation.
#include "harness/results/thinning.h"
#include "harness/trial/phase_recorder.h"
#include "tests/support/example_operations.h"
#include "tests/support/expect.h"

#include <thread>

namespace fernbench::test {
namespace {

class OperationRecording : public testing::Test {
protected:
    /// So many of each operation in 100 ms, each of the first taking 1 ms, of the second 2 ms...
    void tick(run::PhaseRecorder& recorder, const std::vector<std::uint64_t>& counts) {
        run::Tally tally;
        for (std::size_t place = 0; place < counts.size(); ++place) {
            run::OperationTally& done = tally.operations[place];
            const Duration latency = 1ms * static_cast<int>(place + 1);
            for (; done.succeeded < counts[place]; ++done.succeeded, ++tally.rows) {
                done.latencies.add(latency);
                done.time += latency;
            }
        }
        recorder.addSample(now += 100ms, tally, {}, 0);
    }

    results::TrialUpdate update;
    const TimePoint start{};
    TimePoint now{};
};

TEST(TallyCounter, EachOperationIsCountedApartAndAFailedOneAddsNoRowsOrLatency) {
    run::TallyCounter counter(2);
    {
        std::vector<std::jthread> clients;
        clients.reserve(2);
        for (const std::size_t client : {0U, 1U}) {
            clients.emplace_back([&counter, client] {
                for (std::size_t i = 0; i < 1000; ++i) {
                    counter.count(client, {.operation = i % 2,
                                           .start = systemClock().now(),
                                           .rows = 3,
                                           .error = i % 10 == 1 ? 1062 : 0});
                }
            });
        }
    }
    counter.countPart(0, 2, 5ms, 0);
    counter.leaveOut(1, 3, "it changes an account");
    const run::Tally tally = counter.take(false);
    EXPECT_EQ(tally.rows, 3 * 1800U);
    EXPECT_EQ(tally.latencies.count(), 1800U)
        << "a statement is not counted beside its transaction";
    EXPECT_EQ(tally.operations.at(0).succeeded, 3000U);
    EXPECT_EQ(tally.operations.at(1).errorsByNumber.at(1062), 200U);
    EXPECT_EQ(tally.operations.at(2).latencies.maximum(), 5);
    EXPECT_EQ(tally.operations.at(3).leftOutByReason.size(), 1U);
    EXPECT_TRUE(counter.take(false).operations.empty());
}

TEST_F(OperationRecording, TheWarmUpIsInTheCountsAndNotInTheRateOrTheLatency) {
    run::PhaseRecorder recorder(update, "work", start, start, false, 200ms);
    recorder.listOperations({{.name = "get", .weight = 3}, {.name = "put", .weight = 1}});
    for (const std::uint64_t gets : {90U, 90U, 30U, 30U}) {
        tick(recorder, {gets, 10});
    }
    recorder.endOperations();
    const std::vector<results::OperationFigures>& list = update.operations.at(0);
    EXPECT_EQ(list[0].count(), 240U);
    EXPECT_NEAR(list[0].perSecond, 300, 1e-6);
    EXPECT_EQ(list[0].latency.samples, 60U);
    EXPECT_NEAR(list[1].latency.median, 2, 0.02);
    EXPECT_NEAR(list[1].latency.mean, 2, 1e-9);
    ASSERT_EQ(update.operationSamples.size(), 4U);
    EXPECT_FLOAT_EQ(update.operationSamples[0].perSecond, 900);
    EXPECT_FLOAT_EQ(update.operationSamples[3].latencyMaxMs, 2);
}

TEST_F(OperationRecording, OfHundredsOfClassesTheBusiestAreChartedAndTheListIsSeldomSent) {
    std::vector<results::OperationFigures> classes(500);
    for (std::size_t place = 0; place < classes.size(); ++place) {
        classes[place] = {.kind = results::OperationFigures::Kind::Class,
                          .name = std::string(5000, 'x') + std::to_string(place),
                          .weight = static_cast<double>(place)};
    }
    run::PhaseRecorder recorder(update, "replay", start, start);
    recorder.listOperations(classes);
    std::size_t sent = 0;
    for (int i = 0; i < 80; ++i) {
        tick(recorder, {1});
        sent += std::exchange(update.operations, {}).size();
    }
    EXPECT_EQ(sent, 2U);
    EXPECT_EQ(update.operationSamples.size(), 40 * results::chartedOperationLimit);
    EXPECT_EQ(update.operationSamples.front().operation, 492U);
    recorder.endOperations();
    const std::vector<results::OperationFigures>& list = update.operations.at(0);
    EXPECT_EQ(list[0].succeeded, 80U);
    EXPECT_LE(list[0].name.size(), 4096U);
    EXPECT_NE(list[0].name, list[1].name);
}

TEST_F(OperationRecording, APhasesErrorsAreThoseOfItsFirstGroupsTransactions) {
    run::PhaseRecorder recorder(update, "work", start, start);
    recorder.listOperations({{.name = "pay"},
                             {.kind = results::OperationFigures::Kind::Class, .name = "insert"},
                             {.name = "pay", .group = "side"}});
    run::Tally tally;
    for (const std::size_t place : {0U, 1U, 2U}) {
        tally.operations[place].errorsByNumber[1062] = 7;
    }
    recorder.endOperations(tally);
    EXPECT_EQ(update.summary.phases[0].errors, 7);
    EXPECT_EQ(update.operations.at(0).at(2).errors(), 7U);
}

TEST(OperationThinning, ALongRunKeepsEachOperationsSpikeInBoundedMemory) {
    results::Run run = exampleRun();
    run.trials = {trialAt("ft", std::vector<double>(results::liveRecordLimit + 1, 100))};
    results::Trial& trial = run.trials[0];
    for (std::size_t i = 0; i < trial.samples.size(); i += 2) {
        for (const std::uint32_t place : {0U, 1U}) {
            const float slowest = i == 1234 + 2 * place ? 99 : 1;
            trial.operationSamples.push_back(
                {trial.samples[i].seconds, 0, place, 50, 0, 1, 1, slowest});
        }
    }
    thinIfLong(run);
    EXPECT_LT(trial.operationSamples.size(), 10'000U);
    EXPECT_EQ(
        std::ranges::count(trial.operationSamples, 99.0F, &results::OperationSample::latencyMaxMs),
        2);
}

} // namespace
} // namespace fernbench::test
