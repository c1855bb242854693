// The entries of a chart's menu that pin and remove the user's notes.
#pragma once

#include "harness/results/analysis/series.h"
#include "ui/results/figure_view.h"

#include <functional>

class QMenu;

namespace fernbench::ui {

struct NotedTrial {
    results::PhaseSeries series; ///< Of the phase on show.
    std::vector<results::Mark> pins;
    std::function<void(const std::vector<results::Mark>&)> savePins;
};

/// For a click at this point of the chart. `trialOf` finds a lane's trial by its label.
void addNoteActions(QMenu& menu, FigureView& view, QPoint point,
                    const std::function<std::optional<NotedTrial>(const std::string&)>& trialOf);

} // namespace fernbench::ui
