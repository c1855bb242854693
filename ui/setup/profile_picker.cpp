#include "ui/setup/profile_picker.h"

#include "charts/figure/lettering.h"
#include "ui/widgets/remembered.h"
#include "ui/widgets/widgets.h"

#include <QScrollArea>

namespace fernbench::ui {

ProfilePicker::ProfilePicker(QScrollArea& host) : host_(host) {
    setObjectName("profile");
    setAccessibleName("Profile");
    setMinimumWidth(150);
    setMaxVisibleItems(30);
    for (const workload::ProfileSource& source : workload::shippedProfiles()) {
        addItem(charts::qt(source.name), charts::qt(source.origin()));
    }
    forms_.resize(count());
    connect(this, &QComboBox::currentIndexChanged, this, &ProfilePicker::showForm);
    showForm();
    remember(*this, "profile");
}

Status ProfilePicker::open(const workload::ProfileSource& source, const std::string& dataFile) {
    return openAs(
        charts::qt(source.name == source.origin() ? source.name : source.name + " (file)"),
        charts::qt(source.origin()), source, dataFile);
}

Status ProfilePicker::openMade(const workload::ProfileSource& source, const QString& kind) {
    FB_TRY(openAs(charts::qt(source.name) + " (" + kind + ")",
                  kind + ": " + charts::qt(source.origin()), source, {}));
    form().markAsOwn();
    return {};
}

Status ProfilePicker::openPast(const run::Request& past, std::int64_t run,
                               const results::Choices& variation) {
    const workload::ProfileSource& source = past.experiment.profile;
    const bool isShipped =
        std::ranges::any_of(workload::shippedProfiles(), [&](const workload::ProfileSource& one) {
            return one.text == source.text && one.origin() == source.origin();
        });
    const QString title =
        charts::qt(isShipped ? source.origin() : fmt::format("{} (run {})", source.name, run));
    FB_TRY(openAs(title, title, source, past.experiment.dataFile));
    form().fill(past, variation);
    return {};
}

void ProfilePicker::setScope(std::vector<std::string> targets,
                             std::optional<targets::ServerAddress> server) {
    targets_ = std::move(targets);
    server_ = std::move(server);
    form().setScope(targets_, server_);
}

Status ProfilePicker::openAs(const QString& title, const QString& key,
                             const workload::ProfileSource& source, const std::string& dataFile) {
    const workload::Profile profile = FB_TRY(workload::readProfile(source.text, source.origin()));
    int row = findData(key);
    ExperimentForm* replaced = row < 0 ? nullptr : forms_[row];
    const bool isNew = row < 0;
    if (isNew) {
        row = count();
        forms_.emplace_back();
    }
    forms_[row] = new ExperimentForm(source, profile, dataFile);
    forms_[row]->setParent(this);
    forms_[row]->hide();
    if (isNew) {
        addItem(title, key);
    }
    setCurrentIndex(row);
    showForm();
    delete replaced;
    return {};
}

void ProfilePicker::showForm() {
    if (QWidget* previous = host_.takeWidget()) {
        previous->setParent(this);
        previous->hide();
    }
    ExperimentForm*& shown = forms_[currentIndex()];
    if (shown == nullptr) {
        const workload::ProfileSource source = workload::shippedProfiles().at(currentIndex());
        shown =
            new ExperimentForm(source, *workload::readProfile(source.text, source.origin()), {});
    }
    shown->setScope(targets_, server_);
    host_.setWidget(shown);

    // For the Tab key, the form comes where its host stands.
    orderTabStops(host_, *shown->layout());
}

} // namespace fernbench::ui
