// What the window remembers from one start to the next. Losing it loses no work.
#pragma once

#include <QSettings>
#include <QString>

class QComboBox;
class QSplitter;

namespace fernbench::ui {

QSettings remembered();

// Each restores the widget now, and saves it whenever the user changes it.
void remember(QSplitter& splitter, const QString& key);
void remember(QComboBox& box, const QString& key);

/// The newest first.
QStringList recentFiles();
void addRecentFile(const QString& path);

} // namespace fernbench::ui
