#include "ui/profile_picker.h"

#include "charts/lettering.h"

#include <QScrollArea>

namespace fernbench::ui {

ProfilePicker::ProfilePicker(QScrollArea& host) : host_(host) {
    setObjectName("profile");
    setAccessibleName("Profile");
    setMinimumWidth(150);
    setMaxVisibleItems(30);
    for (const workload::ProfileSource& source : workload::shippedProfiles()) {
        FB_CHECK(open(source).has_value());
    }
    connect(this, &QComboBox::currentIndexChanged, this, &ProfilePicker::showForm);
    setCurrentIndex(0);
}

Status ProfilePicker::open(const workload::ProfileSource& source, const std::string& dataFile) {
    const workload::Profile profile = FB_TRY(workload::readProfile(source.text, source.origin()));
    const QString origin = charts::qt(source.origin());
    int row = findData(origin);
    ExperimentForm* replaced = row < 0 ? nullptr : forms_[row];
    if (row < 0) {
        row = count();
        forms_.emplace_back();
    }
    forms_[row] = new ExperimentForm(source, profile, dataFile);
    forms_[row]->setParent(this);
    forms_[row]->hide();
    if (replaced == nullptr) {
        addItem(charts::qt(source.name == source.origin() ? source.name : source.name + " (file)"),
                origin);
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
    host_.setWidget(forms_[currentIndex()]);
}

} // namespace fernbench::ui
