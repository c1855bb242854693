#include "ui/shell/main_window.h"

#include "charts/figure/lettering.h"
#include "harness/results/analysis/entries.h"
#include "ui/model/run_controller.h"
#include "ui/model/run_store.h"
#include "ui/results/history_panel.h"
#include "ui/setup/profile_picker.h"
#include "ui/setup/run_starter.h"
#include "ui/setup/scratch_dialog.h"
#include "ui/setup/target_picker.h"
#include "ui/setup/tune_dialog.h"
#include "ui/shell/file_opener.h"
#include "ui/shell/help_key.h"
#include "ui/shell/leftover_banner.h"
#include "ui/shell/run_commands.h"
#include "ui/shell/run_tabs.h"
#include "ui/shell/status_line.h"
#include "ui/widgets/progress_line.h"
#include "ui/widgets/remembered.h"
#include "ui/widgets/widgets.h"

#include <QCloseEvent>
#include <QMenu>
#include <QScreen>
#include <QScrollArea>
#include <QSplitter>
#include <QVBoxLayout>

#include <algorithm>

namespace fernbench::ui {

MainWindow::MainWindow(const std::string& program, const std::string& historyPath)
    : menus_(*this), store_(new RunStore(historyPath)), tabs_(new RunTabs(*store_)),
      status_(new StatusLine),
      commands_(new RunCommands(*this, program, *store_, menus_, *tabs_, *status_)),
      formHost_(new QScrollArea), profiles_(new ProfilePicker(*formHost_)),
      targets_(new TargetPicker), files_(new FileOpener(*this, *profiles_, *targets_, *store_)),
      history_(new HistoryPanel(*store_)), leftovers_(new LeftoverBanner),
      problem_(plainLabel(Tone::Problem)) {
    setWindowTitle("Fernbench");
    setWindowIcon(iconOf(Glyph::Fern, charts::Theme::light().accent));
    setContextMenuPolicy(Qt::NoContextMenu);
    menus_.buildToolBar(*this, profiles_, targets_);
    menus_.history->addActions(history_->actions());
    if (!restoreGeometry(remembered().value("geometry").toByteArray())) {
        constexpr QSize frame(8, 40);
        resize(QSize(1500, 940).boundedTo(screen()->availableSize() - frame));
    }
    buildCentre();
    setStatusBar(status_);
    store_->setParent(this); // Last, so that it outlives the panels.
    connectMenus();
    connectForm();
    connectPanels();
    store_->refresh();
    leftovers_->look(scratchRoot(), std::nullopt, false);
    commands_->showServerAdvice();
}

void MainWindow::buildCentre() {
    formHost_->setFrameShape(QFrame::NoFrame);
    formHost_->setWidgetResizable(true);
    formHost_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    formHost_->setMinimumWidth(260);
    formHost_->setObjectName("form");
    formHost_->setAccessibleName("Experiment");
    auto* side = new QSplitter(Qt::Vertical);
    side->addWidget(formHost_);
    side->addWidget(history_);
    side->setStretchFactor(0, 3);
    side->setStretchFactor(1, 2);

    problem_->setObjectName("problem");
    auto* middle = new QWidget;
    auto* column = new QVBoxLayout(middle);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(leftovers_);
    column->addWidget(problem_);
    files_->progress()->setContentsMargins(14, 6, 14, 6);
    column->addWidget(files_->progress());
    column->addWidget(tabs_, 1);

    auto* whole = new QSplitter;
    whole->addWidget(side);
    whole->addWidget(middle);
    whole->setStretchFactor(1, 1);
    whole->setSizes({298, 1000});
    for (QSplitter* splitter : {side, whole}) {
        splitter->setHandleWidth(1);
        splitter->setChildrenCollapsible(false);
    }
    setCentralWidget(whole);

    // The form's main fields come first, and the history gets more of what a tall window has left.
    constexpr int barsHeight = 84;
    constexpr int leastHistoryHeight = 132;
    const int room = height() - barsHeight;
    const int historyHeight = std::max(leastHistoryHeight, (room - 400) * 2 / 5);
    side->setSizes({room - historyHeight, historyHeight});
    remember(*side, "side");
    remember(*whole, "whole");
    connectFolding(*side);
}

void MainWindow::connectFolding(QWidget& left) {
    connect(menus_.leftPanel, &QAction::toggled, &left, &QWidget::setVisible);
    connect(menus_.rightPanel, &QAction::toggled, tabs_, &RunTabs::showSidePanels);
    connect(menus_.chartsAlone, &QAction::triggered, this, [this] {
        const bool areFolded = !menus_.leftPanel->isChecked() && !menus_.rightPanel->isChecked();
        menus_.leftPanel->setChecked(areFolded);
        menus_.rightPanel->setChecked(areFolded);
    });
    const auto unfold = [this] { menus_.leftPanel->setChecked(true); };
    connect(history_, &HistoryPanel::searchWanted, this, unfold);
    connect(profiles_, &QComboBox::currentIndexChanged, this, unfold);
}

void MainWindow::connectForm() {
    const auto followScope = [this] {
        profiles_->setScope(targets_->chosen(), commands_->starter().server());
    };
    followScope();
    connect(targets_, &TargetPicker::changed, this, followScope);
    connect(&commands_->starter(), &RunStarter::serverChanged, this, followScope);
    connect(&commands_->starter(), &RunStarter::lengthened, this,
            [this](const workload::Experiment& longer) { profiles_->form().takeDuration(longer); });
    connect(store_, &RunStore::settingsProposed, this, &MainWindow::useSettings);
}

void MainWindow::useSettings(const results::RunSummary& run, const results::TrialSummary& trial) {
    bool wasChanged =
        std::ranges::count(trial.marks, results::Mark::Kind::Change, &results::Mark::kind) > 0;
    const auto fill = [&]() -> Status {
        const run::Request past = FB_TRY(run::Request::of(run));
        FB_TRY(profiles_->openPast(past, run.id, trial.variation));
        targets_->choose(past.targets);
        wasChanged = wasChanged || !past.steering.schedule.empty();
        return {};
    };
    const Status filled = fill();
    if (!filled) {
        showProblem("The form was not filled: " + inWindowWords(filled.error().message));
        return;
    }
    showProblem(wasChanged ? "The form has the settings with which that trial began, and not the "
                             "changes in mid-run."
                           : "");
    menus_.leftPanel->setChecked(true);
    status_->tell(charts::qt(
        fmt::format("The form has the settings of run #{}: {}", run.id, results::labelOf(trial))));
}

void MainWindow::connectMenus() {
    using Kind = FileOpener::Kind;
    const auto on = [this](QAction* action, auto slot) {
        connect(action, &QAction::triggered, this, slot);
    };
    for (const auto& [action, kind] :
         {std::pair(menus_.open, Kind::Profile), std::pair(menus_.optionFile, Kind::Options),
          std::pair(menus_.log, Kind::Log), std::pair(menus_.load, Kind::Data),
          std::pair(menus_.import, Kind::Runs)}) {
        on(action, [this, wanted = kind] { files_->ask(wanted); });
    }
    menus_.onRecentFile([this](const QString& path) { files_->open(path); });
    on(menus_.create, [this] { files_->editProfile({}); });
    on(menus_.edit, [this] { files_->editProfile(profiles_->form().experiment()); });
    on(menus_.exporting, [this] { tabs_->askForExport(); });
    on(menus_.quit, &QWidget::close);
    on(menus_.run, &MainWindow::startRun);
    on(menus_.tune, &MainWindow::askToTune);
    on(menus_.server, [this] {
        const auto chosen = prepare(profiles_->form().experiment());
        commands_->starter().askForServer(chosen ? chosen->profile.settings : workload::Settings());
    });
    on(menus_.scratch, [this] { opened(new ScratchDialog(this)); });
    on(menus_.clean,
       [this] { leftovers_->look(scratchRoot(), commands_->starter().server(), true); });
    for (int tab = 0; tab < menus_.tabs.size(); ++tab) {
        on(menus_.tabs[tab], [this, tab] { tabs_->setCurrentIndex(tab); });
    }
    on(menus_.dark, [this](bool dark) {
        remembered().setValue("dark", dark);
        applyTheme(dark);
        tabs_->redraw();
    });
    on(menus_.manual, [help = new HelpKey(*this, *tabs_)] { help->openManual(); });
    on(menus_.about, [this] {
        openMessage(this, "About Fernbench",
                    "Fernbench " FERNBENCH_VERSION
                    " measures a fractal-tree storage engine against InnoDB.\n\nRuns are kept in " +
                        charts::qt(store_->historyPath()));
    });
}

void MainWindow::connectPanels() {
    connect(&commands_->controller(), &RunController::ended, this, [this] {
        if (closesWhenStopped_) {
            close();
        }
    });
    const auto followServer = [this] { files_->serverIsPrivate = !commands_->starter().server(); };
    followServer();
    connect(&commands_->starter(), &RunStarter::serverChanged, this, [this, followServer] {
        followServer();
        leftovers_->look(scratchRoot(), commands_->starter().server(), false);
    });
    connect(commands_, &RunCommands::problemChanged, this, &MainWindow::showProblem);
    connect(store_, &RunStore::problemChanged, this,
            [this](const QString& text) { showProblem(inWindowWords(text.toStdString())); });
    connect(files_, &FileOpener::problemChanged, this, &MainWindow::showProblem);
    connect(files_, &FileOpener::runWanted, this, &MainWindow::startRun);
    connect(files_, &FileOpener::told, status_, &StatusLine::tell);
    connect(files_, &FileOpener::coverageSeen, &commands_->starter(), &RunStarter::noteAsSeen);
    connect(files_, &FileOpener::storeWanted, tabs_, &RunTabs::showStore);
    connect(history_, &HistoryPanel::repeatWanted, this,
            [this](const results::RunSummary& run) { commands_->start(run::Request::of(run)); });
    connect(leftovers_, &LeftoverBanner::told, status_, &StatusLine::tell);
    connect(tabs_, &RunTabs::exported, status_, &StatusLine::tell);
    const auto offerExport = [this] { menus_.exporting->setEnabled(tabs_->canExport()); };
    offerExport();
    connect(tabs_, &RunTabs::shownChanged, this, offerExport);
}

void MainWindow::showProblem(const QString& text) {
    showText(*problem_, text);
}

void MainWindow::open(const std::string& nameOrPath) {
    files_->open(charts::qt(nameOrPath));
}

void MainWindow::openAndRun(const std::string& profile) {
    files_->openProfile(charts::qt(profile), true);
}

void MainWindow::startRun() {
    commands_->start(profiles_->form().request());
}

void MainWindow::askToTune() {
    const auto form = [this](const std::vector<std::string>& targets) {
        return profiles_->form().requestFor(targets);
    };
    if (const Result<run::Request> baseline = form(targets_->chosen()); !baseline) {
        showProblem("Nothing can be tuned yet: " + inWindowWords(baseline.error().message));
        return;
    }
    const TuneDialog* dialog = opened(
        new TuneDialog(form, targets_->chosen(), commands_->starter().server().has_value(), this));
    connect(dialog, &QDialog::accepted, this, [this, dialog] {
        const run::Request request = *dialog->request();
        targets_->choose(request.targets);
        commands_->start(request);
    });
}

void MainWindow::stopAndClose() {
    closesWhenStopped_ = true;
    if (commands_->controller().isRunning()) {
        commands_->controller().stop();
    } else {
        close();
    }
}

void MainWindow::closeEvent(QCloseEvent* event) {
    remembered().setValue("geometry", saveGeometry());
    event->setAccepted(!commands_->controller().isRunning());
    if (commands_->controller().isRunning() && !closesWhenStopped_) {
        openMessage(this, "A run is under way",
                    "Stop the run and close? What it has measured so far is kept.",
                    "Stop and close", [this] { stopAndClose(); });
    }
}

// Another window or a command may have added runs meanwhile.
void MainWindow::changeEvent(QEvent* event) {
    if (event->type() == QEvent::ActivationChange && isActiveWindow()) {
        store_->refresh();
    }
    QMainWindow::changeEvent(event);
}

} // namespace fernbench::ui
