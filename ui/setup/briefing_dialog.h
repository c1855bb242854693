// What is about to be run and where, for the user to agree to.
#pragma once

#include "harness/plan/briefing.h"

#include <QDialog>

namespace fernbench::ui {

class BriefingDialog final : public QDialog {
    Q_OBJECT

public:
    /// The result if the user takes the length that a short sweep needs.
    static constexpr int lengthened = Accepted + 1;

    BriefingDialog(const run::Briefing& briefing, bool isOfTuning, QWidget* parent);
};

} // namespace fernbench::ui
