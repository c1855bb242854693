#include "ui/main_window.h"

#include "charts/export/export.h"
#include "harness/results/analysis/time_left.h"
#include "harness/run/importing.h"
#include "harness/targets/mysql/private_server.h"
#include "harness/workload/files/option_file.h"
#include "ui/background.h"
#include "ui/editor/profile_editor.h"
#include "ui/export_dialog.h"
#include "ui/history_panel.h"
#include "ui/load_dialog.h"
#include "ui/profile_picker.h"
#include "ui/run_controller.h"
#include "ui/run_view.h"
#include "ui/server_dialog.h"
#include "ui/target_picker.h"
#include "ui/tuning_bar.h"

#include <QCloseEvent>
#include <QMenuBar>
#include <QMessageBox>
#include <QProgressBar>
#include <QScreen>
#include <QScrollArea>
#include <QSplitter>
#include <QStatusBar>
#include <QToolBar>
#include <QToolButton>
#include <QVBoxLayout>

namespace fernbench::ui {
namespace {

using charts::qt;
using results::State;

constexpr int progressSteps = 1000;

} // namespace

MainWindow::MainWindow(const std::string& program, const std::string& historyPath)
    : controller_(new RunController(program, historyPath, this)), historyPath_(historyPath),
      formHost_(new QScrollArea), profiles_(new ProfilePicker(*formHost_)),
      history_(new HistoryPanel(historyPath)) {
    setWindowTitle("Fernbench");
    setWindowIcon(iconOf(Glyph::Fern, charts::Theme::light().accent));
    setContextMenuPolicy(Qt::NoContextMenu);
    buildCentre();
    buildMenus();
    buildToolBar();
    resize(QSize(1500, 940).boundedTo(screen()->availableSize()));

    connect(controller_, &RunController::changed, this, [this] {
        live_->setRuns(controller_->runs());
        showState();
    });
    connect(controller_, &RunController::ended, this, &MainWindow::onRunEnded);
    connect(history_, &HistoryPanel::failed, this, &MainWindow::showProblem);
    connect(history_, &HistoryPanel::chosenChanged, this, [this] {
        compare_->setRuns(history_->chosen());
        tabs_->setCurrentWidget(compare_);
        showState();
    });
    connect(history_, &HistoryPanel::repeatWanted, this,
            [this](const results::RunSummary& run) { start(run::Request::of(run)); });
    connect(tuning_, &TuningBar::changeWanted, controller_, &RunController::change);
    for (RunView* view : {live_, compare_}) {
        connect(view, &RunView::pinsChanged, this, &MainWindow::savePins);
    }
    connect(tabs_, &QTabWidget::currentChanged, this, &MainWindow::showState);
    history_->refresh();
    showServerAdvice();
    showState();
}

void MainWindow::buildCentre() {
    formHost_->setFrameShape(QFrame::NoFrame);
    formHost_->setWidgetResizable(true);
    formHost_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    formHost_->setMinimumWidth(270);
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
    problem_ = plainLabel(Tone::Problem);
    problem_->setObjectName("problem");
    auto* middle = new QWidget;
    auto* column = new QVBoxLayout(middle);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(problem_);
    column->addWidget(tabs_, 1);
    tuning_ = new TuningBar;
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

    status_ = plainLabel(Tone::Normal, "Ready");
    status_->setObjectName("status");
    status_->setWordWrap(false);
    status_->setIndent(10);
    status_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    progress_ = new QProgressBar;
    progress_->setRange(0, progressSteps);
    progress_->setTextVisible(false);
    progress_->setFixedWidth(260);
    statusBar()->addWidget(status_, 1);
    statusBar()->addPermanentWidget(progress_);
}

void MainWindow::buildMenus() {
    const auto add = [this](QMenu* menu, const char* name, const QString& text,
                            const QKeySequence& keys, auto slot) {
        QAction* action = menu->addAction(text, keys, this, slot);
        action->setObjectName(name);
        return action;
    };
    QMenu* file = menuBar()->addMenu("&File");
    add(file, "new", "&New profile from my tables…", QKeySequence::New,
        [this] { editProfile({}); });
    add(file, "open", "&Open profile…", QKeySequence::Open, &MainWindow::askForProfile);
    add(file, "edit", "E&dit profile…", {"Ctrl+D"},
        [this] { editProfile(profiles_->form().experiment()); });
    add(file, "optionFile", "Take &settings from my.cnf…", {}, &MainWindow::askForOptionFile);
    file->addSeparator();
    load_ = add(file, "load", "&Load data…", {"Ctrl+L"}, &MainWindow::askForData);
    add(file, "import", "&Import a run…", {"Ctrl+I"}, &MainWindow::askForImport);
    export_ = add(file, "export", "&Export…", {"Ctrl+E"}, &MainWindow::askForExport);
    file->addSeparator();
    add(file, "quit", "&Quit", {"Ctrl+Q"}, &QWidget::close);

    QMenu* running = menuBar()->addMenu("&Run");
    run_ = add(running, "run", "&Run", {"Ctrl+R"}, &MainWindow::startRun);
    stop_ = add(running, "stop", "&Stop", {"Ctrl+."}, [this] { controller_->stop(); });
    checkpoint_ = add(running, "checkpoint", "&Checkpoint now", {"Ctrl+K"},
                      [this] { controller_->requestCheckpoint(); });
    checkpoint_->setToolTip("Starts a checkpoint of the fractal tree. InnoDB has no such command.");
    running->addSeparator();
    chooseServer_ = add(running, "server", "Ser&ver…", {}, &MainWindow::askForServer);

    QAction* dark =
        add(menuBar()->addMenu("&View"), "dark", "&Dark theme", {}, &MainWindow::setDark);
    dark->setCheckable(true);
    dark->setChecked(currentTheme().isDark);
}

void MainWindow::buildToolBar() {
    QToolBar* bar = addToolBar("Run");
    bar->setMovable(false);
    bar->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    bar->setIconSize({12, 12});
    bar->addWidget(new QLabel("Profile"));
    bar->addWidget(profiles_);
    bar->addSeparator();
    bar->addWidget(new QLabel("Targets"));
    targets_ = new TargetPicker;
    bar->addWidget(targets_);
    bar->addAction(chooseServer_);
    bar->addSeparator();
    run_->setIcon(iconOf(Glyph::Run, Qt::white));
    stop_->setIcon(iconOf(Glyph::Stop, currentTheme().alarm));
    for (QAction* action : {run_, stop_, checkpoint_}) {
        action->setIconVisibleInMenu(false);
        bar->addAction(action);
    }
    bar->widgetForAction(run_)->setObjectName("runButton");
    auto* spacer = new QWidget;
    spacer->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    bar->addWidget(spacer);
    bar->addAction(export_);
}

RunView& MainWindow::shownView() const {
    return tabs_->currentWidget() == live_ ? *live_ : *compare_;
}

void MainWindow::showProblem(const QString& text) {
    showText(*problem_, text);
}

void MainWindow::showServerAdvice() {
    const auto program = targets::PrivateServer::findServerProgram();
    chooseServer_->setIconText(server_ ? "Server: yours"
                                       : (program ? "Server: private" : "Server: none"));
    chooseServer_->setToolTip(plainTip(
        server_ ? qt(server_->url()) : "Choose the server on which the other engines run"));
    showProblem(server_ || program ? ""
                                   : "The fractal tree will run alone, since " +
                                         qt(program.error().message) + ".");
}

void MainWindow::showState() {
    const bool running = controller_->isRunning();
    const auto runs = std::as_const(*controller_).runs();
    const results::Trial* trial = running && !runs.empty() ? runs.front().runningTrial() : nullptr;
    run_->setEnabled(!running);
    load_->setEnabled(!running);
    stop_->setEnabled(running);
    checkpoint_->setEnabled(trial != nullptr && trial->summary.takesCheckpointCommand &&
                            !trial->summary.liveSettings.empty());
    export_->setEnabled(!shownView().runs().empty());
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
                                  (place.empty() ? "" : "  ·  " + place))
                             : "Starting…");
    }
}

