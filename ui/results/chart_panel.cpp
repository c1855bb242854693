#include "ui/results/chart_panel.h"

#include "charts/export/chart_drawing.h"
#include "charts/views/tuning/tuning_options.h"
#include "ui/results/answer_page.h"
#include "ui/results/class_panel.h"
#include "ui/results/note_actions.h"
#include "ui/results/trial_picker.h"
#include "ui/results/tuning_head.h"
#include "ui/results/view_controls.h"

#include <QApplication>
#include <QClipboard>
#include <QMenu>
#include <QStackedWidget>
#include <QVBoxLayout>

#include <algorithm>

namespace fernbench::ui {

ChartPanel::ChartPanel(RunStore& store, ViewState& state)
    : store_(store), state_(state), tuning_(new TuningHead(state)), views_(new QStackedWidget),
      figure_(new FigureView(state)), answer_(new AnswerPage(store, state)),
      controls_(new ViewControls(state)) {
    setBackgroundRole(QPalette::Base);
    setAutoFillBackground(true);
    addAction("Copy the chart", QKeySequence("Ctrl+Shift+C"), this, &ChartPanel::copyView)
        ->setObjectName("copyChart");
    findings_->setObjectName("findings");
    tuning_->hide();
    adopt(summary_->table(), "summary", "Summary");
    figure_->setContextMenuPolicy(Qt::CustomContextMenu);
    const Page figurePage{scrolling(figure_, "Charts")};
    views_->addWidget(figurePage.widget);
    views_->addWidget(answer_);
    adopt(answer_->tables(), "answerTables", "The answer's tables");
    answer_->tables().removeAction(actions().front()); // They are no chart.
    for (const charts::ViewDescriptor& view : charts::allViews()) {
        pages_.push_back(view.figure != nullptr ? figurePage : makePage(view));
    }

    auto* head = new QVBoxLayout;
    head->setContentsMargins(14, 2, 14, 2);
    head->addWidget(tuning_);
    head->addWidget(summary_);
    head->addWidget(findings_);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addLayout(head);
    column->addWidget(views_, 1);
    column->addWidget(controls_);

    connect(figure_, &FigureView::zoomSettled, this, &ChartPanel::followZoom);
    connect(figure_, &QWidget::customContextMenuRequested, this, &ChartPanel::showChartMenu);
}

ChartPanel::Page ChartPanel::makePage(const charts::ViewDescriptor& view) {
    Page page;
    if (&view == &charts::descriptorOf(charts::View::Classes)) {
        page.widget = page.classes = new ClassPanel(state_);
        adopt(page.classes->details(), "classDetails", "Figures of the chosen operation or class");
        views_->addWidget(page.widget);
        return page;
    }
    std::vector<QWidget*> parts;
    if (view.showsFindings) {
        page.findings = plainLabel(Tone::Normal);
        page.findings->setObjectName("allFindings");
        parts.push_back(page.findings);
    }
    for (const charts::ViewDescriptor::Pane& pane : view.panes) {
        page.panes.push_back(new PictureWidget<charts::AnyPicture>);
        parts.push_back(page.panes.back());
        adopt(*parts.back(), charts::qt(pane.name), charts::qt(pane.title));
    }
    if (&view == &charts::descriptorOf(charts::View::Search)) {
        parts.push_back(page.picker = new TrialPicker(*page.panes.front(), state_));
    }
    page.widget = scrollingColumn(charts::qt(view.title), parts);
    if (view.needsTuning) {
        PictureWidget<charts::AnyPicture>& pane = *page.panes.front();
        pane.stretches = true;
        auto* column = static_cast<QVBoxLayout*>(pane.parentWidget()->layout());
        column->setStretchFactor(&pane, 1);
        column->setContentsMargins(16, 2, 16, 2);
    }
    views_->addWidget(page.widget);
    return page;
}

void ChartPanel::adopt(QWidget& picture, const QString& name, const QString& title) {
    picture.setObjectName(name);
    picture.setAccessibleName(title);
    picture.setContextMenuPolicy(Qt::ActionsContextMenu);
    picture.addAction("Copy the figures", this, [&picture] {
        QGuiApplication::clipboard()->setText(picture.accessibleDescription());
    });
    picture.addActions(actions());
}

void ChartPanel::redraw(const std::vector<std::string>& findings, bool areOfMany) {
    const std::span<const results::Run> runs = state_.runs();
    const charts::FigureOptions shown = state_.options();
    const charts::View chosen = charts::viewFor(runs, shown);
    const charts::ViewDescriptor& view = charts::descriptorOf(chosen);
    const Page& page = pages_[static_cast<std::size_t>(chosen)];
    drawnLength_ = shown.range.value_or(charts::Stretch()).length();
    const bool isOfTuning = charts::isTuning(runs);
    tuning_->setVisible(isOfTuning);
    if (isOfTuning) {
        tuning_->redraw();
    }
    controls_->setVisible(!state_.showsAnswer());
    summary_->setVisible(!state_.showsAnswer() && !view.needsTuning);
    showText(*findings_, areOfMany ? "" : charts::joined(findings, " "));
    if (state_.showsAnswer()) {
        answer_->redraw();
        showPage(*answer_);
        return;
    }
    controls_->reflect();
    if (!view.needsTuning) {
        summary_->redraw();
    }
    if (page.findings != nullptr) {
        showText(*page.findings, areOfMany ? charts::joined(findings, "\n") : "");
    }
    showPage(*page.widget);
    for (std::size_t pane = 0; pane < page.panes.size(); ++pane) {
        page.panes[pane]->setPicture(view.panes[pane].picture(runs, shown));
    }
    if (page.classes != nullptr) {
        page.classes->redraw();
    }
    if (page.picker != nullptr) {
        page.picker->redraw();
    }
    if (view.figure != nullptr) {
        charts::Figure figure = charts::buildFigure(runs, shown);
        figure.hasOverview = view.followsCourse;
        figure_->setFigure(std::move(figure));
        // The run that reached so far may have been unticked.
        if (shown.range && shown.range->end > figure_->figure().whole.high * (1 + 1e-9)) {
            figure_->zoomTo(shown.range);
        }
    }
}

// The keyboard goes along from a point to its trial, and back.
void ChartPanel::showPage(QWidget& page) {
    const QWidget* before = views_->currentWidget();
    const bool hadKeyboard = before->isAncestorOf(QApplication::focusWidget());
    views_->setCurrentWidget(&page);
    QWidget* content = page.isAncestorOf(figure_) ? figure_ : page.findChild<QWidget*>("search");
    if (before != &page && hadKeyboard && content != nullptr) {
        content->setFocus();
    }
}

void ChartPanel::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Escape && state_.runs().size() == 1 &&
        state_.runs().front().openedTrial) {
        state_.setView(charts::View::Search);
    } else {
        event->ignore();
    }
}

