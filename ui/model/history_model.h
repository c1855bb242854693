// The store's list of runs, newest first. A run's tick is whether it is chosen.
#pragma once

#include "ui/model/run_store.h"

#include <QAbstractListModel>

namespace fernbench::ui {

class HistoryModel final : public QAbstractListModel {
public:
    explicit HistoryModel(RunStore& store, QObject* parent = nullptr);

    /// Null if there is no such row.
    const results::RunSummary* runAt(int row) const;
    /// Invalid if the run is not listed.
    QModelIndex indexOf(RunStore::Id run) const;

    int rowCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;
    Qt::ItemFlags flags(const QModelIndex& index) const override;

private:
    const results::Run& listedAt(int row) const;

    RunStore& store_;
};

} // namespace fernbench::ui
