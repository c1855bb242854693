#include "ui/results/run_view.h"

#include "charts/export/chart_drawing.h"
#include "charts/figure/lettering.h"
#include "engine/base/text.h"
#include "harness/results/analysis/findings.h"
#include "harness/results/analysis/notes.h"
#include "harness/results/tables/phase_tables.h"
#include "harness/results/tables/setup_tables.h"
#include "ui/results/note_actions.h"
#include "ui/results/stall_panel.h"
#include "ui/results/tree_panel.h"
#include "ui/results/view_controls.h"
#include "ui/widgets/remembered.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QMenu>
#include <QSplitter>
#include <QTabWidget>
#include <QVBoxLayout>

#include <algorithm>

namespace fernbench::ui {

namespace {

using charts::qt;
using charts::View;

enum SidePage { TreePage, StallPage, NotePage };

QWidget* scrollingColumn(const QString& name, std::initializer_list<QWidget*> parts) {
    QWidget* page = makeSurface();
    auto* column = new QVBoxLayout(page);
    column->setContentsMargins(16, 8, 16, 10);
    for (QWidget* part : parts) {
        column->addWidget(part);
    }
    column->addStretch();
    return scrolling(page, name);
}

} // namespace

RunView::RunView(const QString& emptyTitle, const QString& emptyAdvice)
    : controls_(new ViewControls), side_(new QTabWidget), tree_(new TreePanel),
      stalls_(new StallPanel) {
    auto* halves = new QSplitter;
    halves->setHandleWidth(1);
    halves->setChildrenCollapsible(false);
    halves->addWidget(makeCharts());
    halves->addWidget(makeSidePanel());
    halves->setStretchFactor(0, 1);
    halves->setSizes({800, 320});
    remember(*halves, "charts");
    addWidget(makeEmptyPage(emptyTitle, emptyAdvice));
    addWidget(halves);

    connect(figure_, &FigureView::rangeChanged, this, [this] {
        // Another width calls for another moving average; a pan changes only the figures.
        if (std::abs(figure_->range().value_or(charts::Stretch()).length() - drawnLength_) >
            1e-6 * drawnLength_) {
            redraw();
        } else {
            summary_->setPicture({runs_, options()});
        }
    });

    connect(figure_, &FigureView::cursorMoved, this, [this] {
        if (side_->currentIndex() == TreePage) {
            redrawSidePanel();
        }
    });
    connect(figure_, &QWidget::customContextMenuRequested, this, &RunView::showChartMenu);
    connect(controls_, &ViewControls::changed, this, &RunView::redraw);
    connect(side_, &QTabWidget::currentChanged, this, &RunView::redrawSidePanel);
    connect(tree_, &TreePanel::momentWanted, figure_, &FigureView::pinCursor);
    connect(stalls_, &StallPanel::chosen, this, &RunView::showStall);
    summary_->onClick = [this](QPointF point) {
        if (const std::string label =
                summary_->picture().labelAt(summary_->rect(), point).toStdString();
            !label.empty() && hidden_.erase(label) == 0) {
            hidden_.insert(label);
        }
        redraw();
    };
}

QWidget* RunView::makeCharts() {
    for (const auto& [widget, name, title] :
         std::initializer_list<std::tuple<QWidget*, const char*, const char*>>{
             {findings_, "findings", ""},
             {allFindings_, "allFindings", ""},
             {summary_, "summary", "Summary"},
             {outcomes_, "outcomes", "Outcomes"},
             {bars_, "bars", "Time of each phase"},
             {tables_, "tables", "Tables"}}) {
        widget->setObjectName(name);
        widget->setAccessibleName(title);
    }
    QAction* copy =
        addAction("Copy the chart", QKeySequence("Ctrl+Shift+C"), this, &RunView::copyView);
    copy->setObjectName("copyChart");
    for (QWidget* widget : std::initializer_list<QWidget*>{summary_, outcomes_, bars_, tables_}) {
        widget->setContextMenuPolicy(Qt::ActionsContextMenu);
        widget->addAction("Copy the figures", this, [widget] {
            QGuiApplication::clipboard()->setText(widget->accessibleDescription());
        });
        widget->addAction(copy);
    }
    figure_->setContextMenuPolicy(Qt::CustomContextMenu);
    views_->addWidget(scrolling(figure_, "Charts"));
    views_->addWidget(scrollingColumn("Outcomes", {allFindings_, outcomes_}));
    views_->addWidget(scrollingColumn("Phases and tables", {bars_, tables_}));

    auto* head = new QVBoxLayout;
    head->setContentsMargins(18, 6, 18, 0);
    head->addWidget(summary_);
    head->addWidget(findings_);
    QWidget* page = makeSurface();
    auto* column = new QVBoxLayout(page);
    column->setContentsMargins({});
    column->addLayout(head);
    column->addWidget(views_, 1);
    column->addWidget(controls_);
    return page;
}

QWidget* RunView::makeSidePanel() {
    notes_->setObjectName("notes");
    side_->setObjectName("side");
    side_->addTab(tree_, "Tree");
    side_->addTab(stalls_, "Stalls");
    side_->addTab(scrollingColumn("Notes", {notes_}), "Notes");
    side_->setMinimumWidth(270);
    return side_;
}

void RunView::setRuns(std::span<const results::Run> runs) {
    runs_ = runs;
    std::vector<std::int64_t> ids(runs.size());
    std::ranges::transform(runs, ids.begin(),
                           [](const results::Run& run) { return run.summary.id; });
    if (const std::vector<std::int64_t> before = std::exchange(runIds_, ids); before != ids) {
        tree_->setRuns({}, {}, 0);
        hidden_.clear();
        course_.reset();
        if (before.empty() || ids.empty() || before.front() != ids.front()) {
            controls_->reset();
        }
    }
    redraw();
}

charts::FigureOptions RunView::options() const {
    charts::FigureOptions options = controls_->chosen();
    // Until the user chooses, a live view follows the phase under way. A sweep's stays on the main
    // one.
    if (const results::Trial* trial = runs_.empty() ? nullptr : runs_.front().runningTrial();
        options.phase.empty() && trial != nullptr && !trial->summary.phases.empty() &&
        (!runs_.front().isSweep() ||
         trial->summary.phases.size() <= runs_.front().summary.mainPhase)) {
        options.phase = trial->summary.phases.back().name;
    }
    const std::vector<std::string> indexes = charts::indexNames(runs_);
    options.index =
        std::ranges::count(indexes, tree_->chosenIndex()) > 0 ? tree_->chosenIndex() : "";
    options.hidden = hidden_;
    if (charts::viewFor(runs_, options) == View::Course) {
        options.range = figure_->range();
        options.moment = figure_->cursorPosition();
    }
    return options;
}

void RunView::showEvent(QShowEvent* /*event*/) {
    redraw();
}

void RunView::redraw() {
    setCurrentIndex(runs_.empty() ? 0 : 1);
    if (runs_.empty() || !isVisible()) {
        return;
    }
    const auto phase = results::Entry{&runs_.front()}.findPhase(options().phase);
    if (const std::pair course(phase ? runs_.front().summary.phases[*phase].name : "",
                               charts::axisFor(runs_, options()));
        std::exchange(course_, course) != course) {
        figure_->zoomTo(std::nullopt);
        figure_->pinCursor(std::nullopt);
    }

    const charts::FigureOptions shown = options();
    const View view = charts::viewFor(runs_, shown);
    drawnLength_ = shown.range.value_or(charts::Stretch()).length();
    controls_->reflect(runs_, shown);
    summary_->setPicture({runs_, shown});

    // The findings of many trials would leave the charts no room, so they stand with the outcomes.
    std::vector<std::string> findings = results::findings(runs_, shown.phase);
    const bool areMany = runs_.size() > 1 || runs_.front().isSweep();
    showText(*allFindings_, areMany ? charts::joined(findings, "\n") : "");
    showText(*findings_, areMany ? "" : charts::joined(findings, " "));
    views_->setCurrentIndex(view == View::Outcomes ? 1 : (view == View::Phases ? 2 : 0));
    if (view == View::Outcomes) {
        outcomes_->setPicture({runs_, shown});
    } else if (view == View::Phases) {
        bars_->setPicture(charts::BarPicture(runs_));
        tables_->setPicture(charts::TablePicture(results::tablesOf(runs_)));
    } else {
        charts::Figure figure = charts::buildFigure(runs_, shown);
        figure.hasOverview = view == View::Course;
        figure_->setFigure(std::move(figure));
    }

    double stalls = 0;
    for (const results::Entry& entry : results::entriesOf(runs_)) {
        stalls += entry.phase(shown.phase) != nullptr
                      ? std::fmax(entry.phase(shown.phase)->stalls, 0)
                      : 0;
    }
    std::vector<std::string> notes = results::notesOf(runs_);
    side_->setTabText(StallPage, stalls > 0 ? "Stalls (" + qt(results::formatExactly(stalls)) + ")"
                                            : "Stalls");
    side_->setTabText(NotePage, QString("Notes (%1)").arg(notes.size()));
    if (const std::vector<std::string> differences = results::differences(runs_);
        !differences.empty()) {
        notes.insert(notes.begin(), "What differs:\n" + join(differences, "\n"));
    }
    if (areMany) {
        notes.insert(notes.begin(), findings.begin(), findings.end());
    }
    showText(*notes_, charts::joined(notes, "\n\n"));
    redrawSidePanel();
}

void RunView::redrawSidePanel() {
    const charts::FigureOptions shown = options();
    if (side_->currentIndex() == TreePage) {
        tree_->setRuns(runs_, shown,
                       charts::viewFor(runs_, shown) == View::Course ? figure_->figure().whole.high
                                                                     : 0);
    } else if (side_->currentIndex() == StallPage) {
        stalls_->setRuns(runs_, shown);
    }
}

std::optional<results::Entry> RunView::entryNamed(const std::string& label) const {
    const std::vector<results::Entry> entries = results::entriesOf(runs_);
    const auto found = std::ranges::find(entries, label, &results::Entry::label);
    return found != entries.end() && found->phase(options().phase) != nullptr
               ? std::optional(*found)
               : std::nullopt;
}

void RunView::showStall(const std::string& label, charts::Stretch seconds) {
    const auto entry = entryNamed(label);
    if (!entry) {
        return;
    }
    if (charts::viewFor(runs_, options()) != View::Course) {
        controls_->choose(View::Course);
        redraw();
    }
    const results::PhaseSeries series(*entry->trial, *entry->findPhase(options().phase),
                                      course_->second);
    const double around = std::max(2.0, 3 * seconds.length());
    figure_->zoomTo(charts::Stretch{series.position(seconds.start - around),
                                    series.position(seconds.end + around)});
    figure_->pinCursor(series.position((seconds.start + seconds.end) / 2));
}

void RunView::showChartMenu(QPoint point) {
    auto* menu = new QMenu(this);
    menu->setObjectName("chartMenu");
    menu->setAttribute(Qt::WA_DeleteOnClose);
    addNoteActions(*menu, *figure_, point,
                   [this](const std::string& label) -> std::optional<NotedTrial> {
                       const auto entry = entryNamed(label);
                       if (!entry) {
                           return std::nullopt;
                       }
                       return NotedTrial{results::PhaseSeries(*entry->trial,
                                                              *entry->findPhase(options().phase),
                                                              course_->second),
                                         entry->trial->pins,
                                         [this, run = entry->run->summary.id,
                                          trial = entry->trial - entry->run->trials.data()](
                                             const std::vector<results::Mark>& pins) {
                                             emit pinsChanged(run, trial, pins);
                                         }};
                   });
    menu->addAction("Zoom out", this, [this] { figure_->zoomTo(std::nullopt); })
        ->setEnabled(figure_->range() && figure_->figure().hasOverview);
    menu->addActions(actions());
    menu->popup(figure_->mapToGlobal(point));
}

void RunView::copyView() const {
    if (!runs_.empty()) {
        QGuiApplication::clipboard()->setImage(toImage(
            charts::chartDrawing(runs_, options(), views_->size(), charts::Theme::light()), 192));
    }
}

} // namespace fernbench::ui
