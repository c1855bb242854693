#include "ui/export_dialog.h"

namespace fernbench::ui {

ExportDialog::ExportDialog(const QString& suggestedStem, QWidget* parent)
    : QFileDialog(parent, "Export") {
    setAcceptMode(QFileDialog::AcceptSave);
    setNameFilters({"PNG image (*.png)", "SVG drawing (*.svg)", "PDF document (*.pdf)",
                    "CSV samples (*.csv)", "JSON summary (*.json)"});
    setDefaultSuffix("png");
    selectFile(suggestedStem + ".png");
    connect(this, &QFileDialog::filterSelected, this, [this](const QString& filter) {
        setDefaultSuffix(filter.section('.', -1).chopped(1));
    });
}

} // namespace fernbench::ui
