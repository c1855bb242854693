#include "ui/setup/run_starter.h"

#include "charts/figure/lettering.h"
#include "harness/workspace/preferences.h"
#include "ui/setup/briefing_dialog.h"
#include "ui/setup/server_dialog.h"
#include "ui/setup/watch_dialog.h"
#include "ui/widgets/remembered.h"
#include "ui/widgets/widgets.h"

#include <QInputDialog>

#include <algorithm>

namespace fernbench::ui {

RunStarter::RunStarter(QWidget& window, RunController& controller)
    : QObject(&window), window_(window), controller_(controller) {
    const QString name = remembered().value("server").toString();
    if (const auto preferences = run::Preferences::load();
        preferences && preferences->servers.contains(name.toStdString())) {
        server_ = preferences->servers.at(name.toStdString());
        serverName_ = name;
    }
    connect(&controller, &RunController::briefed, this, &RunStarter::review);
    connect(&controller, &RunController::ended, this, [this](const Status& begun) {
        if (std::exchange(startsAgain_, false)) {
            // Later, so that the others who hear of this end do not take it for that of the new
            // run.
            QMetaObject::invokeMethod(
                this, [this] { controller_.start(last_); }, Qt::QueuedConnection);
        } else if (!begun && asksForPassword(begun.error())) {
            askForPassword();
        }
    });
}

void RunStarter::askForServer(const workload::Settings& settings) {
    ServerDialog* dialog = opened(new ServerDialog(server_, settings, &window_));
    connect(dialog, &QDialog::accepted, this,
            [this, dialog] { choose(dialog->server(), dialog->savedName()); });
    connect(dialog, &ServerDialog::forgotten, this, &RunStarter::forget);
}

void RunStarter::askToWatch() {
    const WatchDialog* dialog =
        opened(new WatchDialog(lastWatch_ ? lastWatch_->server : server_, &window_));
    connect(dialog, &WatchDialog::chosen, this, &RunStarter::watchWanted);
    connect(dialog, &WatchDialog::forgotten, this, &RunStarter::forget);
}

void RunStarter::startWatch(const watch::WatchRequest& request) {
    lastWatch_ = request;
    isWatching_ = true;
    controller_.start(request);
}

void RunStarter::forget(const QString& name) {
    if (name == serverName_) {
        choose(std::nullopt, {});
    }
}

void RunStarter::choose(const std::optional<targets::ServerAddress>& server, const QString& name) {
    server_ = server;
    serverName_ = name;
    remembered().setValue("server", name);
    emit serverChanged();
}

Status RunStarter::start(run::Request request) {
    request.server = request.tuning ? std::nullopt : server_;
    request.scratchRoot = run::ScratchFolder::defaultRoot(FB_TRY(run::Preferences::load()).scratch);
    last_ = request;
    isWatching_ = false;
    controller_.start(std::move(request));
    return {};
}

void RunStarter::noteAsSeen(const std::vector<std::string>& coverage) {
    seenCoverage_.insert(coverage.begin(), coverage.end());
}

void RunStarter::review(run::Briefing briefing) {
    const std::vector<std::string> lines = briefing.foreignLines;
    if (briefing.schemaNotice.empty() && agreed_.contains(lines)) {
        briefing.foreignLines.clear();
    }
    if (briefing.schemaNotice.empty() && briefing.warnings.empty() &&
        briefing.foreignLines.empty() && !briefing.shortSweep &&
        std::ranges::all_of(briefing.coverage, [this](const std::string& line) {
            return seenCoverage_.contains(line);
        })) {
        controller_.answer(true);
        return;
    }
    BriefingDialog* dialog =
        opened(new BriefingDialog(briefing, last_.tuning.has_value(), &window_));
    connect(&controller_, &RunController::ended, dialog, &QObject::deleteLater);
    connect(
        dialog, &QDialog::finished, this,
        [this, lines, coverage = briefing.coverage, tooShort = briefing.shortSweep](int result) {
            if (result != QDialog::Rejected) {
                agreed_.insert(lines);
                noteAsSeen(coverage);
            }
            if (result == BriefingDialog::lengthened) {
                last_.experiment.rows.clear();
                last_.experiment.duration = tooShort->length;
                startsAgain_ = true;
                emit lengthened(last_.experiment);
            }
            controller_.answer(result == QDialog::Accepted);
        });
}

bool RunStarter::asksForPassword(const Error& error) const {
    return (isWatching_ || server_) && error.kind == ErrorKind::LoginFailed;
}

void RunStarter::askForPassword() {
    const targets::ServerAddress& refused = isWatching_ ? lastWatch_->server : *server_;
    auto* dialog = new QInputDialog(&window_);
    dialog->setWindowTitle("Password");
    dialog->setLabelText(
        plainTip((refused.password.empty() ? "The password for "
                                           : "That password was refused. Another for ") +
                 charts::qt(refused.url()) + "\nIt is kept until this window closes."));
    dialog->setTextEchoMode(QLineEdit::Password);
    connect(opened(dialog), &QInputDialog::textValueSelected, this,
            [this](const QString& password) {
                if (isWatching_) {
                    lastWatch_->server.password = password.toStdString();
                    controller_.start(*lastWatch_);
                    return;
                }
                server_->password = password.toStdString();
                last_.server = server_;
                controller_.start(last_);
            });
}

} // namespace fernbench::ui
