#include "ui/results/side_panel.h"

#include "engine/base/text.h"
#include "harness/results/analysis/findings.h"
#include "harness/results/analysis/notes.h"
#include "harness/results/tables/setup_tables.h"
#include "ui/results/chart_panel.h"
#include "ui/results/stall_panel.h"
#include "ui/results/tree_panel.h"

#include <QTabBar>

namespace fernbench::ui {

namespace {

enum SidePage { TreePage, StallPage, NotePage };

} // namespace

SidePanel::SidePanel(ViewState& state, ChartPanel& charts)
    : state_(state), charts_(charts), tree_(new TreePanel(state)), stalls_(new StallPanel(state)),
      notes_(plainLabel(Tone::Normal)) {
    notes_->setObjectName("notes");
    setObjectName("side");
    addTab(tree_, "Tree");
    addTab(stalls_, "Stalls");
    addTab(scrollingColumn("Notes", {notes_}), "Notes");
    setMinimumWidth(270);
    connect(this, &QTabWidget::currentChanged, this, &SidePanel::redrawPage);
    connect(stalls_, &StallPanel::chosen, &charts, &ChartPanel::showStall);
}

void SidePanel::redraw(const std::vector<std::string>& findings) {
    const std::span<const results::Run> runs = state_.runs();
    const std::string phase = state_.options().phase;
    double stalls = 0;
    for (const results::Entry& entry : results::entriesOf(runs)) {
        stalls += entry.phase(phase) != nullptr ? std::fmax(entry.phase(phase)->stalls, 0) : 0;
    }
    std::vector<std::string> notes = results::notesOf(runs, results::Reader::Window);
    setTabText(StallPage, stalls > 0 ? "Stalls (" + charts::qt(results::formatExactly(stalls)) + ")"
                                     : "Stalls");
    setTabText(NotePage,
               findings.empty() ? QString("Notes (%1)").arg(notes.size()) : "Findings and notes");
    if (const std::vector<std::string> differences = results::differences(runs);
        !differences.empty()) {
        notes.insert(notes.begin(), "What differs:\n" + join(differences, "\n"));
    }
    notes.insert(notes.begin(), findings.begin(), findings.end());
    showText(*notes_, charts::joined(notes, "\n\n"));
    shareWidth();
    followProgress(!findings.empty());
    if (const bool areWatches = results::areWatches(runs); // They have no tree.
        std::exchange(wereWatches_, areWatches) != areWatches && !isLarge_ &&
        currentIndex() == (areWatches ? TreePage : StallPage)) {
        setCurrentIndex(areWatches ? StallPage : TreePage);
    }
    redrawPage();
}

void SidePanel::followProgress(bool hasFindings) {
    const results::State state = state_.runs().front().summary.state;
    const bool isRunning = state_.shelf() == Shelf::Live && state == results::State::Running;
    if (std::exchange(wasRunning_, isRunning) == isRunning) {
        return;
    }
    if (isRunning) {
        if (std::exchange(hasTurnedPage_, false) && currentIndex() == NotePage) {
            setCurrentIndex(TreePage);
        }
    } else if (state == results::State::Finished && hasFindings && currentIndex() == TreePage &&
               !isLarge_ && !state_.pinned()) {
        hasTurnedPage_ = true;
        setCurrentIndex(NotePage);
    }
}

void SidePanel::setVisible(bool isVisible) {
    QTabWidget::setVisible(isVisible);
    isFolded_ = !isVisible;
    shareWidth();
}

void SidePanel::shareWidth() {
    const bool isLarge = !isFolded_ && state_.options().view == charts::View::Tree;
    if (std::exchange(isLarge_, isLarge) == isLarge) {
        return;
    }
    charts_.setVisible(!isLarge);
    tabBar()->setVisible(!isLarge);
    if (isLarge) {
        setCurrentIndex(TreePage);
    }
}

void SidePanel::redrawPage() {
    if (currentIndex() == TreePage) {
        tree_->redraw();
    } else if (currentIndex() == StallPage) {
        stalls_->redraw();
    }
}

} // namespace fernbench::ui
