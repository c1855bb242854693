// The window: it lays out the panels and connects them, and neither measures nor computes.
#pragma once

#include "ui/shell/menus.h"

#include <QMainWindow>

#include <string>

class QLabel;
class QScrollArea;

namespace fernbench::results {
struct RunSummary;
struct TrialSummary;
} // namespace fernbench::results

namespace fernbench::ui {

class FileOpener;
class HistoryPanel;
class LeftoverBanner;
class ProfilePicker;
class RunCommands;
class RunStore;
class RunTabs;
class StatusLine;
class TargetPicker;

class MainWindow final : public QMainWindow {
    Q_OBJECT

public:
    /// `program` is the executable to start as workers.
    MainWindow(const std::string& program, const std::string& historyPath);

    /// A shipped profile's name, or any file that could be dropped on the window.
    void open(const std::string& nameOrPath);
    /// Runs a profile once it has been read.
    void openAndRun(const std::string& profile);
    void startRun();
    /// Without asking. During a run it stays open, and alive, until that has stopped.
    void stopAndClose();

protected:
    void closeEvent(QCloseEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    void buildCentre();
    void connectFolding(QWidget& left);
    void connectForm();
    void connectMenus();
    void connectPanels();

    void askToTune();
    void useSettings(const results::RunSummary& run, const results::TrialSummary& trial);
    void showProblem(const QString& text);

    Menus menus_;
    RunStore* store_;
    RunTabs* tabs_;
    StatusLine* status_;
    RunCommands* commands_;
    QScrollArea* formHost_;
    ProfilePicker* profiles_;
    TargetPicker* targets_;
    FileOpener* files_;
    HistoryPanel* history_;
    LeftoverBanner* leftovers_;
    QLabel* problem_;
    bool closesWhenStopped_ = false;
};

} // namespace fernbench::ui
