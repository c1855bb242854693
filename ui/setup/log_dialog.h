// Leads from a query log and a dump to a replay, or to a profile that does what the log did.
#pragma once

#include "harness/import/query_log/digest.h"
#include "harness/replay/own_database.h"
#include "harness/workload/profile.h"
#include "harness/workload/profile_source.h"

#include <QDialog>
#include <QTimer>

#include <optional>

class QComboBox;
class QDoubleSpinBox;
class QLabel;
class QLineEdit;
class QPushButton;
class QSpinBox;

namespace fernbench::ui {

class DigestModel;
class ProgressLine;

class LogDialog final : public QDialog {
    Q_OBJECT

public:
    /// It tells what share of the log each of the targets can run.
    LogDialog(std::vector<std::string> targets, QWidget* parent);

    // Each begins to read the file.
    void setLog(const QString& path);
    void setDump(const QString& path);
    /// With the speed and the files as they now stand.
    replay::ReplayChoice choice() const;

signals:
    /// The source has the default speed.
    void replayChosen(const fernbench::workload::ProfileSource& source, const std::string& speed);
    void profileMade(const fernbench::workload::ProfileSource& source);

private:
    QLayout* makeFileRows();
    QWidget* makeClassTable();
    QWidget* makeFindings();
    QLayout* makeOffers();

    /// Forgets what no longer holds, and goes on to the next step that the files allow.
    void followFiles();
    void digest();
    void listDatabases(const workload::LogDigest& found);
    void prepareReplay();
    void findCoverage(const workload::Profile& profile);
    void makeProfile();
    /// Shows the error of a result that has one, and tells if it has none.
    template <typename T>
    bool isFine(const Result<T>& result);
    void showOffers();

    const std::vector<std::string> targets_;
    replay::ReplayChoice read_; ///< What has been read, or is being read.
    bool hasDigest_ = false;
    std::optional<workload::ProfileSource> replay_;
    QTimer pause_;
    QLineEdit* log_;
    QLineEdit* dump_;
    QComboBox* database_;
    ProgressLine* progress_;
    ProgressLine* making_;
    DigestModel* classes_;
    QLabel* summary_;
    QLabel* warnings_;
    QLabel* coverage_;
    QLabel* notes_;
    QLabel* problem_;
    QLabel* advice_;
    QComboBox* speed_;
    QDoubleSpinBox* factor_;
    QPushButton* replayButton_;
    QSpinBox* scale_;
    QPushButton* profileButton_;
};

} // namespace fernbench::ui
