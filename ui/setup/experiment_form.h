// The size, mix, parameters and settings of the chosen profile, ready to be changed.
#pragma once

#include "harness/plan/request.h"
#include "harness/workload/experiment.h"
#include "ui/setup/form_field.h"

#include <QWidget>

class QComboBox;
class QFormLayout;
class QLabel;
class QLineEdit;
class QCheckBox;
class QSpinBox;

namespace fernbench::ui {

/// A form is made for one profile. Each editor's object name is the key that `--set` takes.
class ExperimentForm final : public QWidget {
public:
    ExperimentForm(workload::ProfileSource source, const workload::Profile& profile,
                   std::string dataFile);

    /// With a change for each field that differs from the profile and holds one value. It is not
    /// yet checked.
    workload::Experiment experiment() const;
    /// The same, with a sweep of the fields that hold several values.
    Result<run::Request> request() const;
    /// Puts the values into their fields. Those of `server.VARIABLE`s replace any from before.
    /// What is varied stays so, and its names are returned.
    std::vector<std::string> take(const std::vector<std::pair<std::string, std::string>>& changes);
    /// Shows the duration of an experiment, if that is of this form's profile.
    void takeDuration(const workload::Experiment& other);

private:
    using Field = FormField;

    QFormLayout* addSection(QWidget& page, const QString& title);
    void addWorkload(const workload::Profile& profile);
    void addSize(QFormLayout& form, const workload::Phase& main);
    void add(Field field);
    void showProblems();
    void addSweep(const workload::Profile& profile);
    void showSweep();

    workload::Experiment base_;
    std::vector<Field> fields_;
    workload::Sweep serverSweep_; ///< What the profile varies that has no field.
    QLineEdit* dataFile_ = nullptr;
    QLineEdit* size_ = nullptr;
    QComboBox* sizeKind_ = nullptr;
    std::pair<int, QString> originalSize_;
    QLabel* problem_;
    QLabel* serverSettings_;
    QSpinBox* repeats_ = nullptr;
    QCheckBox* recovery_ = nullptr;
    QLabel* sweepHint_ = nullptr;
    bool wasSweep_ = false;
};

} // namespace fernbench::ui
