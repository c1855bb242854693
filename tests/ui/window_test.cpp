// Drives the real window, with real workers and a real server.
#include "harness/results/history.h"
#include "tests/support/expect.h"
#include "tests/support/sandbox.h"
#include "ui/main_window.h"
#include "ui/run_view.h"

#include <QAction>
#include <QCheckBox>
#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QMessageBox>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QRadioButton>
#include <QTabWidget>
#include <QTableWidget>
#include <QTest>
#include <QToolButton>

namespace fernbench::test {
namespace {

using results::State;

class Window : public testing::Test {
protected:
    Window() {
        qputenv("FERNBENCH_SCRATCH", box.scratch().c_str());
        qputenv("XDG_CONFIG_HOME", box.path().c_str());
        open();
    }

    void open() {
        window.reset();
        window = std::make_unique<ui::MainWindow>(FERNBENCH_PROGRAM, box / "history");
        window->show();
    }

    /// Each profile has a form of its own, so the widget on show comes first.
    template <typename T>
    T& find(const QString& name) const {
        const QList<T*> all = window->findChildren<T*>(name);
        for (T* one : all) {
            if (one->isVisible()) {
                return *one;
            }
        }
        return all.isEmpty() ? throw std::runtime_error("no widget " + name.toStdString())
                             : *all.front();
    }

