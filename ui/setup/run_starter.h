// What stands between pressing Run and the first trial, or before a watch: the server, its
// password, and the user's consent.
#pragma once

#include "harness/plan/briefing.h"
#include "ui/model/run_controller.h"

#include <QObject>

#include <set>

namespace fernbench::ui {

class RunStarter final : public QObject {
    Q_OBJECT

public:
    /// It begins with the saved server that was last chosen.
    RunStarter(QWidget& window, RunController& controller);

    /// Empty for the private server.
    const std::optional<targets::ServerAddress>& server() const { return server_; }
    const QString& serverName() const { return serverName_; }

    /// A test of the server compares it with these settings.
    void askForServer(const workload::Settings& settings);
    /// On the chosen server and scratch disk. Only the private server is tuned.
    Status start(run::Request request);
    /// A run does not stop to show these lines of a briefing's coverage again.
    void noteAsSeen(const std::vector<std::string>& coverage);
    /// Ends in `watchWanted`, unless the user cancels.
    void askToWatch();
    void startWatch(const watch::WatchRequest& request);
    /// Whether it answers this failure to start by asking for a password.
    bool asksForPassword(const Error& error) const;

signals:
    void serverChanged();
    void watchWanted(const fernbench::watch::WatchRequest& request);
    /// The user has taken a longer duration for the run that is about to start.
    void lengthened(const fernbench::workload::Experiment& experiment);

private:
    void review(run::Briefing briefing);
    void choose(const std::optional<targets::ServerAddress>& server, const QString& name);
    void forget(const QString& name);
    void askForPassword();

    QWidget& window_;
    RunController& controller_;
    std::optional<targets::ServerAddress> server_;
    QString serverName_;
    run::Request last_;
    std::optional<watch::WatchRequest> lastWatch_;
    bool isWatching_ = false;  ///< A watch was started later than `last_`.
    bool startsAgain_ = false; ///< With `last_`, once the run that was briefed has ended.
    std::set<std::vector<std::string>> agreed_; ///< Foreign lines.
    std::set<std::string> seenCoverage_;
};

} // namespace fernbench::ui
