#include "ui/setup/phase_page.h"

#include "ui/widgets/widgets.h"

#include <QHBoxLayout>
#include <QHeaderView>
#include <QLabel>
#include <QPushButton>
#include <QTableView>

namespace fernbench::ui {

PhasePage::PhasePage(workload::ProfileDraft& draft, std::function<void()> changed)
    : phases_(new PhaseModel(draft, std::move(changed), this)) {
    auto* grid = new QTableView;
    grid->setTabKeyNavigation(false);
    grid->setModel(phases_);
    grid->setObjectName("phases");
    grid->setAccessibleName("Phases");
    grid->horizontalHeader()->setDefaultSectionSize(170);
    grid->verticalHeader()->setDefaultSectionSize(24);
    grid->setSelectionMode(QAbstractItemView::SingleSelection);
    grid->setWordWrap(false);

    auto* buttons = new QHBoxLayout;
    const auto add = [&](const char* name, const QString& text,
                         const std::function<int(int)>& change) {
        QPushButton* button = makeButton(name, text);
        buttons->addWidget(button);
        connect(button, &QPushButton::clicked, this, [this, grid, change] {
            const int current = change(grid->currentIndex().column());
            grid->setCurrentIndex(phases_->index(0, std::max(current, 0)));
        });
    };
    add("addPhase", "Add phase", [this](int) { return phases_->addPhase(); });
    add("removePhase", "Remove", [this](int current) { return phases_->removePhase(current); });
    add("earlier", "Move earlier", [this](int current) { return phases_->movePhase(current, -1); });
    add("later", "Move later", [this](int current) { return phases_->movePhase(current, 1); });
    buttons->addStretch();
    auto* restart = new QPushButton("Start anew from the tables");
    restart->setAutoDefault(false);
    restart->setToolTip(
        "Replaces all operations and phases with a load and a mix that suit the tables");
    connect(restart, &QPushButton::clicked, phases_, &PhaseModel::restart);
    buttons->addWidget(restart);

    auto* column = new QVBoxLayout(this);
    column->addWidget(grid);
    column->addLayout(buttons);
    column->addWidget(
        plainLabel(Tone::Muted,
                   "A size is operations (200K), a time (30s) or a count that does not scale (3 "
                   "times). A phase with SQL runs that statement once, in place of a mix. "
                   "Operations that are not in SQL, and groups of clients, are on the TOML page."));
}

} // namespace fernbench::ui
