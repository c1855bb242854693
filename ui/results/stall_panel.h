// The list of stalls, longest first.
#pragma once

#include "charts/figure/figure.h"

#include <QWidget>

class QLabel;
class QListWidget;

namespace fernbench::ui {

class StallPanel final : public QWidget {
    Q_OBJECT

public:
    StallPanel();

    void setRuns(std::span<const results::Run> runs, const charts::FigureOptions& options);

signals:
    /// In the time of the entry with this label.
    void chosen(const std::string& label, charts::Stretch seconds);

private:
    QLabel* hint_;
    QListWidget* list_;
    std::vector<std::pair<std::string, charts::Stretch>> listed_;
};

} // namespace fernbench::ui
