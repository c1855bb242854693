#include "ui/widgets/wheel_guard.h"

#include <QAbstractSpinBox>
#include <QApplication>
#include <QComboBox>
#include <QEvent>

namespace fernbench::ui {
namespace {

class WheelGuard final : public QObject {
public:
    using QObject::QObject;

    bool eventFilter(QObject* receiver, QEvent* event) override {
        if (event->type() != QEvent::Wheel ||
            (qobject_cast<QComboBox*>(receiver) == nullptr &&
             qobject_cast<QAbstractSpinBox*>(receiver) == nullptr)) {
            return false;
        }
        event->ignore(); // Qt then offers it to the box's parent.
        return true;
    }
};

} // namespace

void keepWheelFromBoxes() {
    qApp->installEventFilter(new WheelGuard(qApp));
}

} // namespace fernbench::ui
