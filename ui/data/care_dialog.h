// Checks, optimizes, backs up or salvages a kept store, and shows the report.
#pragma once

#include "harness/workspace/store_care.h"

#include <QDialog>

#include <span>

class QCheckBox;
class QLabel;
class QLineEdit;
class QPlainTextEdit;
class QPushButton;

namespace fernbench::ui {

class ProgressLine;

struct CareRequest {
    std::string store;
    std::string copy;
    bool keepsDoubtful = false;
};

struct CareJob {
    QString name; ///< Of its button, as an object.
    QString title;
    QString doing;
    QString advice;
    /// What the suggested new folder ends in; empty if the job makes no copy.
    QString copySuffix;
    Result<run::CareReport> (*work)(const CareRequest& request, const Progress& progress);
    bool meetsDoubtfulRows = false;
};

std::span<const CareJob> careJobs();

/// A job that makes no copy starts at once. Closing the dialog cancels the job.
class CareDialog final : public QDialog {
    Q_OBJECT

public:
    /// The job is one of `careJobs`.
    CareDialog(const CareJob& job, std::string store, QWidget* parent);

signals:
    void copyWanted(const QString& folder);

private:
    QLayout* makeButtons();
    void start();
    void showReport(const Result<run::CareReport>& found);
    void offerStart(bool isOffered);
    bool makesCopy() const { return !job_.copySuffix.isEmpty(); }

    const CareJob& job_;
    const std::string store_;
    QLineEdit* copy_;
    QWidget* copyRow_;
    QCheckBox* keepsDoubtful_;
    ProgressLine* progress_;
    QLabel* verdict_;
    QLabel* problem_;
    QPlainTextEdit* report_;
    QPushButton* start_;
    QPushButton* openCopy_;
};

} // namespace fernbench::ui
