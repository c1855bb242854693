// Every stop of the Tab key looks different while it has the keyboard.
#include "tests/support/example_run.h"
#include "tests/support/example_tuning.h"
#include "tests/ui/store_fixture.h"
#include "tests/ui/window_fixture.h"
#include "ui/results/limits_dialog.h"
#include "ui/results/track_picker.h"
#include "ui/setup/briefing_dialog.h"
#include "ui/widgets/appearance.h"

#include <QApplication>
#include <QTabBar>

#include <set>

namespace fernbench::test {
namespace {

class Focus : public Window, public testing::WithParamInterface<bool> {
protected:
    Focus() { ui::applyTheme(GetParam()); }
    ~Focus() override { ui::applyTheme(false); }

    /// More than a blinking caret makes, or a faint change of shade.
    static bool differsClearly(const QImage& a, const QImage& b) {
        int count = 0;
        for (int y = 0; y < a.height() && a.size() == b.size(); ++y) {
            for (int x = 0; x < a.width(); ++x) {
                const QRgb one = a.pixel(x, y);
                const QRgb other = b.pixel(x, y);
                count += std::abs(qRed(one) - qRed(other)) + std::abs(qGreen(one) - qGreen(other)) +
                                     std::abs(qBlue(one) - qBlue(other)) >
                                 60
                             ? 1
                             : 0;
                if (count >= 40) {
                    return true;
                }
            }
        }
        return false;
    }

    /// In its window.
    static QRect unclippedPartOf(const QWidget& widget) {
        QRect part = widget.rect();
        for (const QWidget* inner = &widget; !inner->isWindow(); inner = inner->parentWidget()) {
            part = part.translated(inner->pos()) & inner->parentWidget()->rect();
        }
        return part;
    }

    /// Presses Tab until it comes round, and names the stops that did not show it.
    std::vector<std::string> unmarkedStopsOf(QWidget& top) {
        if (top.windowType() != Qt::Popup) {
            top.activateWindow();
            await([&] { return QApplication::activeWindow() == &top; });
        }
        const auto tab = [&] {
            QTest::keyClick(top.focusWidget() != nullptr ? top.focusWidget() : &top, Qt::Key_Tab);
            return top.focusWidget();
        };
        std::vector<std::string> unmarked;
        std::set<QWidget*> seen;
        for (QWidget* stop = tab(); seen.insert(stop).second;) {
            const std::string name = fmt::format("{} '{}'", stop->metaObject()->className(),
                                                 stop->accessibleName().toStdString());
            const auto grab = [&top, part = unclippedPartOf(*stop)] {
                return top.grab(part).toImage();
            };
            if (checked_.insert(stop).second) {
                const QImage focused = grab();
                stop->clearFocus();
                if (!differsClearly(focused, grab())) {
                    unmarked.push_back(name);
                }
                stop->setFocus(Qt::TabFocusReason);
            }
            QWidget* next = tab();
            for (int link = 0; next == stop && stop->inherits("QTextBrowser") && link < 100;
                 ++link) {
                next = tab();
            }
            if (next == stop) {
                unmarked.push_back(name + " keeps the Tab key");
            }
            stop = next;
        }
        return unmarked;
    }

    /// With each page of each of its tabs on show in turn.
    void expectMarkedStops(QWidget& top) {
        EXPECT_THAT(unmarkedStopsOf(top), testing::IsEmpty()) << top.windowTitle().toStdString();
        QList<QTabWidget*> all = top.findChildren<QTabWidget*>();
        all.removeIf([](const QTabWidget* tabs) { return !tabs->isVisible(); });
        for (QTabWidget* tabs : all) {
            const int first = tabs->currentIndex();
            for (int page = 1; page <= tabs->count(); ++page) {
                tabs->setCurrentIndex((first + page) % tabs->count());
                QApplication::processEvents();
                EXPECT_THAT(unmarkedStopsOf(top), testing::IsEmpty())
                    << tabs->tabText(tabs->currentIndex()).toStdString();
            }
        }
        checked_.clear();
    }

private:
    std::set<QWidget*> checked_;
};

TEST_P(Focus, EachTabStopOfTheWindowAndItsDialogsShowsIt) {
    window->resize(1280, 690);
    must(must(results::History::open(box / "history")).adopt(std::vector{exampleRun()}));
    trigger("refresh");
    await([this] { return model("history")->rowCount() == 1; });
    tickAt(model("history"), 0);
    await([this] { return !view("compare").runs().empty(); });
    expectMarkedStops(*window);
    auto* tracks = new ui::TrackPicker(stateOf(ui::Shelf::Chosen), window.get());
    tracks->showAbove(*window);
    expectMarkedStops(*tracks);
    tracks->close();
    choose("view", "Setting against outcomes");
    EXPECT_THAT(unmarkedStopsOf(*window), testing::IsEmpty());
    for (const char* command : {"export", "load", "edit", "server", "scratch", "tune"}) {
        trigger(command);
        auto& dialog = shown<QDialog>();
        if (auto* own = dialog.findChild<QRadioButton*>("own")) {
            own->click();
        }
        QApplication::processEvents();
        EXPECT_LE(dialog.height(), window->height()) << command;
        expectMarkedStops(dialog);
        dialog.reject();
    }
    ui::LimitsDialog limits({}, false, window.get());
    ui::BriefingDialog briefing({.warnings = {"A warning."}, .foreignLines = {"SELECT 1"}}, false,
                                window.get());
    for (QDialog* dialog : std::initializer_list<QDialog*>{&limits, &briefing}) {
        dialog->open();
        expectMarkedStops(*dialog);
        dialog->reject();
    }
    trigger("manual");
    expectMarkedStops(*find<QWidget>("manualPage").window());
}

TEST_P(Focus, EachTabStopOfATuningRunShowsIt) {
    window->resize(1280, 690);
    trigger("chartsAlone");
    window->findChild<ui::RunStore*>()->updateLive(newsOf(exampleTuning({.targets = 2})));
    for (const int page : {0, 1}) {
        find<QTabBar>("tuningPages").setCurrentIndex(page);
        QApplication::processEvents();
        EXPECT_THAT(unmarkedStopsOf(*window), testing::IsEmpty()) << page;
    }
}

INSTANTIATE_TEST_SUITE_P(InEachTheme, Focus, testing::Bool());

} // namespace
} // namespace fernbench::test
