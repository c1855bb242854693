// Lays an inferred profile out as TOML.

#pragma once

#include "harness/inference/data_model.h"
#include "harness/inference/variant.h"

namespace fernbench::inference {

/// `notes` are put before those that arise here.
std::string inferredProfileText(const std::string& title, std::vector<std::string> notes,
                                const LogSample& log, const std::vector<Variant>& variants,
                                const DataModel& model);

} // namespace fernbench::inference
