#include "harness/trial/observer.h"
#include "tests/support/expect.h"
#include "tests/support/sandbox.h"

namespace fernbench::test {
namespace {

using results::Metric;

/// Its totals are those that the test sets.
struct CountingTarget final : targets::Target {
    void describe(results::TrialSummary& /*summary*/) override {}
    Status createTables(const std::vector<targets::TablePlan>& /*tables*/) override { return {}; }
    Result<std::unique_ptr<targets::Client>> connect() override { return invalid("no clients"); }

    targets::Observation observe() override {
        const double step = steps;
        targets::Observation seen;
        seen.totals[Metric::Cpu] = step;
        seen.totals[Metric::WriteRate] = 1000 * step;
        seen.totals[Metric::CacheMisses] = 5 * step;
        seen.totals[Metric::LogWaits] = 9 - step;
        seen.totals.cacheRequests = 20 * step;
        seen.totals[results::Wait::Lock] = step / 4;
        return seen;
    }

    std::atomic<int> steps = 1;
};

TEST(Observer, TotalsBecomeReadingsAsTheirRowsSay) {
    CountingTarget target;
    run::Control control;
    run::Observer observer(target, control, {}, {});
    observer.refresh();
    const TimePoint start = observer.take().observation.time;
    ASSERT_TRUE(eventually([&] { return systemClock().now() > start + 100ms; }));
    target.steps = 3;
    observer.refresh();
    const targets::Observation seen = observer.take().observation;

    const double seconds = toSeconds(seen.time - start);
    EXPECT_DOUBLE_EQ(seen.readings[Metric::Cpu], 200 / seconds);
    EXPECT_DOUBLE_EQ(seen.readings[Metric::WriteRate], 2000 / seconds);
    EXPECT_EQ(seen.readings[Metric::CacheMisses], 10);
    EXPECT_EQ(seen.readings[Metric::CacheHitRate], 75);
    EXPECT_FALSE(results::isKnown(seen.readings[Metric::ReadRate])) << "it was never reported";
    EXPECT_FALSE(results::isKnown(seen.readings[Metric::LogWaits])) << "it fell";
    ASSERT_EQ(seen.waits.size(), 1U);
    EXPECT_EQ(seen.waits[0].kind, results::Wait::Lock);
    EXPECT_EQ(seen.waits[0].seconds, 0.5);
}

} // namespace
} // namespace fernbench::test
