#include "ui/shell/menus.h"

#include "ui/widgets/appearance.h"
#include "ui/widgets/remembered.h"

#include <QLabel>
#include <QMenuBar>
#include <QToolBar>
#include <QToolButton>

namespace fernbench::ui {

Menus::Menus(QMainWindow& window) {
    QMenu* menu = window.menuBar()->addMenu("&File");
    const auto add = [&menu](const char* name, const QString& text, const QKeySequence& keys = {}) {
        QAction* action = menu->addAction(text, keys);
        action->setObjectName(name);
        return action;
    };
    create = add("new", "&New profile from my tables…", QKeySequence::New);
    open = add("open", "&Open profile…", QKeySequence::Open);
    recent = menu->addMenu("Open &recent");
    recent->setObjectName("recent");
    edit = add("edit", "E&dit profile…", {"Ctrl+D"});
    optionFile = add("optionFile", "Take &settings from my.cnf…");
    menu->addSeparator();
    log = add("queryLog", "Re&play a query log…", {"Ctrl+G"});
    load = add("load", "&Load data…", {"Ctrl+L"});
    import = add("import", "&Import a run…", {"Ctrl+I"});
    exporting = add("export", "&Export…", {"Ctrl+E"});
    menu->addSeparator();
    quit = add("quit", "&Quit", {"Ctrl+Q"});

    menu = window.menuBar()->addMenu("&Run");
    run = add("run", "&Run", {"Ctrl+R"});
    tune = add("tune", "&Tune…", {"Ctrl+Shift+T"});
    tune->setToolTip(
        "Searches for better settings than the form's, and confirms them (Ctrl+Shift+T)");
    watch = add("watch", "&Watch a server…", {"Ctrl+Shift+W"});
    stop = add("stop", "&Stop", {"Ctrl+."});
    checkpoint = add("checkpoint", "&Checkpoint now", {"Ctrl+K"});
    checkpoint->setToolTip("Starts a checkpoint of the fractal tree. InnoDB has no such command.");
    menu->addSeparator();
    server = add("server", "Ser&ver…");
    scratch = add("scratch", "Scratch &disk…");
    clean = add("clean", "Find &leftovers…");

    history = window.menuBar()->addMenu("H&istory");

    menu = window.menuBar()->addMenu("&View");
    tabs = {add("showLive", "&Live", {"Ctrl+1"}), add("showCompare", "&Compare", {"Ctrl+2"}),
            add("showData", "D&ata", {"Ctrl+3"})};
    menu->addSeparator();
    leftPanel = add("leftPanel", "&Form and history", {"F9"});
    rightPanel = add("rightPanel", "&Tree, stalls and notes", {"Shift+F9"});
    for (QAction* panel : {leftPanel, rightPanel}) {
        panel->setCheckable(true);
        panel->setChecked(true);
        panel->setIconVisibleInMenu(false);
        panel->setIcon(iconOf(panel == leftPanel ? Glyph::LeftPanel : Glyph::RightPanel,
                              QColor(128, 138, 145)));
        panel->setToolTip(QString("%1: fold or unfold (%2)")
                              .arg(panel->iconText(), panel->shortcut().toString()));
    }
    chartsAlone = add("chartsAlone", "Fold or unfold &both", {"F11"});
    menu->addSeparator();
    dark = add("dark", "&Dark theme");
    dark->setCheckable(true);
    dark->setChecked(currentTheme().isDark);

    menu = window.menuBar()->addMenu("&Help");
    manual = add("manual", "&Manual", QKeySequence::HelpContents);
    about = add("about", "&About Fernbench");
}

void Menus::buildToolBar(QMainWindow& window, QWidget* profiles, QWidget* targets) const {
    QToolBar* bar = window.addToolBar("Run");
    bar->setMovable(false);
    bar->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    bar->setIconSize({12, 12});
    auto* label = new QLabel("&Profile");
    label->setBuddy(profiles);
    bar->addWidget(label);
    bar->addWidget(profiles);
    bar->addSeparator();
    bar->addWidget(new QLabel("Targets"));
    bar->addWidget(targets);
    bar->addAction(server);
    bar->addSeparator();
    run->setIcon(iconOf(Glyph::Run, Qt::white));
    tune->setIconText(" Tune…");
    tune->setIcon(iconOf(Glyph::Tune, currentTheme().accent));
    stop->setIcon(iconOf(Glyph::Stop, currentTheme().alarm));
    for (QAction* action : {run, tune, stop, checkpoint}) {
        action->setIconVisibleInMenu(false);
        bar->addAction(action);
    }
    bar->widgetForAction(run)->setObjectName("runButton");
    bar->widgetForAction(tune)->setObjectName("tuneButton");
    auto* spacer = new QWidget;
    spacer->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    bar->addWidget(spacer);
    bar->addAction(exporting);
    for (QAction* panel : {leftPanel, rightPanel}) {
        auto* button = new QToolButton;
        button->setDefaultAction(panel);
        button->setIconSize({17, 17});
        button->setProperty("fold", true);
        button->setFocusPolicy(Qt::TabFocus);
        bar->addWidget(button);
    }
    for (QAction* action : {server, run, tune, stop, checkpoint, exporting}) {
        bar->widgetForAction(action)->setFocusPolicy(Qt::TabFocus);
    }
}

void Menus::onRecentFile(const std::function<void(const QString&)>& use) const {
    QObject::connect(recent, &QMenu::aboutToShow, [menu = recent, use] {
        menu->clear();
        for (const QString& path : recentFiles()) {
            menu->addAction(QString(path).replace('&', "&&"), menu, [use, path] { use(path); });
        }
        if (menu->isEmpty()) {
            menu->addAction("No files yet")->setEnabled(false);
        }
    });
}

} // namespace fernbench::ui