    static void await(const std::function<bool()>& condition) {
        if (!QTest::qWaitFor(condition, 60'000)) {
            throw std::runtime_error("the window never got there");
        }
    }

    void type(const QString& name, const std::string& text) const {
        auto& editor = find<QLineEdit>(name);
        editor.selectAll();
        QTest::keyClicks(&editor, QString::fromStdString(text));
    }

    void trigger(const QString& name) const {
        auto* action = window->findChild<QAction*>(name);
        ASSERT_TRUE(action->isEnabled()) << name.toStdString();
        action->trigger();
    }

    std::string text(const QString& name) const { return find<QLabel>(name).text().toStdString(); }
    void pressRun() const { QTest::mouseClick(&find<QToolButton>("runButton"), Qt::LeftButton); }
    void awaitEnd() const {
        await([this] { return find<QToolButton>("runButton").isEnabled(); });
    }
    ui::RunView& view(const QString& name = "live") const {
        return *window->findChild<ui::RunView*>(name);
    }
    const charts::Figure& figure(const QString& name = "live") const {
        return view(name).findChild<ui::FigureView*>()->figure();
    }

    /// How many points a trial has in a track.
    std::size_t points(const std::string& title, std::size_t lane) const {
        for (const charts::Track& track : figure().tracks) {
            const auto curve = std::ranges::find(track.curves, lane, &charts::Curve::lane);
            if (track.title == title && curve != track.curves.end()) {
                return curve->points.size();
            }
        }
        return 0;
    }

    void chooseFile(const std::string& path) const {
        find<QLineEdit>("fileNameEdit").setText(QString::fromStdString(path));
        QTest::keyClick(&find<QLineEdit>("fileNameEdit"), Qt::Key_Return);
    }

    std::string description(const QString& name) const {
        return find<QWidget>(name).accessibleDescription().toStdString();
    }

    void exportTo(const std::string& name) const {
        trigger("export");
        chooseFile(box / name);
        await([&] { return text("status") == "Exported " + box / name; });
    }

    Sandbox box;
    std::unique_ptr<ui::MainWindow> window;
};

TEST_F(Window, RunsBothTargetsAndExports) {
    find<QComboBox>("sizeKind").setCurrentText("Rows");
    type("size", "60K");
    type("mix.upsert", "50");
    pressRun();
    awaitEnd();
    EXPECT_EQ(text("status"), "Run #1 finished");
    EXPECT_THAT(text("findings"), HasSubstr("The contents are equal"));
    EXPECT_EQ(view().runs()[0].summary.command,
              "fernbench run mixed --rows 60K --set mix.upsert=50");
    for (const char* title :
         {"Throughput", "Latency and stalls", "Compression ratio", "Size on disk"}) {
        EXPECT_GT(points(title, 0), 0U) << title;
        EXPECT_GT(points(title, 1), 0U) << title;
    }
    EXPECT_GT(points("InnoDB checkpoint age", 1), 0U);

    for (const auto& [name, part] : TextPairs{{"a.png", "PNG"},
                                              {"a.svg", "Throughput"},
                                              {"a.pdf", "%PDF"},
                                              {"a.csv", "1,2,innodb,mixed,"}}) {
        exportTo(name);
        EXPECT_THAT(contentsOf(box / name), HasSubstr(part));
    }
    EXPECT_TRUE(box.isClean());
}

TEST_F(Window, ThePlotsMoveWhileARunIsSteeredAndStopped) {
    type("size", "1h");
    type("ft.checkpoint_interval", "1h");
    pressRun();
    await([&] { return points("Throughput", 0) > 0; });
    for (const char* title : {"Throughput", "Latency and stalls", "Size on disk"}) {
        await([&, before = points(title, 0)] { return points(title, 0) > before; });
    }
    auto& shapes = find<QWidget>("shapes");
    await([&, before = shapes.grab().toImage()] { return shapes.grab().toImage() != before; });

    EXPECT_TRUE(figure().lanes[0].checkpoints.empty());
    trigger("checkpoint");
    await([&] { return !figure().lanes[0].checkpoints.empty(); });
    trigger("stop");
    awaitEnd();
    EXPECT_EQ(text("status"), "Run #1 stopped");
    EXPECT_EQ(must(must(results::History::open(box / "history")).load(1)).trials[0].samples.size(),
              points("Throughput", 0));
    EXPECT_TRUE(box.isClean());
}

TEST_F(Window, ClosingItStopsTheRunAndKeepsIt) {
    type("size", "1h");
    pressRun();
    await([&] { return points("Throughput", 0) > 0; });
    window->close();
    await([&] { return !window->isVisible(); });
    EXPECT_EQ(must(must(results::History::open(box / "history")).load(1)).summary.state,
              State::Stopped);
    EXPECT_TRUE(box.isClean());
}

TEST_F(Window, TwoCheckpointIntervalsAreOverlaidAfterARestart) {
    find<QCheckBox>("innodb").setChecked(false);
    type("size", "1s");
    for (const char* interval : {"200ms", "1m"}) {
        type("ft.checkpoint_interval", interval);
        pressRun();
        awaitEnd();
    }
    open();
    auto& list = find<QListWidget>("history");
    await([&] { return list.count() == 2; });
    for (int row = 0; row < 2; ++row) {
        QTest::mouseClick(list.viewport(), Qt::LeftButton, {},
                          list.visualItemRect(list.item(row)).center());
    }
    await([&] { return view("compare").runs().size() == 2; });
    const auto& lanes = figure("compare").lanes;
    ASSERT_EQ(lanes.size(), 2U);
    EXPECT_EQ(lanes[0].label, "Fractal tree #1, checkpoint interval 200ms");
    EXPECT_EQ(lanes[1].label, "Fractal tree #2, checkpoint interval 1m");
    exportTo("both.svg");
    EXPECT_THAT(contentsOf(box / "both.svg"), HasSubstr("runs #1, #2"));
}

TEST_F(Window, LoadsAFileAfterNamingWhatIsWrongWithAnother) {
    trigger("load");
    type("file", box.write("bad.csv", "a,b\n1,2\n3,4\n5\n"));
    QTest::keyClick(&find<QLineEdit>("file"), Qt::Key_Return);
    await([&] { return !text("loadProblem").empty(); });
    EXPECT_THAT(text("loadProblem"), HasSubstr("bad.csv: line 4"));

    type("file", box.write("good.csv", "ann,x\nbob,y\ncy,z\n"));
    find<QComboBox>("header").setCurrentText("no");
    await([&] { return find<QTableWidget>("rows").rowCount() == 3; });
    EXPECT_EQ(find<QTableWidget>("rows").item(0, 0)->text().toStdString(), "ann");
    QTest::keyClick(&find<QLineEdit>("file"), Qt::Key_Return);
    await([&] { return text("status") == "Run #1 finished"; });
    EXPECT_THAT(text("findings"), HasSubstr("The contents are equal: 3 rows"));
}

TEST_F(Window, StatementsAppearAsBarsBesideThePublishedFigures) {
    find<QComboBox>("profile").setCurrentText("video");
    type("size", "2K");
    find<QCheckBox>("innodb").setChecked(false);
    trigger("myisam");
    pressRun();
    awaitEnd();
    EXPECT_THAT(text("findings"), HasSubstr("The answers to 12 statements are equal"));
    EXPECT_TRUE(find<QWidget>("bars").isVisible());
    EXPECT_THAT(description("bars"),
                testing::ContainsRegex("2 update: Fractal tree [0-9.]+ [^,]*s, MyISAM [0-9]"));
    EXPECT_THAT(description("tables"),
                AllOf(HasSubstr("video\tindex artist\t"),
                      HasSubstr("Bulk update\tmyisam\t540 s\t1200 s\t2.22×\t"),
                      HasSubstr("Nikolay Mihaylov")));
    exportTo("bars.svg");
    EXPECT_THAT(contentsOf(box / "bars.svg"),
                AllOf(HasSubstr("Time of each phase"), HasSubstr("Published ratio")));
}

TEST_F(Window, APastedTableBecomesAProfileThatRuns) {
    trigger("new");
    find<QPlainTextEdit>("schema").setPlainText(
        "CREATE TABLE `t` (\n`id` int NOT NULL,\n`p` point)");
    await([&] { return !text("editorProblem").empty(); });
    EXPECT_THAT(text("editorProblem"), AllOf(HasSubstr("line 3"), HasSubstr("point")));
    find<QPlainTextEdit>("schema").setPlainText(
        "CREATE TABLE `t` (`id` int NOT NULL, `v` int, PRIMARY KEY (`id`)) ENGINE=TokuDB");
    find<QTabWidget>("pages").setCurrentIndex(1);
    auto& generators = find<QTableWidget>("generators");
    generators.item(1, 2)->setText("id +");
    EXPECT_THAT(text("editorProblem"), HasSubstr("t.v"));
    generators.item(1, 2)->setText("id % 3 + 40");
    generators.setCurrentCell(1, 2);
    await([&] { return description("distribution").find(": 3 distinct") != std::string::npos; });
    EXPECT_EQ(find<QTableWidget>("rows").item(0, 1)->text().toStdString(), "41");

    find<QTabWidget>("pages").setCurrentIndex(2);
    auto& phases = find<QTableWidget>("phases");
    for (int phase = 0; phase < phases.columnCount(); ++phase) {
        phases.item(2, phase)->setText("500");
    }
    find<QPushButton>("addPhase").click();
    phases.item(6, phases.columnCount() - 1)->setText("SELECT max(id) > 0 FROM t");
    window->findChild<QDialogButtonBox*>()->button(QDialogButtonBox::Save)->click();
    await([&] { return window->findChild<QLineEdit*>("fileNameEdit") != nullptr; });
    chooseFile(box / "mine.toml");
    await([&] { return find<QComboBox>("profile").currentText() == "mine (file)"; });
    EXPECT_THAT(contentsOf(box / "mine.toml"), HasSubstr("id % 3 + 40"));
    pressRun();
    awaitEnd();
    EXPECT_THAT(text("findings"),
                AllOf(HasSubstr("The contents are equal"), HasSubstr("1 statement are equal")));
}

TEST_F(Window, AnOptionFileFillsTheForm) {
    trigger("optionFile");
    chooseFile(
        box.write("my.cnf", "[mysqld]\ntokudb_checkpointing_period=45\nmax_connections=9\n"));
    await([&] { return window->findChild<QMessageBox*>() != nullptr; });
    EXPECT_THAT(window->findChild<QMessageBox*>()->text().toStdString(),
                HasSubstr("max_connections"));
    EXPECT_EQ(find<QLineEdit>("ft.checkpoint_interval").text().toStdString(), "45s");
}

TEST_F(Window, ABadSettingIsNamedAndStaysToBeCorrected) {
    type("memory", "<b>lots");
    pressRun();
    awaitEnd();
    EXPECT_THAT(text("problem"), HasSubstr("memory: '<b>lots' is not a size"));
    EXPECT_EQ(find<QLabel>("problem").textFormat(), Qt::PlainText);
    EXPECT_EQ(find<QLineEdit>("memory").text().toStdString(), "<b>lots");
    EXPECT_TRUE(view().runs().empty());
}

TEST_F(Window, ARefusedConnectionIsNamed) {
    trigger("server");
    find<QRadioButton>("own").click();
    type("socket", box / "none");
    find<QAbstractButton>("test").click();
    await([&] { return text("outcome").starts_with("cannot connect"); });
    window->findChild<QDialog*>()->accept();
    pressRun();
    awaitEnd();
    EXPECT_THAT(text("problem"),
                AllOf(HasSubstr("The run did not start"), HasSubstr(box / "none")));
}

TEST_F(Window, WithoutAServerItSaysWhatToInstall) {
    EXPECT_EQ(text("problem"), "");
    qputenv("FERNBENCH_MYSQLD", (box / "none").c_str());
    open();
    qunsetenv("FERNBENCH_MYSQLD");
    EXPECT_THAT(text("problem"),
                AllOf(HasSubstr("will run alone"), HasSubstr("mariadb-server-core")));
}

} // namespace
} // namespace fernbench::test
