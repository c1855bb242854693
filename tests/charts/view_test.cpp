#include "charts/export/report.h"
#include "charts/views/outcome_picture.h"
#include "charts/views/view.h"
#include "tests/support/example_run.h"
#include "tests/support/expect.h"

namespace fernbench::test {
namespace {

TEST(Views, EachIsFoundByItsNameAndCanBeBuiltOneWay) {
    const std::vector<std::string> names = charts::viewNames();
    EXPECT_THAT(std::vector(names.begin(), names.begin() + 5),
                ElementsAre("course", "cycles", "percentiles", "outcomes", "phases"));
    for (std::size_t i = 0; i < names.size(); ++i) {
        const charts::ViewDescriptor& view = charts::allViews()[i];
        EXPECT_EQ(charts::viewNamed(names[i]), static_cast<charts::View>(i)) << names[i];
        EXPECT_FALSE(view.title.empty() || view.tooltip.empty()) << names[i];
        EXPECT_EQ(view.figure == nullptr, !view.panes.empty()) << names[i];
    }
    EXPECT_EQ(charts::viewNamed(""), std::nullopt);
}

TEST(Views, AReportHasTheirChartsByPlaceAndThenByView) {
    std::array runs{exampleSweep()};
    runs[0].summary.recipe = "sweep";
    std::vector<std::string> titles;
    for (const charts::Report::Block& block :
         charts::buildReport(runs, {}, charts::Theme::light()).blocks) {
        if (const auto* chart = std::get_if<charts::Report::Chart>(&block)) {
            titles.push_back(chart->title.toStdString());
        }
    }
    EXPECT_THAT(titles,
                ElementsAre("The course of each trial", "What was varied, against each outcome",
                            "Throughput, latency and size",
                            "All checkpoint cycles, folded onto one", "Latency percentiles",
                            "Resources"));
}

TEST(Views, OutcomesSayWhichVariantRanOnABusyMachine) {
    std::array runs{exampleSweep()};
    const auto told = [&] { return charts::OutcomePicture(runs, {}).text().toStdString(); };
    EXPECT_THAT(told(), Not(HasSubstr("busy machine")));
    for (results::Trial& trial : runs[0].trials) {
        trial.summary.phases[0].interference = {.watchedSeconds = 2, .busySeconds = 1};
    }
    EXPECT_THAT(told(), HasSubstr(", busy machine"));
}

} // namespace
} // namespace fernbench::test
