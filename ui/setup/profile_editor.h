// Makes or changes a profile: its tables, their generators, its transactions and its phases. It
// ends by saving a file.
#pragma once

#include "harness/plan/try_operation.h"
#include "harness/workload/experiment.h"
#include "harness/workload/making/profile_draft.h"

#include <QDialog>
#include <QTimer>

class QLabel;
class QLineEdit;
class QPushButton;
class QTabWidget;

namespace fernbench::ui {

class CodeEditor;
class GeneratorPage;
class PhasePage;
class ProgressLine;
class TransactionPage;

class ProfileEditor final : public QDialog {
    Q_OBJECT

public:
    /// With an empty profile it starts a new one.
    ProfileEditor(const workload::Experiment& start, QWidget* parent);

    /// If the profile has changed, it asks first.
    void reject() override;

signals:
    void saved(const QString& path);

private:
    QWidget* makeSchemaPage();
    void askForSchema();
    void turnPage();
    void noteTyping(QWidget& page);
    /// Takes into the draft what has been typed on a page, and checks it.
    void takeTyping();
    Status takeTypingOf(const QWidget& page);
    void reload();
    /// Why the profile cannot run. A new transaction is first asked for its statements.
    QString mistakeIn(const Error& error) const;
    /// Shows the first mistake, and returns whether there is none.
    bool check();
    /// Has our engine plan the transactions' statements, and shows its first objection.
    void checkSql();
    void showFaults(const Result<std::vector<run::StatementFault>>& faults);
    /// If the message names a line, that is marked on the page on show.
    void showProblem(const QString& message);
    void askToSave();
    void askForPath();
    void save(const QString& path);

    workload::Experiment start_;
    workload::ProfileDraft draft_;
    std::string originalText_;
    QTimer pause_;
    QWidget* typedIn_ = nullptr; ///< The page with text that the draft does not have yet.
    /// What `checkSql` is to check; null if there is nothing. One check runs at a time.
    std::shared_ptr<const workload::Workload> withSql_;
    bool isCheckingSql_ = false;
    QString typingProblem_;
    QTabWidget* pages_;
    QLineEdit* title_;
    CodeEditor* schema_;
    QPushButton* openDump_;
    ProgressLine* reading_;
    QLabel* notices_;
    GeneratorPage* generators_;
    TransactionPage* transactions_;
    PhasePage* phases_;
    CodeEditor* toml_;
    QLabel* problem_;
};

} // namespace fernbench::ui
