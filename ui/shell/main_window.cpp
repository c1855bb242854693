#include "ui/shell/main_window.h"

#include "harness/results/analysis/notes.h"
#include "harness/results/analysis/time_left.h"
#include "harness/results/thinning.h"
#include "harness/targets/mysql/connection/connection.h"
#include "harness/targets/mysql/server/private_server.h"
#include "ui/data/data_view.h"
#include "ui/model/background.h"
#include "ui/model/run_controller.h"
#include "ui/results/export_dialog.h"
#include "ui/results/history_panel.h"
#include "ui/results/run_view.h"
#include "ui/setup/profile_picker.h"
#include "ui/setup/run_starter.h"
#include "ui/setup/scratch_dialog.h"
#include "ui/setup/target_picker.h"
#include "ui/shell/file_opener.h"
#include "ui/shell/leftover_banner.h"
#include "ui/shell/manual_window.h"
#include "ui/shell/tuning_bar.h"
#include "ui/widgets/remembered.h"
#include "ui/widgets/widgets.h"

#include <QCloseEvent>
#include <QMenu>
#include <QProgressBar>
#include <QScreen>
#include <QScrollArea>
#include <QSplitter>
#include <QStatusBar>
#include <QTabBar>
#include <QTabWidget>
#include <QVBoxLayout>

