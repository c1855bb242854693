// The form's rows for how much work there is: the data file, the size and its time limit.
#pragma once

#include "harness/workload/experiment.h"

#include <QObject>

class QComboBox;
class QFormLayout;
class QLabel;
class QLineEdit;

namespace fernbench::ui {

class SizeFields final : public QObject {
public:
    /// Adds those of the rows that the profile has a use for. The form becomes its parent.
    SizeFields(QFormLayout& form, const workload::Profile& profile, const std::string& dataFile);

    /// The size is left empty while it is the profile's own.
    void applyTo(workload::Experiment& experiment) const;
    /// Shows its size, if it has one.
    void take(const workload::Experiment& experiment);

private:
    void addSize(QFormLayout& form, const workload::Phase& phase);
    void addTimeLimit(QFormLayout& form, Duration limit);
    bool isChanged() const;

    QLineEdit* dataFile_ = nullptr;
    QLineEdit* size_ = nullptr;
    QComboBox* kind_ = nullptr;
    std::pair<int, QString> original_; ///< The text is empty for a whole log.
};

} // namespace fernbench::ui
