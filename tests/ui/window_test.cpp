#include "tests/ui/window_fixture.h"

namespace fernbench::test {
namespace {

using results::State;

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

TEST_F(Window, ClosingItAsksAndThenStopsTheRunAndKeepsIt) {
    type("size", "1h");
    pressRun();
    await([&] { return points("Throughput", 0) > 0; });
    window->close();
    shown<QMessageBox>().button(QMessageBox::Cancel)->click();
    const std::size_t before = points("Throughput", 0);
    await([&] { return points("Throughput", 0) > before + 5; });
    window->close();
    agree();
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
    auto& list = find<QListView>("history");
    await([&] { return list.model()->rowCount() == 2; });
    for (int row = 0; row < 2; ++row) {
        QTest::mouseClick(list.viewport(), Qt::LeftButton, {},
                          list.visualRect(list.model()->index(row, 0)).center());
    }
    await([&] { return view("compare").runs().size() == 2; });
    const auto& lanes = figure("compare").lanes;
    ASSERT_EQ(lanes.size(), 2U);
    EXPECT_EQ(lanes[0].label, "Fractal tree #1, interval 200ms");
    EXPECT_EQ(lanes[1].label, "Fractal tree #2, interval 1m");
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
    await([&] { return model("rows")->rowCount() == 3; });
    EXPECT_EQ(textAt(model("rows"), 0, 0), "ann");
    QTest::keyClick(&find<QLineEdit>("file"), Qt::Key_Return);
    await([&] { return text("status") == "Run #1 finished"; });
    EXPECT_THAT(text("findings"), HasSubstr("The contents are equal: 3 rows"));
}

TEST_F(Window, TheLoadDialogNamesTheEncodingAndTakesAnother) {
    trigger("load");
    type("file", box.write("cities.csv", "id,city\n1,\xce\xec\xf1\xea\n"));
    await([&] { return model("rows")->rowCount() == 1; });
    EXPECT_THAT(text("loadNotices"), HasSubstr("read as windows-1252"));
    find<QComboBox>("encoding").setCurrentText("cp1251");
    await([&] { return text("loadNotices").find("read as cp1251") != std::string::npos; });
    EXPECT_EQ(textAt(model("rows"), 0, 1), "Омск");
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
        "CREATE TABLE `t` (\n`id` int NOT NULL,\n`p` money)");
    await([&] { return !text("editorProblem").empty(); });
    EXPECT_THAT(text("editorProblem"), AllOf(HasSubstr("line 3"), HasSubstr("money")));
    find<QPlainTextEdit>("schema").setPlainText(
        "CREATE TABLE `t` (`id` int NOT NULL, `v` int, PRIMARY KEY (`id`)) ENGINE=TokuDB");
    find<QTabWidget>("pages").setCurrentIndex(1);
    auto& generators = find<QTableView>("generators");
    typeAt(generators.model(), 1, 2, "id +");
    EXPECT_THAT(text("editorProblem"), HasSubstr("t.v"));
    typeAt(generators.model(), 1, 2, "id % 3 + 40");
    generators.setCurrentIndex(generators.model()->index(1, 2));
    await([&] { return description("distribution").find(": 3 distinct") != std::string::npos; });
    EXPECT_EQ(textAt(model("rows"), 0, 1), "41");

    find<QTabWidget>("pages").setCurrentIndex(3);
    QAbstractItemModel* phases = model("phases");
    for (int phase = 0; phase < phases->columnCount(); ++phase) {
        typeAt(phases, 2, phase, "500");
    }
    find<QPushButton>("addPhase").click();
    typeAt(phases, 6, phases->columnCount() - 1, "SELECT max(id) > 0 FROM t");
    window->findChild<QDialogButtonBox*>()->button(QDialogButtonBox::Save)->click();
    await([&] { return window->findChild<QLineEdit*>("fileNameEdit") != nullptr; });
    chooseFile(box / "mine.toml");
    await([&] { return find<QComboBox>("profile").currentText() == "mine (file)"; });
    EXPECT_THAT(contentsOf(box / "mine.toml"), HasSubstr("id % 3 + 40"));
    pressRun();
    agree();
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
    EXPECT_THAT(text("problem"), HasSubstr("“Memory”: '<b>lots' is not a size"));
    EXPECT_EQ(find<QLabel>("problem").textFormat(), Qt::PlainText);
    EXPECT_EQ(find<QLineEdit>("memory").text().toStdString(), "<b>lots");
    EXPECT_TRUE(view().runs().empty());
}

TEST_F(Window, ARefusedConnectionIsNamed) {
    trigger("server");
    find<QRadioButton>("own").click();
    type("socket", box / "none");
    find<QAbstractButton>("test").click();
    await([&] { return text("serverProblem").starts_with("cannot connect"); });
    acceptDialog();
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
