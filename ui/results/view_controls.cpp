#include "ui/results/view_controls.h"

#include "charts/figure/lettering.h"
#include "charts/views/tuning/tuning_options.h"
#include "harness/results/tables/phase_tables.h"
#include "ui/results/track_picker.h"
#include "ui/widgets/widgets.h"

#include <QCheckBox>
#include <QHBoxLayout>
#include <QStandardItemModel>
#include <QToolButton>

#include <algorithm>

namespace fernbench::ui {

namespace {

/// After the first, which is the automatic one.
constexpr std::array averageSeconds{0.0, 0.5, 1.0, 2.0, 5.0, 10.0, 60.0};
/// Likewise, after the usual ones.
constexpr std::array operationMetrics{results::Metric::LatencyMax, results::Metric::LatencyP99,
                                      results::Metric::LatencyMedian,
                                      results::Metric::RowsPerSecond};

} // namespace

void offerViews(QComboBox& box, std::span<const results::Run> runs) {
    const auto* model = static_cast<QStandardItemModel*>(box.model());
    for (int view = 0; view < box.count(); ++view) {
        if (const bool isOffered = charts::isOffered(static_cast<charts::View>(view), runs);
            model->item(view)->isEnabled() != isOffered) {
            model->item(view)->setEnabled(isOffered);
            static_cast<QListView*>(box.view())->setRowHidden(view, !isOffered);
        }
    }
}

ViewControls::ViewControls(ViewState& state)
    : state_(state), view_(makeChoice("View")), target_(makeChoice("Target")),
      against_(makeChoice("Against")), phase_(makeChoice("Phase")),
      axis_(makeChoice("Axis", {"Against time", "Against rows"})),
      average_(makeChoice("Average", {"Average: auto", "No average"})),
      figures_(makeChoice("Figures",
                          {"Slowest and rate", "Slowest", "p99", "Median", "Rate and errors"})),
      tracks_(new QToolButton), rows_(new QCheckBox("One row each")),
      logarithmic_(new QCheckBox("Log")) {
    for (const charts::ViewDescriptor& view : charts::allViews()) {
        view_->addItem(charts::qt(view.title));
        view_->setItemData(view_->count() - 1, plainTip(charts::qt(view.tooltip)), Qt::ToolTipRole);
    }
    for (std::size_t i = 1; i < averageSeconds.size(); ++i) {
        average_->addItem(QString("Average: %1 s").arg(averageSeconds[i]));
    }
    rows_->setObjectName("inRows");
    logarithmic_->setObjectName("logarithmic");
    view_->setToolTip("What the charts show");
    target_->setToolTip("The target whose search is on show");
    against_->setToolTip("What the goal is plotted against");
    phase_->setToolTip("The phase on show");
    axis_->setToolTip("Against rows, each target holds the same data at each point");
    average_->setToolTip("The width of the moving average of throughput");
    figures_->setToolTip("What is drawn of each operation");
    figures_->hide();
    rows_->setToolTip("A row for each trial and its repeats, all on the same scales");
    logarithmic_->setToolTip("Throughput on a logarithmic scale");
    tracks_->setText("Tracks…");
    tracks_->setObjectName("tracks");
    tracks_->setToolTip("Choose the figures that are drawn");
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(14, 1, 14, 3);
    for (QWidget* control :
         std::initializer_list<QWidget*>{view_, target_, against_, phase_, axis_, average_,
                                         figures_, tracks_, rows_, logarithmic_}) {
        row->addWidget(control);
    }
    row->addStretch();
    for (QComboBox* box : {view_, target_, against_, phase_}) {
        box->setMinimumWidth(70);
    }
    target_->hide();
    against_->hide();

    connect(view_, &QComboBox::activated, this,
            [&state](int view) { state.setView(static_cast<charts::View>(view)); });
    connect(target_, &QComboBox::activated, this, [&state](int index) {
        state.setTarget(state.runs().front().summary.tuning->targets.at(index).target);
    });
    connect(against_, &QComboBox::activated, this,
            [this, &state](int index) { state.setAgainst(againstChoices_.at(index)); });
    connect(phase_, &QComboBox::activated, this,
            [this, &state](int index) { state.setPhase(phase_->itemText(index).toStdString()); });
    connect(axis_, &QComboBox::activated, this,
            [&state](int axis) { state.setAxis(static_cast<results::Axis>(axis)); });
    connect(average_, &QComboBox::activated, this, [&state](int index) {
        state.setAverage(index == 0 ? std::nullopt : std::optional(averageSeconds.at(index - 1)));
    });
    connect(figures_, &QComboBox::activated, this, [&state](int index) {
        state.setOperationTracks(index == 0 ? std::vector<results::Metric>()
                                            : std::vector{operationMetrics.at(index - 1)});
    });
    connect(tracks_, &QToolButton::clicked, this,
            [this, &state] { (new TrackPicker(state, this))->showAbove(*tracks_); });
    connect(rows_, &QCheckBox::clicked, &state, &ViewState::setInRows);
    connect(logarithmic_, &QCheckBox::toggled, &state, &ViewState::setLogarithmic);
}

void ViewControls::reflect() {
    const std::span<const results::Run> runs = state_.runs();
    const charts::FigureOptions shown = state_.options();
    const results::RunSummary& first = runs.front().summary;
    const charts::View view = charts::viewFor(runs, shown);
    offer(*phase_, results::phaseNames(runs.first(1)),
          shown.phase.empty() && first.mainPhase < first.phases.size()
              ? first.phases[first.mainPhase].name
              : shown.phase);
    offerViews(*view_, runs);
    view_->setCurrentIndex(static_cast<int>(view));
    axis_->setCurrentIndex(static_cast<int>(charts::axisFor(runs, shown)));
    rows_->setChecked(charts::isInRows(runs, shown));
    logarithmic_->setChecked(shown.logarithmic);
    average_->setCurrentIndex(
        shown.averageSeconds
            ? 1 + static_cast<int>(std::ranges::find(averageSeconds, *shown.averageSeconds) -
                                   averageSeconds.begin())
            : 0);
    phase_->setVisible(phase_->count() > 1 && !charts::descriptorOf(view).needsTuning);
    const charts::ViewDescriptor::Controls& offered = charts::descriptorOf(view).controls;
    axis_->setVisible(offered.axis);
    average_->setVisible(offered.average);
    figures_->setCurrentIndex(
        shown.operationTracks.empty()
            ? 0
            : 1 + static_cast<int>(
                      std::ranges::find(operationMetrics, shown.operationTracks.front()) -
                      operationMetrics.begin()));
    figures_->setVisible(offered.operationTracks);
    tracks_->setVisible(offered.tracks);
    rows_->setVisible(offered.rows);
    logarithmic_->setVisible(offered.logarithmic);
    reflectTuning(offered);
}

void ViewControls::reflectTuning(const charts::ViewDescriptor::Controls& offered) {
    const std::span<const results::Run> runs = state_.runs();
    const charts::FigureOptions shown = state_.options();
    std::vector<std::string> titles;
    if (const results::TargetTuning* tuned = charts::tunedTarget(runs, shown);
        offered.target && tuned != nullptr) {
        for (const results::TargetTuning& target : runs.front().summary.tuning->targets) {
            titles.push_back(target.title);
        }
        offer(*target_, titles, tuned->title);
    }
    target_->setVisible(titles.size() > 1);

    titles.clear();
    againstChoices_.clear();
    if (offered.against) {
        const auto titleOf = [&](std::optional<results::Limit::Figure> figure) -> std::string {
            if (figure) {
                return "Against " + charts::titleOf(*figure).toStdString();
            }
            return runs.front().summary.tuning->limits.empty() ? "Against the usual figure"
                                                               : "Against each limit";
        };
        againstChoices_.emplace_back();
        std::ranges::copy(charts::figuresAgainst(runs, shown), std::back_inserter(againstChoices_));
        std::ranges::transform(againstChoices_, std::back_inserter(titles), titleOf);
        offer(*against_, titles, titleOf(shown.against));
    }
    against_->setVisible(titles.size() > 1);
}

} // namespace fernbench::ui
