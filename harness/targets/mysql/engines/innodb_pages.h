// Counts the pages of each index in an InnoDB tablespace file, from their headers.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace fernbench::targets {

constexpr std::size_t innodbPageBytes = 16384;

struct PageLevel {
    double pages = 0;
    double usedBytes = 0; ///< Of the uncompressed pages.
};

/// By index id; from the leaves up.
using PageCensus = std::map<std::uint64_t, std::vector<PageLevel>>;

/// The table must have been flushed. `storedPageBytes` is less than a page for a compressed table.
/// It reads past the kernel's cache where it can, and gives nothing if the file cannot be read.
PageCensus countPages(const std::string& path, std::size_t storedPageBytes);

} // namespace fernbench::targets
