// The tabs beside the charts: the tree, the stalls and the notes. Only the one on show is drawn.
#pragma once

#include "ui/model/view_state.h"

#include <QTabWidget>

class QLabel;

namespace fernbench::ui {

class ChartPanel;
class StallPanel;
class TreePanel;

class SidePanel final : public QTabWidget {
    Q_OBJECT

public:
    SidePanel(ViewState& state, ChartPanel& charts);

    /// After the charts. The findings come before the notes.
    void redraw(const std::vector<std::string>& findings);
    void setVisible(bool isVisible) override;

private:
    /// In the view of the tree, that takes the charts' place too.
    void shareWidth();
    /// As a sweep ends, its findings take the place of the tree, unless the user is studying that.
    void followProgress(bool hasFindings);
    void redrawPage();

    const ViewState& state_;
    ChartPanel& charts_;
    TreePanel* tree_;
    StallPanel* stalls_;
    QLabel* notes_;
    bool isFolded_ = false;
    bool isLarge_ = false;
    bool wasRunning_ = false;
    bool wereWatches_ = false;
    bool hasTurnedPage_ = false;
};

} // namespace fernbench::ui
