// The list of stalls, longest first.
#pragma once

#include "ui/model/stall_model.h"
#include "ui/model/view_state.h"

#include <QWidget>

class QLabel;

namespace fernbench::ui {

class StallPanel final : public QWidget {
    Q_OBJECT

public:
    explicit StallPanel(const ViewState& state);

    void redraw();

signals:
    /// In the time of the entry with this label.
    void chosen(const std::string& label, charts::Stretch seconds);

private:
    const ViewState& state_;
    StallModel* stalls_;
    QLabel* hint_;
};

} // namespace fernbench::ui
