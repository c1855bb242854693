// The summary of some runs, the chosen view of them, and the controls beneath it.
#pragma once

#include "ui/results/figure_view.h"
#include "ui/results/summary_panel.h"
#include "ui/widgets/picture_widget.h"

class QStackedWidget;

namespace fernbench::ui {

class AnswerPage;
class ClassPanel;
class TrialPicker;
class TuningHead;
class ViewControls;

class ChartPanel final : public QWidget {
    Q_OBJECT

public:
    ChartPanel(RunStore& store, ViewState& state);

    AnswerPage& answer() const { return *answer_; }

    /// There must be a run. The findings of many trials would leave the charts no room, so they
    /// stand only in a view that asks for them.
    void redraw(const std::vector<std::string>& findings, bool areOfMany);
    /// Zooms to a time of the entry with this label.
    void showStall(const std::string& label, charts::Stretch seconds);

signals:
    void redrawWanted();

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    /// What shows a view. Those with a figure share one, which has no panes.
    struct Page {
        QWidget* widget = nullptr;
        QLabel* findings = nullptr;
        std::vector<PictureWidget<charts::AnyPicture>*> panes;
        TrialPicker* picker = nullptr;
        ClassPanel* classes = nullptr; ///< In place of the panes.
    };

    Page makePage(const charts::ViewDescriptor& view);
    void adopt(QWidget& picture, const QString& name, const QString& title);
    void showPage(QWidget& page);
    void followZoom();
    void showChartMenu(QPoint point);
    void copyView() const;

    RunStore& store_;
    ViewState& state_;
    double drawnLength_ = 0; ///< Of the zoom for which the figure was built.

    TuningHead* tuning_;
    SummaryPanel* summary_ = new SummaryPanel(store_, state_);
    QLabel* findings_ = plainLabel(Tone::Normal);
    QStackedWidget* views_;
    FigureView* figure_;
    AnswerPage* answer_;
    ViewControls* controls_;
    std::vector<Page> pages_; ///< In the order of the views.
};

} // namespace fernbench::ui
