// What is about to be run and where, for the user to agree to.
#pragma once

#include "harness/plan/briefing.h"

#include <QDialog>

namespace fernbench::ui {

class BriefingDialog final : public QDialog {
    Q_OBJECT

public:
    BriefingDialog(const run::Briefing& briefing, QWidget* parent);
};

} // namespace fernbench::ui
