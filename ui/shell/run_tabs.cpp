#include "ui/shell/run_tabs.h"

#include "ui/data/data_view.h"
#include "ui/results/answer_page.h"
#include "ui/results/export_dialog.h"
#include "ui/results/run_view.h"
#include "ui/shell/change_bar.h"
#include "ui/widgets/widgets.h"

#include <QTabBar>

namespace fernbench::ui {

RunTabs::RunTabs(RunStore& store)
    : store_(store),
      live_(new RunView(
          store, Shelf::Live, "Press Run",
          "The chosen targets take the same workload in turn, and each is drawn here as it goes.\n"
          "Or press Tune, to have better settings found for you.\n"
          "To run your own application's statements, drop its slow log and a dump here.")),
      compare_(new RunView(
          store, Shelf::Chosen, "Nothing to compare yet",
          "Tick runs in the history, or import a bundle or a sysbench log from the File menu.")),
      data_(new DataView), changes_(new ChangeBar) {
    live_->setObjectName("live");
    compare_->setObjectName("compare");
    addTab(live_, "Live");
    addTab(compare_, "Compare");
    addTab(data_, "Data");
    tabBar()->setAccessibleName("Views");
    setCornerWidget(changes_);
    for (const RunView* view : {live_, compare_}) {
        connect(&view->answer(), &AnswerPage::resumeWanted, this, &RunTabs::resumeWanted);
        connect(&view->answer(), &AnswerPage::told, this, &RunTabs::exported);
        connect(&view->answer(), &AnswerPage::reportWanted, this, [this] { askForExport(true); });
    }
    connect(&store, &RunStore::chosenLoaded, this, [this] { setCurrentWidget(compare_); });
    connect(&store, &RunStore::runsChanged, this, &RunTabs::shownChanged);
    connect(this, &QTabWidget::currentChanged, this, &RunTabs::shownChanged);
}

void RunTabs::showLive() {
    setCurrentWidget(live_);
}

void RunTabs::showStore(const QString& folder) {
    setCurrentWidget(data_);
    data_->openStore(folder);
}

void RunTabs::redraw() {
    live_->redraw();
    compare_->redraw();
}

void RunTabs::showSidePanels(bool areShown) {
    for (const RunView* view : {live_, compare_}) {
        view->findChild<QWidget*>("side")->setVisible(areShown);
    }
    redraw();
}

RunView* RunTabs::shownView() const {
    return qobject_cast<RunView*>(currentWidget());
}

bool RunTabs::canExport() const {
    return shownView() != nullptr && !shownView()->runs().empty();
}

void RunTabs::askForExport(bool wantsReport) {
    const ViewState& state = shownView()->state();
    store_.copyWhole(state.shelf(), [this, wantsReport,
                                     shown = state.options()](RunStore::Runs runs) {
        ExportDialog* dialog = opened(new ExportDialog(std::move(runs), shown, window()));
        if (wantsReport) {
            dialog->chooseReport();
        }
        connect(dialog, &ExportDialog::exported, this, &RunTabs::exported);
        connect(dialog, &ExportDialog::edited, this,
                [this](RunStore::Id run, const results::ChartEdits& edits) {
                    store_.changeReview(run,
                                        [edits](results::Review& review) { review.chart = edits; });
                });
    });
}

} // namespace fernbench::ui
