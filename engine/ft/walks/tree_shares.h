// Divides the progress of a job among the trees of a snapshot, by their sizes.
#pragma once

#include "engine/base/progress.h"
#include "engine/ft/snapshot.h"

namespace fernbench::ft {

struct TreeShare {
    TreeId tree{};
    double start = 0;
    double end = 0;
};

inline std::vector<TreeShare> sharesOfTrees(const Snapshot& snapshot) {
    std::vector<TreeShare> shares;
    double total = 0;
    for (const TreeId tree : snapshot.trees()) {
        const double start = total;
        total += 1 + static_cast<double>(snapshot.estimateEntries(tree).value_or(0));
        shares.push_back({tree, start, total});
    }
    for (TreeShare& share : shares) {
        share.start /= total;
        share.end /= total;
    }
    return shares;
}

} // namespace fernbench::ft
