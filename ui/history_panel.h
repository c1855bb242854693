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

    /// Reads the list again, in the background, and keeps the ticks. It also ticks the runs in
    /// `wanted`.
    void refresh(std::vector<std::int64_t> wanted = {});
    /// The ticked runs, oldest first.
    std::span<const results::Run> chosen() const { return chosen_; }
    std::span<results::Run> chosen() { return chosen_; }

signals:
    void chosenChanged();
    void repeatWanted(const results::RunSummary& run);
    void failed(const QString& problem);

private:
    std::vector<std::int64_t> tickedIds() const;
    void fill(const std::vector<results::Run>& runs, const std::vector<std::int64_t>& wanted);
    void loadTicked();

    std::string historyPath_;
    QListWidget* list_;
    QLabel* hint_;
    std::vector<results::RunSummary> listed_; ///< Oldest first.
    std::vector<results::Run> chosen_;
};

} // namespace fernbench::ui
