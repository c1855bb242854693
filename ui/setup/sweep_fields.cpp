#include "ui/setup/sweep_fields.h"

#include "charts/figure/lettering.h"
#include "harness/results/analysis/entries.h"
#include "harness/results/analysis/limits.h"
#include "ui/widgets/widgets.h"

#include <QCheckBox>
#include <QFormLayout>
#include <QSpinBox>

namespace fernbench::ui {

SweepFields::SweepFields(QFormLayout& form, const workload::Profile& profile)
    : QObject(&form), hint_(plainLabel(Tone::Muted)), repeats_(new QSpinBox),
      recovery_(new QCheckBox), canTimeRecovery_(profile.log() == nullptr),
      sweepTimesRecovery_(profile.sweepTimesRecovery) {
    hint_->setObjectName("sweepHint");
    form.addRow(hint_);
    repeats_->setObjectName("repeats");
    repeats_->setRange(1, 20);
    repeats_->setValue(static_cast<int>(profile.sweep.repeats));
    addFormRow(
        form, "Repeats",
        "Rounds of all trials, in alternating order. They show how much of a difference is noise.",
        repeats_);
    recovery_->setObjectName("recovery");
    addFormRow(
        form, "Time recovery",
        "Ends each trial by writing on, killing the engine with its log near its largest, and "
        "opening it again.",
        recovery_);
    if (!canTimeRecovery_) {
        form.setRowVisible(recovery_, false);
    }
}

void SweepFields::follow(const std::vector<FormField>& fields,
                         const std::vector<results::Limit>& limits) {
    QStringList parts;
    for (const FormField& field : fields) {
        if (const std::size_t count = field.values().size(); field.isShown && count > 1) {
            parts +=
                charts::qt(fmt::format("{} values of {}", count, results::shortName(field.key)));
        }
    }
    const bool isSweep = !parts.isEmpty();
    const QString last = isSweep ? parts.takeLast() : QString();
    showText(
        *hint_,
        isSweep
            ? "A trial for each of " + parts.join(", ") + (parts.isEmpty() ? "" : " and ") + last +
                  "."
            : "Type several values into a setting, as in 5s, 20s, 60s, to run a trial for each.");
    const bool suggestsRecovery =
        (isSweep && sweepTimesRecovery_) || results::limitsRecovery(limits);
    if (std::exchange(suggestedRecovery_, suggestsRecovery) != suggestsRecovery) {
        recovery_->setChecked(suggestsRecovery);
    }
}

void SweepFields::applyTo(run::Request& request) const {
    request.experiment.sweep.repeats = repeats_->value();
    request.steering.measuresRecovery = canTimeRecovery_ && recovery_->isChecked();
}

void SweepFields::take(const run::Request& past) {
    repeats_->setValue(static_cast<int>(past.experiment.sweep.repeats));
    recovery_->setChecked(past.steering.measuresRecovery);
}

} // namespace fernbench::ui
