// The list of past runs. Those that are ticked are loaded, to be overlaid.
#pragma once

#include "harness/results/record.h"
#include "harness/results/storage/history.h"

#include <QWidget>

#include <functional>

class QLabel;
class QLineEdit;
class QListWidget;

namespace fernbench::ui {

/// Its `actions` are for a menu, and work on the current run.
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
    void renamed(std::int64_t run, const std::string& name);

private:
    std::vector<std::int64_t> tickedIds() const;
    void fill(const std::vector<results::Run>& runs, const std::vector<std::int64_t>& wanted);
    void loadTicked();
    void addCommands();
    void filter();
    /// Null if there is none.
    const results::RunSummary* current() const;
    void askForName();
    void askToDelete();
    void change(const std::function<Status(results::History&)>& edit,
                const std::function<void()>& then);

    std::string historyPath_;
    QListWidget* list_;
    QLineEdit* search_;
    QLabel* hint_;
    std::vector<results::RunSummary> listed_; ///< Oldest first.
    std::vector<results::Run> chosen_;
};

} // namespace fernbench::ui
