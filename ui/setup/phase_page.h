// The editor's page for the phases and their mixes: a column a phase.
#pragma once

#include "harness/workload/making/profile_draft.h"

#include <QTableWidget>

namespace fernbench::ui {

class PhasePage final : public QWidget {
public:
    /// `changed` is called after each change to the draft.
    PhasePage(workload::ProfileDraft& draft, std::function<void()> changed);
    /// Takes the phases and the operations from the draft.
    void reload();

private:
    void list(int phase);
    void take(const QTableWidgetItem& item);
    void rearrange(const std::function<int(int current)>& change);
    void store();

    workload::ProfileDraft& draft_;
    std::function<void()> changed_;
    std::vector<workload::DraftPhase> phases_;
    std::vector<std::string> operations_;
    QTableWidget* grid_ = new QTableWidget;
};

} // namespace fernbench::ui
