// Starts, steers and stops runs, and keeps the commands and the status line in step with the one
// under way.
#pragma once

#include "engine/base/result.h"
#include "harness/plan/request.h"
#include "harness/watch/watch.h"

#include <QObject>

class QWidget;

namespace fernbench::ui {

class RunController;
class RunStarter;
class RunStore;
class RunTabs;
class StatusLine;
struct Menus;

class RunCommands final : public QObject {
    Q_OBJECT

public:
    /// `program` is the executable to start as workers.
    RunCommands(QWidget& window, const std::string& program, RunStore& store, const Menus& menus,
                RunTabs& tabs, StatusLine& status);

    RunController& controller() const { return *controller_; }
    RunStarter& starter() const { return *starter_; }

    void start(Result<run::Request> request);
    /// Names the chosen server on its button, and tells if there is none.
    void showServerAdvice();

signals:
    /// Empty if there is none.
    void problemChanged(const QString& text);

private:
    void startWatch(const watch::WatchRequest& request);
    void showState();
    void onRunEnded(const Status& begun);

    RunStore& store_;
    const Menus& menus_;
    RunTabs& tabs_;
    StatusLine& status_;
    RunController* controller_;
    RunStarter* starter_;
    std::string keptStore_; ///< Of the run under way.
};

} // namespace fernbench::ui
