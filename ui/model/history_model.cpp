#include "ui/model/history_model.h"

#include "charts/figure/lettering.h"
#include "harness/inference/log_profile.h"
#include "harness/results/analysis/notes.h"
#include "ui/model/plain_tip.h"

namespace fernbench::ui {

namespace {

using charts::qt;

bool isInferred(const results::Run& run) {
    return !run.summary.reference.classes.empty();
}

/// The settings that the user changed, on a line of their own.
QString changesOf(const results::Run& run) {
    QStringList changes;
    for (const QString& option : qt(run.summary.command).split(" --set ").mid(1)) {
        changes += option.section(" --", 0, 0);
    }
    if (const auto scale = run.summary.workload.find(std::string(inference::scaleParameter));
        isInferred(run) && scale != run.summary.workload.end() && scale->second != "1" &&
        changes.filter(qt(scale->first + "=")).isEmpty()) {
        changes += qt(scale->first + "=" + scale->second);
    }
    return changes.isEmpty() ? "" : "\n" + changes.join(", ");
}

/// Breaks a headline between its targets, so that the narrow list need cut none of them.
QString inShortLines(const QString& headline) {
    constexpr qsizetype lineLength = 32;
    QStringList lines;
    for (const QString& part : headline.split(", ")) {
        if (lines.isEmpty() || lines.back().size() + 2 + part.size() > lineLength) {
            lines += part;
        } else {
            lines.back() += ", " + part;
        }
    }
    return lines.join(",\n");
}

QString textOf(const results::Run& run) {
    QStringList details{qt(results::headlineOf(run))};
    if (run.summary.tuning) { // The list is narrow, and each target's answer must be whole.
        details.back().replace(": ", ":\n").replace(", ", ",\n");
    } else if (!run.isSweep()) {
        details.back() = inShortLines(details.back());
    }
    if (run.summary.isImported) {
        details.prepend("imported");
    }
    if (run.summary.state != results::State::Finished) {
        details.prepend(qt(nameOf(run.summary.state)));
    }
    return qt(fmt::format("#{} {}{}{}, {}\n", run.summary.id,
                          run.summary.name.empty() ? "" : run.summary.name + "\n",
                          run.summary.profile,
                          run.summary.replay ? " (replay)" : (isInferred(run) ? " (profile)" : ""),
                          results::formatMoment(run.summary.startedAt))) +
           details.join(", ") + changesOf(run);
}

} // namespace

HistoryModel::HistoryModel(RunStore& store, QObject* parent)
    : QAbstractListModel(parent), store_(store) {
    // A reset would lose a click under way, such as the one that activates the window.
    connect(&store, &RunStore::listAboutToChange, this, [this](bool hasSameRuns) {
        if (hasSameRuns) {
            emit layoutAboutToBeChanged();
        } else {
            beginResetModel();
        }
    });
    connect(&store, &RunStore::listChanged, this, [this](bool hasSameRuns) {
        if (hasSameRuns) {
            emit layoutChanged();
        } else {
            endResetModel();
        }
    });
    connect(&store, &RunStore::choiceChanged, this, [this](RunStore::Id run) {
        if (const QModelIndex place = indexOf(run); place.isValid()) {
            emit dataChanged(place, place, {Qt::CheckStateRole});
        }
    });
}

const results::Run& HistoryModel::listedAt(int row) const {
    return store_.listed()[rowCount() - 1 - row];
}

const results::RunSummary* HistoryModel::runAt(int row) const {
    return row >= 0 && row < rowCount() ? &listedAt(row).summary : nullptr;
}

QModelIndex HistoryModel::indexOf(RunStore::Id run) const {
    for (int row = 0; row < rowCount(); ++row) {
        if (runAt(row)->id == run) {
            return index(row);
        }
    }
    return {};
}

int HistoryModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(store_.listed().size());
}

QVariant HistoryModel::data(const QModelIndex& index, int role) const {
    switch (index.isValid() ? role : -1) {
    case Qt::DisplayRole:
        return textOf(listedAt(index.row()));
    case Qt::ToolTipRole:
        return plainTip(
            "Tick a run to reopen it, or several to compare. Right-click for more.\n\n" +
            qt(runAt(index.row())->command));
    case Qt::CheckStateRole:
        return static_cast<int>(store_.isChosen(runAt(index.row())->id) ? Qt::Checked
                                                                        : Qt::Unchecked);
    default:
        return {};
    }
}

bool HistoryModel::setData(const QModelIndex& index, const QVariant& value, int role) {
    if (!index.isValid() || role != Qt::CheckStateRole) {
        return false;
    }
    store_.choose(runAt(index.row())->id, value.toInt() == Qt::Checked);
    return true;
}

// Not checkable, since the panel takes a click anywhere on a run for one on its box.
Qt::ItemFlags HistoryModel::flags(const QModelIndex& index) const {
    return index.isValid() ? Qt::ItemIsEnabled : Qt::NoItemFlags;
}

} // namespace fernbench::ui
