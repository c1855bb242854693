// Asks where to export, and in which format.
#pragma once

#include <QFileDialog>

namespace fernbench::ui {

/// The name's extension follows the chosen format.
class ExportDialog final : public QFileDialog {
public:
    ExportDialog(const QString& suggestedStem, QWidget* parent);
};

} // namespace fernbench::ui
