// The columns of one table of a draft, with their types and their generators, which can be edited.
#pragma once

#include "harness/workload/making/profile_draft.h"
#include "ui/model/grid_model.h"

#include <array>

namespace fernbench::ui {

class GeneratorModel final : public GridModel {
public:
    enum Column { Name, Type, Generator };

    /// `changed` is called after each change to the draft.
    GeneratorModel(workload::ProfileDraft& draft, std::function<void()> changed,
                   QObject* parent = nullptr);

    void list(const schema::TableSchema& table);

    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;
    Qt::ItemFlags flags(const QModelIndex& index) const override;

private:
    using Texts = std::array<std::string, Generator + 1>;

    workload::ProfileDraft& draft_;
    std::function<void()> changed_;
    std::string table_;
    std::vector<Texts> texts_;
};

} // namespace fernbench::ui
