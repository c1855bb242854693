// The window: it connects the panels to the controller, and neither measures nor computes.
#pragma once

#include "harness/run/request.h"
#include "harness/targets/mysql/server_address.h"
#include "harness/workload/experiment.h"

#include <QMainWindow>

#include <optional>

class QLabel;
class QProgressBar;
class QScrollArea;

namespace fernbench::ui {

class HistoryPanel;
class ProfilePicker;
class RunController;
class RunView;
class TargetPicker;
class TuningBar;

class MainWindow final : public QMainWindow {
    Q_OBJECT

public:
    /// `program` is the executable to start as workers.
    MainWindow(const std::string& program, const std::string& historyPath);

    /// A shipped name, or a file.
    Status openProfile(const std::string& nameOrPath);
    void startRun();

protected:
    /// During a run it stays open, and alive, until that has stopped.
    void closeEvent(QCloseEvent* event) override;

private:
    void buildCentre();
    void buildMenus();
    void buildToolBar();

    RunView& shownView() const;
    void showProblem(const QString& text);
    void showState();
    void showServerAdvice();
    void onRunEnded(const QString& problem);

    void askForProfile();
    void showProfile(const QString& path);
    void editProfile(const workload::Experiment& start);
    void askForOptionFile();
    void askForData();
    void askForServer();
    void askForExport();
    void askForImport();
    void start(Result<run::Request> request);
    void savePins(std::int64_t run, std::size_t trial, const std::vector<results::Mark>& pins);
    void askForFile(const QString& title, const QString& filter,
                    const std::function<void(const QString&)>& use);
    void setDark(bool dark);

    RunController* controller_;
    std::string historyPath_;
    QScrollArea* formHost_;
    ProfilePicker* profiles_;
    HistoryPanel* history_;
    QTabWidget* tabs_ = nullptr;
    RunView* live_ = nullptr;
    RunView* compare_ = nullptr;
    QLabel* problem_ = nullptr;
    QLabel* status_ = nullptr;
    QProgressBar* progress_ = nullptr;
    TargetPicker* targets_ = nullptr;
    TuningBar* tuning_ = nullptr;
    std::optional<targets::ServerAddress> server_;

    bool closesWhenStopped_ = false;
    QAction* run_ = nullptr;
    QAction* stop_ = nullptr;
    QAction* checkpoint_ = nullptr;
    QAction* load_ = nullptr;
    QAction* export_ = nullptr;
    QAction* chooseServer_ = nullptr;
};

} // namespace fernbench::ui
