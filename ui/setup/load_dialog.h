// Chooses a delimited file to load, previews it, and reads it through before it accepts.
#pragma once

#include "harness/workload/making/load_profile.h"

#include <QDialog>
#include <QTimer>

class QCheckBox;
class QDialogButtonBox;
class QFormLayout;
class QLabel;
class QLineEdit;

namespace fernbench::ui {

class ProgressLine;
class RowTable;

class LoadDialog final : public QDialog {
    Q_OBJECT

public:
    /// The file may be empty, for the user to choose.
    LoadDialog(const QString& file, QWidget* parent);

signals:
    void ready(const fernbench::workload::ProfileSource& source, const std::string& dataFile);

private:
    /// With a filter, the line gets a button that browses for a file.
    QLineEdit* addLine(QFormLayout& form, const QString& title, const QString& hint,
                       const QString& filter = {});
    void addOption(QFormLayout& form, const workload::CsvOptionInfo& info);
    workload::LoadRequest request() const;
    void preview();
    void read();
    void offerLoad(bool isOffered);

    QTimer pause_;
    QLineEdit* file_;
    QLineEdit* schema_;
    QLineEdit* table_;
    QLineEdit* indexes_;
    /// Each gives its option's value, or nothing if that is left to the file.
    std::vector<std::pair<std::string, std::function<QString()>>> options_;
    QCheckBox* bulk_;
    RowTable* rows_;
    QLabel* notices_;
    QLabel* problem_;
    ProgressLine* progress_;
    QDialogButtonBox* buttons_;
};

} // namespace fernbench::ui
