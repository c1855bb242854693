#include "ui/results/run_view.h"

#include "charts/views/tuning/tuning_options.h"
#include "engine/base/text.h"
#include "harness/results/analysis/findings.h"
#include "ui/results/chart_panel.h"
#include "ui/results/side_panel.h"
#include "ui/widgets/remembered.h"

#include <QSplitter>

namespace fernbench::ui {

RunView::RunView(RunStore& store, Shelf shelf, const QString& emptyTitle,
                 const QString& emptyAdvice)
    : state_(new ViewState(store, shelf)), charts_(new ChartPanel(store, *state_)),
      side_(new SidePanel(*state_, *charts_)) {
    auto* halves = new QSplitter;
    halves->setHandleWidth(1);
    halves->setChildrenCollapsible(false);
    halves->addWidget(charts_);
    halves->addWidget(side_);
    halves->setStretchFactor(0, 1);
    halves->setSizes({800, 320});
    remember(*halves, "charts");
    addWidget(makeEmptyPage(emptyTitle, emptyAdvice));
    addWidget(halves);

    connect(state_, &ViewState::changed, this, &RunView::redraw);
    connect(charts_, &ChartPanel::redrawWanted, this, &RunView::redraw);
}

AnswerPage& RunView::answer() const {
    return charts_->answer();
}

void RunView::showEvent(QShowEvent* /*event*/) {
    redraw();
}

void RunView::redraw() {
    setCurrentIndex(runs().empty() ? 0 : 1);
    if (runs().empty() || !isVisible()) {
        return;
    }
    const std::vector<std::string> findings =
        charts::isTuning(runs()) ? std::vector<std::string>()
                                 : results::findings(runs(), state_->options().phase);
    constexpr std::size_t mostAboveCharts = 750;
    const bool areOfMany =
        runs().size() > 1 || runs().front().isSweep() ||
        (runs().front().summary.replay && join(findings, " ").size() > mostAboveCharts);
    charts_->redraw(findings, areOfMany);
    side_->redraw(areOfMany ? findings : std::vector<std::string>());
}

} // namespace fernbench::ui
