// The mouse wheel over the forms, and what is said before a run.
#include "tests/ui/window_fixture.h"

#include <QScrollArea>
#include <QScrollBar>
#include <QSpinBox>
#include <QWheelEvent>

namespace fernbench::test {
namespace {

class Form : public Window {
protected:
    /// As the window system sends it; Qt passes no other on to a widget's parent.
    static void turnWheel(QWidget& over, int notches) {
        const QPointF middle = over.rect().center();
        QWheelEvent event(middle, over.mapToGlobal(middle), {}, {0, 120 * notches}, Qt::NoButton,
                          {}, Qt::NoScrollPhase, false);
        QSpontaneKeyEvent::setSpontaneous(&event);
        qApp->notify(&over, &event);
    }
};

TEST_F(Form, TheWheelScrollsItAndChangesNothing) {
    window->resize(1100, 500);
    auto& durability = find<QComboBox>("durability");
    QWidget* host = &durability;
    while (qobject_cast<QScrollArea*>(host) == nullptr) {
        host = host->parentWidget();
    }
    QScrollBar& bar = *static_cast<QScrollArea*>(host)->verticalScrollBar();
    await([&] { return bar.maximum() > 0; });
    for (QWidget* over : std::initializer_list<QWidget*>{&durability, durability.lineEdit(),
                                                         &find<QSpinBox>("repeats")}) {
        bar.setValue(0);
        over->setFocus();
        turnWheel(*over, -1);
        EXPECT_GT(bar.value(), 0);
    }
    for (const int notches : {1, -1}) {
        for (QComboBox* choice : window->findChildren<QComboBox*>()) {
            const QString before = choice->currentText();
            turnWheel(*choice, notches);
            EXPECT_EQ(choice->currentText().toStdString(), before.toStdString());
        }
    }
    turnWheel(find<QSpinBox>("repeats"), 1);
    EXPECT_EQ(find<QSpinBox>("repeats").value(), 1);
    EXPECT_EQ(durability.currentText(), "1s");
}

TEST_F(Form, AShortSweepOffersTheLengthThatItNeeds) {
    find<QCheckBox>("innodb").setChecked(false);
    type("size", "100ms");
    type("ft.checkpoint_interval", "200ms, 400ms");
    find<QCheckBox>("recovery").setChecked(false);
    pressRun();
    auto* lengthen = shown<QDialog>().findChild<QPushButton*>("lengthen");
    EXPECT_THAT(text("shortSweep"), HasSubstr("Trials of 100ms are too short"));
    lengthen->click();
    await([&] { return text("status") == "Run #1 finished"; });
    EXPECT_THAT(view().runs()[0].summary.command, HasSubstr("--duration 1s"));
    EXPECT_EQ(find<QLineEdit>("size").text(), "1s");
}

TEST_F(Form, GigabytesOfBatchesAreNamedBeforeTheRun) {
    type("threads", "256");
    type("batch", "100K");
    pressRun();
    auto& dialog = shown<QDialog>();
    EXPECT_THAT(text("warnings"), HasSubstr("full batches take about"));
    dialog.reject();
    awaitEnd();
    EXPECT_TRUE(view().runs().empty());
}

} // namespace
} // namespace fernbench::test
