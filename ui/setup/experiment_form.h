// The size, mix, parameters and settings of the chosen profile, ready to be changed.
#pragma once

#include "harness/plan/request.h"
#include "harness/workload/experiment.h"
#include "ui/setup/form_field.h"

#include <QWidget>

class QLabel;

namespace fernbench::ui {

class FormSection;
class SizeFields;
class SweepFields;

/// A form is made for one profile. Each editor's object name is the key that `--set` takes.
class ExperimentForm final : public QWidget {
public:
    ExperimentForm(workload::ProfileSource source, const workload::Profile& profile,
                   std::string dataFile);

    /// Says that Fernbench made the profile of the user's own files, so it needs no consent.
    void markAsOwn() { base_.origin = run::Request::Origin::Own; }

    /// Hides the fields that apply to none of the targets, or not to a replay. They keep their
    /// text, but give nothing to the experiment or the request.
    void setScope(const std::vector<std::string>& targets,
                  const std::optional<targets::ServerAddress>& server);

    /// With a change for each field that differs from the profile and holds one value. It is not
    /// yet checked.
    workload::Experiment experiment() const;
    /// The same, with a sweep of the fields that hold several values, and with the targets.
    Result<run::Request> request() const;
    /// What that would be for these targets, on the private server.
    Result<run::Request> requestFor(const std::vector<std::string>& targets);
    /// Puts the values into their fields. Those of `server.VARIABLE`s replace any from before.
    /// What is varied stays so, and its names are returned.
    std::vector<std::string> take(const results::Choices& changes);
    /// Shows a past request of this form's profile, with one trial's values in place of their
    /// lists.
    void fill(const run::Request& past, const results::Choices& variation);
    /// Shows the duration of an experiment, if that is of this form's profile.
    void takeDuration(const workload::Experiment& other);

private:
    using Field = FormField;

    FormSection& addSection(const QString& title);
    void addIntroduction(const workload::Profile& profile);
    void addSettings(const workload::Profile& profile, FormSection& work);
    void addLimits(QFormLayout& form);
    void addPublished(const workload::Published& published);
    void add(const std::vector<Field>& fields);

    Result<std::vector<results::Limit>> limits() const;
    bool applies(std::string_view key) const;
    void takeLists(const workload::Sweep& sweep);
    void put(const Field& field, const std::string& text);
    void showState();
    void showProblems();
    void showSweep();

    /// What has no field: the profile, the targets and the server, and the `server.VARIABLE`s with
    /// their values and lists.
    run::Request base_;
    bool isReplay_;
    std::vector<Field> fields_;
    std::vector<FormSection*> sections_;
    SizeFields* size_ = nullptr; ///< Null for the load of a file.
    QLabel* problem_;
    QLabel* serverSettings_;
    QLineEdit* limits_ = nullptr;
    SweepFields* sweep_ = nullptr;
};

} // namespace fernbench::ui
