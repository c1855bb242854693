// A tuning run in the real window: live, and its answer afterwards.
#include "harness/plan/request.h"
#include "tests/support/example_run.h"
#include "tests/support/example_tuning.h"
#include "tests/ui/store_fixture.h"
#include "tests/ui/window_fixture.h"
#include "ui/results/settings_actions.h"
#include "ui/shell/help_topics.h"
#include "ui/shell/run_commands.h"
#include "ui/widgets/picture_widget.h"

#include <QFileDialog>
#include <QTabBar>

#include <filesystem>

namespace fernbench::test {
namespace {

using Verdict = results::TargetTuning::Verdict;

class TuningRun : public Window {
protected:
    /// Opens it from the history, as one of the profile "mixed" with 300 MiB of memory.
    void reopen(results::Run run) const {
        run::Request request{{must(workload::findProfile("mixed")), {{"memory", "300MiB"}}}, {}};
        for (const results::TargetTuning& target : run.summary.tuning->targets) {
            request.targets.push_back(target.target);
        }
        request.tuning.emplace();
        run.summary.recipe = request.encode();
        run.summary.profileText = request.experiment.profile.text;
        must(must(results::History::open(box / "history")).adopt(std::vector{run}));
        trigger("refresh");
        await([this] { return model("history")->rowCount() == 1; });
        tickAt(model("history"), 0);
        await([this] { return view("compare").isVisible() && !view("compare").runs().empty(); });
    }

    ui::RunStore& store() const { return *window->findChild<ui::RunStore*>(); }
    const results::Run& live() const { return store().runs(ui::Shelf::Live).front(); }
    QTabBar& pages() const { return find<QTabBar>("tuningPages"); }
    std::string page() const { return pages().tabText(pages().currentIndex()).toStdString(); }

    ui::PictureWidget<charts::AnyPicture>& points() const {
        QApplication::processEvents();
        return static_cast<ui::PictureWidget<charts::AnyPicture>&>(
            *find<QWidget>("focusedTrial").parentWidget()->findChild<QWidget*>("search"));
    }

