// The picture of one index, which follows the charts' cursor and can be zoomed.
#pragma once

#include "charts/views/shape_picture.h"
#include "ui/widgets/picture_widget.h"

class QPushButton;
class QSlider;

namespace fernbench::ui {

class TreePanel final : public QWidget {
    Q_OBJECT

public:
    TreePanel();

    /// The runs must stay as they are until the next call. `axisEnd` is the end of the course's
    /// axis, or zero if that is not on show.
    void setRuns(std::span<const results::Run> runs, charts::FigureOptions options, double axisEnd);
    /// Empty until the user has chosen one.
    const std::string& chosenIndex() const { return chosenIndex_; }

signals:
    /// Empty for the latest.
    void momentWanted(std::optional<double> position);

private:
    void redraw();

    std::span<const results::Run> runs_;
    charts::FigureOptions options_;
    double axisEnd_ = 0;
    std::string chosenIndex_;
    std::vector<charts::Stretch> zooms_{{0, 1}};
    QComboBox* index_;
    QSlider* replay_;
    QPushButton* zoomOut_;
    PictureWidget<charts::ShapePicture>* picture_ = new PictureWidget<charts::ShapePicture>;
};

} // namespace fernbench::ui
