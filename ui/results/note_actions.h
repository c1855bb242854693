// The entries of a chart's menu that pin and remove the user's notes.
#pragma once

#include "ui/model/run_store.h"
#include "ui/model/view_state.h"
#include "ui/results/figure_view.h"

class QMenu;

namespace fernbench::ui {

/// For a click at this point of the chart.
void addNoteActions(QMenu& menu, FigureView& view, QPoint point, const ViewState& state,
                    RunStore& store);

} // namespace fernbench::ui