namespace fernbench::ui {
namespace {

using charts::qt;

constexpr int progressSteps = 1000;

/// Why it went wrong, or else what a stop left undone, such as dropping a schema.
std::string problemOf(const results::Run& run) {
    if (run.wentWrong()) {
        return results::whyFailed(run);
    }
    std::string problem;
    for (const results::Trial& trial : run.trials) {
        if (const results::TrialSummary& one = trial.summary;
            one.state == results::State::Stopped && one.wallSeconds > 0 && !one.message.empty()) {
            problem = labelOf(one) + " was stopped, and " + one.message;
        }
    }
    return problem;
}

std::string stallUnderWay(const results::Trial& trial) {
    const results::Span* last =
        trial.spans.empty() || trial.samples.empty() ? nullptr : &trial.spans.back();
    return last != nullptr && last->kind == results::Span::Kind::Stall &&
                   last->end - last->start >= 2 && last->end > trial.samples.back().seconds - 0.5
               ? fmt::format(", stalled for {:.0f} s", last->end - last->start)
               : "";
}

} // namespace

MainWindow::MainWindow(const std::string& program, const std::string& historyPath)
    : historyPath_(historyPath), menus_(*this),
      controller_(new RunController(program, historyPath, this)),
      starter_(new RunStarter(*this, *controller_)), formHost_(new QScrollArea),
      profiles_(new ProfilePicker(*formHost_)),
      files_(new FileOpener(*this, *profiles_, historyPath)), targets_(new TargetPicker),
      history_(new HistoryPanel(historyPath)), leftovers_(new LeftoverBanner),
      tuning_(new TuningBar), data_(new DataView) {
    setWindowTitle("Fernbench");
    setWindowIcon(iconOf(Glyph::Fern, charts::Theme::light().accent));
    setContextMenuPolicy(Qt::NoContextMenu);
    menus_.buildToolBar(*this, profiles_, targets_);
    menus_.history->addActions(history_->actions());
    buildCentre();
    buildStatusBar();
    connectMenus();
    connectPanels();
    if (!restoreGeometry(remembered().value("geometry").toByteArray())) {
        constexpr QSize frame(8, 40);
        resize(QSize(1500, 940).boundedTo(screen()->availableSize() - frame));
    }
    history_->refresh();
    leftovers_->look(scratchRoot(), std::nullopt, false);
    showServerAdvice();
    showState();
}

void MainWindow::buildCentre() {
    formHost_->setFrameShape(QFrame::NoFrame);
    formHost_->setWidgetResizable(true);
    formHost_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    formHost_->setMinimumWidth(270);
    formHost_->setAccessibleName("Experiment");
    auto* side = new QSplitter(Qt::Vertical);
    side->addWidget(formHost_);
    side->addWidget(history_);
    side->setSizes({590, 250});

    live_ = new RunView(
        "Press Run",
        "The chosen targets take the same workload in turn, and each is drawn here as it goes.");
    compare_ = new RunView(
        "Nothing to compare yet",
        "Tick runs in the history, or import a bundle or a sysbench log from the File menu.");
    live_->setObjectName("live");
    compare_->setObjectName("compare");
    tabs_ = new QTabWidget;
    tabs_->addTab(live_, "Live");
    tabs_->addTab(compare_, "Compare");
    tabs_->addTab(data_, "Data");
    tabs_->tabBar()->setAccessibleName("Views");
    problem_ = plainLabel(Tone::Problem);
    problem_->setObjectName("problem");
    auto* middle = new QWidget;
    auto* column = new QVBoxLayout(middle);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(leftovers_);
    column->addWidget(problem_);
    column->addWidget(tabs_, 1);

    tabs_->setCornerWidget(tuning_);

    auto* whole = new QSplitter;
    whole->addWidget(side);
    whole->addWidget(middle);
    whole->setStretchFactor(1, 1);
    whole->setSizes({290, 1200});
    for (QSplitter* splitter : {side, whole}) {
        splitter->setHandleWidth(1);
        splitter->setChildrenCollapsible(false);
    }
    setCentralWidget(whole);

    remember(*side, "side");
    remember(*whole, "whole");
}

void MainWindow::buildStatusBar() {
    status_ = plainLabel(Tone::Normal, "Ready");
    status_->setObjectName("status");
    status_->setWordWrap(false);
    status_->setIndent(10);
    status_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    progress_ = new QProgressBar;
    progress_->setRange(0, progressSteps);
    progress_->setTextVisible(false);
    progress_->setAccessibleName("Progress of the phase");
    progress_->setFixedWidth(260);
    statusBar()->addWidget(status_, 1);
    statusBar()->addPermanentWidget(progress_);
}

void MainWindow::connectMenus() {
    using Kind = FileOpener::Kind;
    const auto on = [this](QAction* action, auto slot) {
        connect(action, &QAction::triggered, this, slot);
    };
    for (const auto& [action, kind] :
         {std::pair(menus_.open, Kind::Profile), std::pair(menus_.optionFile, Kind::Options),
          std::pair(menus_.load, Kind::Data), std::pair(menus_.import, Kind::Runs)}) {
        on(action, [this, wanted = kind] { files_->ask(wanted); });
    }
    menus_.onRecentFile([this](const QString& path) { files_->open(path); });
    on(menus_.create, [this] { files_->editProfile({}); });
    on(menus_.edit, [this] { files_->editProfile(profiles_->form().experiment()); });
    on(menus_.exporting, &MainWindow::askForExport);
    on(menus_.quit, &QWidget::close);
    on(menus_.run, &MainWindow::startRun);
    on(menus_.stop, [this] { controller_->stop(); });
    on(menus_.checkpoint, [this] { controller_->requestCheckpoint(); });
    on(menus_.server, [this] {
        const auto chosen = prepare(profiles_->form().experiment());
        starter_->askForServer(chosen ? chosen->profile.settings : workload::Settings());
    });
    on(menus_.scratch, [this] { opened(new ScratchDialog(this)); });
    on(menus_.clean, [this] { leftovers_->look(scratchRoot(), starter_->server(), true); });
    for (int tab = 0; tab < menus_.tabs.size(); ++tab) {
        on(menus_.tabs[tab], [this, tab] { tabs_->setCurrentIndex(tab); });
    }
    on(menus_.dark, [this](bool dark) {
        remembered().setValue("dark", dark);
        applyTheme(dark);
        live_->redraw();
        compare_->redraw();
    });
    on(menus_.manual, [this] { (new ManualWindow(this))->show(); });
    on(menus_.about, [this] {
        openMessage(this, "About Fernbench",
                    "Fernbench " FERNBENCH_VERSION
                    " measures a fractal-tree storage engine against InnoDB.\n\nRuns are kept in " +
                        qt(historyPath_));
    });
}

void MainWindow::connectPanels() {
    connect(controller_, &RunController::changed, this, [this] {
        live_->setRuns(controller_->runs());
        showState();
    });
    connect(controller_, &RunController::ended, this, &MainWindow::onRunEnded);
    connect(starter_, &RunStarter::serverChanged, this, [this] {
        showServerAdvice();
        leftovers_->look(scratchRoot(), starter_->server(), false);
    });
    connect(files_, &FileOpener::problemChanged, this, &MainWindow::showProblem);
    connect(files_, &FileOpener::imported, history_, &HistoryPanel::refresh);
    connect(files_, &FileOpener::loadWanted, this, &MainWindow::startRun);
    connect(files_, &FileOpener::storeWanted, this, [this](const QString& folder) {
        tabs_->setCurrentWidget(data_);
        data_->openStore(folder);
    });
    connect(history_, &HistoryPanel::failed, this, &MainWindow::showProblem);
    connect(history_, &HistoryPanel::chosenChanged, this, [this] {
        compare_->setRuns(history_->chosen());
        tabs_->setCurrentWidget(compare_);
        showState();
    });
    connect(history_, &HistoryPanel::repeatWanted, this,
            [this](const results::RunSummary& run) { start(run::Request::of(run)); });
    connect(history_, &HistoryPanel::renamed, this,
            [this](std::int64_t id, const std::string& name) {
                for (results::Run& run : controller_->runs()) {
                    run.summary.name = run.summary.id == id ? name : run.summary.name;
                }
                live_->redraw();
            });
    connect(leftovers_, &LeftoverBanner::told, status_, &QLabel::setText);
    connect(tuning_, &TuningBar::changeWanted, controller_, &RunController::change);
    for (RunView* view : {live_, compare_}) {
        connect(view, &RunView::pinsChanged, this, &MainWindow::savePins);
    }
    connect(tabs_, &QTabWidget::currentChanged, this, &MainWindow::showState);
}

RunView* MainWindow::shownView() const {
    return qobject_cast<RunView*>(tabs_->currentWidget());
}

void MainWindow::showProblem(const QString& text) {
    showText(*problem_, text);
}

void MainWindow::showServerAdvice() {
    const auto program = targets::PrivateServer::findServerProgram();
    const auto& server = starter_->server();
    const QString name =
        starter_->serverName().isEmpty() ? "yours" : starter_->serverName().left(16);
    files_->serverIsPrivate = !server;
    menus_.server->setIconText("Server: " + (server ? name : (program ? "private" : "none")));
    menus_.server->setToolTip(
        plainTip(server ? qt(server->url()) : "Choose the server on which the other engines run"));
    showProblem(server || program ? ""
                                  : "The fractal tree will run alone, since " +
                                        qt(program.error().message) + ".");
}

void MainWindow::showState() {
    const bool running = controller_->isRunning();
    const auto runs = std::as_const(*controller_).runs();
    const results::Trial* trial = running && !runs.empty() ? runs.front().runningTrial() : nullptr;
    menus_.run->setEnabled(!running);
    menus_.load->setEnabled(!running);
    menus_.stop->setEnabled(running);
    data_->setRunUnderWay(running);
    menus_.checkpoint->setEnabled(trial != nullptr && trial->summary.takesCheckpointCommand &&
                                  !trial->summary.liveSettings.empty());
    menus_.exporting->setEnabled(shownView() != nullptr && !shownView()->runs().empty());
    tuning_->follow(trial != nullptr ? &trial->summary : nullptr);

    const double progress = trial != nullptr ? trial->summary.progress : results::absent;
    progress_->setVisible(results::isKnown(progress));
    progress_->setValue(static_cast<int>(std::fmax(progress, 0) * progressSteps));
    if (controller_->isStopping()) {
        status_->setText("Stopping… (Stop again to end it by force)");
    } else if (running) {
        const std::string place = trial != nullptr ? results::sweepProgress(runs.front()) : "";
        status_->setText(trial != nullptr
                             ? qt(labelOf(trial->summary) + ": " + trial->summary.message +
                                  stallUnderWay(*trial) + (place.empty() ? "" : "  ·  " + place))
                             : "Starting…");
    }
}

void MainWindow::open(const std::string& nameOrPath) {
    files_->open(qt(nameOrPath));
}

void MainWindow::startRun() {
    Result<run::Request> request = profiles_->form().request();
    if (request) {
        request->targets = targets_->chosen();
    }
    start(std::move(request));
}

void MainWindow::start(Result<run::Request> request) {
    if (!request || controller_->isRunning()) {
        showProblem("The run did not start: " +
                    (request ? "another is under way" : qt(request.error().message)));
        return;
    }
    if (data_->isBusy()) {
        showProblem("The run did not start: a statement in the Data tab would disturb it");
        return;
    }
    keptStore_ = request->keptStore = data_->storeToKeep();
    showServerAdvice();
    tabs_->setCurrentWidget(live_);
    if (const Status begun = starter_->start(*std::move(request)); !begun) {
        onRunEnded(begun);
    }
}

void MainWindow::savePins(std::int64_t run, std::size_t trial,
                          const std::vector<results::Mark>& pins) {
    inBackground(
        this,
        [=, path = historyPath_]() -> Status {
            return FB_TRY(results::History::open(path)).savePins(run, trial, pins);
        },
        [this](const Status& saved) {
            if (!saved) {
                showProblem("The note was not saved: " + qt(saved.error().message));
            }
        });
    for (const std::span<results::Run> copies : {controller_->runs(), history_->chosen()}) {
        for (results::Run& copy : copies) {
            if (copy.summary.id == run && trial < copy.trials.size()) {
                copy.trials[trial].pins = pins;
            }
        }
    }
    live_->redraw();
    compare_->redraw();
}

void MainWindow::stopAndClose() {
    closesWhenStopped_ = true;
    if (controller_->isRunning()) {
        controller_->stop();
    } else {
        close();
    }
}

void MainWindow::closeEvent(QCloseEvent* event) {
    remembered().setValue("geometry", saveGeometry());
    event->setAccepted(!controller_->isRunning());
    if (controller_->isRunning() && !closesWhenStopped_) {
        openMessage(this, "A run is under way",
                    "Stop the run and close? What it has measured so far is kept.",
                    "Stop and close", [this] { stopAndClose(); });
    }
}

// Another window or a command may have added runs meanwhile.
void MainWindow::changeEvent(QEvent* event) {
    if (event->type() == QEvent::ActivationChange && isActiveWindow()) {
        history_->refresh();
    }
    QMainWindow::changeEvent(event);
}

void MainWindow::onRunEnded(const Status& begun) {
    if (closesWhenStopped_) {
        close();
    }
    if (!begun) {
        status_->setText("Ready");
        showProblem(begun.error().code == ErrorCode::Cancelled ||
                            (starter_->server() && targets::meansLoginFailed(begun.error()))
                        ? ""
                        : "The run did not start: " + qt(begun.error().message));
        return;
    }
    const results::Run& run = controller_->runs().front();
    status_->setText(qt(fmt::format("Run #{} {}", run.summary.id, nameOf(run.summary.state))));
    showProblem(qt(problemOf(run)));
    if (!keptStore_.empty()) {
        data_->openStore(qt(keptStore_));
    }
    history_->refresh();
}

void MainWindow::askForExport() {
    std::vector<results::Run> runs(shownView()->runs().begin(), shownView()->runs().end());
    for (results::Run& run : runs) {
        if (isThinned(run)) {
            const auto load = [&]() -> Result<results::Run> {
                return FB_TRY(results::History::open(historyPath_)).load(run.summary.id);
            };
            Result<results::Run> whole = load();
            if (!whole) {
                showProblem(qt(whole.error().message));
                return;
            }
            run = *std::move(whole);
        }
    }
    connect(opened(new ExportDialog(std::move(runs), shownView()->options(), this)),
            &ExportDialog::exported, status_, &QLabel::setText);
}

} // namespace fernbench::ui
