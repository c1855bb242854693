// The row of choices under the charts.
#pragma once

#include "charts/figure/figure.h"

#include <QWidget>

class QCheckBox;
class QComboBox;

class QToolButton;

namespace fernbench::ui {

class ViewControls final : public QWidget {
    Q_OBJECT

public:
    ViewControls();

    /// What the user has chosen; the rest is left to its default.
    const charts::FigureOptions& chosen() const { return chosen_; }
    /// Makes the controls say what is on show.
    void reflect(std::span<const results::Run> runs, const charts::FigureOptions& shown);
    void choose(charts::View view) { chosen_.view = view; }
    /// Forgets the choices that belong to one run.
    void reset();

signals:
    void changed();

private:
    void toggleTrack(results::Metric metric);

    charts::FigureOptions chosen_;
    std::vector<results::Metric> shownTracks_;
    std::vector<results::Metric> otherLayoutsTracks_;
    QComboBox* view_;
    QComboBox* phase_;
    QComboBox* axis_;
    QComboBox* average_;
    QToolButton* tracks_;
    QCheckBox* rows_;
    QCheckBox* logarithmic_;
};

} // namespace fernbench::ui
