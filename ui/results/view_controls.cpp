#include "ui/results/view_controls.h"

#include "charts/figure/lettering.h"
#include "harness/results/tables/phase_tables.h"
#include "ui/widgets/widgets.h"

#include <QCheckBox>
#include <QHBoxLayout>
#include <QMenu>
#include <QToolButton>

#include <algorithm>

namespace fernbench::ui {

namespace {

using results::Metric;

/// After the first, which is the automatic one.
constexpr std::array averageSeconds{0.0, 0.5, 1.0, 2.0, 5.0, 10.0, 60.0};

constexpr std::array offeredTracks{Metric::RowsPerSecond,
                                   Metric::LatencyMax,
                                   Metric::LatencyP99,
                                   Metric::LatencyMedian,
                                   Metric::Backlog,
                                   Metric::CheckpointAge,
                                   Metric::DirtyPages,
                                   Metric::FreePageWaits,
                                   Metric::CompressionRatio,
                                   Metric::DiskBytes,
                                   Metric::LogBytes,
                                   Metric::CacheHitRate,
                                   Metric::BufferedBytes,
                                   Metric::WriteAmplification,
                                   Metric::ReadRate,
                                   Metric::WriteRate,
                                   Metric::Cpu,
                                   Metric::MemoryBytes};

} // namespace

ViewControls::ViewControls()
    : view_(makeChoice("View", {"Course", "Checkpoint cycles", "Latency percentiles",
                                "Setting against outcomes", "All phases and tables"})),
      phase_(makeChoice("Phase")), axis_(makeChoice("Axis", {"Against time", "Against rows"})),
      average_(makeChoice("Average", {"Average: auto", "No average"})), tracks_(new QToolButton),
      rows_(new QCheckBox("One row each")), logarithmic_(new QCheckBox("Log")) {
    for (std::size_t i = 1; i < averageSeconds.size(); ++i) {
        average_->addItem(QString("Average: %1 s").arg(averageSeconds[i]));
    }
    rows_->setObjectName("inRows");
    logarithmic_->setObjectName("logarithmic");
    view_->setToolTip("What the charts show");
    phase_->setToolTip("The phase on show");
    axis_->setToolTip("Against rows, each target holds the same data at each point");
    average_->setToolTip("The width of the moving average of throughput");
    rows_->setToolTip("A row for each trial and its repeats, all on the same scales");
    logarithmic_->setToolTip("Throughput on a logarithmic scale");
    tracks_->setText("Tracks…");
    tracks_->setPopupMode(QToolButton::InstantPopup);
    tracks_->setStyleSheet("QToolButton::menu-indicator { image: none; }");
    tracks_->setMenu(new QMenu(tracks_));
    for (const Metric metric : offeredTracks) {
        QAction* entry = tracks_->menu()->addAction(charts::qt(infoOf(metric).title), this,
                                                    [this, metric] { toggleTrack(metric); });
        entry->setObjectName(charts::qt(infoOf(metric).name));
        entry->setCheckable(true);
    }
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(18, 2, 18, 8);
    for (QWidget* control : std::initializer_list<QWidget*>{view_, phase_, axis_, average_, tracks_,
                                                            rows_, logarithmic_}) {
        row->addWidget(control);
    }
    row->addStretch();
    for (QComboBox* box : {view_, phase_}) {
        box->setMinimumWidth(70);
    }

    const auto onChoice = [this](QComboBox* box, auto take) {
        connect(box, &QComboBox::activated, this, [this, take](int index) {
            take(index);
            emit changed();
        });
    };
    onChoice(view_, [this](int view) { chosen_.view = static_cast<charts::View>(view); });
    onChoice(phase_, [this](int index) { chosen_.phase = phase_->itemText(index).toStdString(); });
    onChoice(axis_, [this](int axis) { chosen_.axis = static_cast<results::Axis>(axis); });
    onChoice(average_, [this](int index) {
        chosen_.averageSeconds =
            index == 0 ? std::nullopt : std::optional(averageSeconds.at(index - 1));
    });
    connect(rows_, &QCheckBox::clicked, this, [this](bool inRows) {
        chosen_.inRows = inRows;
        std::swap(chosen_.tracks, otherLayoutsTracks_);
        emit changed();
    });
    connect(logarithmic_, &QCheckBox::toggled, this, [this](bool isOn) {
        chosen_.logarithmic = isOn;
        emit changed();
    });
}

void ViewControls::toggleTrack(Metric metric) {
    std::vector<Metric> tracks;
    for (const Metric one : offeredTracks) {
        const bool isShown = !rows_->isChecked() && std::ranges::count(shownTracks_, one) > 0;
        if (isShown != (one == metric)) {
            tracks.push_back(one);
        }
    }
    chosen_.tracks = tracks.empty() ? shownTracks_ : tracks;
    emit changed();
}

void ViewControls::reset() {
    chosen_.phase.clear();
    chosen_.view.reset();
    chosen_.axis.reset();
    chosen_.tracks.clear();
    otherLayoutsTracks_.clear();
    chosen_.inRows.reset();
}

void ViewControls::reflect(std::span<const results::Run> runs, const charts::FigureOptions& shown) {
    const results::RunSummary& first = runs.front().summary;
    const charts::View view = charts::viewFor(runs, shown);
    offer(*phase_, results::phaseNames(runs.first(1)),
          shown.phase.empty() && first.mainPhase < first.phases.size()
              ? first.phases[first.mainPhase].name
              : shown.phase);
    view_->setCurrentIndex(static_cast<int>(view));
    axis_->setCurrentIndex(static_cast<int>(charts::axisFor(runs, shown)));
    rows_->setChecked(charts::isInRows(runs, shown));
    shownTracks_ = charts::tracksFor(runs, shown);
    for (std::size_t i = 0; i < offeredTracks.size(); ++i) {
        tracks_->menu()
            ->actions()
            .at(static_cast<qsizetype>(i))
            ->setChecked(std::ranges::count(shownTracks_, offeredTracks[i]) > 0);
    }
    phase_->setVisible(phase_->count() > 1);
    for (QWidget* control : std::initializer_list<QWidget*>{axis_, average_, tracks_}) {
        control->setVisible(view == charts::View::Course);
    }
    rows_->setVisible(view <= charts::View::Cycles);
    logarithmic_->setVisible(view != charts::View::Percentiles && view != charts::View::Phases);
}

} // namespace fernbench::ui
