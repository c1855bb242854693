// A chain: written runs whose keys follow one another. A loader's spills are chains, and so are the
// leaves that it ends with.
#pragma once

#include "engine/ft/tree/node.h"

#include <functional>
#include <span>

namespace fernbench::ft {

using Chain = std::vector<RunPtr>;

/// Makes the chains of one tree. Any thread may use it.
struct ChainMaker {
    RunPool& pool;
    TreeLayout layout;
    /// Gives the error for a key that comes twice.
    std::function<Failure(Bytes key)> duplicate;

    /// A section of puts, in runs of about a leaf each.
    Result<Chain> sort(const WriteBatch::Section& section) const;
    /// `afterRun` gets the bytes of each run that is made, and can end the merge with an error.
    Result<Chain> merge(std::span<const Chain> chains, const KeyRange& range,
                        const std::function<Status(std::uint64_t)>& afterRun) const;
};

/// As the end of the last, if it follows that.
void addChain(std::vector<Chain>& chains, const Chain& chain);

/// A tree with these leaves and empty buffers, whose nodes have room to grow.
Result<NodePtr> buildTree(const Chain& leaves, RunPool& pool);

} // namespace fernbench::ft
