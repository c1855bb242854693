#include "ui/widgets/remembered.h"

#include "harness/results/storage/user_folders.h"

#include <QComboBox>
#include <QFileInfo>
#include <QSplitter>

namespace fernbench::ui {

QSettings remembered() {
    return {QString::fromStdString(results::configFolder() / "window.ini"), QSettings::IniFormat};
}

void remember(QSplitter& splitter, const QString& key) {
    splitter.restoreState(remembered().value("splitters/" + key).toByteArray());
    QObject::connect(&splitter, &QSplitter::splitterMoved, [&splitter, key] {
        remembered().setValue("splitters/" + key, splitter.saveState());
    });
}

void remember(QComboBox& box, const QString& key) {
    box.setCurrentText(remembered().value("choices/" + key).toString());
    QObject::connect(&box, &QComboBox::activated,
                     [&box, key] { remembered().setValue("choices/" + key, box.currentText()); });
}

QStringList recentFiles() {
    return remembered().value("recent").toStringList();
}

void addRecentFile(const QString& path) {
    constexpr int kept = 10;
    QStringList files = QStringList(QFileInfo(path).absoluteFilePath()) + recentFiles();
    files.removeDuplicates();
    remembered().setValue("recent", files.mid(0, kept));
}

} // namespace fernbench::ui