// Another width calls for another moving average; a pan changes only the figures.
void ChartPanel::followZoom() {
    if (std::abs(state_.zoom().value_or(charts::Stretch()).length() - drawnLength_) >
        1e-6 * drawnLength_) {
        emit redrawWanted();
    } else if (!state_.runs().empty()) {
        summary_->redraw();
    }
}

void ChartPanel::showStall(const std::string& label, charts::Stretch seconds) {
    const auto entry = state_.entryNamed(label);
    if (!entry) {
        return;
    }
    if (!state_.view().followsCourse || state_.showsAnswer()) {
        state_.setView(charts::View::Course);
    }
    // A tuning run's overlaid course has only one round of each.
    if (charts::isTuning(state_.runs()) &&
        std::ranges::count(figure_->figure().lanes, label, &charts::Lane::label) == 0) {
        state_.setInRows(true);
    }
    const results::PhaseSeries series = state_.seriesOf(*entry);
    const double around = std::max(2.0, 3 * seconds.length());
    figure_->zoomTo(charts::Stretch{series.position(seconds.start - around),
                                    series.position(seconds.end + around)});
    state_.pinCursor(series.position((seconds.start + seconds.end) / 2));
}

void ChartPanel::showChartMenu(QPoint point) {
    auto* menu = new QMenu(this);
    menu->setObjectName("chartMenu");
    menu->setAttribute(Qt::WA_DeleteOnClose);
    addNoteActions(*menu, *figure_, point, state_, store_);
    menu->addAction("Zoom out", this, [this] { state_.setZoom(std::nullopt); })
        ->setEnabled(state_.zoom() && figure_->figure().hasOverview);
    menu->addActions(actions());
    menu->popup(figure_->mapToGlobal(point));
}

void ChartPanel::copyView() const {
    if (!state_.runs().empty()) {
        // The panels and ranges are those on show, but the words are the run's.
        const results::ChartEdits& own = state_.runs().front().summary.review.chart;
        const results::ChartEdits words = state_.runs().size() == 1
                                              ? results::ChartEdits{own.title, own.caption}
                                              : results::ChartEdits();
        charts::FigureOptions shown = state_.options();
        shown.focusedTrial.reset();
        QGuiApplication::clipboard()->setImage(
            toImage(charts::chartDrawing(state_.runs(), shown, views_->size(),
                                         charts::Theme::light(), charts::Fit::Alone, words),
                    192));
    }
}

} // namespace fernbench::ui
