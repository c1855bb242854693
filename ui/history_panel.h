// The list of past runs. Those that are ticked are loaded, to be overlaid.
#pragma once

#include "harness/results/record.h"

#include <QWidget>

class QLabel;
class QListWidget;

namespace fernbench::ui {

class HistoryPanel final : public QWidget {
    Q_OBJECT

public:
    explicit HistoryPanel(std::string historyPath);

    /// Reads the list again, in the background, and keeps the ticks.
    void refresh();
    /// The ticked runs, oldest first.
    std::span<const results::Run> chosen() const { return chosen_; }

signals:
    void chosenChanged();
    void failed(const QString& problem);

private:
    std::vector<std::int64_t> tickedIds() const;
    void fill(const std::vector<results::Run>& runs);
    void loadTicked();

    std::string historyPath_;
    QListWidget* list_;
    QLabel* hint_;
    std::vector<results::Run> chosen_;
};

} // namespace fernbench::ui
