// A figure as a graphics scene, with a Qt chart for each track. The window shows it, and an export
// renders it.
#pragma once

#include "charts/figure_layout.h"

#include <QGraphicsScene>

class QChart;

namespace fernbench::charts {

class FigureScene final : public QGraphicsScene {
public:
    using QGraphicsScene::QGraphicsScene;

    void show(Figure figure, const Theme& theme, QSizeF size);
    /// Puts the cursor at a point of the scene, or takes it away.
    void pointAt(std::optional<QPointF> point);

    const Figure& figure() const { return figure_; }

protected:
    void drawBackground(QPainter* painter, const QRectF& exposed) override;
    void drawForeground(QPainter* painter, const QRectF& exposed) override;

private:
    void showTrack(QChart& chart, const Track& track, const QRectF& plot) const;

    Figure figure_;
    FigureLayout layout_;
    Theme theme_ = Theme::light();
    std::optional<double> cursorShare_;
    std::vector<QChart*> charts_; ///< The scene owns them.
};

} // namespace fernbench::charts
