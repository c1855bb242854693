// The window's commands, with their menus, shortcuts and tool bar. The window connects them.
#pragma once

#include <QMainWindow>

#include <functional>

namespace fernbench::ui {

struct Menus {
    explicit Menus(QMainWindow& window);

    void buildToolBar(QMainWindow& window, QWidget* profiles, QWidget* targets) const;
    /// Calls `use` with the recent file that the user chooses.
    void onRecentFile(const std::function<void(const QString&)>& use) const;

    QAction* create;
    QAction* open;
    QMenu* recent;
    QAction* edit;
    QAction* optionFile;
    QAction* log;
    QAction* load;
    QAction* import;
    QAction* exporting;
    QAction* quit;
    QAction* run;
    QAction* tune;
    QAction* watch;
    QAction* stop;
    QAction* checkpoint;
    QAction* server;
    QAction* scratch;
    QAction* clean;
    QMenu* history;
    /// Live, Compare and Data.
    QList<QAction*> tabs;
    /// Ticked while the form and the history, or the panel beside the charts, are on show.
    QAction* leftPanel;
    QAction* rightPanel;
    QAction* chartsAlone;
    QAction* dark;
    QAction* manual;
    QAction* about;
};

} // namespace fernbench::ui
