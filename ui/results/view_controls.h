// The row of choices under the charts.
#pragma once

#include "ui/model/view_state.h"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QToolButton;

namespace fernbench::ui {

class ViewControls final : public QWidget {
    Q_OBJECT

public:
    explicit ViewControls(ViewState& state);

    /// Makes the controls say what is on show. There must be a run.
    void reflect();

private:
    const ViewState& state_;
    QComboBox* view_;
    QComboBox* phase_;
    QComboBox* axis_;
    QComboBox* average_;
    QToolButton* tracks_;
    QCheckBox* rows_;
    QCheckBox* logarithmic_;
};

} // namespace fernbench::ui
