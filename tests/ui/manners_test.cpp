// The window as a desktop program: servers, consent, the history, files, the keyboard and a small
// screen.
#include "harness/results/storage/bundle.h"
#include "harness/settings/setting_table.h"
#include "harness/settings/settings.h"
#include "harness/workspace/preferences.h"
#include "tests/support/example_run.h"
#include "tests/support/users_server.h"
#include "tests/ui/window_fixture.h"

#include <QAbstractSpinBox>
#include <QApplication>
#include <QFile>
#include <QMenu>
#include <QRegularExpression>
#include <QTextBlock>
#include <QTextBrowser>

#include <csignal>
#include <filesystem>
#include <set>

namespace fernbench::test {
namespace {

class Manners : public Window {
protected:
    void addRuns() const {
        must(must(results::History::open(box / "history"))
                 .adopt(std::vector{exampleRun(), exampleSweep()}));
        trigger("refresh");
        await([this] { return model("history")->rowCount() == 2; });
    }
};

TEST_F(Manners, ASavedServerAsksForItsPasswordAndShowsItsSchemaFirst) {
    const UsersServer server;
    trigger("server");
    find<QRadioButton>("own").click();
    type("host", "127.0.0.1");
    find<QWidget>("port").setProperty("value",
                                      must(targets::ServerAddress::parse(server.url())).port);
    type("user", "dba");
    type("password", "top secret");
    type("serverName", "prod");
    find<QAbstractButton>("test").click();
    await([&] { return text("outcome").starts_with("Connected"); });
    EXPECT_THAT(text("outcome"), HasSubstr("Its buffer pool is 32"));
    EXPECT_THAT(namelessIn(shown<QDialog>()), testing::IsEmpty());
    acceptDialog();

    open();
    type("size", "1s");
    pressRun();
    answer("top secret");
    await([&] { return window->findChild<QLabel*>("schemaNotice") != nullptr; });
    EXPECT_THAT(text("schemaNotice"), HasSubstr("will be made on " + server.url()));
    EXPECT_THAT(server.schemas(), ElementsAre("fernbench_mine"));
    agree();
    awaitEnd();
    EXPECT_EQ(text("status"), "Run #1 finished");
    for (const char* file : {"fernbench/preferences.json", "fernbench/window.ini"}) {
        EXPECT_THAT(contentsOf(box / file), AllOf(HasSubstr("prod"), Not(HasSubstr("secret"))));
    }

    trigger("server");
    find<QAbstractButton>("forget").click();
    shown<QMessageBox>().findChild<QPushButton*>("agree")->click();
    await([&] { return window->findChild<QAction*>("server")->iconText() == "Server: private"; });
    EXPECT_TRUE(must(run::Preferences::load()).servers.empty());
}

TEST_F(Manners, ADroppedProfileRunsOnlyWithConsentAndIsRemembered) {
    const std::string path =
        box.write("a & b.toml", "format = 1\nschema = 'CREATE TABLE t (id INT PRIMARY "
                                "KEY)'\n[[phases]]\nname = 'ask'\nsql = \"SELECT '<b>' FROM t\"\n");
    drop({path});
    find<QCheckBox>("innodb").setChecked(false);
    pressRun();
    auto& briefing = shown<QDialog>();
    EXPECT_EQ(find<QPlainTextEdit>("foreignLines").toPlainText().toStdString(),
              "phase ask: SELECT '<b>' FROM t");
    briefing.reject();
    awaitEnd();
    EXPECT_TRUE(must(must(results::History::open(box / "history")).list()).empty());
    pressRun();
    agree();
    awaitEnd();
    pressRun();
    awaitEnd();
    EXPECT_EQ(text("status"), "Run #2 finished");

    open();
    emit find<QMenu>("recent").aboutToShow();
    find<QMenu>("recent").actions().at(0)->trigger();
    EXPECT_EQ(find<QComboBox>("profile").currentText().toStdString(), "a & b (file)");
}

TEST_F(Manners, ADroppedBundleIsImportedAndADroppedTableIsPreviewed) {
    drop({box.write("night.fernrun", results::toBundle(std::vector{exampleRun()}))});
    await([&] { return view("compare").runs().size() == 1; });
    drop({box.write("rows.CSV", "a,b\n1,fern\n")});
    await([&] { return model("rows")->rowCount() == 1; });
    EXPECT_THAT(namelessIn(shown<QDialog>()), testing::IsEmpty());
}

TEST_F(Manners, RunsAreNamedSearchedAndDeleted) {
    addRuns();
    auto& list = find<QListView>("history");
    list.setCurrentIndex(list.model()->index(1, 0));
    tickAt(list.model(), 1);
    trigger("rename");
    answer("Before the upgrade");
    await([&] {
        return !view("compare").runs().empty() &&
               view("compare").runs().front().summary.name == "Before the upgrade";
    });
    type("search", "UPGRADE");
    await([&] { return list.isRowHidden(0) && !list.isRowHidden(1); });
    list.setCurrentIndex(list.model()->index(1, 0));
    trigger("delete");
    agree();
    await([&] { return list.model()->rowCount() == 1 && view("compare").runs().empty(); });
    EXPECT_EQ(must(must(results::History::open(box / "history")).list()).at(0).summary.id, 2);
}

TEST_F(Manners, AClickOnARunOutlastsARefreshOfTheList) {
    addRuns();
    auto& list = find<QListView>("history");
    const QPoint point = list.visualRect(list.model()->index(1, 0)).center();
    QTest::mousePress(list.viewport(), Qt::LeftButton, {}, point);
    must(must(results::History::open(box / "history")).rename(2, "elsewhere"));
    trigger("refresh");
    await([&] { return textAt(list.model(), 0).starts_with("#2 elsewhere"); });
    QTest::mouseRelease(list.viewport(), Qt::LeftButton, {},
                        list.visualRect(list.model()->index(1, 0)).center());
    EXPECT_EQ(list.model()->index(1, 0).data(Qt::CheckStateRole).toInt(), Qt::Checked);
}

TEST_F(Manners, TheDataTabRunsSqlOnAStoreThatARunKept) {
    find<QCheckBox>("innodb").setChecked(false);
    choose("profile", "iibench");
    type("size", "1500");
    trigger("showData");
    find<QCheckBox>("keepsStore").click();
    pressRun();
    awaitEnd();
    trigger("showData");
    await([&] { return text("dataOutcome") == "The store is open."; });
    EXPECT_THAT(namelessIn(*window), testing::IsEmpty());
    const auto execute = [&](const QString& sql) {
        find<QPlainTextEdit>("statement")
            .setPlainText(sql.arg(textAt(model("storeTables"), 0).c_str()));
        find<QPushButton>("execute").click();
    };
    const auto outcome = [&] {
        await([&] { return find<QPushButton>("execute").text() == "Execute"; });
        return text("dataOutcome");
    };
    execute("SELECT * FROM %1");
    EXPECT_THAT(outcome(), AllOf(HasSubstr("1,500 rows"), HasSubstr("the first 1000")));
    execute("SELECT nothing_there FROM %1");
    outcome();
    EXPECT_THAT(text("dataProblem"), HasSubstr("nothing_there"));
    execute(
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) FROM n, %1");
    pressRun();
    EXPECT_THAT(text("problem"), HasSubstr("would disturb"));
    find<QPushButton>("execute").click();
    EXPECT_THAT(outcome(), HasSubstr("Cancelled"));
    execute("DELETE FROM %1");
    EXPECT_THAT(outcome(), HasSubstr("1,500 rows changed"));
    execute("SELECT count(*) FROM %1");
    outcome();
    EXPECT_EQ(textAt(model("result"), 0, 0), "0");
}

TEST_F(Manners, TheScratchDiskIsChosenAndItsLeftoversAreOffered) {
    qunsetenv("FERNBENCH_SCRATCH");
    trigger("scratch");
    type("folder", box.write("file", ""));
    shown<QDialog>().accept();
    EXPECT_THAT(text("scratchProblem"), HasSubstr(box / "file"));
    type("folder", box.scratch());
    acceptDialog();
    EXPECT_EQ(must(run::Preferences::load()).scratch, box.scratch());

    const auto crashing =
        box.start({FERNBENCH_PROGRAM, "run", "rollup", "--duration=1h", "--target=ft"});
    await([&] { return contentsOf(box / "errors").find("tree: rollup") != std::string::npos; });
    box.kill("fernbench", SIGSTOP);
    box.kill("fernbench");
    await([&] { return box.processes().empty(); });
    open();
    await([&] { return find<QLabel>("leftovers").isVisible(); });
    find<QPushButton>("removeLeftovers").click();
    agree();
    await([&] { return box.isClean(); });
}

TEST_F(Manners, ItFitsASmallScreenAndRemembersItsSize) {
    window->resize(1280, 660);
    pressRun();
    await([&] { return points("Throughput", 0) > 0; });
    EXPECT_EQ(window->size(), QSize(1280, 660));
    EXPECT_TRUE(find<QToolButton>("runButton").isVisible());
    EXPECT_TRUE(find<QPushButton>("change").isVisible());
    EXPECT_THAT(namelessIn(*window), testing::IsEmpty());
    trigger("stop");
    awaitEnd();
    for (const char* command : {"export", "load", "edit", "server", "queryLog", "watch"}) {
        trigger(command);
        auto& dialog = shown<QDialog>();
        EXPECT_EQ(dialog.size().boundedTo(window->size()), dialog.size()) << command;
        EXPECT_THAT(namelessIn(dialog), testing::IsEmpty()) << command;
        dialog.reject();
    }
    window->close();
    open();
    EXPECT_EQ(window->size(), QSize(1280, 660));
}

TEST_F(Manners, TabReachesEveryControlAndEachSettingHasItsTip) {
    addRuns();
    tickAt(model("history"), 1);
    await([&] { return !view("compare").runs().empty(); });
    window->activateWindow();
    ASSERT_TRUE(QTest::qWaitForWindowActive(window.get()));
    std::set<QWidget*> reached;
    for (int press = 0; press < 100; ++press) {
        QTest::keyClick(QApplication::focusWidget(), Qt::Key_Tab);
        reached.insert(QApplication::focusWidget());
    }
    for (const char* name :
         {"profile", "ft", "size", "memory", "ft.compression", "repeats", "search", "history"}) {
        EXPECT_TRUE(reached.contains(&find<QWidget>(name))) << name;
    }
    EXPECT_TRUE(reached.contains(view("compare").findChild<ui::FigureView*>()));
    for (const workload::SettingInfo& info : workload::settingTable()) {
        EXPECT_GT(find<QWidget>(QString::fromStdString(std::string(info.name))).toolTip().size(),
                  60)
            << info.name;
    }
}

TEST_F(Manners, TheManualOpensAndAllItsLinksLeadSomewhere) {
    trigger("manual");
    auto& manual = shown<QTextBrowser>();
    std::set<QString> seen;
    for (QList<QUrl> waiting{manual.source()}; !waiting.isEmpty();) {
        const QUrl page = waiting.takeLast().adjusted(QUrl::RemoveFragment);
        if (page.scheme() != "qrc" || !seen.insert(page.path()).second) {
            continue;
        }
        ASSERT_TRUE(QFile::exists(":" + page.path())) << page.path().toStdString();
        if (page.path().endsWith(".md")) {
            manual.setSource(page);
            for (const auto& link :
                 QRegularExpression("(?:href|src)=\"([^\"]+)\"").globalMatch(manual.toHtml())) {
                waiting += page.resolved(link.captured(1));
            }
        }
    }
    EXPECT_TRUE(seen.contains("/manual/docs/servers.md"));
    manual.setSource(QUrl("qrc:/manual/docs/commands.md#json"));
    EXPECT_EQ(manual.cursorForPosition({30, 8}).block().text().toStdString(), "JSON");
}

} // namespace

} // namespace fernbench::test
