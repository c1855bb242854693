// The memory that reading a bundle may fill, which depends on the size of its file. Each part is
// paid for before it is unpacked.
#pragma once

#include "engine/base/result.h"
#include "harness/results/record.h"

#include <cstdint>
#include <string_view>

namespace fernbench::results {

/// What is malformed costs little here, and is left for its reader to refuse.
class Allowance {
public:
    explicit Allowance(std::uint64_t fileBytes);

    std::uint64_t leftBytes() const { return leftBytes_; }
    Status spend(std::uint64_t bytes);
    Status spendOnCbor(std::string_view bytes);
    /// On an encoded `TrialUpdate`.
    Status spendOnTrial(std::string_view record, bool hasOperations);
    /// On the names that an export repeats for each sample, and on the lists of operations.
    Status spendOnLabels(const Trial& trial);

private:
    std::uint64_t totalBytes_;
    std::uint64_t leftBytes_;
};

} // namespace fernbench::results
