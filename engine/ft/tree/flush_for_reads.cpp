// Chooses the flushes that reads have paid for: see storage/read_waste.h.
#include "engine/ft/tree/flush_job.h"

#include <span>

namespace fernbench::ft {
namespace {

std::optional<FlushJob> highestPaidFor(TreeId id, const Tree& tree, Bytes key,
                                       const LiveOptions& options, bool isQuiet) {
    using Kind = FlushJob::Kind;
    const auto havePaid = [isQuiet](std::span<const RunPtr> runs, std::uint64_t flushedBytes) {
        constexpr std::uint64_t quietDiscount = 8;
        std::uint64_t wasted = 0;
        for (const RunPtr& run : runs) {
            wasted += run->waste().total();
        }
        return wasted * (isQuiet ? quietDiscount : 1) >=
               cost::flushJob + flushedBytes * cost::flushedByte;
    };
    if (havePaid(tree.inbox, rawBytes(tree.inbox)) && tree.root->hasRoom(options)) {
        return makeJob(Kind::Ingest, id, tree, *tree.root, 0, options);
    }
    for (const Node* node = tree.root.get(); node != nullptr;) {
        const std::size_t place = node->childFor(key);
        const Child& child = node->children[place];
        const std::span buffer(child.buffer);
        const std::uint64_t bytes = rawBytes(child.buffer);
        if (havePaid(buffer, bytes + rawBytes(child.leaf)) &&
            (!child.node || child.node->hasRoom(options))) {
            return makeJob(child.node ? Kind::ToNode : Kind::ToLeaf, id, tree, *node, place,
                           options);
        }
        // Merging the runs leaves one, so what the oldest has wasted is not saved.
        if (!buffer.empty() && havePaid(buffer.first(buffer.size() - 1), bytes)) {
            FlushJob job = makeJob(Kind::Compact, id, tree, *node, place, options);
            job.inputs = child.buffer;
            return job;
        }
        node = child.node.get();
    }
    return std::nullopt;
}

} // namespace

std::optional<FlushJob> planFlushForReads(const Version& version, const LiveOptions& options,
                                          SlowPaths& paths, bool isQuiet) {
    while (const std::optional<SlowPaths::Path> path = paths.take()) {
        const Tree* tree = version.find(path->tree);
        std::optional<FlushJob> job =
            tree != nullptr ? highestPaidFor(path->tree, *tree, path->key, options, isQuiet)
                            : std::nullopt;
        if (job) {
            job->isForReads = job->isOptional = true;
            return job;
        }
    }
    return std::nullopt;
}

} // namespace fernbench::ft
