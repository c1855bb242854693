// Makes or changes a profile: its tables, their generators and its phases. It ends by saving a
// file.
#pragma once

#include "harness/workload/experiment.h"
#include "harness/workload/making/profile_draft.h"

#include <QDialog>
#include <QTimer>

class QLabel;
class QLineEdit;
class QPlainTextEdit;
class QTabWidget;

namespace fernbench::ui {

class GeneratorPage;
class PhasePage;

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
    /// Takes into the draft what has been typed on the schema's page or on the TOML page.
    void takeTyping();
    void reload();
    /// Shows the first mistake, and returns whether there is none.
    bool check();
    void askToSave();
    void askForPath();
    void save(const QString& path);

    workload::Experiment start_;
    workload::ProfileDraft draft_;
    std::string originalText_;
    QTimer pause_;
    QPlainTextEdit* typedIn_ = nullptr;
    QString typingProblem_;
    QTabWidget* pages_;
    QLineEdit* title_;
    QPlainTextEdit* schema_;
    QLabel* notices_;
    GeneratorPage* generators_;
    PhasePage* phases_;
    QPlainTextEdit* toml_;
    QLabel* problem_;
};

} // namespace fernbench::ui