    QPoint pointOf(std::size_t trial) const {
        const auto& pane = points();
        for (QPoint at; at.y() < pane.height(); at.ry() += 5) {
            for (at.rx() = 0; at.x() < pane.width(); at.rx() += 5) {
                if (pane.picture().trialAt(pane.rect(), at) == trial) {
                    return at;
                }
            }
        }
        throw std::runtime_error("the trial has no point");
    }
};

TEST_F(TuningRun, TheAnswerComesFirstAndItsSettingsFillTheForm) {
    reopen(exampleTuning({.targets = 2}));
    EXPECT_THAT(textAt(model("history"), 0), HasSubstr("×"));
    EXPECT_EQ(page(), "Answer");
    EXPECT_THAT(text("question"), HasSubstr("p99 < 20 ms"));
    EXPECT_THAT(text("answer"),
                AllOf(HasSubstr("InnoDB"), HasSubstr("Fractal tree"), HasSubstr("×")));
    EXPECT_THAT(description("answerTables"), HasSubstr("512MiB"));
    EXPECT_EQ(ui::helpFor(find<QLabel>("answer")).section, "tuning.md#reading-the-answer");
    find<QPushButton>("useAnswer").click();
    EXPECT_EQ(find<QLineEdit>("memory").text(), "300MiB");
    EXPECT_EQ(find<QLineEdit>("innodb.redo_size").text(), "512MiB");
    EXPECT_EQ(find<QLineEdit>("ft.checkpoint_interval").text(), "15s");
}

TEST_F(TuningRun, EachPageFitsASmallScreen) {
    window->resize(1270, 680);
    reopen(exampleTuning({.targets = 2, .settings = 12}));
    for (int place = 0; place < pages().count(); ++place) {
        pages().setCurrentIndex(place);
        QApplication::processEvents();
        EXPECT_EQ(window->size(), QSize(1270, 680)) << page();
    }
}

TEST_F(TuningRun, TheAnswerIsSavedAsAProfileAndAsAReport) {
    reopen(exampleTuning());
    find<QPushButton>("saveProfile").click();
    chooseFile(box / "tuned.toml");
    await([this] { return text("status") == "Saved " + box / "tuned.toml"; });
    const workload::ProfileSource saved = must(workload::findProfile(box / "tuned.toml"));
    EXPECT_EQ(must(workload::readProfile(saved.text, "")).settings.text("innodb.redo_size"),
              "512MiB");
    find<QPushButton>("exportReport").click();
    EXPECT_EQ(find<QComboBox>("content").currentText(), "Whole report");
}

TEST_F(TuningRun, AnOptionFileReplacesOursButNotTheUsers) {
    const std::string answer = "# Written by Fernbench\n[mysqld]\ninnodb_io_capacity=900\n";
    const auto isReplaced = [&](const std::string& path) {
        ui::askToSave(*window, "tuned.cnf", answer, [](const QString&) {});
        QFileDialog* dialog = window->findChildren<QFileDialog*>().back();
        emit dialog->fileSelected(QString::fromStdString(path));
        dialog->reject();
        return std::filesystem::file_size(path) == answer.size();
    };
    EXPECT_TRUE(isReplaced(box.write("tuned.cnf", "# Written by Fernbench\n")));
    EXPECT_FALSE(isReplaced(box.write("my.cnf", "[mysqld]\ndatadir=/srv/mysql\n")));
    ASSERT_NE(window->findChild<QMessageBox*>(), nullptr);
    EXPECT_THAT(window->findChild<QMessageBox*>()->text().toStdString(),
                HasSubstr("only tuning options"));
}

TEST_F(TuningRun, WhatWasNotConfirmedIsNotOfferedForUse) {
    reopen(exampleTuning({.verdict = Verdict::NoBetter}));
    EXPECT_FALSE(find<QPushButton>("useAnswer").isVisible());
}

TEST_F(TuningRun, APointOpensItsTrialWhichOutlastsTheNews) {
    const results::Run run = exampleTuning({.isSearching = true});
    store().updateLive(newsOf(run));
    EXPECT_EQ(page(), "Search");
    EXPECT_THAT(text("standing"), HasSubstr("left"));
    QTest::mouseClick(&points(), Qt::LeftButton, {}, pointOf(3));
    store().updateLive({.updates = {{run.summary}}});
    EXPECT_EQ(page(), "Trial 4");
    EXPECT_EQ(live().openedTrial, 3U);
    EXPECT_THAT(description("summary"), HasSubstr("trial 4"));
    EXPECT_GT(Window::points("Throughput", 1), 0U);
    find<QPushButton>("backToSearch").click();
    EXPECT_EQ(page(), "Search");
    EXPECT_FALSE(live().openedTrial);

    for (int step = 0; step < 3; ++step) {
        QTest::keyClick(&points(), Qt::Key_Right);
    }
    EXPECT_THAT(text("focusedTrial"), HasSubstr("too slow"));
    QTest::keyClick(&points(), Qt::Key_Return);
    EXPECT_EQ(page(), "Trial 7");
    QTest::keyClick(view().findChild<ui::FigureView*>(), Qt::Key_Escape);
    EXPECT_EQ(page(), "Search");
}

TEST_F(TuningRun, AnOpenedTrialIsClosedBesideAnotherRun) {
    reopen(exampleTuning());
    stateOf(ui::Shelf::Chosen).openTrial(3);
    EXPECT_EQ(page(), "Trial 4");
    must(must(results::History::open(box / "history")).adopt(std::vector{exampleRun(2)}));
    store().choose(2, true);
    await([this] { return view("compare").runs().size() == 2; });
    EXPECT_THAT(description("summary"), AllOf(HasSubstr("after"), Not(HasSubstr("trial 4"))));
}

TEST_F(TuningRun, ItsViewsAreOfferedForNoOtherRun) {
    const auto offersSearch = [this] {
        return !static_cast<QListView*>(find<QComboBox>("view").view())
                    ->isRowHidden(static_cast<int>(charts::View::Search));
    };
    store().updateLive(newsOf(exampleTuning({.isSearching = true})));
    EXPECT_TRUE(offersSearch());
    store().updateLive(newsOf(exampleRun(2)));
    EXPECT_FALSE(offersSearch());
    EXPECT_FALSE(pages().isVisible());
}

TEST_F(TuningRun, ARealOneIsStoppedResumedAndAnswered) {
    run::Request request{{.profile = must(workload::findProfile("iibench")), .rows = "100K"},
                         {"ft"}};
    request.tuning = {.ranges = {{"ft.compression", "lz4,lzma"}}, .searchTrials = 3};
    window->findChild<ui::RunCommands*>()->start(request);
    await([this] { return !view().runs().empty() && live().trials.size() > 1; });
    EXPECT_FALSE(window->findChild<QAction*>("tune")->isEnabled());
    EXPECT_FALSE(window->findChild<QAction*>("checkpoint")->isEnabled());
    EXPECT_FALSE(find<QPushButton>("change").isVisible());
    trigger("stop");
    awaitEnd();
    ASSERT_EQ(live().summary.state, results::State::Stopped);
    const std::size_t samples = live().trials.front().samples.size();

    await([this] { return model("history")->rowCount() == 1; });
    tickAt(model("history"), 0);
    await([this] { return view("compare").isVisible() && !view("compare").runs().empty(); });
    EXPECT_EQ(find<QPushButton>("resume").text(), "Resume");
    find<QPushButton>("resume").click();
    await([this] { return live().summary.state == results::State::Finished; });
    awaitEnd();
    EXPECT_EQ(text("problem"), "");
    EXPECT_EQ(live().summary.id, 1);
    EXPECT_EQ(live().trials.front().samples.size(), samples);
    EXPECT_TRUE(view("compare").runs().empty());
    EXPECT_EQ(page(), "Answer");
    EXPECT_NE(live().summary.tuning->targets.front().verdict, Verdict::Open);

    find<QPushButton>("resume").click();
    type("moreTime", "5");
    EXPECT_FALSE(find<QPushButton>("agree").isEnabled());
    type("moreTime", "5m");
    EXPECT_TRUE(find<QPushButton>("agree").isEnabled());
    EXPECT_TRUE(box.isClean());
}

} // namespace
} // namespace fernbench::test
