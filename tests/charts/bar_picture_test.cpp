#include "charts/views/bar_picture.h"
#include "tests/support/example_run.h"
#include "tests/support/expect.h"

#include <array>

namespace fernbench::test {
namespace {

TEST(BarPicture, TimeAndRateBothLeaveOutTheWarmup) {
    std::array runs{exampleRun()};
    results::PhaseSummary& phase = runs[0].trials[0].summary.phases[0];
    phase.warmupSeconds = 1;
    phase.warmupRows = 1500;
    EXPECT_THAT(charts::BarPicture(runs).text().toStdString(), HasSubstr("2.00 ms  ·  500/s"));
}

} // namespace
} // namespace fernbench::test
