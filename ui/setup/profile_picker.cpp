#include "ui/setup/profile_picker.h"

#include "charts/figure/lettering.h"
#include "ui/widgets/remembered.h"

#include <QScrollArea>

namespace fernbench::ui {

namespace {

QList<QWidget*> focusChainOf(QWidget& form) {
    QList<QWidget*> chain;
    for (QWidget* part = form.nextInFocusChain(); part != &form; part = part->nextInFocusChain()) {
        if (form.isAncestorOf(part) && (part->focusPolicy() & Qt::TabFocus) != 0 &&
            part->focusProxy() == nullptr) {
            chain += part;
        }
    }
    return chain;
}

} // namespace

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
    const workload::Profile profile = FB_TRY(workload::readProfile(source.text, source.origin()));
    const QString origin = charts::qt(source.origin());
    int row = findData(origin);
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
    ExperimentForm*& shown = forms_[currentIndex()];
    if (shown == nullptr) {
        const workload::ProfileSource source = workload::shippedProfiles().at(currentIndex());
        shown =
            new ExperimentForm(source, *workload::readProfile(source.text, source.origin()), {});
    }
    host_.setWidget(shown);

    // For the Tab key, the form comes where its host stands.
    QWidget* before = &host_;
    for (QWidget* part : focusChainOf(*shown)) {
        setTabOrder(std::exchange(before, part), part);
    }
}

} // namespace fernbench::ui
