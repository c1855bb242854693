// A watched server's chart has nothing drawn where it told nothing.
#include "charts/figure/short_labels.h"
#include "charts/views/view.h"
#include "tests/support/example_run.h"
#include "tests/support/expect.h"

#include <algorithm>

namespace fernbench::test {
namespace {

TEST(WatchGaps, NoCurveOrLayerCrossesAGap) {
    using enum results::Metric;
    results::Run run{
        {.id = 1, .state = results::State::Finished, .phases = {{"insert"}}, .isWatch = true},
        {trialAt("innodb", std::vector<double>(30, 100))}};
    for (results::Sample& sample : run.trials[0].samples) {
        if (sample.seconds > 1.05 && sample.seconds < 1.95) {
            sample.readings[RowsPerSecond] = results::absent;
        } else {
            sample.readings[CheckpointAge] = sample.readings[PagesFlushed] =
                sample.readings[FlushedLru] = 40;
        }
    }
    const charts::Figure figure =
        charts::buildFigure({&run, 1}, {.tracks = {RowsPerSecond, CheckpointAge, PagesFlushed}});
    ASSERT_EQ(figure.tracks.size(), 3U);
    for (const charts::Track& track : figure.tracks) {
        EXPECT_GE(track.curves.size(), 2U) << track.title;
        for (const charts::Curve& curve : track.curves) {
            EXPECT_EQ(curve.points.front().x < 1.5, curve.points.back().x < 1.5) << track.title;
        }
    }
    ASSERT_EQ(figure.lanes.at(0).gaps.size(), 1U);
    EXPECT_NEAR(figure.lanes[0].gaps[0].start, 1, 1e-9);
    EXPECT_NEAR(figure.lanes[0].gaps[0].end, 1.9, 1e-9);
    const std::vector<results::Point>& tops = figure.tracks.back().layers.back().tops;
    EXPECT_EQ(std::ranges::count(tops, 0.0, &results::Point::y), 2);
}

TEST(WatchGaps, ANarrowLaneHasAWholeWordForItsLabel) {
    const charts::Lettering lettering{Qt::black, 10};
    EXPECT_EQ(shortLabels({"Watched InnoDB"}, lettering, lettering.widthOf("Fractal tree")),
              QStringList{"Watched"});
}

} // namespace
} // namespace fernbench::test
