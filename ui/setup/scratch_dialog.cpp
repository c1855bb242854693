#include "ui/setup/scratch_dialog.h"

#include "charts/figure/lettering.h"
#include "harness/results/format.h"
#include "harness/workspace/disk_room.h"
#include "harness/workspace/preferences.h"
#include "harness/workspace/scratch_folder.h"
#include "ui/widgets/file_line.h"
#include "ui/widgets/widgets.h"

#include <QDialogButtonBox>
#include <QVBoxLayout>

namespace fernbench::ui {

std::string scratchRoot() {
    return run::ScratchFolder::defaultRoot(
        run::Preferences::load().value_or(run::Preferences()).scratch);
}

ScratchDialog::ScratchDialog(QWidget* parent)
    : QDialog(parent),
      folder_(
          new QLineEdit(charts::qt(run::Preferences::load().value_or(run::Preferences()).scratch))),
      room_(plainLabel(Tone::Normal)), problem_(plainLabel(Tone::Problem)) {
    setWindowTitle("Scratch disk");
    folder_->setObjectName("folder");
    folder_->setAccessibleName("Scratch folder");
    folder_->setPlaceholderText(charts::qt(run::ScratchFolder::defaultRoot()));
    folder_->setMinimumWidth(380);
    room_->setObjectName("room");
    problem_->setObjectName("scratchProblem");
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    auto* column = new QVBoxLayout(this);
    column->setSizeConstraint(QLayout::SetFixedSize);
    column->addWidget(plainLabel(Tone::Normal,
                                 "Each trial keeps its data in a folder of its own here, and "
                                 "removes it afterwards. This is the disk that is measured."));
    column->addWidget(withBrowseButton(folder_, {}));
    column->addWidget(room_);
    column->addWidget(problem_);
    column->addWidget(buttons);
    connect(folder_, &QLineEdit::textChanged, this, &ScratchDialog::showRoom);
    connect(buttons, &QDialogButtonBox::accepted, this, &ScratchDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    showRoom();
}

std::string ScratchDialog::chosenRoot() const {
    return pathIn(*folder_);
}

void ScratchDialog::showRoom() {
    const run::DiskRoom room = run::DiskRoom::of(run::ScratchFolder::defaultRoot(chosenRoot()));
    showText(*room_, charts::qt(fmt::format(
                         "{} has {} free.{}{}", room.folder,
                         formatFigure(room.freeBytes, results::Unit::Bytes),
                         room.isMemory ? " It is in memory, so it would measure no disk." : "",
                         qEnvironmentVariableIsEmpty("FERNBENCH_SCRATCH")
                             ? ""
                             : " FERNBENCH_SCRATCH is set, and comes before this choice.")));
}

void ScratchDialog::accept() {
    const Status saved =
        run::Preferences::change([root = chosenRoot()](run::Preferences& preferences) -> Status {
            if (!root.empty()) {
                FB_TRY(run::ScratchFolder::create(root));
            }
            preferences.scratch = root;
            return {};
        });
    showText(*problem_, saved ? "" : charts::qt(saved.error().message));
    if (saved) {
        QDialog::accept();
    }
}

} // namespace fernbench::ui
