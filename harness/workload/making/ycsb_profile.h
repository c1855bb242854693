// The profile that a YCSB property file describes.

#pragma once

#include "engine/base/result.h"

namespace fernbench::workload {

/// Whether the text has a property of YCSB's core workload, and is no profile of ours.
bool isYcsbFile(std::string_view text);

/// What is omitted has YCSB's default. Properties that have no meaning here are named in the
/// profile's notes. Errors start with the line.
Result<std::string> profileForYcsb(std::string_view text, const std::string& name);

} // namespace fernbench::workload
