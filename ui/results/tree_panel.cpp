#include "ui/results/tree_panel.h"

#include "charts/figure/lettering.h"

#include <QPushButton>
#include <QSlider>
#include <QVBoxLayout>

namespace fernbench::ui {

namespace {

constexpr int replaySteps = 500;

} // namespace

TreePanel::TreePanel()
    : index_(makeChoice("Index")), replay_(new QSlider(Qt::Horizontal)), zoomOut_(new QPushButton) {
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

    connect(index_, &QComboBox::textActivated, this, [this](const QString& name) {
        chosenIndex_ = name.toStdString();
        zooms_.resize(1);
        redraw();
    });
    connect(replay_, &QSlider::valueChanged, this, [this](int step) {
        emit momentWanted(step == replaySteps ? std::nullopt
                                              : std::optional(axisEnd_ * step / replaySteps));
    });
    connect(zoomOut_, &QPushButton::clicked, this, [this] {
        zooms_.pop_back();
        redraw();
    });
    picture_->onClick = [this](QPointF point) {
        if (const auto zoom = picture_->picture().zoomAt(picture_->rect(), point);
            zoom && zoom->length() < 0.99 * zooms_.back().length()) {
            zooms_.push_back(*zoom);
            redraw();
        }
    };
}

void TreePanel::setRuns(std::span<const results::Run> runs, charts::FigureOptions options,
                        double axisEnd) {
    runs_ = runs;
    options_ = std::move(options);
    axisEnd_ = axisEnd;
    const QSignalBlocker quiet(replay_);
    replay_->setEnabled(axisEnd > 0);
    if (!replay_->isSliderDown()) {
        replay_->setValue(
            options_.moment && axisEnd > 0
                ? static_cast<int>(std::lround(*options_.moment / axisEnd * replaySteps))
                : replaySteps);
    }
    redraw();
}

void TreePanel::redraw() {
    options_.index = chosenIndex_;
    offer(*index_, charts::indexNames(runs_), charts::indexFor(runs_, options_));
    picture_->setPicture({runs_, options_, zooms_.back()});
    zoomOut_->setVisible(zooms_.size() > 1);
    zoomOut_->setText("Zoom out from " +
                      charts::figureText(100 * zooms_.back().length(), results::Unit::Percent) +
                      " of the data");
}

} // namespace fernbench::ui
