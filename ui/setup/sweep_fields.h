// The form's rows on a sweep: what the lists come to, the repeats, and whether recovery is timed.
#pragma once

#include "harness/plan/request.h"
#include "ui/setup/form_field.h"

#include <QObject>

class QCheckBox;
class QLabel;
class QSpinBox;

namespace fernbench::ui {

class SweepFields final : public QObject {
public:
    /// The form becomes its parent.
    SweepFields(QFormLayout& form, const workload::Profile& profile);

    /// Says what these fields vary, and suggests whether to time recovery.
    void follow(const std::vector<FormField>& fields, const std::vector<results::Limit>& limits);
    void applyTo(run::Request& request) const;
    void take(const run::Request& past);

private:
    QLabel* hint_;
    QSpinBox* repeats_;
    QCheckBox* recovery_;
    bool canTimeRecovery_;
    bool sweepTimesRecovery_;
    bool suggestedRecovery_ = false; ///< By a sweep or a limit. The user may have overruled that.
};

} // namespace fernbench::ui
