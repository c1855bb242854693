// The classes of statement in a query log, a row each, in the digest's order.
#pragma once

#include "harness/import/query_log/digest.h"
#include "ui/model/grid_model.h"

namespace fernbench::ui {

class DigestModel final : public GridModel {
public:
    enum Column { Count, Time, Share, Mean, Longest, Statement };

    explicit DigestModel(QObject* parent = nullptr);

    void list(const workload::LogDigest& digest);

    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    QString textOf(const workload::LogClass& one, int column) const;

    std::vector<workload::LogClass> classes_;
    std::uint64_t statements_ = 0;
    double seconds_ = 0; ///< Of all classes; none in a general log.
};

} // namespace fernbench::ui
