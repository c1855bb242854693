// The window: it connects the panels to the controller, and neither measures nor computes.
#pragma once

#include "engine/base/result.h"
#include "harness/plan/request.h"
#include "ui/shell/menus.h"

#include <QMainWindow>

class QLabel;
class QProgressBar;
class QScrollArea;

namespace fernbench::ui {

class DataView;
class FileOpener;
class HistoryPanel;
class LeftoverBanner;
class ProfilePicker;
class RunController;
class RunStarter;
class RunView;
class TargetPicker;
class TuningBar;

class MainWindow final : public QMainWindow {
    Q_OBJECT

public:
    /// `program` is the executable to start as workers.
    MainWindow(const std::string& program, const std::string& historyPath);

    /// A shipped profile's name, or any file that could be dropped on the window.
    void open(const std::string& nameOrPath);
    void startRun();
    /// Without asking. During a run it stays open, and alive, until that has stopped.
    void stopAndClose();

protected:
    void closeEvent(QCloseEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    void buildCentre();
    void buildStatusBar();
    void connectMenus();
    void connectPanels();

    /// Null on the Data tab.
    RunView* shownView() const;
    void showProblem(const QString& text);
    void showState();
    void showServerAdvice();
    void onRunEnded(const Status& begun);
    void start(Result<run::Request> request);
    void savePins(std::int64_t run, std::size_t trial, const std::vector<results::Mark>& pins);
    void askForExport();

    std::string historyPath_;
    Menus menus_;
    RunController* controller_;
    RunStarter* starter_;
    QScrollArea* formHost_;
    ProfilePicker* profiles_;
    FileOpener* files_;
    TargetPicker* targets_;
    HistoryPanel* history_;
    LeftoverBanner* leftovers_;
    TuningBar* tuning_;
    DataView* data_;
    QTabWidget* tabs_ = nullptr;
    RunView* live_ = nullptr;
    RunView* compare_ = nullptr;
    QLabel* problem_ = nullptr;
    QLabel* status_ = nullptr;
    QProgressBar* progress_ = nullptr;
    std::string keptStore_; ///< Of the run under way.
    bool closesWhenStopped_ = false;
};

} // namespace fernbench::ui
