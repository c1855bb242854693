#include "ui/model/background.h"
#include "ui/widgets/appearance.h"

#include <QApplication>

#include <gtest/gtest.h>

#include <clocale>

int main(int argc, char** argv) {
    testing::InitGoogleTest(&argc, argv);
    if (qEnvironmentVariableIsEmpty("DISPLAY")) {
        qputenv("QT_QPA_PLATFORM", "offscreen");
    }
    qputenv("DBUS_SESSION_BUS_ADDRESS", "disabled:"); // The user's keychain is not for tests.
    qputenv("FERNBENCH_SYSTEM_ROOT", "/dev/null"); // Nor is the load of the tests beside this one.
    QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
    const QApplication application(argc, argv);
    std::setlocale(LC_NUMERIC, "C");
    fernbench::ui::applyTheme(false);
    const int status = RUN_ALL_TESTS();
    fernbench::ui::backgroundPool().waitForDone();
    return status;
}
