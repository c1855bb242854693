#include "ui/load_dialog.h"

#include "charts/lettering.h"
#include "ui/appearance.h"
#include "ui/background.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>

namespace fernbench::ui {

LoadDialog::LoadDialog(QWidget* parent)
    : QDialog(parent), firstRow_(new QComboBox),
      bulk_(new QCheckBox("Use the engine's bulk loader, in place of inserts")),
      problem_(plainLabel(Tone::Problem)),
      buttons_(new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel)) {
    setWindowTitle("Load data");
    auto* column = new QVBoxLayout(this);
    column->setSizeConstraint(QLayout::SetFixedSize);
    column->addWidget(
        plainLabel(Tone::Normal,
                   "Loads a CSV file into each chosen target, and compares what they then hold."));
    auto* form = new QFormLayout;
    column->addLayout(form);
    file_ = addLine(*form, "File", "Separated by commas, semicolons, tabs or pipes",
                    "Delimited text (*.csv *.tsv *.tbl *.txt *.gz *.zst);;All files (*)");
    schema_ = addLine(*form, "Schema", "Optional: without it, the columns are inferred",
                      "CREATE TABLE text (*.sql);;All files (*)");
    table_ = addLine(*form, "Table", "Optional: named after the file");
    indexes_ = addLine(*form, "Indexes", "Optional: year, month; carrier");
    firstRow_->setObjectName("firstRow");
    firstRow_->addItems({"Find out from the file", "Names the columns", "Is data"});
    form->addRow("First row", firstRow_);
    form->addRow(QString(), bulk_);
    problem_->setObjectName("loadProblem");
    column->addWidget(problem_);
    column->addWidget(buttons_);
    buttons_->button(QDialogButtonBox::Ok)->setText("Load");
    connect(buttons_, &QDialogButtonBox::accepted, this, &LoadDialog::read);
    connect(buttons_, &QDialogButtonBox::rejected, this, &QDialog::reject);
}

QLineEdit* LoadDialog::addLine(QFormLayout& form, const QString& title, const QString& hint,
                               const QString& filter) {
    auto* editor = new QLineEdit;
    editor->setObjectName(title.toLower());
    editor->setAccessibleName(title);
    editor->setPlaceholderText(hint);
    editor->setMinimumWidth(360);
    auto* row = new QHBoxLayout;
    row->addWidget(editor);
    if (!filter.isEmpty()) {
        auto* browse = new QPushButton("Browse…");
        browse->setAutoDefault(false);
        row->addWidget(browse);
        connect(browse, &QPushButton::clicked, this, [this, editor, title, filter] {
            if (const QString path =
                    QFileDialog::getOpenFileName(this, title, editor->text(), filter);
                !path.isEmpty()) {
                editor->setText(path);
            }
        });
    }
    form.addRow(title, row);
    return editor;
}

void LoadDialog::read() {
    workload::LoadRequest request{file_->text().toStdString(), schema_->text().toStdString(),
                                  table_->text().trimmed().toStdString()};
    if (firstRow_->currentIndex() > 0) {
        request.hasHeader = firstRow_->currentIndex() == 1;
    }
    request.isBulk = bulk_->isChecked();
    if (request.file.empty()) {
        showText(*problem_, "Choose a file to load.");
        return;
    }
    for (const QString& index : indexes_->text().split(';')) {
        if (!index.trimmed().isEmpty()) {
            request.indexes.push_back(index.trimmed().toStdString());
        }
    }
    QPushButton* load = buttons_->button(QDialogButtonBox::Ok);
    load->setEnabled(false);
    load->setText("Reading…");
    inBackground(
        this, [request, cancelled = cancelled_] { return profileForLoad(request, *cancelled); },
        [this, load, file = request.file](const Result<workload::ProfileSource>& source) {
            load->setEnabled(true);
            load->setText("Load");
            if (!source) {
                showText(*problem_, charts::qt(source.error().message));
            } else if (isVisible()) {
                emit ready(*source, file);
                accept();
            }
        });
}

} // namespace fernbench::ui
