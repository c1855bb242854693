// Quantities as people type them, and one spelling for each.
#pragma once

#include "engine/base/clock.h"
#include "engine/base/result.h"

namespace fernbench::workload {

/// `128MiB`, `128M`, `1.5 GB`. As in MySQL, all the prefixes are powers of 1024.
Result<std::uint64_t> parseBytes(std::string_view text);
/// `500ms`, `10s`, `2m`, `1h`. The unit is required.
Result<Duration> parseDuration(std::string_view text);
/// `10M`, `1e6`, `1_000_000`, `1,000,000`. The prefixes are powers of 1000.
Result<std::uint64_t> parseCount(std::string_view text);
/// `on`, `off`, `true`, `false`, `yes`, `no`, `1`, `0`.
Result<bool> parseSwitch(std::string_view text);
/// A plain decimal number that is not negative.
Result<double> parseWeight(std::string_view text);

// These are exact: parsing gives the same value back.
std::string spellBytes(std::uint64_t bytes);
std::string spellDuration(Duration duration);
std::string spellCount(std::uint64_t count);

} // namespace fernbench::workload
