// Chooses a delimited file to load, and reads it through before it accepts.
#pragma once

#include "harness/workload/profile_source.h"

#include <QDialog>

class QCheckBox;
class QComboBox;
class QDialogButtonBox;
class QFormLayout;
class QLabel;
class QLineEdit;

namespace fernbench::ui {

class LoadDialog final : public QDialog {
    Q_OBJECT

public:
    explicit LoadDialog(QWidget* parent);
    ~LoadDialog() override { *cancelled_ = true; }

signals:
    void ready(const fernbench::workload::ProfileSource& source, const std::string& dataFile);

private:
    /// With a filter, the line gets a button that browses for a file.
    QLineEdit* addLine(QFormLayout& form, const QString& title, const QString& hint,
                       const QString& filter = {});
    void read();

    std::shared_ptr<std::atomic<bool>> cancelled_ = std::make_shared<std::atomic<bool>>();
    QLineEdit* file_;
    QLineEdit* schema_;
    QLineEdit* table_;
    QLineEdit* indexes_;
    QComboBox* firstRow_;
    QCheckBox* bulk_;
    QLabel* problem_;
    QDialogButtonBox* buttons_;
};

} // namespace fernbench::ui
