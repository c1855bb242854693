// From a dropped query log and dump to a replay or a profile, in the real window.
#include "tests/ui/window_fixture.h"

#include <QDoubleSpinBox>
#include <QFutureWatcher>
#include <QSpinBox>

namespace fernbench::test {
namespace {

class QueryLog : public Window {
protected:
    static std::string entry(int second, const std::string& statement, double seconds = 0.0001) {
        return fmt::format("# Time: 2026-01-05T10:00:{0:02}.000000Z\n"
                           "# User@Host: app[app] @ localhost []  Id:     7\n"
                           "# Query_time: {1:.6f}  Lock_time: 0.000000 Rows_sent: 1  "
                           "Rows_examined: 1\nuse shop;\nSET timestamp=17676072{0:02};\n{2};\n",
                           second, seconds, statement);
    }

    /// Thirty reads, ten writes, and one statement that no target may run.
    static std::string logText() {
        std::string lines;
        for (int i = 0; i < 40; ++i) {
            lines += entry(
                i, i % 4 == 0
                       ? fmt::format("UPDATE item SET stock = stock + 1 WHERE id = {}", i % 3 + 1)
                       : fmt::format("SELECT stock FROM item WHERE id = {}", i % 3 + 1));
        }
        return lines + entry(40, "SET GLOBAL max_connections = 9");
    }

    void awaitOffers() const {
        await([this] { return !text("logCoverage").empty() || !text("logProblem").empty(); });
        ASSERT_EQ(text("logProblem"), "");
    }

    std::string chosenProfile() const {
        return find<QComboBox>("profile").currentText().toStdString();
    }

