// The phases of a draft, a column each, with their fields and then their operations' weights as the
// rows.
#pragma once

#include "harness/workload/making/profile_draft.h"
#include "ui/model/grid_model.h"

namespace fernbench::ui {

class PhaseModel final : public GridModel {
public:
    /// `changed` is called after each change to the draft.
    PhaseModel(workload::ProfileDraft& draft, std::function<void()> changed,
               QObject* parent = nullptr);

    /// Takes the phases and the operations from the draft.
    void reload();
    /// Replaces them by ones that suit the tables.
    void restart();

    // Each returns the phase to go on with. A phase of -1 is none.
    int addPhase();
    int removePhase(int phase);
    int movePhase(int phase, int step);

    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;
    Qt::ItemFlags flags(const QModelIndex& index) const override;

private:
    void store(const std::vector<workload::DraftPhase>& phases);

    workload::ProfileDraft& draft_;
    std::function<void()> changed_;
    /// As typed, which the draft need not give back.
    std::vector<workload::DraftPhase> phases_;
    std::vector<std::string> operations_;
};

} // namespace fernbench::ui
