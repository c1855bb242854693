// One or more runs: their table, their charts, their trees and their stalls. The Live and Compare
// tabs are each one of these.
#pragma once

#include "charts/figure/table_picture.h"
#include "charts/views/bar_picture.h"
#include "charts/views/outcome_picture.h"
#include "charts/views/summary_picture.h"
#include "ui/results/figure_view.h"
#include "ui/widgets/picture_widget.h"

#include <QStackedWidget>

class QTabWidget;

namespace fernbench::ui {

class StallPanel;
class TreePanel;
class ViewControls;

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
    /// While it is hidden, that waits.
    void redraw();

signals:
    /// The user has added or removed a note. It shows once the runs have it.
    void pinsChanged(std::int64_t run, std::size_t trial, const std::vector<results::Mark>& pins);

protected:
    void showEvent(QShowEvent* event) override;

private:
    QWidget* makeCharts();
    QWidget* makeSidePanel();
    void redrawSidePanel();
    void showStall(const std::string& label, charts::Stretch seconds);
    void showChartMenu(QPoint point);

    void copyView() const;
    std::optional<results::Entry> entryNamed(const std::string& label) const;

    std::span<const results::Run> runs_;
    std::vector<std::int64_t> runIds_;
    std::set<std::string> hidden_;
    /// The phase and axis that the zoom and the cursor refer to.
    std::optional<std::pair<std::string, results::Axis>> course_;
    double drawnLength_ = 0;

    PictureWidget<charts::SummaryPicture>* summary_ = new PictureWidget<charts::SummaryPicture>;
    QLabel* findings_ = plainLabel(Tone::Normal);
    QStackedWidget* views_ = new QStackedWidget;
    FigureView* figure_ = new FigureView;
    PictureWidget<charts::OutcomePicture>* outcomes_ = new PictureWidget<charts::OutcomePicture>;
    PictureWidget<charts::BarPicture>* bars_ = new PictureWidget<charts::BarPicture>;
    PictureWidget<charts::TablePicture>* tables_ = new PictureWidget<charts::TablePicture>;
    QLabel* allFindings_ = plainLabel(Tone::Normal);
    ViewControls* controls_;
    QTabWidget* side_;
    TreePanel* tree_;
    StallPanel* stalls_;
    QLabel* notes_ = plainLabel(Tone::Normal);
};

} // namespace fernbench::ui
