// The form's fields that come from the profile itself: the weights of its mix, and its parameters.
#pragma once

#include "harness/workload/profile.h"
#include "ui/setup/form_field.h"

namespace fernbench::ui {

/// Whether it plays a log, or was inferred from one. Its parameters then say how much work there
/// is.
bool isMadeOfLog(const workload::Profile& profile);

// Each adds its rows to the form, and returns their fields.
std::vector<FormField> mixFields(QFormLayout& form, const workload::Profile& profile);
std::vector<FormField> parameterFields(QFormLayout& form, const workload::Profile& profile);

} // namespace fernbench::ui
