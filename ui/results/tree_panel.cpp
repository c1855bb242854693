#include "ui/results/tree_panel.h"

#include "charts/figure/lettering.h"

#include <QPushButton>
#include <QSlider>
#include <QVBoxLayout>

namespace fernbench::ui {

namespace {

constexpr int replaySteps = 500;

} // namespace

TreePanel::TreePanel(ViewState& state)
    : state_(state), index_(makeChoice("Index")), replay_(new QSlider(Qt::Horizontal)),
      zoomOut_(new QPushButton) {
    picture_->setObjectName("shapes");
    picture_->setAccessibleName("Tree shape");
    index_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    replay_->setObjectName("replay");
    replay_->setAccessibleName("Replay");
    replay_->setToolTip("Replays the tree's growth. It also follows the charts' cursor.");
    replay_->setRange(0, replaySteps);
    replay_->setPageStep(replaySteps / 20);
    zoomOut_->setObjectName("zoomOut");
    auto* slider = new QHBoxLayout;
    slider->addWidget(new QLabel("Replay"));
    slider->addWidget(replay_, 1);
    QWidget* page = makeSurface();
    auto* inner = new QVBoxLayout(page);
    inner->setContentsMargins(14, 0, 14, 0);
    inner->addWidget(picture_);
    inner->addStretch();
    auto* head = new QVBoxLayout;
    head->setContentsMargins(14, 10, 14, 0);
    head->addWidget(index_);
    head->addLayout(slider);
    head->addWidget(zoomOut_);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->addLayout(head);
    column->addWidget(scrolling(page, "Trees"), 1);

    connect(index_, &QComboBox::textActivated, this,
            [this](const QString& name) { state_.setIndex(name.toStdString()); });
    connect(replay_, &QSlider::valueChanged, this, [this](int step) {
        state_.pinCursor(step == replaySteps ? std::nullopt
                                             : std::optional(axisEnd_ * step / replaySteps));
    });
    connect(zoomOut_, &QPushButton::clicked, &state, &ViewState::zoomTreeOut);
    connect(&state, &ViewState::treeChanged, this, &TreePanel::redrawTrees);
    picture_->onClick = [this](QPointF point) {
        if (const auto zoom = picture_->picture().zoomAt(picture_->rect(), point)) {
            state_.zoomTreeIn(*zoom);
        }
    };
}

void TreePanel::redraw(double axisEnd) {
    axisEnd_ = axisEnd;
    const QSignalBlocker quiet(replay_);
    replay_->setEnabled(axisEnd > 0);
    if (const std::optional<double> moment = state_.cursor(); !replay_->isSliderDown()) {
        replay_->setValue(moment && axisEnd > 0
                              ? static_cast<int>(std::lround(*moment / axisEnd * replaySteps))
                              : replaySteps);
    }
    redrawTrees();
}

void TreePanel::redrawTrees() {
    const charts::FigureOptions shown = state_.options();
    offer(*index_, charts::indexNames(state_.runs()), charts::indexFor(state_.runs(), shown));
    picture_->setPicture({state_.runs(), shown, state_.treeZoom()});
    zoomOut_->setVisible(state_.isTreeZoomed());
    zoomOut_->setText("Zoom out from " +
                      charts::figureText(100 * state_.treeZoom().length(), results::Unit::Percent) +
                      " of the data");
}

} // namespace fernbench::ui