Status MainWindow::openProfile(const std::string& nameOrPath) {
    return profiles_->open(FB_TRY(workload::findProfile(nameOrPath)));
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
    request->server = server_;
    showServerAdvice();
    tabs_->setCurrentWidget(live_);
    controller_->start(*std::move(request));
}

void MainWindow::savePins(std::int64_t run, std::size_t trial,
                          const std::vector<results::Mark>& pins) {
    const auto save = [&]() -> Status {
        return FB_TRY(results::History::open(historyPath_)).savePins(run, trial, pins);
    };
    if (const Status saved = save(); !saved) {
        showProblem(qt(saved.error().message));
        return;
    }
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

void MainWindow::closeEvent(QCloseEvent* event) {
    if (controller_->isRunning()) {
        closesWhenStopped_ = true;
        controller_->stop();
        event->ignore();
    }
}

void MainWindow::onRunEnded(const QString& problem) {
    if (closesWhenStopped_) {
        close();
    }
    if (!problem.isEmpty()) {
        status_->setText("Ready");
        showProblem("The run did not start: " + problem);
        return;
    }
    const results::Run& run = controller_->runs().front();
    status_->setText(qt(fmt::format("Run #{} {}", run.summary.id, nameOf(run.summary.state))));
    if (run.summary.state == State::Failed) {
        showProblem(qt(results::whyFailed(run)));
    }
    history_->refresh();
}

void MainWindow::askForFile(const QString& title, const QString& filter,
                            const std::function<void(const QString&)>& use) {
    auto* dialog = new QFileDialog(this, title, {}, filter + ";;All files (*)");
    dialog->setFileMode(QFileDialog::ExistingFile);
    connect(opened(dialog), &QFileDialog::fileSelected, this, use);
}

void MainWindow::askForProfile() {
    askForFile("Open profile", "Profiles (*.toml *.sql *.properties workload*)",
               [this](const QString& path) { showProfile(path); });
}

void MainWindow::askForImport() {
    askForFile("Import a run", "Bundles and sysbench logs (*.fernrun *.log *.txt *.out *.gz)",
               [this](const QString& path) {
                   using Ids = Result<std::vector<std::int64_t>>;
                   const auto read = [history = historyPath_, file = path.toStdString()]() -> Ids {
                       results::History open = FB_TRY(results::History::open(history));
                       return run::importFile(file, open);
                   };
                   inBackground(this, read, [this](const Ids& ids) {
                       showProblem(ids ? "" : qt(ids.error().message));
                       history_->refresh(ids.value_or(std::vector<std::int64_t>()));
                   });
               });
}

void MainWindow::showProfile(const QString& path) {
    const Status status = openProfile(path.toStdString());
    showProblem(status ? "" : qt(status.error().message));
}

void MainWindow::editProfile(const workload::Experiment& start) {
    connect(opened(new ProfileEditor(start, this)), &ProfileEditor::saved, this,
            &MainWindow::showProfile);
}

void MainWindow::askForOptionFile() {
    askForFile("Take settings", "Option files (*.cnf *.ini)", [this](const QString& path) {
        const auto taken = workload::readOptionFile(path.toStdString(), !server_);
        showProblem(taken ? "" : qt(taken.error().message));
        if (taken) {
            profiles_->form().take(taken->changes);
            auto* report = new QMessageBox(QMessageBox::Information, "Settings taken", {},
                                           QMessageBox::Ok, this);
            report->setTextFormat(Qt::PlainText);
            report->setText(qt(taken->describe()));
            opened(report);
        }
    });
}

void MainWindow::askForData() {
    connect(opened(new LoadDialog(this)), &LoadDialog::ready, this,
            [this](const workload::ProfileSource& source, const std::string& file) {
                auto changes = profiles_->form().experiment().changes;
                std::erase_if(changes, [](const auto& change) {
                    return !workload::Settings::isSetting(change.first);
                });
                if (const Status status = profiles_->open(source, file); status) {
                    profiles_->form().take(changes);
                    startRun();
                } else {
                    showProblem(qt(status.error().message));
                }
            });
}

void MainWindow::askForServer() {
    ServerDialog* dialog = opened(new ServerDialog(server_, this));
    connect(dialog, &QDialog::accepted, this, [this, dialog] {
        server_ = dialog->server();
        showServerAdvice();
    });
}

void MainWindow::askForExport() {
    connect(opened(new ExportDialog(shownView().runs(), shownView().options(), this)),
            &ExportDialog::exported, status_, &QLabel::setText);
}

void MainWindow::setDark(bool dark) {
    applyTheme(dark);
    live_->redraw();
    compare_->redraw();
}

} // namespace fernbench::ui
