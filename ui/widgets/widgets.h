// The few widgets that every panel shares.
#pragma once

#include "ui/model/plain_tip.h"
#include "ui/widgets/appearance.h"

#include <QComboBox>
#include <QLabel>
#include <QListView>
#include <QMessageBox>
#include <QPushButton>
#include <QScrollArea>

#include <functional>
#include <string_view>

namespace fernbench::ui {

enum class Tone { Normal, Heading, Muted, Problem, Caution };

/// A label that wraps, and that never reads its text as markup.
QLabel* plainLabel(Tone tone, const QString& text = {});
/// Sets a label's text, and hides the label while that is empty.
void showText(QLabel& label, const QString& text);

/// A note or an error of the harness, naming the window's controls in place of flags.
QString inWindowWords(std::string_view message);

/// A widget with the charts' background.
QWidget* makeSurface();
/// What a tab shows while it has nothing else.
QWidget* makeEmptyPage(const QString& title, const QString& advice);
/// Scrolls a page up and down only.
QScrollArea* scrolling(QWidget* page, const QString& name);
/// Such a page of parts, one below the other.
QScrollArea* scrollingColumn(const QString& name, const std::vector<QWidget*>& parts);

/// The Tab key then goes from `first` through the layout, in the order on the screen.
void orderTabStops(QWidget& first, const QLayout& layout);

/// Opens a dialog without blocking, so that a run goes on being drawn behind it.
template <typename Dialog>
Dialog* opened(Dialog* dialog) {
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->open();
    return dialog;
}

/// A message that is never read as markup. With `action`, it has a button of that name beside
/// Cancel, which calls `act`.
QMessageBox* openMessage(QWidget* parent, const QString& title, const QString& text,
                         const QString& action = {}, const std::function<void()>& act = {});

/// A button that Enter does not press.
QPushButton* makeButton(const QString& name, const QString& text);

/// A list that has a frame in the dark theme too.
QListView* makeList(QAbstractItemModel* model, const QString& name, const QString& title);

/// Its object name is its name in lower case.
QComboBox* makeChoice(const QString& name, const QStringList& choices = {});
/// Leaves the box alone where it can, so that an open list is not disturbed.
void offer(QComboBox& box, const std::vector<std::string>& choices, const std::string& current);

} // namespace fernbench::ui
