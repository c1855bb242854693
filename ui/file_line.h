// A line for a file's path, with a button that browses for it.
#pragma once

#include <QFileDialog>
#include <QHBoxLayout>
#include <QLineEdit>
#include <QPushButton>

namespace fernbench::ui {

inline QWidget* withBrowseButton(QLineEdit* line, const QString& filter) {
    auto* both = new QWidget;
    auto* row = new QHBoxLayout(both);
    auto* browse = new QPushButton("Browse…");
    browse->setAutoDefault(false);
    row->setContentsMargins({});
    row->addWidget(line);
    row->addWidget(browse);
    QObject::connect(browse, &QPushButton::clicked, line, [line, filter] {
        if (const QString path =
                QFileDialog::getOpenFileName(line, line->accessibleName(), line->text(), filter);
            !path.isEmpty()) {
            line->setText(path);
        }
    });
    return both;
}

constexpr auto dataFileFilter =
    "Delimited text (*.csv *.tsv *.tbl *.txt *.gz *.zst);;All files (*)";
constexpr auto schemaFileFilter = "CREATE TABLE text (*.sql *.sql.gz);;All files (*)";

} // namespace fernbench::ui
