// One or more runs: their table, their charts and their trees. The Live and Compare tabs are each
// one of these.
#pragma once

#include "charts/bar_picture.h"
#include "charts/shape_picture.h"
#include "charts/summary_picture.h"
#include "charts/table_picture.h"
#include "ui/figure_view.h"
#include "ui/picture_widget.h"

#include <QStackedWidget>

class QCheckBox;
class QComboBox;

namespace fernbench::ui {

class RunView final : public QStackedWidget {
    Q_OBJECT

public:
    /// The two texts are shown while there is no run.
    RunView(const QString& emptyTitle, const QString& emptyAdvice);

    /// The runs must stay as they are until the next call.
    void setRuns(std::span<const results::Run> runs);
    std::span<const results::Run> runs() const { return runs_; }
    /// What is on show, so that an export can show the same.
    charts::FigureOptions options() const;

    void redraw();

private:
    QWidget* makeCharts();
    QWidget* makePhases();
    QWidget* makeSidePanel();

    std::span<const results::Run> runs_;
    std::int64_t firstRunId_ = 0;
    /// Until the user chooses, a live view follows the phase under way.
    std::string chosenPhase_;
    std::string chosenIndex_;
    std::optional<charts::View> chosenView_;

    PictureWidget<charts::SummaryPicture>* summary_ = new PictureWidget<charts::SummaryPicture>;
    PictureWidget<charts::ShapePicture>* shapes_ = new PictureWidget<charts::ShapePicture>;
    FigureView* figure_ = new FigureView;
    PictureWidget<charts::BarPicture>* bars_ = new PictureWidget<charts::BarPicture>;
    PictureWidget<charts::TablePicture>* tables_ = new PictureWidget<charts::TablePicture>;
    QStackedWidget* views_ = new QStackedWidget;
    QLabel* findings_ = plainLabel(Tone::Normal);
    QLabel* notes_ = plainLabel(Tone::Muted);
    QComboBox* view_;
    QComboBox* phase_;
    QComboBox* axis_;
    QComboBox* index_;
    QCheckBox* logarithmic_;
};

} // namespace fernbench::ui
