#include "ui/run_view.h"

#include "harness/results/comparison.h"

#include <QAction>
#include <QCheckBox>
#include <QClipboard>
#include <QComboBox>
#include <QGuiApplication>
#include <QScrollArea>
#include <QSplitter>
#include <QVBoxLayout>

namespace fernbench::ui {
namespace {

using charts::qt;

QComboBox* makeChoice(const QString& name) {
    auto* box = new QComboBox;
    box->setObjectName(name.toLower());
    box->setAccessibleName(name);
    box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    return box;
}

/// Leaves the box alone where it can, so that an open list is not disturbed.
void offer(QComboBox& box, const std::vector<std::string>& choices, const std::string& current) {
    bool same = box.count() == std::ssize(choices);
    for (int i = 0; same && i < box.count(); ++i) {
        same = box.itemText(i) == qt(choices[i]);
    }
    if (!same) {
        box.clear();
        for (const std::string& choice : choices) {
            box.addItem(qt(choice));
        }
    }
    if (box.currentText() != qt(current)) {
        box.setCurrentText(qt(current));
    }
}

QWidget* makeSurface() {
    auto* surface = new QWidget;
    surface->setBackgroundRole(QPalette::Base);
    surface->setAutoFillBackground(true);
    return surface;
}

QScrollArea* scrolling(QWidget* page) {
    auto* scroller = new QScrollArea;
    scroller->setFrameShape(QFrame::NoFrame);
    scroller->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    scroller->setWidgetResizable(true);
    scroller->setWidget(page);
    return scroller;
}

QWidget* makeEmptyPage(const QString& title, const QString& advice) {
    QWidget* page = makeSurface();
    auto* column = new QVBoxLayout(page);
    auto* fern = new QLabel;
    fern->setPixmap(iconOf(Glyph::Fern, currentTheme().accent).pixmap(72, 72));
    QLabel* heading = plainLabel(Tone::Heading, title);
    heading->setFont(charts::fontOf(18, true));
    column->addStretch(2);
    for (QLabel* label : {fern, heading, plainLabel(Tone::Normal, advice)}) {
        label->setAlignment(Qt::AlignCenter);
        column->addWidget(label);
    }
    column->addStretch(3);
    column->setSpacing(12);
    return page;
}

} // namespace

RunView::RunView(const QString& emptyTitle, const QString& emptyAdvice)
    : view_(makeChoice("View")), phase_(makeChoice("Phase")), axis_(makeChoice("Axis")),
      index_(makeChoice("Index")), logarithmic_(new QCheckBox("Log throughput")) {
    auto* halves = new QSplitter;
    halves->setHandleWidth(1);
    halves->setChildrenCollapsible(false);
    halves->addWidget(makeCharts());
    halves->addWidget(makeSidePanel());
    halves->setStretchFactor(0, 1);
    halves->setSizes({800, 310});
    addWidget(makeEmptyPage(emptyTitle, emptyAdvice));
    addWidget(halves);

    connect(phase_, &QComboBox::textActivated, this, [this](const QString& name) {
        chosenPhase_ = name.toStdString();
        redraw();
    });
    connect(index_, &QComboBox::textActivated, this, [this](const QString& name) {
        chosenIndex_ = name.toStdString();
        redraw();
    });
    connect(view_, &QComboBox::activated, this, [this](int view) {
        chosenView_ = static_cast<charts::View>(view);
        redraw();
    });
    connect(axis_, &QComboBox::activated, this, &RunView::redraw);
    connect(logarithmic_, &QCheckBox::toggled, this, &RunView::redraw);
}

QWidget* RunView::makeCharts() {
    axis_->addItems({"Automatic", "Time", "Rows"});
    findings_->setObjectName("findings");
    summary_->setObjectName("summary");
    summary_->setAccessibleName("Summary");
    auto* head = new QVBoxLayout;
    head->setContentsMargins(18, 6, 18, 0);
    head->addWidget(summary_);
    head->addWidget(findings_);
    auto* controls = new QHBoxLayout;
    controls->setContentsMargins(18, 0, 18, 8);
    for (QComboBox* box : {view_, phase_, axis_}) {
        controls->addWidget(new QLabel(box->accessibleName()));
        controls->addWidget(box);
        controls->addSpacing(10);
    }
    controls->addWidget(logarithmic_);
    controls->addStretch();

    QWidget* page = makeSurface();
    auto* column = new QVBoxLayout(page);
    column->setContentsMargins({});
    column->addLayout(head);
    view_->addItems({"Course of a phase", "All phases and tables"});
    views_->addWidget(figure_);
    views_->addWidget(makePhases());
    column->addWidget(views_, 1);
    column->addLayout(controls);
    return page;
}

QWidget* RunView::makePhases() {
    bars_->setObjectName("bars");
    bars_->setAccessibleName("Time of each phase");
    tables_->setObjectName("tables");
    tables_->setAccessibleName("Tables");
    tables_->setContextMenuPolicy(Qt::ActionsContextMenu);
    connect(tables_->addAction("Copy the tables"), &QAction::triggered, this,
            [this] { QGuiApplication::clipboard()->setText(tables_->accessibleDescription()); });
    QWidget* page = makeSurface();
    auto* column = new QVBoxLayout(page);
    column->setContentsMargins(18, 6, 18, 10);
    column->addWidget(bars_);
    column->addWidget(tables_);
    column->addStretch();
    return scrolling(page);
}

QWidget* RunView::makeSidePanel() {
    shapes_->setObjectName("shapes");
    shapes_->setAccessibleName("Tree shape");
    notes_->setObjectName("notes");
    index_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    auto* head = new QHBoxLayout;
    QLabel* title = plainLabel(Tone::Heading, "Tree shape");
    title->setWordWrap(false);
    head->addWidget(title);
    head->addWidget(index_, 1);

    QWidget* page = makeSurface();
    auto* column = new QVBoxLayout(page);
    column->setContentsMargins(14, 10, 14, 10);
    column->addLayout(head);
    column->addWidget(shapes_);
    column->addStretch();
    column->addWidget(notes_);
    QScrollArea* scroller = scrolling(page);
    scroller->setMinimumWidth(270);
    return scroller;
}

void RunView::setRuns(std::span<const results::Run> runs) {
    runs_ = runs;
    if (!runs.empty() &&
        std::exchange(firstRunId_, runs.front().summary.id) != runs.front().summary.id) {
        chosenPhase_.clear();
        chosenView_.reset();
    }
    redraw();
}

charts::FigureOptions RunView::options() const {
    charts::FigureOptions options{chosenPhase_,
                                  {},
                                  logarithmic_->isChecked(),
                                  index_->currentText().toStdString(),
                                  chosenView_};
    if (const results::Trial* trial = runs_.empty() ? nullptr : runs_.front().runningTrial();
        options.phase.empty() && trial != nullptr && !trial->summary.phases.empty()) {
        options.phase = trial->summary.phases.back().name;
    }
    if (axis_->currentIndex() > 0) {
        options.axis = axis_->currentIndex() == 1 ? results::Axis::Seconds : results::Axis::Rows;
    }
    return options;
}

void RunView::redraw() {
    setCurrentIndex(runs_.empty() ? 0 : 1);
    if (runs_.empty()) {
        return;
    }
    const std::vector<std::string> indexes = charts::indexNames(runs_);
    offer(*index_, indexes,
          std::ranges::count(indexes, chosenIndex_) > 0 ? chosenIndex_
                                                        : charts::tellingIndex(runs_));
    const charts::FigureOptions shown = options();
    const results::RunSummary& first = runs_.front().summary;
    std::vector<std::string> phases(first.phases.size());
    std::ranges::transform(first.phases, phases.begin(), &results::PhasePlan::name);
    offer(*phase_, phases,
          shown.phase.empty() && first.mainPhase < phases.size() ? phases[first.mainPhase]
                                                                 : shown.phase);

    charts::SummaryPicture summary(runs_, shown.phase);
    summary_->setAccessibleDescription(summary.text());
    summary_->setPicture(std::move(summary));
    shapes_->setPicture({runs_, shown.index});
    const charts::View view = charts::viewFor(runs_, shown);
    view_->setCurrentIndex(static_cast<int>(view));
    views_->setCurrentIndex(static_cast<int>(view));
    axis_->setEnabled(view == charts::View::Course);
    logarithmic_->setEnabled(view == charts::View::Course);
    if (view == charts::View::Course) {
        figure_->setFigure(charts::buildFigure(runs_, shown));
    } else {
        const auto show = [](auto& widget, auto picture) {
            widget.setAccessibleDescription(picture.text());
            widget.setPicture(std::move(picture));
        };
        show(*bars_, charts::BarPicture(runs_));
        show(*tables_, charts::TablePicture(results::tablesOf(runs_)));
    }

    const auto joined = [](const std::vector<std::string>& sentences, const QString& separator) {
        QStringList parts;
        std::ranges::transform(sentences, std::back_inserter(parts), qt);
        return parts.join(separator);
    };
    showText(*findings_,
             runs_.size() == 1 ? joined(results::findings(runs_.front(), shown.phase), " ") : "");
    showText(*notes_, joined(results::notesOf(runs_), "\n\n"));
}

} // namespace fernbench::ui
