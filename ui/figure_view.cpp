#include "ui/figure_view.h"

#include "ui/appearance.h"

#include <QMouseEvent>

namespace fernbench::ui {

FigureView::FigureView() : scene_(new charts::FigureScene(this)) {
    setScene(scene_);
    setAccessibleName("Charts");
    setFrameShape(QFrame::NoFrame);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setRenderHint(QPainter::Antialiasing);
    setViewportUpdateMode(QGraphicsView::FullViewportUpdate);
    setInteractive(false);
    setMouseTracking(true);
    setMinimumSize(480, 340);
}

void FigureView::setFigure(charts::Figure figure) {
    scene_->show(std::move(figure), currentTheme(), viewport()->size());
}

void FigureView::resizeEvent(QResizeEvent* event) {
    QGraphicsView::resizeEvent(event);
    setFigure(figure());
}

void FigureView::mouseMoveEvent(QMouseEvent* event) {
    scene_->pointAt(mapToScene(event->pos()));
}

void FigureView::leaveEvent(QEvent* /*event*/) {
    scene_->pointAt(std::nullopt);
}

} // namespace fernbench::ui
