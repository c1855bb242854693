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
                    chain, [&](const RunPtr& run) { return run->summary().lastKey < from; }),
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
    Merger merger;
    for (const Chain& chain : chains) {
        merger.add(std::make_unique<ChainReader>(chain, range.from), range.from);
    }
    BlockWriter out(pool.options().blockBytes);
    Chain merged;
    while (merger.next() && range.endsAfter(merger.message().key)) {
        if (merger.wasFolded()) {
            return duplicate(merger.message().key);
        }
        out.add(merger.message());
        if (out.rawBytes() >= pool.options().leafBytes) {
            FB_TRY(closeRun(*this, out, merged));
            FB_TRY(afterRun(rawBytes(merged.back())));
        }
    }
    FB_TRY(merger.status());
    FB_TRY(closeRun(*this, out, merged));
    return merged;
}

NodePtr buildTree(const Chain& leaves, const LiveOptions& options) {
    std::vector<Child> level(std::max<std::size_t>(leaves.size(), 1));
    for (std::size_t i = 0; i < leaves.size(); ++i) {
        level[i] = {.lowKey = i == 0 ? "" : leaves[i]->summary().firstKey, .leaf = leaves[i]};
    }
    for (unsigned height = 1; height == 1 || level.size() > 1; ++height) {
        level =
            groupIntoNodes(level, std::max(3U, options.fanout * 3 / 4), newId(), height, options);
    }
    return level.front().node;
}

} // namespace fernbench::ft
