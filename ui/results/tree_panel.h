// The picture of one index, which follows the charts' cursor and can be zoomed.
#pragma once

#include "charts/views/shape_picture.h"
#include "ui/model/view_state.h"
#include "ui/widgets/picture_widget.h"

class QPushButton;
class QSlider;

namespace fernbench::ui {

class TreePanel final : public QWidget {
    Q_OBJECT

public:
    explicit TreePanel(ViewState& state);

    /// `axisEnd` is the end of the course's axis, or zero if that is not on show.
    void redraw(double axisEnd);

private:
    void redrawTrees();

    ViewState& state_;
    double axisEnd_ = 0;
    QComboBox* index_;
    QSlider* replay_;
    QPushButton* zoomOut_;
    PictureWidget<charts::ShapePicture>* picture_ = new PictureWidget<charts::ShapePicture>;
};

} // namespace fernbench::ui