    // Their names would pass for a schema's and a table's.
    const std::string log = box.write("monday.sql", logText());
    const std::string dump =
        box.write("shop.csv", "CREATE TABLE item (id INT PRIMARY KEY, stock INT);\n"
                              "INSERT INTO item VALUES (1,10),(2,20),(3,30);\n");
};

TEST_F(QueryLog, ALogAndADumpDroppedTogetherEndInAReplay) {
    window->resize(1280, 660);
    drop({dump, log});
    awaitOffers();
    EXPECT_THAT(text("logSummary"), HasSubstr("41 statements in 3 classes"));
    EXPECT_EQ(textAt(model("logClasses"), 0, 0), "30");
    EXPECT_EQ(textAt(model("logClasses"), 0, 5), "select stock from item where id = ?");
    EXPECT_THAT(text("logCoverage"),
                AllOf(HasSubstr("Fractal tree"), HasSubstr("InnoDB"), HasSubstr("97.")));
    choose("speed", "Its own pace, times");
    EXPECT_THAT(namelessIn(shown<QDialog>()), testing::IsEmpty());
    EXPECT_EQ(shown<QDialog>().size().boundedTo(window->size()), shown<QDialog>().size());
    choose("speed", "Serial");
    find<QPushButton>("replayLog").click();

    EXPECT_EQ(chosenProfile(), "monday (replay)");
    EXPECT_EQ(find<QLineEdit>("speed").text().toStdString(), "serial");
    await([this] { return find<QLineEdit>("memory").isVisible(); });
    for (const char* idle : {"threads", "batch", "rate", "recovery"}) {
        EXPECT_FALSE(find<QWidget>(idle).isVisible()) << idle;
    }
    pressRun();
    awaitEnd(); // The dialog has said what each target can run.
    EXPECT_THAT(text("status"), testing::StartsWith("Run #1 finished"));
    EXPECT_THAT(text("findings"), HasSubstr("The contents are equal"));
    await([this] { return textAt(model("history"), 0).starts_with("#1 monday (replay)"); });
    choose("view", "Classes side by side");
    await([this] { return model("classes")->rowCount() == 3; });
    EXPECT_TRUE(box.isClean());
}

TEST_F(QueryLog, ALogAloneAsksForItsDumpAndItsSpeedCanBeSwept) {
    find<QCheckBox>("innodb").setChecked(false);
    drop({log});
    await([this] { return model("logClasses")->rowCount() == 3; });
    EXPECT_THAT(text("logAdvice"), HasSubstr("the dump is needed"));
    EXPECT_FALSE(find<QPushButton>("replayLog").isEnabled());
    drop({box.write("notes.txt", "milk;\neggs;\n")}, &shown<QDialog>());
    await([this] { return !text("logProblem").empty(); });
    EXPECT_THAT(text("logProblem"), HasSubstr("notes.txt"));
    drop({dump}, &shown<QDialog>());
    awaitOffers();
    EXPECT_THAT(text("logCoverage"), Not(HasSubstr("InnoDB")));
    choose("speed", "Its own pace, times");
    find<QDoubleSpinBox>("factor").setValue(500);
    find<QPushButton>("replayLog").click();

    EXPECT_EQ(find<QLineEdit>("speed").text().toStdString(), "500");
    type("speed", "500, max");
    pressRun();
    awaitEnd();
    EXPECT_THAT(text("status"), testing::StartsWith("Run #1 finished"));
    EXPECT_EQ(view().runs()[0].trials.size(), 2U);
}

TEST_F(QueryLog, AReplayIsTunedFromTheForm) {
    find<QCheckBox>("innodb").setChecked(false);
    drop({log, dump});
    awaitOffers();
    find<QPushButton>("replayLog").click();
    find<QCheckBox>("innodb").setChecked(true);
    trigger("tune");
    acceptDialog();
    await([this] { return window->findChild<QLabel*>("shareToRun") != nullptr; });
    EXPECT_THAT(text("shareToRun"), HasSubstr("InnoDB can run 97."));
    EXPECT_EQ(window->findChild<QWidget*>("foreignLines"), nullptr);
    EXPECT_EQ(find<QPushButton>("agree").text().toStdString(), "&Tune");
    shown<QDialog>().reject();
    awaitEnd();
    find<QCheckBox>("innodb").setChecked(false);
    trigger("tune");
    acceptDialog();
    await([this] { return !view().runs().empty() && view().runs()[0].trials.size() > 1; });
    trigger("stop");
    awaitEnd();
    EXPECT_TRUE(view().runs()[0].summary.tuning.has_value());
    EXPECT_EQ(view().runs()[0].trials[0].summary.state, results::State::Finished);
}

TEST_F(QueryLog, ADumpOpensAsAProfileAndIsAtHandForTheLogThatFollows) {
    const std::string named = box.write("shop.log", contentsOf(dump));
    drop({named});
    EXPECT_EQ(chosenProfile(), "shop (file)");
    trigger("open");
    chooseFile(log);
    awaitOffers();
    EXPECT_EQ(find<QLineEdit>("dumpFile").text().toStdString(), named);
}

TEST_F(QueryLog, ItsProfileRunsAtAScaleAndIsSavedFromTheEditor) {
    find<QCheckBox>("innodb").setChecked(false);
    drop({log, dump});
    awaitOffers();
    find<QSpinBox>("scale").setValue(10);
    find<QPushButton>("makeProfile").click();
    await([this] { return chosenProfile() == "monday (profile)"; });
    EXPECT_EQ(find<QLineEdit>("scale").text().toStdString(), "10");
    type("scale", "1, 10");
    find<QCheckBox>("recovery").setChecked(false);
    pressRun();
    awaitEnd();
    EXPECT_EQ(text("status"), "Run #1 finished");
    EXPECT_EQ(view().runs()[0].trials.size(), 2U);

    type("scale", "2");
    pressRun();
    awaitEnd();
    await([this] { return textAt(model("history"), 0).starts_with("#2 monday (profile)"); });
    EXPECT_THAT(textAt(model("history"), 0), HasSubstr("scale=2"));
    type("scale", "10");

    trigger("edit");
    find<QTabWidget>("pages").setCurrentIndex(2);
    EXPECT_EQ(model("transactions")->rowCount(), 2);
    EXPECT_EQ(text("editorProblem"), "");
    shown<QDialogButtonBox>().button(QDialogButtonBox::Save)->click();
    await([this] { return window->findChild<QLineEdit*>("fileNameEdit") != nullptr; });
    chooseFile(box / "mine.toml");
    await([this] { return chosenProfile() == "mine (file)"; });
    EXPECT_EQ(find<QLineEdit>("scale").text().toStdString(), "10");
}

TEST_F(QueryLog, AClassHasItsShareOfTheTime) {
    drop({box.write("two.log", entry(1, "COMMIT", 3) + entry(2, "SELECT 1", 1))});
    await([this] { return model("logClasses")->rowCount() == 2; });
    EXPECT_EQ(model("logClasses")->headerData(2, Qt::Horizontal).toString().toStdString(),
              "% of time");
    EXPECT_THAT(textAt(model("logClasses"), 0, 2), testing::StartsWith("75"));
}

TEST_F(QueryLog, ReadingIsCancelledAndStartedAgain) {
    drop({log});
    find<QPushButton>("cancelJob").click();
    await([this] { return shown<QDialog>().findChildren<QFutureWatcherBase*>().isEmpty(); });
    EXPECT_EQ(text("job"), "Reading the log was cancelled");
    EXPECT_EQ(model("logClasses")->rowCount(), 0);
    find<QPushButton>("cancelJob").click();
    await([this] { return model("logClasses")->rowCount() == 3; });
}

TEST_F(QueryLog, WarningsAndRefusalsAreShownAndAClassIsPlainText) {
    std::string slow;
    for (int i = 0; i < 50; ++i) {
        slow += entry(i, "SELECT `<b>` FROM item", 2.5);
    }
    drop({box.write("slow", slow + "# Time: 2026-01-05T10:01:00.000000Z\n# User@Ho")});
    await([this] { return model("logClasses")->rowCount() == 1; });
    EXPECT_THAT(text("logWarnings"), AllOf(HasSubstr("long_query_time"), HasSubstr("damaged")));
    EXPECT_THAT(textAt(model("logClasses"), 0, 5, Qt::ToolTipRole), HasSubstr("&lt;b&gt;"));

    type("logFile", dump);
    await([this] { return !text("logProblem").empty(); });
    EXPECT_THAT(text("logProblem"), HasSubstr("shop.csv"));
    EXPECT_EQ(model("logClasses")->rowCount(), 0);
    shown<QDialog>().reject();
    drop({log, box / "slow"});
    EXPECT_THAT(text("problem"), HasSubstr("One log is read at a time"));
}

} // namespace
} // namespace fernbench::test
