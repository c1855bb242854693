// Whole runs in one `.fernrun` file, to carry them to another machine.
#pragma once

#include "engine/base/result.h"
#include "harness/results/record.h"

namespace fernbench::results {

constexpr std::uint64_t bundleFormatVersion = 2;

std::string toBundle(std::span<const Run> runs);
/// Whether the file begins as a bundle does.
bool isBundle(const std::string& path);
/// Errors name the file. What is returned is safe to draw and to compute from.
Result<std::vector<Run>> readBundle(const std::string& path);

} // namespace fernbench::results
