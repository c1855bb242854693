// A profile as a tree that keeps the order of its keys, for making and changing one.

#pragma once

#include "engine/base/result.h"

#include <nlohmann/json.hpp>

namespace fernbench::workload {

using Document = nlohmann::ordered_json;

/// Comments are lost.
Result<Document> documentOf(std::string_view toml, const std::string& origin);

/// Laid out as the shipped profiles are.
std::string tomlOf(const Document& document);

} // namespace fernbench::workload
