// Leads from a query log and a dump to a replay, or to a profile that does what the log did.
#pragma once

#include "harness/replay/own_database.h"
#include "harness/workload/profile_source.h"

#include <QDialog>
#include <QTimer>

class QComboBox;
class QDoubleSpinBox;
class QLabel;
class QLineEdit;
class QPushButton;
class QSpinBox;

namespace fernbench::ui {

class LogFindings;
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
    /// With a replay: what the user has been shown of its coverage.
    void coverageSeen(const std::vector<std::string>& lines);
    void profileMade(const fernbench::workload::ProfileSource& source);

private:
    QLayout* makeFileRows();
    QLayout* makeOffers();

    void followFiles();
    void listDatabases();
    void makeProfile();
    void showOffers();

    QTimer pause_;
    QLineEdit* log_;
    QLineEdit* dump_;
    QComboBox* database_;
    LogFindings* findings_;
    ProgressLine* making_;
    QLabel* advice_;
    QComboBox* speed_;
    QDoubleSpinBox* factor_;
    QPushButton* replayButton_;
    QSpinBox* scale_;
    QPushButton* profileButton_;
};

} // namespace fernbench::ui
