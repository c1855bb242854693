#include "engine/ft/overlay.h"

#include "engine/ft/tree/merger.h"
#include "engine/ft/tree/sorting.h"
#include "engine/ft/tree/store_parts.h"

namespace fernbench::ft {
namespace {

/// Merges the newest uncommitted runs while they are small and of like size, so that they stay few.
Status mergeSettled(Tree& tree) {
    RunPool& pool = tree.arena->pool();
    std::vector<RunPtr>& runs = tree.uncommitted;
    while (runs.size() >= 2 && rawBytes(runs[1]) <= 2 * rawBytes(runs[0]) &&
           rawBytes(runs[0]) + rawBytes(runs[1]) <= pool.options().memoryBytes / 16) {
        Merger merger(Merger::Output::Messages);
        merger.add(*runs[0], ReadPurpose::Flush);
        merger.add(*runs[1], ReadPurpose::Flush);
        BlockWriter out(pool.options().blockBytes);
        merger.copyTo(out);
        FB_TRY(merger.status());
        runs[1] = Run::create(pool, out.take(), tree.layout, inboxLevel, merger.erased());
        runs.erase(runs.begin());
    }
    return {};
}

} // namespace

void Overlay::add(TreeId tree, const Message& message) {
    Layer& layer = layers_[tree];
    if (!layer.arena) {
        layer.arena = std::make_shared<Arena>(*store_->parts_->pool);
    }
    const std::uint64_t earlier = layer.added.empty() ? 0 : layer.added.back().second;
    const std::uint64_t before = layer.arena->bytes();
    const Bytes key = layer.arena->add(message, ++layer.sequence);
    layer.added.emplace_back(key, earlier + layer.arena->bytes() - before);
}

std::size_t Overlay::count(TreeId tree) const {
    const auto found = layers_.find(tree);
    return found != layers_.end() ? found->second.added.size() : 0;
}

void Overlay::rewind(TreeId tree, std::size_t count) {
    if (count == 0) {
        layers_.erase(tree);
    } else if (const auto found = layers_.find(tree); found != layers_.end()) {
        for (Layer& layer = found->second; layer.added.size() > count; layer.added.pop_back()) {
            layer.arena->takeBack(layer.added.back().first);
        }
    }
}

bool Overlay::isMostlyWaste() const {
    std::uint64_t used = 0;
    std::uint64_t all = 0;
    for (const auto& [id, layer] : layers_) {
        used += layer.added.back().second;
        all += layer.arena->bytes();
    }
    return all > 2 * used;
}

std::shared_ptr<Version> Overlay::versionOver(const Snapshot& base) const {
    auto version = std::make_shared<Version>(*base.version_);
    for (const auto& [id, layer] : layers_) {
        if (const Tree* found = version->find(id)) {
            Tree tree = *found;
            tree.settleOverlay();
            tree.overlay = layer.arena;
            tree.overlaySequence = layer.sequence;
            version->set(id, std::move(tree));
        }
    }
    return version;
}

Snapshot Overlay::over(const Snapshot& base) const {
    return layers_.empty() ? base : Snapshot(versionOver(base), base.sequence_);
}

Result<Snapshot> Overlay::settledOver(const Snapshot& base) const {
    const std::shared_ptr<Version> version = versionOver(base);
    for (const auto& [id, layer] : layers_) {
        if (const Tree* found = version->find(id)) {
            Tree tree = *found;
            tree.settleOverlay();
            FB_TRY(mergeSettled(tree));
            version->set(id, std::move(tree));
        }
    }
    return Snapshot(version, base.sequence_);
}

} // namespace fernbench::ft
