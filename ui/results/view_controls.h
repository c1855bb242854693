// The row of choices under the charts.
#pragma once

#include "ui/model/view_state.h"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QToolButton;

namespace fernbench::ui {

/// In a box of all views, hides those that these runs do not have.
void offerViews(QComboBox& box, std::span<const results::Run> runs);

class ViewControls final : public QWidget {
    Q_OBJECT

public:
    explicit ViewControls(ViewState& state);

    /// Makes the controls say what is on show. There must be a run.
    void reflect();

private:
    void reflectTuning(const charts::ViewDescriptor::Controls& offered);

    const ViewState& state_;
    QComboBox* view_;
    QComboBox* target_;
    QComboBox* against_;
    QComboBox* phase_;
    QComboBox* axis_;
    QComboBox* average_;
    QComboBox* figures_; ///< Of each operation.
    QToolButton* tracks_;
    QCheckBox* rows_;
    QCheckBox* logarithmic_;
    std::vector<std::optional<results::Limit::Figure>> againstChoices_;
};

} // namespace fernbench::ui
