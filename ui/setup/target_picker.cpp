#include "ui/setup/target_picker.h"

#include "charts/figure/lettering.h"
#include "harness/targets/target_list.h"
#include "ui/model/plain_tip.h"

#include <QCheckBox>
#include <QHBoxLayout>
#include <QInputDialog>
#include <QMenu>
#include <QToolButton>

namespace fernbench::ui {

TargetPicker::TargetPicker()
    : likeForLike_(new QCheckBox("Like for like")), menu_(new QMenu(this)), more_(new QToolButton) {
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->setSpacing(2);
    otherEngine_ = menu_->addAction("Other engine…", this, &TargetPicker::askForEngine);
    QString twin;
    for (const targets::TargetInfo& target : targets::allTargets()) {
        if (!target.isDefault) {
            addEntry(charts::qt(target.name), charts::qt(target.title));
            continue;
        }
        QCheckBox* box = boxes_.emplace_back(new QCheckBox(charts::qt(target.title)));
        box->setObjectName(charts::qt(target.name));
        box->setChecked(true);
        connect(box, &QCheckBox::toggled, this, &TargetPicker::followBoxes);
        row->addWidget(box);
        if (!target.twin.empty()) {
            embedded_ = box;
            twin = charts::qt(target.twin);
        }
    }
    served_ = menu_->findChild<QAction*>(twin);
    likeForLike_->setObjectName("likeForLike");
    likeForLike_->setToolTip(plainTip(
        QString("Runs the fractal tree as a server too, with the same client and the same SQL as "
                "InnoDB: the target %1. Otherwise it is called directly, which spares it the "
                "socket and the SQL.")
            .arg(twin)));
    connect(likeForLike_, &QCheckBox::toggled, this, &TargetPicker::followBoxes);
    row->addWidget(likeForLike_);
    more_->setText("More…");
    more_->setAccessibleName("More targets");
    more_->setMenu(menu_);
    more_->setPopupMode(QToolButton::InstantPopup);
    more_->setStyleSheet("QToolButton::menu-indicator { image: none; }");
    row->addWidget(more_);
}

QAction* TargetPicker::addEntry(const QString& name, const QString& title) {
    auto* entry = new QAction(QString(title).replace('&', "&&"), menu_);
    entry->setObjectName(name);
    entry->setCheckable(true);
    menu_->insertAction(otherEngine_, entry);
    connect(entry, &QAction::toggled, this, [this] {
        const auto count = std::ranges::count_if(menu_->actions(), &QAction::isChecked);
        more_->setText(count == 0 ? "More…" : QString("%1 more…").arg(count));
        emit changed();
    });
    return entry;
}

void TargetPicker::followBoxes() {
    likeForLike_->setEnabled(embedded_->isChecked());
    const bool isInBox = embedded_->isChecked() && likeForLike_->isChecked();
    served_->setChecked(served_->isChecked() && !isInBox);
    served_->setEnabled(!isInBox);
    emit changed();
}

std::string TargetPicker::targetOf(const QCheckBox& box) const {
    return (&box == embedded_ && likeForLike_->isChecked() ? served_->objectName()
                                                           : box.objectName())
        .toStdString();
}

void TargetPicker::askForEngine() {
    auto* dialog = new QInputDialog(this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle("Other engine");
    dialog->setLabelText("An engine that SHOW ENGINES lists on the server, such as MEMORY:");
    connect(dialog, &QInputDialog::textValueSelected, this, [this](const QString& text) {
        if (const QString name = text.trimmed(); !name.isEmpty()) {
            auto* known = menu_->findChild<QAction*>("engine:" + name);
            (known != nullptr ? known : addEntry("engine:" + name, name))->setChecked(true);
        }
    });
    dialog->open();
}

void TargetPicker::choose(const std::vector<std::string>& names) {
    for (const std::string& name : names) {
        if (const QString own = charts::qt(name);
            own.startsWith("engine:") && menu_->findChild<QAction*>(own) == nullptr) {
            addEntry(own, own.section(':', 1));
        }
    }
    const auto isNamed = [&](const QObject* part) {
        return std::ranges::count(names, part->objectName().toStdString()) > 0;
    };
    likeForLike_->setChecked(isNamed(served_) && !isNamed(embedded_));
    for (QCheckBox* box : boxes_) {
        box->setChecked(std::ranges::count(names, targetOf(*box)) > 0);
    }
    for (QAction* entry : menu_->actions()) {
        entry->setChecked(isNamed(entry) && entry->isEnabled());
    }
}

std::vector<std::string> TargetPicker::chosen() const {
    std::vector<std::string> names;
    for (const QCheckBox* box : boxes_) {
        if (box->isChecked()) {
            names.push_back(targetOf(*box));
        }
    }
    for (const QAction* entry : menu_->actions()) {
        if (entry->isChecked()) {
            names.push_back(entry->objectName().toStdString());
        }
    }
    return names;
}

} // namespace fernbench::ui
