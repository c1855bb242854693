// The room that the window leaves to the charts, and what it does not put in their way.
#include "charts/figure/lettering.h"
#include "tests/support/example_run.h"
#include "tests/ui/window_fixture.h"
#include "ui/setup/briefing_dialog.h"
#include "ui/widgets/remembered.h"
#include "ui/widgets/widgets.h"

#include <QFutureWatcher>
#include <QSplitter>

#include <filesystem>

namespace fernbench::test {
namespace {

TEST_F(Window, TheSidePanelsFoldAndTheChartsTakeTheirRoom) {
    window->resize(1280, 690);
    must(must(results::History::open(box / "history")).adopt(std::vector{exampleRun()}));
    trigger("refresh");
    await([this] { return model("history")->rowCount() == 1; });
    tickAt(model("history"), 0);
    await([this] { return !view("compare").runs().empty(); });
    const QWidget& charts = *view("compare").findChild<ui::FigureView*>();
    trigger("chartsAlone");
    await([&] { return charts.width() > 1240; });
    trigger("find");
    EXPECT_TRUE(find<QLineEdit>("search").isVisible());
    trigger("rightPanel");
    await([&] { return charts.width() < 800; });
    EXPECT_GT(charts.width(), 620);
    EXPECT_EQ(window->size(), QSize(1280, 690));
}

TEST_F(Window, ALayoutThatWasRememberedOpensAsItWasLeft) {
    QSplitter earlier;
    earlier.addWidget(new QWidget);
    earlier.addWidget(new QWidget);
    earlier.setSizes({350, 650});
    ui::remembered().setValue("splitters/whole", earlier.saveState());
    open();
    EXPECT_EQ(find<QWidget>("form").width(), 350);
}

TEST_F(Window, LongNoticesFitASmallScreen) {
    window->resize(1280, 660);
    const std::vector<std::string> lines(60, "A line that the user should read before the run.");
    ui::BriefingDialog briefing({.warnings = lines, .foreignLines = lines}, false, window.get());
    briefing.show();
    EXPECT_LE(briefing.height(), 660);
    const QString text = charts::joined(lines, "\n");
    const QMessageBox& message = *ui::openMessage(window.get(), "Long", text);
    EXPECT_LE(message.height(), 660);
    EXPECT_EQ(message.detailedText(), text);
}

TEST_F(Window, AnEmptyLeftoverIsOfferedOnlyWhenAskedFor) {
    const std::filesystem::path folder = box.scratch() + "/fernbench-scratch-abcdef";
    std::filesystem::create_directories(folder);
    std::filesystem::permissions(folder, std::filesystem::perms::owner_all);
    trigger("clean");
    await([this] { return find<QLabel>("leftovers").isVisible(); });
    open();
    await([this] { return window->findChildren<QFutureWatcherBase*>().isEmpty(); });
    EXPECT_FALSE(find<QLabel>("leftovers").isVisible());
}

TEST_F(Window, TheLoadDialogNamesItsOwnFields) {
    trigger("load");
    type("file", box.write("dates.csv", "id,day\n1,03/04/2019\n2,05/06/2019\n"));
    await([this] { return !text("loadProblem").empty(); });
    EXPECT_THAT(text("loadProblem"), HasSubstr("use “Date order: dmy” or “Date order: mdy”"));
    find<QComboBox>("date_order").setCurrentText("dmy");
    await([this] { return !text("loadNotices").empty(); });
    EXPECT_THAT(text("loadNotices"), AllOf(HasSubstr("(“Header: no”)"), Not(HasSubstr("--"))));
}

} // namespace
} // namespace fernbench::test
