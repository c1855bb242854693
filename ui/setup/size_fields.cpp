#include "ui/setup/size_fields.h"

#include "charts/figure/lettering.h"
#include "harness/settings/units.h"
#include "ui/setup/form_field.h"
#include "ui/widgets/file_line.h"
#include "ui/widgets/widgets.h"

#include <QComboBox>
#include <QFormLayout>
#include <QLineEdit>

#include <algorithm>

namespace fernbench::ui {
namespace {

using charts::qt;

enum SizeKind { InRows, InTime };

} // namespace

SizeFields::SizeFields(QFormLayout& form, const workload::Profile& profile,
                       const std::string& dataFile)
    : QObject(&form) {
    if (const auto load = std::ranges::find_if(profile.phases, &workload::Phase::loadsFile);
        load != profile.phases.end()) {
        dataFile_ = new QLineEdit(qt(dataFile));
        dataFile_->setObjectName("data");
        dataFile_->setAccessibleName("Data file");
        dataFile_->setToolTip("Real data compresses as yours will; generated rows need no file.");
        dataFile_->setPlaceholderText(load->rows ? "Data file, or synthetic" : "Data file");
        form.addRow(withBrowseButton(dataFile_, dataFileFilter));
    }
    const workload::Phase& main = profile.phases[profile.mainPhase];
    const auto sized = std::ranges::find_if(profile.phases, [](const workload::Phase& one) {
        return !one.isOneOff() && !one.restores;
    });
    const workload::Phase& phase = main.isOneOff() && sized != profile.phases.end() ? *sized : main;
    if (!phase.rows && !phase.times && !phase.duration && !phase.plays) {
        return;
    }
    addSize(form, phase);
    if (phase.hasTimeLimit()) {
        addTimeLimit(form, *phase.duration);
    }
    if (phase.loadsFile) {
        const auto follow = [this] {
            size_->setEnabled(dataFile_->text().isEmpty());
            kind_->setEnabled(dataFile_->text().isEmpty());
        };
        follow();
        connect(dataFile_, &QLineEdit::textChanged, this, follow);
    }
}

void SizeFields::addSize(QFormLayout& form, const workload::Phase& phase) {
    if (phase.rows || phase.times) {
        original_ = {InRows, qt(workload::spellCount(phase.rows ? *phase.rows : *phase.times))};
    } else if (phase.duration) {
        original_ = {InTime, qt(workload::spellDuration(*phase.duration))};
    }
    kind_ = new QComboBox;
    kind_->setObjectName("sizeKind");
    kind_->setAccessibleName("Kind of size");
    kind_->setToolTip("Equal rows compare contents and size; equal time compares stalls.");
    kind_->addItems({phase.plays ? "Statements" : "Rows", "Duration"});
    kind_->setCurrentIndex(original_.first);
    kind_->setFixedWidth(formLabelWidth);
    size_ = new QLineEdit(original_.second);
    size_->setObjectName("size");
    size_->setAccessibleName("Size");
    size_->setPlaceholderText(original_.second.isEmpty() ? "the whole log" : "");
    size_->setToolTip(plainTip("The size of the main phase. Contents are compared only after equal "
                               "work, so only when it is in rows."));
    form.addRow(kind_, size_);
    connect(kind_, &QComboBox::currentIndexChanged, this, [this](int kind) {
        size_->setText(kind == original_.first ? original_.second
                                               : (kind == InRows ? "1M" : "30s"));
    });
}

void SizeFields::addTimeLimit(QFormLayout& form, Duration limit) {
    const QString own = qt(workload::spellDuration(limit));
    QLabel* label = plainLabel(Tone::Normal, own);
    label->setObjectName("timeLimit");
    label->setIndent(3);
    addFormRow(
        form, "Time limit",
        "The profile ends the phase then, even if rows are left. A size of your own replaces "
        "the limit too.",
        label);
    connect(size_, &QLineEdit::textChanged, label,
            [this, label, own] { label->setText(isChanged() ? "none, at this size" : own); });
}

bool SizeFields::isChanged() const {
    return size_ != nullptr && size_->isEnabled() &&
           std::pair(kind_->currentIndex(), size_->text()) != original_;
}

void SizeFields::applyTo(workload::Experiment& experiment) const {
    if (dataFile_ != nullptr) {
        experiment.dataFile = dataFile_->text().toStdString();
    }
    if (isChanged()) {
        // An empty field must be refused, and not taken for the profile's own size.
        (kind_->currentIndex() == InRows ? experiment.rows : experiment.duration) =
            size_->text().isEmpty() ? " " : size_->text().toStdString();
    }
}

void SizeFields::take(const workload::Experiment& experiment) {
    if (size_ != nullptr && (!experiment.rows.empty() || !experiment.duration.empty())) {
        kind_->setCurrentIndex(experiment.rows.empty() ? InTime : InRows);
        size_->setText(qt(experiment.rows.empty() ? experiment.duration : experiment.rows));
    }
}

} // namespace fernbench::ui
