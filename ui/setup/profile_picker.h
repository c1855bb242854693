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

    /// One that was made of the user's log, and has no file. `kind` follows its name in the list.
    Status openMade(const workload::ProfileSource& source, const QString& kind);
    /// Opens the profile as a past run had it, with the settings of one of its trials. Unless that
    /// is a shipped one, it gets an entry of its own.
    Status openPast(const run::Request& past, std::int64_t run, const results::Choices& variation);
    /// For each form: see `ExperimentForm::setScope`.
    void setScope(std::vector<std::string> targets, std::optional<targets::ServerAddress> server);

    ExperimentForm& form() const { return *forms_[currentIndex()]; }

private:
    Status openAs(const QString& title, const QString& key, const workload::ProfileSource& source,
                  const std::string& dataFile);
    void showForm();

    QScrollArea& host_;
    std::vector<std::string> targets_;
    std::optional<targets::ServerAddress> server_;
    std::vector<ExperimentForm*> forms_; ///< Null until shown. The host owns the one on show.
};

} // namespace fernbench::ui
