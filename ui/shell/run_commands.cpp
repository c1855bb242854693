#include "ui/shell/run_commands.h"

#include "charts/figure/lettering.h"
#include "harness/results/analysis/entries.h"
#include "harness/results/analysis/notes.h"
#include "harness/targets/mysql/private_server.h"
#include "ui/data/data_view.h"
#include "ui/model/plain_tip.h"
#include "ui/model/run_controller.h"
#include "ui/setup/run_starter.h"
#include "ui/shell/change_bar.h"
#include "ui/shell/menus.h"
#include "ui/shell/run_tabs.h"
#include "ui/shell/status_line.h"
#include "ui/widgets/widgets.h"

#include <QAction>

namespace fernbench::ui {

namespace {

using charts::qt;

/// Why it went wrong, or else what a stop left undone, such as dropping a schema.
std::string problemOf(const results::Run& run) {
    if (run.wentWrong()) {
        return results::whyFailed(run, results::Reader::Window);
    }
    if (run.summary.tuning && run.summary.state == results::State::Finished) {
        return {}; // A trial that the disk stopped is one of its data points.
    }
    std::string problem;
    for (const results::Trial& trial : run.trials) {
        if (const results::TrialSummary& one = trial.summary;
            one.state == results::State::Stopped && one.wallSeconds > 0 && !one.message.empty()) {
            problem = labelOf(one) + " was stopped, and " +
                      results::worded(one.message, results::Reader::Window);
        }
    }
    return problem;
}

} // namespace

RunCommands::RunCommands(QWidget& window, const std::string& program, RunStore& store,
                         const Menus& menus, RunTabs& tabs, StatusLine& status)
    : QObject(&window), store_(store), menus_(menus), tabs_(tabs), status_(status),
      controller_(new RunController(program, store, this)),
      starter_(new RunStarter(window, *controller_)) {
    connect(menus.stop, &QAction::triggered, controller_, &RunController::stop);
    connect(menus.checkpoint, &QAction::triggered, controller_, &RunController::requestCheckpoint);
    connect(&tabs.changes(), &ChangeBar::changeWanted, controller_, &RunController::change);
    connect(&tabs, &RunTabs::resumeWanted, this, &RunCommands::start);
    connect(controller_, &RunController::changed, this, &RunCommands::showState);
    connect(controller_, &RunController::ended, this, &RunCommands::onRunEnded);
    connect(starter_, &RunStarter::serverChanged, this, &RunCommands::showServerAdvice);
    connect(menus.watch, &QAction::triggered, starter_, &RunStarter::askToWatch);
    connect(starter_, &RunStarter::watchWanted, this, &RunCommands::startWatch);
    showState();
}

void RunCommands::startWatch(const watch::WatchRequest& request) {
    keptStore_.clear();
    emit problemChanged({});
    tabs_.showLive();
    starter_->startWatch(request);
}

void RunCommands::start(Result<run::Request> request) {
    if (!request || controller_->isRunning()) {
        emit problemChanged(
            "The run did not start: " +
            (request ? "another is under way" : inWindowWords(request.error().message)));
        return;
    }
    if (tabs_.dataView().isBusy()) {
        emit problemChanged("The run did not start: a statement in the Data tab would disturb it");
        return;
    }
    keptStore_ = request->keptStore = request->tuning ? "" : tabs_.dataView().storeToKeep();
    showServerAdvice();
    tabs_.showLive();
    if (const Status begun = starter_->start(*std::move(request)); !begun) {
        onRunEnded(begun);
    }
}

void RunCommands::showServerAdvice() {
    const auto program = targets::PrivateServer::findServerProgram();
    const auto& server = starter_->server();
    const QString name =
        starter_->serverName().isEmpty() ? "yours" : starter_->serverName().left(16);
    menus_.server->setIconText("Server: " + (server ? name : (program ? "private" : "none")));
    menus_.server->setToolTip(
        plainTip(server ? qt(server->url()) : "Choose the server on which the other engines run"));
    emit problemChanged(server || program ? ""
                                          : "The fractal tree will run alone, since " +
                                                qt(program.error().message) + ".");
}

void RunCommands::showState() {
    const bool running = controller_->isRunning();
    const std::span<const results::Run> live = store_.runs(Shelf::Live);
    const results::Run* run =
        running && !live.empty() && live.front().summary.state == results::State::Running
            ? &live.front()
            : nullptr;
    const results::Trial* trial = run != nullptr ? run->runningTrial() : nullptr;
    // The tuner's trials must be what it asked for.
    const bool isTuning = run != nullptr && run->summary.tuning;
    const results::TrialSummary* steered =
        trial != nullptr && !isTuning ? &trial->summary : nullptr;
    menus_.run->setEnabled(!running);
    menus_.tune->setEnabled(!running);
    menus_.load->setEnabled(!running);
    menus_.watch->setEnabled(!running);
    menus_.stop->setEnabled(running);
    menus_.checkpoint->setEnabled(steered != nullptr && steered->takesCheckpointCommand &&
                                  !steered->liveSettings.empty());
    tabs_.dataView().setRunUnderWay(running);
    tabs_.changes().follow(steered);
    status_.showProgress(run);
    if (controller_->isStopping()) {
        status_.tell("Stopping… (Stop again to end it by force)");
    } else if (const double share = controller_->shareRead(); results::isKnown(share)) {
        status_.tell("Reading the files, to check them before the run… (Stop cancels it)");
        status_.showShare(share);
    } else if (running && trial == nullptr && !isTuning) {
        status_.tell("Starting…");
    }
}

void RunCommands::onRunEnded(const Status& begun) {
    if (!begun) {
        status_.tell("Ready");
        emit problemChanged(begun.error().code == ErrorCode::Cancelled ||
                                    starter_->asksForPassword(begun.error())
                                ? ""
                                : "The run did not start: " + inWindowWords(begun.error().message));
        return;
    }
    for (const results::Run& run : store_.runs(Shelf::Live)) {
        status_.tell(
            qt(fmt::format("Run #{} {}{}", run.summary.id, nameOf(run.summary.state),
                           run.summary.replay && !run.summary.tuning && !run.wentWrong()
                               ? ". The view “Classes side by side” compares its statements."
                               : "")));
        emit problemChanged(qt(problemOf(run)));
    }
    if (!keptStore_.empty()) {
        tabs_.dataView().openStore(qt(keptStore_));
    }
    store_.refresh();
}

} // namespace fernbench::ui
