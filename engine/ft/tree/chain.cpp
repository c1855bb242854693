#include "engine/ft/tree/chain.h"

#include "engine/ft/tree/merger.h"
#include "engine/ft/tree/sorting.h"

#include <algorithm>

namespace fernbench::ft {
namespace {

class ChainReader final : public BlockSource {
public:
    ChainReader(const Chain& chain, Bytes from)
        : rest_(std::ranges::partition_point(
                    chain, [&](const RunPtr& run) { return run->summary().bounds.high() < from; }),
                chain.end()),
          from_(from) {}

    Result<BlockPtr> next() override {
        for (; !rest_.empty(); rest_ = rest_.subspan(1)) {
            if (!reader_) {
                reader_.emplace(*rest_.front(), from_, ReadPurpose::Flush);
            }
            if (BlockPtr block = FB_TRY(reader_->next())) {
                return block;
            }
            reader_.reset();
        }
        return nullptr;
    }

private:
    std::span<const RunPtr> rest_;
    Bytes from_;
    std::optional<RunReader> reader_;
};

Status closeRun(const ChainMaker& maker, BlockWriter& out, Chain& chain) {
    if (RunPtr run = Run::create(maker.pool, out.take(), maker.layout, 0)) {
        run->markReplaced(); // So that it does not crowd the cache.
        FB_TRY(run->write());
        chain.push_back(std::move(run));
    }
    return {};
}

} // namespace

Result<Chain> ChainMaker::sort(const WriteBatch::Section& section) const {
    const LiveOptions& options = pool.options();
    std::optional<std::string> repeated;
    Blocks blocks = sortedBlocks(section, options.blockBytes, &repeated);
    if (repeated) {
        return duplicate(*repeated);
    }
    const std::uint64_t runBytes =
        section.encoded.size() / (section.encoded.size() / options.leafBytes + 1);
    BlockWriter out(options.blockBytes);
    Chain chain;
    for (BlockPtr& block : blocks) {
        out.adopt(std::move(block));
        if (out.rawBytes() >= runBytes) {
            FB_TRY(closeRun(*this, out, chain));
        }
    }
    FB_TRY(closeRun(*this, out, chain));
    return chain;
}

Result<Chain> ChainMaker::merge(std::span<const Chain> chains, const KeyRange& range,
                                const std::function<Status(std::uint64_t)>& afterRun) const {
    Merger merger(Merger::Output::Messages);
    merger.stopAt(range.to);
    for (const Chain& chain : chains) {
        merger.add(std::make_unique<ChainReader>(chain, range.from), range.from);
    }
    BlockWriter out(pool.options().blockBytes);
    Chain merged;
    for (bool more = true; more;) {
        more = merger.copyTo(out, pool.options().leafBytes);
        FB_TRY(merger.status());
        if (merger.repeatedKey()) {
            return duplicate(*merger.repeatedKey());
        }
        const std::uint64_t bytes = out.rawBytes();
        FB_TRY(closeRun(*this, out, merged));
        FB_TRY(afterRun(bytes));
    }
    return merged;
}

void addChain(std::vector<Chain>& chains, const Chain& chain) {
    if (chains.empty() ||
        chains.back().back()->summary().bounds.high() >= chain.front()->summary().bounds.low()) {
        chains.emplace_back();
    }
    chains.back().insert(chains.back().end(), chain.begin(), chain.end());
}

Result<NodePtr> buildTree(const Chain& leaves, RunPool& pool) {
    std::vector<Child> level(std::max<std::size_t>(leaves.size(), 1));
    for (std::size_t i = 0; i < leaves.size(); ++i) {
        level[i].leaf = leaves[i];
        if (i > 0) {
            level[i].lowKey = FB_TRY(RunReader::pivotBetween(*leaves[i - 1], *leaves[i]));
        }
    }
    FB_CHECK(pivotsRise(level));
    for (unsigned height = 1; height == 1 || level.size() > 1; ++height) {
        level = groupIntoNodes(level, std::max(3U, pool.options().fanout * 3 / 4), newId(), height,
                               pool);
    }
    return level.front().node;
}

} // namespace fernbench::ft
