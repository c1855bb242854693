#include "charts/export/export.h"
#include "charts/export/report.h"
#include "tests/support/example_operations.h"
#include "tests/support/expect.h"
#include "tests/support/temp_folder.h"

namespace fernbench::test {
namespace {

charts::Figure operationsIn(const results::Run& run, std::vector<results::Metric> tracks = {}) {
    return charts::buildFigure({&run, 1}, {.axis = results::Axis::Seconds,
                                           .view = charts::View::Operations,
                                           .operationTracks = std::move(tracks)});
}

std::vector<std::string> headingsOfOperations(const charts::Figure& figure) {
    std::vector<std::string> headings(figure.tracks.size());
    std::ranges::transform(figure.tracks, headings.begin(), [](const charts::Track& track) {
        return track.title + " " + track.name;
    });
    return headings;
}

TEST(OperationsView, ShowsWhichOperationSuffersInACheckpointOnOneScale) {
    const results::Run run = exampleMix();
    const charts::Figure figure = operationsIn(run);
    ASSERT_THAT(headingsOfOperations(figure),
                ElementsAre("get latency_max_ms", "put latency_max_ms", "get rows_per_second",
                            "put rows_per_second"));
    ASSERT_THAT(figure.lanes[0].checkpoints, ElementsAre(charts::Stretch{0.5, 1}));
    EXPECT_EQ(figure.lanes[1].stalls.size(), 1U);
    EXPECT_DOUBLE_EQ(figure.tracks[1].curves[0].points[3].x, 0.8);
    EXPECT_EQ(figure.tracks[1].curves[0].points[3].y, 50);
    EXPECT_EQ(figure.tracks[0].curves[0].points[3].y, 1);
    EXPECT_EQ(figure.tracks[0].scale.high, figure.tracks[1].scale.high);
}

TEST(OperationsView, ErrorsHaveATrackOnlyWhereThereWereSome) {
    results::Run run = exampleMix();
    run.trials[1].operationSamples[5].errorsPerSecond = 10;
    EXPECT_THAT(headingsOfOperations(operationsIn(run, {results::Metric::RowsPerSecond})),
                ElementsAre("get rows_per_second", "put rows_per_second", "put errors_per_second"));
}

TEST(OperationsView, ALoneOperationHasThePhasesOwnSamples) {
    results::Run run = exampleRun();
    run.trials[0].operations[0] = {{.name = "insert"}};
    EXPECT_EQ(operationsIn(run).tracks.at(1).curves.at(0).points.size(), 20U);
}

TEST(OperationsView, EveryViewOfAWatchCanBeExported) {
    const TempFolder folder;
    results::Run run = exampleRun();
    run.summary.isWatch = true;
    run.trials = {trialAt("innodb", {10, 20, 30})};
    EXPECT_THAT(operationsIn(run).tracks.at(0).help, HasSubstr("watched server"));
    for (int view = 0; view <= static_cast<int>(charts::View::Tree); ++view) {
        must(charts::exportRuns({&run, 1}, {{.view = static_cast<charts::View>(view)}},
                                folder / "a.svg"));
        EXPECT_THAT(contentsOf(folder / "a.svg"), Not(HasSubstr("nan"))) << view;
    }
}

TEST(OperationsView, AReportHasItsChartsAndKeepsAFingerprintAsText) {
    const auto htmlOf = [](const results::Run& run) {
        return toHtml(charts::buildReport({&run, 1}, {}, charts::Theme::light())).toStdString();
    };
    EXPECT_THAT(htmlOf(exampleMix()), AllOf(HasSubstr("The latency of each operation"),
                                            HasSubstr("<caption>Operations</caption>")));
    EXPECT_THAT(htmlOf(exampleReplay()), AllOf(HasSubstr("select &lt;b&gt; from t"),
                                               Not(HasSubstr("<b>")), HasSubstr("t: ref on a")));
}

TEST(ReplayCharts, SpeakOfStatementsAndHaveNoTrackForCompression) {
    results::Run run = exampleReplay();
    run.summary.state = results::State::Running;
    run.summary.recipe = "asked for";
    const charts::Figure course = charts::buildFigure({&run, 1}, {});
    EXPECT_THAT(course.tracks.at(0).help, HasSubstr("statements a second"));
    EXPECT_THAT(course.tracks.at(1).help, HasSubstr("slowest statement"));
    EXPECT_THAT(headingsOfOperations(course), testing::Each(Not(HasSubstr("Compression"))));
    EXPECT_EQ(charts::buildFigure({&run, 1}, {.view = charts::View::Percentiles}).axisTitle,
              "Percentile of the statements");
    EXPECT_THAT(toHtml(charts::buildReport({&run, 1}, {}, charts::Theme::light())).toStdString(),
                AllOf(HasSubstr("Single statements"), Not(HasSubstr("empty tables"))));
}

} // namespace
} // namespace fernbench::test
