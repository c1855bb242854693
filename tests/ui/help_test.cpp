// F1, and search in the manual.
#include "tests/support/example_run.h"
#include "tests/ui/window_fixture.h"
#include "ui/shell/help_topics.h"
#include "ui/shell/manual_text.h"

#include <QListWidget>
#include <QTabBar>
#include <QTextBrowser>

namespace fernbench::test {
namespace {

class Help : public Window {
protected:
    /// The section that F1 opens.
    std::string pressF1(QWidget& in) const {
        QTest::keyClick(&in, Qt::Key_F1);
        auto& page = shown<QTextBrowser>();
        const QString section = page.source().toString().section('/', -1);
        page.window()->close();
        QApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
        return section.toStdString();
    }
};

TEST(HelpTopics, EachIsASectionOfTheManual) {
    for (const ui::HelpTopic& topic : ui::helpTopics()) {
        EXPECT_EQ(std::ranges::count(ui::manualSections(), "docs/" + topic.section,
                                     &ui::ManualSection::place),
                  1)
            << topic.section.toStdString();
    }
}

TEST_F(Help, F1OpensTheSectionForWhatIsOnScreen) {
    EXPECT_EQ(pressF1(*window), "window.md#running");
    QTest::mouseClick(&find<QLineEdit>("rate"), Qt::LeftButton);
    EXPECT_EQ(pressF1(*window), "window.md#the-form");
    trigger("showData");
    EXPECT_EQ(pressF1(*window), "window.md#the-data-tab");

    must(must(results::History::open(box / "history")).adopt(std::vector{exampleRun()}));
    trigger("refresh");
    await([this] { return model("history")->rowCount() == 1; });
    tickAt(model("history"), 0);
    await([this] { return !view("compare").runs().empty(); });
    EXPECT_EQ(pressF1(*window), "window.md#the-views");
    QTabBar& side = *find<QTabWidget>("side").tabBar();
    for (const auto& [tab, section] :
         {std::pair(1, "measuring.md#stalls"), std::pair(0, "window.md#the-tree")}) {
        QTest::mouseClick(&side, Qt::LeftButton, {}, side.tabRect(tab).center());
        EXPECT_EQ(pressF1(*window), section);
    }

    trigger("load");
    EXPECT_EQ(pressF1(shown<QDialog>()), "loading.md#options");
    for (const auto& [command, section] : {std::pair("queryLog", "window.md#your-query-log"),
                                           std::pair("watch", "window.md#watching-a-server")}) {
        shown<QDialog>().reject();
        trigger(command);
        EXPECT_EQ(pressF1(shown<QDialog>()), section);
    }
}

TEST_F(Help, SearchCoversEveryPageAndMarksTheWords) {
    trigger("manual");
    auto& page = shown<QTextBrowser>();
    type("manualSearch", "PLANES byte");
    await([this] { return !text("manualHint").empty(); });
    EXPECT_EQ(page.source(),
              QUrl("qrc:/manual/" +
                   find<QListWidget>("manualSections").item(0)->data(Qt::UserRole).toString()));
    EXPECT_THAT(page.toPlainText().toStdString(), HasSubstr("byte planes"));
    EXPECT_FALSE(page.extraSelections().isEmpty());
    EXPECT_EQ(ui::searchManual({"passwords"}).first().place, "docs/servers.md#passwords");
    type("manualSearch", "planes zzyzx");
    await([this] { return model("manualSections")->rowCount() == 0; });
    EXPECT_THAT(text("manualHint"), HasSubstr("No section"));
}

TEST_F(Help, FlowchartsAreShownAsTheirPaths) {
    trigger("manual");
    auto& page = shown<QTextBrowser>();
    page.setSource(QUrl("qrc:/manual/docs/architecture.md"));
    EXPECT_THAT(page.toPlainText().toStdString(),
                AllOf(HasSubstr("write-ahead log → (small) arena: memtable → (full) inbox"),
                      Not(HasSubstr("flowchart")), Not(HasSubstr("-->"))));
}

} // namespace
} // namespace fernbench::test
