// What the form shows for the chosen targets, and what it then asks for.
#include "harness/plan/plan.h"
#include "harness/results/analysis/limits.h"
#include "harness/settings/setting_table.h"
#include "tests/ui/window_fixture.h"
#include "ui/setup/profile_picker.h"
#include "ui/setup/target_picker.h"
#include "ui/shell/change_bar.h"
#include "ui/widgets/remembered.h"

#include <QScrollArea>

namespace fernbench::test {
namespace {

using testing::IsEmpty;
using testing::Pair;

class FormScope : public Window {
protected:
    FormScope() { choose("profile", "iibench"); }

    ui::ExperimentForm& form() const {
        return dynamic_cast<ui::ProfilePicker&>(find<QComboBox>("profile")).form();
    }
    run::Request request() const { return must(form().request()); }
    bool isShown(const QString& name) const {
        return form().findChild<QWidget*>(name)->isVisible();
    }
    void unfoldAll() const {
        for (QToolButton* more : form().findChildren<QToolButton*>("more")) {
            more->setChecked(true);
        }
    }
};

TEST_F(FormScope, TheRateAndEachTargetsMainSettingsNeedNoScrollingOnASmallScreen) {
    ui::remembered().clear();
    window->resize(1280, 690);
    window->close();
    open();
    for (const QString& profile :
         {find<QComboBox>("profile").itemText(0), QString("oltp-read-write")}) {
        choose("profile", profile);
        QApplication::processEvents();
        const QWidget& view = *find<QScrollArea>("form").viewport();
        for (const char* name : {"rate", "size", "ft.checkpoint_pacing", "innodb.redo_size"}) {
            const QWidget& field = *form().findChild<QWidget*>(name);
            EXPECT_TRUE(field.isVisible() &&
                        view.rect().contains(QRect(field.mapTo(&view, QPoint()), field.size())))
                << profile.toStdString() << " " << name;
        }
    }
}

TEST_F(FormScope, TheRateIsTakenAsPeopleWriteIt) {
    EXPECT_EQ(find<QLineEdit>("rate").placeholderText(), "no limit");
    for (const char* typed : {"5,000", "5000/s", "5K", "5,000 a second", " 5000 ops/s"}) {
        type("rate", typed);
        EXPECT_THAT(request().experiment.changes, ElementsAre(Pair("rate", "5000"))) << typed;
        EXPECT_THAT(request().experiment.sweep.varied, IsEmpty()) << typed;
    }
    type("rate", "5,000, 9,000, No limit");
    EXPECT_THAT(request().experiment.sweep.varied,
                ElementsAre(Pair("rate", ElementsAre("5000", "9000", "0"))));
    type("rate", "fast");
    QTest::keyClick(&find<QLineEdit>("rate"), Qt::Key_Return);
    EXPECT_THAT(text("formProblem"), HasSubstr("“Offered rate”: 'fast' is not a count"));
    find<QLineEdit>("rate").clear();
    EXPECT_THAT(request().experiment.changes, IsEmpty());
}

TEST_F(FormScope, AHiddenFieldNeitherReachesTheRunNorBlocksIt) {
    unfoldAll();
    type("innodb.redo_size", "64M, 128M");
    type("ft.fanout", "many");
    EXPECT_FALSE(isShown("myisam.partitions"));
    find<QCheckBox>("ft").setChecked(false);
    EXPECT_FALSE(isShown("Fractal tree"));
    EXPECT_THAT(request().experiment.changes, IsEmpty());
    EXPECT_EQ(request().experiment.sweep.varied.size(), 1);

    find<QCheckBox>("ft").setChecked(true);
    type("ft.fanout", "8");
    find<QCheckBox>("innodb").setChecked(false);
    EXPECT_FALSE(isShown("InnoDB") || isShown("patience"));
    EXPECT_THAT(request().experiment.changes, ElementsAre(Pair("ft.fanout", "8")));
    EXPECT_THAT(request().experiment.sweep.varied, IsEmpty());
    EXPECT_EQ(must(run::makePlan(request(), run::Control())).trials.size(), 1);

    find<QCheckBox>("innodb").setChecked(true);
    for (const char* target : {"myisam-partitioned", "myrocks", "rocksdb"}) {
        window->findChild<QAction*>(target)->setChecked(true);
    }
    for (const workload::SettingInfo& info : workload::settingTable()) {
        EXPECT_TRUE(isShown(QString::fromStdString(std::string(info.name)))) << info.name;
    }
    EXPECT_EQ(request().experiment.sweep.varied.size(), 1);
}

TEST_F(FormScope, LikeForLikeRunsOurEngineAsAServerWithTheSameSettings) {
    unfoldAll();
    type("ft.fanout", "8");
    auto& likeForLike = find<QCheckBox>("likeForLike");
    likeForLike.click();
    EXPECT_THAT(request().targets, ElementsAre("ft-sql", "innodb"));
    EXPECT_THAT(request().experiment.changes, ElementsAre(Pair("ft.fanout", "8")));
    find<QCheckBox>("innodb").setChecked(false);
    EXPECT_TRUE(isShown("patience"));

    auto& picker = *window->findChild<ui::TargetPicker*>();
    using Names = std::vector<std::string>;
    for (const Names& names : {Names{"ft", "innodb", "ft-sql"}, Names{"ft-sql", "innodb"},
                               Names{"innodb"}, Names{"ft-sql"}, Names{"ft"}}) {
        picker.choose(names);
        EXPECT_EQ(request().targets, names);
        EXPECT_EQ(likeForLike.isChecked(), names.front() == "ft-sql");
    }
}

TEST_F(FormScope, WhatAUsersServerSetsItselfIsHidden) {
    unfoldAll();
    type("memory", "64M, 128M");
    form().take({{"server.innodb_purge_threads", "2"}});
    form().setScope({"innodb"}, targets::ServerAddress());
    EXPECT_FALSE(isShown("memory") || isShown("InnoDB"));
    EXPECT_TRUE(isShown("rate") && isShown("threads"));
    EXPECT_THAT(text("otherSettings"), HasSubstr("Your server keeps its own"));
    EXPECT_THAT(request().experiment.changes, IsEmpty());
    EXPECT_THAT(request().experiment.sweep.varied, IsEmpty());
    form().setScope({"ft", "innodb"}, targets::ServerAddress());
    EXPECT_TRUE(isShown("memory"));
}

TEST_F(FormScope, ATimeLimitStandsBesideTheRowsUntilAnotherSizeReplacesIt) {
    window->open(box.write("limited.toml", R"toml(schema = "CREATE TABLE t (id INT PRIMARY KEY)"
operations.add = { type = "insert" }
[[phases]]
name = "work"
rows = 500
time_limit = "90s"
mix = { add = 1 }
)toml"));
    EXPECT_EQ(find<QLineEdit>("size").text(), "500");
    EXPECT_EQ(text("timeLimit"), "90s");
    type("size", "600");
    EXPECT_EQ(text("timeLimit"), "none, at this size");
    EXPECT_FALSE(must(prepare(request().experiment)).profile.phases[0].duration);
}

TEST_F(FormScope, LimitsReachTheRequestAndOneOnRecoveryHasThatTimed) {
    type("limits", "p99<20ms");
    EXPECT_EQ(results::spell(request().limits), "p99<20ms");
    EXPECT_FALSE(request().steering.measuresRecovery);
    type("limits", "recovery<3s");
    EXPECT_TRUE(request().steering.measuresRecovery);
    type("limits", "p99");
    QTest::keyClick(&find<QLineEdit>("limits"), Qt::Key_Return);
    EXPECT_THAT(text("formProblem"), HasSubstr("“Limits”"));
    EXPECT_FALSE(form().request());
}

TEST_F(FormScope, TheChangeBarOffersWhatTheTrialCanChangeAndReadsARateAlike) {
    ui::ChangeBar bar;
    std::vector<std::string> wanted;
    QObject::connect(
        &bar, &ui::ChangeBar::changeWanted,
        [&](const std::string&, const std::string& value) { wanted.push_back(value); });
    const results::TrialSummary trial{
        .title = "InnoDB", .settings = {{"rate", "20K"}}, .liveSettings = {"rate"}};
    bar.follow(&trial);
    EXPECT_EQ(bar.findChild<QComboBox*>("changed")->count(), 1);
    QComboBox& value = *bar.findChild<QComboBox*>("value");
    EXPECT_EQ(value.currentText(), "20,000");
    for (const char* typed : {"5,000", "no limit"}) {
        value.setCurrentText(typed);
        bar.findChild<QPushButton*>("change")->click();
    }
    EXPECT_THAT(wanted, ElementsAre("5000", "0"));
}

TEST_F(FormScope, APastTrialFillsIt) {
    run::Request past{{.profile = must(workload::findProfile("checkpoints")),
                       .changes = {{"rate", "12000"}, {"ft.fanout", "8"}},
                       .rows = "70K",
                       .seed = 7},
                      {"ft", "engine:MEMORY"}};
    must(past.experiment.sweep.add("ft.checkpoint_pacing", {"paced", "eager"}));
    const results::RunSummary run{.id = 4, .recipe = past.encode()};
    const results::TrialSummary trial{.variation = {{"ft.checkpoint_pacing", "eager"}}};
    window->findChild<ui::RunStore*>()->proposeSettings(run, trial);

    EXPECT_EQ(find<QComboBox>("profile").currentText(), "checkpoints");
    EXPECT_EQ(find<QLineEdit>("rate").text(), "12,000");
    EXPECT_TRUE(isShown("ft.fanout"));
    const run::Request filled = request();
    EXPECT_EQ(filled.targets, past.targets);
    EXPECT_THAT(filled.experiment.changes,
                ElementsAre(Pair("rate", "12K"), Pair("ft.checkpoint_pacing", "eager"),
                            Pair("ft.fanout", "8")));
    EXPECT_THAT(filled.experiment.sweep.varied, IsEmpty());
    EXPECT_EQ(filled.experiment.rows, "70K");
    EXPECT_EQ(filled.experiment.seed, 7);

    EXPECT_EQ(text("problem"), "");
    past.steering.schedule = {{2, "memory", "1GiB"}};
    window->findChild<ui::RunStore*>()->proposeSettings({.id = 4, .recipe = past.encode()}, trial);
    EXPECT_THAT(text("problem"), HasSubstr("not the changes in mid-run"));

    window->findChild<ui::RunStore*>()->proposeSettings({.id = 5}, trial);
    EXPECT_THAT(text("problem"), HasSubstr("did not measure run 5"));
}

} // namespace
} // namespace fernbench::test
