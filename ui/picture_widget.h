// Shows one of the charts layer's pictures, with its help as tooltips.
#pragma once

#include "ui/appearance.h"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

namespace fernbench::ui {

template <typename Picture>
class PictureWidget final : public QWidget {
public:
    void setPicture(Picture picture) {
        picture_ = std::move(picture);
        fit();
        update();
    }

protected:
    void resizeEvent(QResizeEvent* /*event*/) override { fit(); }

    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        picture_.paint(painter, rect(), currentTheme());
    }

    bool event(QEvent* event) override {
        if (event->type() != QEvent::ToolTip) {
            return QWidget::event(event);
        }
        const auto* help = static_cast<QHelpEvent*>(event);
        QToolTip::showText(help->globalPos(), plainTip(picture_.helpAt(rect(), help->pos())), this);
        return true;
    }

private:
    void fit() {
        if constexpr (requires { picture_.height(); }) {
            setFixedHeight(static_cast<int>(picture_.height()) + 1);
        } else {
            setFixedHeight(static_cast<int>(picture_.height(width())) + 1);
        }
    }

    Picture picture_;
};

} // namespace fernbench::ui
