// What a profile's generators make, for a user to judge before a run.

#pragma once

#include "harness/workload/experiment.h"

namespace fernbench::workload {

/// A table's first rows.
Result<std::vector<schema::Row>> previewRows(const Workload& workload, std::size_t table,
                                             std::size_t count);

struct Distribution {
    struct Bin {
        std::string label;
        std::size_t count = 0;
    };

    /// Each value if there are few; else equal stretches of numbers, or the lengths of texts.
    std::vector<Bin> bins;
    bool isOfLengths = false;
    std::size_t sampled = 0;
    std::size_t nulls = 0;
    std::size_t distinct = 0;
};

/// Of rows that are spread evenly over those that the workload will insert.
Result<Distribution> previewDistribution(const Workload& workload, std::size_t table,
                                         std::size_t column);

} // namespace fernbench::workload
