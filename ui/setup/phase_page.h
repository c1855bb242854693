// The editor's page for the phases and their mixes: a column a phase.
#pragma once

#include "ui/model/phase_model.h"

#include <QWidget>

namespace fernbench::ui {

class PhasePage final : public QWidget {
public:
    /// `changed` is called after each change to the draft.
    PhasePage(workload::ProfileDraft& draft, std::function<void()> changed);
    /// Takes the phases and the operations from the draft.
    void reload() { phases_->reload(); }

private:
    PhaseModel* phases_;
};

} // namespace fernbench::ui
