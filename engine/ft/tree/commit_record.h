// A commit as the log holds it. What has been sorted is logged as its blocks: those are smaller,
// and need no sorting when they are replayed.
#pragma once

#include "engine/ft/storage/block.h"
#include "engine/ft/write_batch.h"

namespace fernbench::ft {

/// For each section of a batch: its messages sorted into blocks, or none if it is small.
using SortedSections = std::vector<Blocks>;

struct CommitRecord {
    WriteBatch batch; ///< Without the messages that are sorted.
    SortedSections sorted;
};

void appendCommit(std::string& out, const WriteBatch& batch, const SortedSections& sorted);
Result<CommitRecord> readCommit(Bytes payload);

} // namespace fernbench::ft
