#include "ui/history_panel.h"

#include "charts/lettering.h"
#include "harness/results/analysis/findings.h"
#include "harness/results/storage/history.h"
#include "ui/appearance.h"
#include "ui/background.h"

#include <QListWidget>
#include <QMenu>
#include <QVBoxLayout>

namespace fernbench::ui {
namespace {

using charts::qt;
using Runs = std::vector<results::Run>;

/// The settings that the user changed, on a line of their own.
QString changesOf(const results::Run& run) {
    QStringList changes;
    for (const QString& option : qt(run.summary.command).split(" --set ").mid(1)) {
        changes += option.section(" --", 0, 0);
    }
    return changes.isEmpty() ? "" : "\n" + changes.join(", ");
}

QString textOf(const results::Run& run) {
    QStringList details{qt(results::headlineOf(run))};
    if (run.summary.isImported) {
        details.prepend("imported");
    }
    if (run.summary.state != results::State::Finished) {
        details.prepend(qt(nameOf(run.summary.state)));
    }
    return qt(fmt::format("#{} {}, {}\n", run.summary.id, run.summary.profile,
                          results::formatMoment(run.summary.startedAt))) +
           details.join(", ") + changesOf(run);
}

} // namespace

HistoryPanel::HistoryPanel(std::string historyPath)
    : historyPath_(std::move(historyPath)), list_(new QListWidget), hint_(plainLabel(Tone::Muted)) {
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(14, 10, 14, 12);
    column->addWidget(plainLabel(Tone::Heading, "History"));
    column->addWidget(hint_);
    column->addWidget(list_);
    list_->setObjectName("history");
    list_->setAccessibleName("Past runs");
    list_->setSelectionMode(QAbstractItemView::NoSelection);
    list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list_->setSpacing(2);
    list_->setTextElideMode(Qt::ElideMiddle);
    // A click anywhere on a run ticks it, not only one on its box.
    const auto toggle = [](QListWidgetItem* item) {
        item->setCheckState(item->checkState() == Qt::Checked ? Qt::Unchecked : Qt::Checked);
    };
    connect(list_, &QListWidget::itemClicked, this, toggle);
    auto* byKeyboard = new QAction(this);
    byKeyboard->setShortcut(Qt::Key_Space);
    byKeyboard->setShortcutContext(Qt::WidgetShortcut);
    list_->addAction(byKeyboard);
    connect(byKeyboard, &QAction::triggered, this, [this, toggle] {
        if (list_->currentItem() != nullptr) {
            toggle(list_->currentItem());
        }
    });
    list_->setContextMenuPolicy(Qt::ActionsContextMenu);
    QAction* again = list_->addAction("Run again");
    again->setObjectName("again");
    connect(again, &QAction::triggered, this, [this] {
        if (list_->currentRow() >= 0) {
            emit repeatWanted(listed_[listed_.size() - 1 - list_->currentRow()]);
        }
    });
    connect(list_, &QListWidget::itemChanged, this, &HistoryPanel::loadTicked);
}

std::vector<std::int64_t> HistoryPanel::tickedIds() const {
    std::vector<std::int64_t> ids;
    for (int row = list_->count() - 1; row >= 0; --row) {
        if (list_->item(row)->checkState() == Qt::Checked) {
            ids.push_back(list_->item(row)->data(Qt::UserRole).toLongLong());
        }
    }
    return ids;
}

void HistoryPanel::refresh(std::vector<std::int64_t> wanted) {
    inBackground(
        this,
        [path = historyPath_]() -> Result<Runs> {
            return FB_TRY(results::History::open(path)).list();
        },
        [this, wanted = std::move(wanted)](const Result<Runs>& runs) {
            if (runs) {
                fill(*runs, wanted);
            } else {
                emit failed(qt(runs.error().message));
            }
        });
}

void HistoryPanel::fill(const Runs& runs, const std::vector<std::int64_t>& wanted) {
    std::vector<std::int64_t> ticked = tickedIds();
    ticked.insert(ticked.end(), wanted.begin(), wanted.end());
    list_->clear();
    listed_.clear();
    for (const results::Run& run : runs) {
        listed_.push_back(run.summary);
        auto* item = new QListWidgetItem(textOf(run));
        item->setData(Qt::UserRole, qlonglong{run.summary.id});
        item->setToolTip(plainTip(qt(run.summary.command)));
        item->setFlags(Qt::ItemIsEnabled);
        item->setCheckState(std::ranges::count(ticked, run.summary.id) > 0 ? Qt::Checked
                                                                           : Qt::Unchecked);
        list_->insertItem(0, item);
    }
    showText(*hint_,
             runs.empty()
                 ? "Each run is kept here."
                 : "Tick a run to reopen it, or several to compare. Right-click to run one again.");
    if (!wanted.empty()) {
        loadTicked();
    }
}

void HistoryPanel::loadTicked() {
    const std::vector<std::int64_t> ids = tickedIds();
    const auto load = [path = historyPath_, ids]() -> Result<Runs> {
        results::History history = FB_TRY(results::History::open(path));
        Runs runs;
        for (const std::int64_t id : ids) {
            results::Run run = FB_TRY(history.load(id));
            runs.push_back(std::move(run));
        }
        return runs;
    };
    inBackground(this, load, [this, ids](Result<Runs> runs) {
        if (!runs) {
            emit failed(qt(runs.error().message));
        } else if (ids == tickedIds()) { // Otherwise a later load is on its way.
            chosen_ = *std::move(runs);
            emit chosenChanged();
        }
    });
}

} // namespace fernbench::ui
