// The list of profiles to choose from: the shipped ones, and those opened or made for a data file.
#pragma once

#include "ui/setup/experiment_form.h"

#include <QComboBox>

class QScrollArea;

namespace fernbench::ui {

/// Each profile keeps its own form, so edits are still there when it is chosen again.
class ProfilePicker final : public QComboBox {
public:
    /// The chosen profile's form is shown in `host`.
    explicit ProfilePicker(QScrollArea& host);

    /// Adds a profile, in place of an earlier one from the same file, and chooses it.
    Status open(const workload::ProfileSource& source, const std::string& dataFile = {});
    /// A shipped profile, or a file.
    Status open(const std::string& nameOrPath) {
        return open(FB_TRY(workload::findProfile(nameOrPath)));
    }

    ExperimentForm& form() const { return *forms_[currentIndex()]; }

private:
    void showForm();

    QScrollArea& host_;
    std::vector<ExperimentForm*> forms_; ///< Null until shown. The host owns the one on show.
};

} // namespace fernbench::ui
