// Shows a figure at the widget's size, with a cursor that follows the mouse.
#pragma once

#include "charts/figure_scene.h"

#include <QGraphicsView>

namespace fernbench::ui {

class FigureView final : public QGraphicsView {
    Q_OBJECT

public:
    FigureView();

    void setFigure(charts::Figure figure);
    const charts::Figure& figure() const { return scene_->figure(); }

protected:
    void resizeEvent(QResizeEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    charts::FigureScene* scene_;
};

} // namespace fernbench::ui
