#include "ui/results/history_panel.h"

#include "charts/figure/lettering.h"
#include "harness/results/analysis/notes.h"
#include "harness/results/storage/history.h"
#include "ui/model/background.h"
#include "ui/widgets/widgets.h"

#include <QInputDialog>
#include <QLineEdit>
#include <QListWidget>
#include <QMenu>
#include <QScrollBar>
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
    return qt(fmt::format("#{} {}{}, {}\n", run.summary.id,
                          run.summary.name.empty() ? "" : run.summary.name + "\n",
                          run.summary.profile, results::formatMoment(run.summary.startedAt))) +
           details.join(", ") + changesOf(run);
}

} // namespace

HistoryPanel::HistoryPanel(std::string historyPath)
    : historyPath_(std::move(historyPath)), list_(new QListWidget), search_(new QLineEdit),
      hint_(plainLabel(Tone::Muted)) {
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(14, 10, 14, 12);
    search_->setObjectName("search");
    search_->setAccessibleName("Search the runs");
    search_->setPlaceholderText("Search");
    search_->setClearButtonEnabled(true);
    auto* head = new QHBoxLayout;
    head->setSpacing(14);
    head->addWidget(plainLabel(Tone::Heading, "History"));
    head->addWidget(search_, 1);
    column->addLayout(head);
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
    search_->addAction("To the list", Qt::Key_Down, this, [this] { list_->setFocus(); })
        ->setShortcutContext(Qt::WidgetShortcut);
    addCommands();
    connect(list_, &QListWidget::itemChanged, this, &HistoryPanel::loadTicked);
    connect(search_, &QLineEdit::textChanged, this, &HistoryPanel::filter);
}

void HistoryPanel::addCommands() {
    const auto add = [this](const char* name, const QString& text, const QKeySequence& keys,
                            auto slot) {
        QAction* action = addAction(text, keys, this, slot);
        action->setObjectName(name);
        return action;
    };
    const QList<QAction*> onOne{
        add("again", "Run &again", {"Ctrl+Shift+R"}, [this] { emit repeatWanted(*current()); }),
        add("rename", "&Name…", Qt::Key_F2, &HistoryPanel::askForName),
        add("delete", "&Delete…", QKeySequence::Delete, &HistoryPanel::askToDelete)};
    onOne.back()->setShortcutContext(Qt::WidgetWithChildrenShortcut);
    add("find", "&Search", QKeySequence::Find, [this] {
        search_->setFocus();
        search_->selectAll();
    });
    add("refresh", "&Refresh", Qt::Key_F5, [this] { refresh(); });
    const auto enable = [this, onOne] {
        for (QAction* action : onOne) {
            action->setEnabled(current() != nullptr);
        }
    };
    connect(list_, &QListWidget::currentRowChanged, this, enable);
    enable();
    list_->setContextMenuPolicy(Qt::CustomContextMenu);
    connect(list_, &QWidget::customContextMenuRequested, this, [this, onOne](QPoint point) {
        auto* menu = new QMenu(this);
        menu->setAttribute(Qt::WA_DeleteOnClose);
        menu->addActions(onOne);
        menu->popup(list_->viewport()->mapToGlobal(point));
    });
}

const results::RunSummary* HistoryPanel::current() const {
    const int row = list_->currentRow();
    return row >= 0 && row < std::ssize(listed_) ? &listed_[listed_.size() - 1 - row] : nullptr;
}

void HistoryPanel::filter() {
    bool hasMatch = false;
    for (int row = 0; row < list_->count(); ++row) {
        const bool isMatch =
            matches(listed_[listed_.size() - 1 - row], search_->text().toStdString());
        list_->setRowHidden(row, !isMatch);
        hasMatch = hasMatch || isMatch;
    }
    if (list_->currentRow() >= 0 && list_->isRowHidden(list_->currentRow())) {
        list_->setCurrentRow(-1);
    }
    showText(*hint_,
             listed_.empty()
                 ? "Each run is kept here."
                 : (hasMatch
                        ? "Tick a run to reopen it, or several to compare. Right-click for more."
                        : "No run matches."));
}

void HistoryPanel::change(const std::function<Status(results::History&)>& edit,
                          const std::function<void()>& then) {
    inBackground(
        this,
        [path = historyPath_, edit]() -> Status {
            results::History history = FB_TRY(results::History::open(path));
            return edit(history);
        },
        [this, then](const Status& changed) {
            emit failed(changed ? "" : qt(changed.error().message));
            if (changed) {
                then();
            }
            refresh();
        });
}

void HistoryPanel::askForName() {
    auto* dialog = new QInputDialog(this);
    dialog->setWindowTitle("Name a run");
    dialog->setLabelText(QString("A name for run #%1:").arg(current()->id));
    dialog->setTextValue(qt(current()->name));
    connect(opened(dialog), &QInputDialog::textValueSelected, this,
            [this, id = current()->id](const QString& text) {
                const std::string name = text.trimmed().toStdString();
                change([=](results::History& history) { return history.rename(id, name); },
                       [this, id, name] {
                           emit renamed(id, name);
                           if (std::ranges::count(tickedIds(), id) > 0) {
                               loadTicked();
                           }
                       });
            });
}

void HistoryPanel::askToDelete() {
    const std::int64_t id = current()->id;
    openMessage(this, "Delete a run",
                qt(fmt::format("Delete run #{} ({}) from the history? That cannot be undone.", id,
                               current()->name.empty() ? current()->profile : current()->name)),
                "Delete", [this, id] {
                    change([id](results::History& history) { return history.remove({&id, 1}); },
                           [] {});
                });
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
    const std::vector<std::int64_t> before = tickedIds();
    std::vector<std::int64_t> ticked = before;
    ticked.insert(ticked.end(), wanted.begin(), wanted.end());
    const std::int64_t currentId = current() != nullptr ? current()->id : 0;
    const int scrolled = runs.size() > listed_.size() ? 0 : list_->verticalScrollBar()->value();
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
    const auto kept = std::ranges::find(listed_, currentId, &results::RunSummary::id);
    list_->setCurrentRow(static_cast<int>(listed_.end() - kept) - 1);
    filter();
    list_->doItemsLayout();
    list_->verticalScrollBar()->setValue(scrolled);
    if (tickedIds() != before) {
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
