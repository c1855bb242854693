// Drives the real window, with real workers and a real server.
#pragma once

#include "harness/results/storage/history.h"
#include "tests/support/expect.h"
#include "tests/support/sandbox.h"
#include "tests/ui/user_steps.h"
#include "ui/results/figure_view.h"
#include "ui/results/run_view.h"
#include "ui/shell/main_window.h"

#include <QAccessible>
#include <QAction>
#include <QApplication>
#include <QCheckBox>
#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QDropEvent>
#include <QInputDialog>
#include <QLabel>
#include <QLineEdit>
#include <QListView>
#include <QMessageBox>
#include <QMimeData>
#include <QPlainTextEdit>
#include <QPointer>
#include <QPushButton>
#include <QRadioButton>
#include <QTabWidget>
#include <QTableView>
#include <QTest>
#include <QToolButton>

namespace fernbench::test {

class Window : public testing::Test {
protected:
    Window() {
        qputenv("FERNBENCH_SCRATCH", box.scratch().c_str());
        qputenv("HOME", box.path().c_str());
        qputenv("XDG_CONFIG_HOME", box.path().c_str());
        open();
        firstProfile = find<QComboBox>("profile").currentText().toStdString();
        choose("profile", "mixed"); // It has no sweep and no set rate.
    }

    void open() {
        window.reset();
        window = std::make_unique<ui::MainWindow>(FERNBENCH_PROGRAM, box / "history");
        window->show();
    }

    /// Each profile has a form of its own, so the widget on show comes first.
    template <typename T>
    T& find(const QString& name) const {
        const QList<T*> all = window->findChildren<T*>(name);
        for (T* one : all) {
            if (one->isVisible()) {
                return *one;
            }
        }
        return all.isEmpty() ? throw std::runtime_error("no widget " + name.toStdString())
                             : *all.front();
    }

    /// Waits for a dialog or another window.
    template <typename T>
    T& shown() const {
        T* found = nullptr;
        await([&] {
            for (T* one : window->findChildren<T*>()) {
                found = one->isVisible() ? one : found;
            }
            return found != nullptr;
        });
        return *found;
    }

    QAbstractItemModel* model(const QString& name) const {
        return find<QAbstractItemView>(name).model();
    }

    void agree() const { shown<QDialog>().findChild<QPushButton*>("agree")->click(); }

    void acceptDialog() const {
        const QPointer dialog = &shown<QDialog>();
        dialog->accept();
        await([&] { return dialog.isNull() || !dialog->isVisible(); });
    }

    void type(const QString& name, const std::string& text) const {
        auto& editor = find<QLineEdit>(name);
        editor.selectAll();
        QTest::keyClicks(&editor, QString::fromStdString(text));
    }

    void trigger(const QString& name) const {
        auto* action = window->findChild<QAction*>(name);
        ASSERT_TRUE(action->isEnabled()) << name.toStdString();
        action->trigger();
    }

    std::string text(const QString& name) const { return find<QLabel>(name).text().toStdString(); }
    void pressRun() const { QTest::mouseClick(&find<QToolButton>("runButton"), Qt::LeftButton); }
    void awaitEnd() const {
        await([this] { return find<QToolButton>("runButton").isEnabled(); });
    }
    ui::RunView& view(const QString& name = "live") const {
        return *window->findChild<ui::RunView*>(name);
    }
    ui::ViewState& stateOf(ui::Shelf shelf) const {
        const QList<ui::ViewState*> all = window->findChildren<ui::ViewState*>();
        return **std::ranges::find(all, shelf, &ui::ViewState::shelf);
    }
    const charts::Figure& figure(const QString& name = "live") const {
        return view(name).findChild<ui::FigureView*>()->figure();
    }

    /// How many points a trial has in a track.
    std::size_t points(const std::string& title, std::size_t lane) const {
        for (const charts::Track& track : figure().tracks) {
            const auto curve = std::ranges::find(track.curves, lane, &charts::Curve::lane);
            if (track.title == title && curve != track.curves.end()) {
                return curve->points.size();
            }
        }
        return 0;
    }

    void chooseFile(const std::string& path) const {
        find<QLineEdit>("fileNameEdit").setText(QString::fromStdString(path));
        QTest::keyClick(&find<QLineEdit>("fileNameEdit"), Qt::Key_Return);
    }

    std::string description(const QString& name) const {
        return find<QWidget>(name).accessibleDescription().toStdString();
    }

    void choose(const QString& name, const QString& text) const {
        auto& choice = find<QComboBox>(name);
        ASSERT_GE(choice.findText(text), 0) << text.toStdString();
        choice.setCurrentText(text);
        emit choice.activated(choice.currentIndex());
    }

    void exportTo(const std::string& name,
                  const QString& content = "One sheet with this view") const {
        trigger("export");
        choose("content", content);
        find<QPushButton>("save").click();
        chooseFile(box / name);
        await([&] { return text("status") == "Exported " + box / name; });
    }

    /// On the window, unless another widget is given.
    void drop(const std::vector<std::string>& paths, QWidget* onto = nullptr) const {
        QList<QUrl> urls;
        for (const std::string& path : paths) {
            urls += QUrl::fromLocalFile(QString::fromStdString(path));
        }
        QMimeData data;
        data.setUrls(urls);
        QWidget* receiver = onto != nullptr ? onto : window.get();
        QDragEnterEvent enter({9, 9}, Qt::CopyAction, &data, Qt::LeftButton, {});
        QApplication::sendEvent(receiver, &enter);
        ASSERT_TRUE(enter.isAccepted());
        QDropEvent event({9, 9}, Qt::CopyAction, &data, Qt::LeftButton, {});
        QApplication::sendEvent(receiver, &event);
    }

    void answer(const QString& words) const {
        auto& dialog = shown<QInputDialog>();
        dialog.setTextValue(words);
        dialog.accept();
    }

    /// The controls on show that a screen reader would have no name for.
    static std::vector<std::string> namelessIn(QWidget& root) {
        std::vector<std::string> found;
        for (QWidget* widget : root.findChildren<QWidget*>()) {
            if (widget->isVisible() && (widget->focusPolicy() & Qt::TabFocus) != 0 &&
                widget->focusProxy() == nullptr &&
                QAccessible::queryAccessibleInterface(widget)->text(QAccessible::Name).isEmpty()) {
                found.push_back(fmt::format("{} {}", widget->metaObject()->className(),
                                            widget->objectName().toStdString()));
            }
        }
        return found;
    }

    Sandbox box;
    std::string firstProfile; ///< The one that it opened on.
    std::unique_ptr<ui::MainWindow> window;
};

} // namespace fernbench::test
