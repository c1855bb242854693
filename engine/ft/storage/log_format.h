// The names of the log's files, and the header in front of each record.
#pragma once

#include "engine/ft/file_system.h"

#include <optional>

namespace fernbench::ft {

struct RecordHeader {
    static constexpr std::size_t bytes = 36;
    static constexpr Bytes magic = "FLog";

    std::uint32_t length = 0;
    std::uint64_t sequence = 0;
    /// The last commit known to be durable when this one was written. It tells damage, which must
    /// be reported, from a write that a crash cut short.
    std::uint64_t durableSequence = 0;
    std::uint64_t payloadChecksum = 0;

    std::string encode() const;
    /// Empty unless `data` starts with a whole, valid header.
    static std::optional<RecordHeader> decode(Bytes data);
};

std::string segmentPath(const std::string& directory, std::uint64_t number);

/// The numbers of the segments in a directory, rising.
Result<std::vector<std::uint64_t>> listSegments(FileSystem& fileSystem,
                                                const std::string& directory);

} // namespace fernbench::ft
