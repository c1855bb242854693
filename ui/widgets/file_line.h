// A line for a path, with a button that browses for it.
#pragma once

#include <QDir>
#include <QFileDialog>
#include <QHBoxLayout>
#include <QLineEdit>
#include <QPushButton>

namespace fernbench::ui {

/// Without a filter, it browses for a folder.
inline QWidget* withBrowseButton(QLineEdit* line, const QString& filter) {
    auto* both = new QWidget;
    auto* row = new QHBoxLayout(both);
    auto* browse = new QPushButton("Browse…");
    browse->setAutoDefault(false);
    browse->setAccessibleName("Browse for " + line->accessibleName());
    row->setContentsMargins({});
    row->addWidget(line);
    row->addWidget(browse);
    QObject::connect(browse, &QPushButton::clicked, line, [line, filter] {
        if (const QString path =
                filter.isEmpty()
                    ? QFileDialog::getExistingDirectory(line, line->accessibleName(), line->text())
                    : QFileDialog::getOpenFileName(line, line->accessibleName(), line->text(),
                                                   filter);
            !path.isEmpty()) {
            line->setText(path);
            emit line->editingFinished();
        }
    });
    return both;
}

/// The absolute path that a line names, where `~` is the user's home; empty if the line is.
inline std::string pathIn(const QLineEdit& line) {
    const QString text = line.text() == "~" || line.text().startsWith("~/")
                             ? QDir::homePath() + line.text().mid(1)
                             : line.text();
    return text.isEmpty() ? "" : QDir::cleanPath(QDir().absoluteFilePath(text)).toStdString();
}

/// The path itself, or else with the first number after it that names nothing yet.
inline QString unusedPath(const QString& stem) {
    QString unused = stem;
    for (int copy = 2; QFileInfo::exists(unused); ++copy) {
        unused = stem + "-" + QString::number(copy);
    }
    return unused;
}

constexpr auto dataFileFilter =
    "Delimited text (*.csv *.tsv *.tbl *.txt *.gz *.zst);;All files (*)";
constexpr auto schemaFileFilter = "CREATE TABLE text (*.sql *.sql.gz);;All files (*)";

} // namespace fernbench::ui
