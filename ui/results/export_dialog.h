// Chooses what to export and how it looks, with a preview.
#pragma once

#include "charts/export/export.h"

#include <QDialog>

class QComboBox;
class QLabel;
class QSpinBox;

namespace fernbench::ui {

class ExportDialog final : public QDialog {
    Q_OBJECT

public:
    /// It keeps a copy of the runs, so that what is saved is what was previewed.
    ExportDialog(std::vector<results::Run> runs, charts::FigureOptions shown, QWidget* parent);

signals:
    /// What was done, in words.
    void exported(const QString& message);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    charts::ExportOptions options() const;
    void makePages();
    void showPage();
    void askWhere();

    std::vector<results::Run> runs_;
    charts::FigureOptions shown_;
    std::vector<charts::Drawing> pages_;
    QComboBox* content_;
    QComboBox* size_;
    QComboBox* theme_;
    QSpinBox* resolution_;
    QSpinBox* page_;
    QLabel* extent_;
    QLabel* problem_;
    QLabel* preview_;
};

} // namespace fernbench::ui
