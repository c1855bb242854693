#include "engine/table/inner/own_views.h"

#include <algorithm>

namespace fernbench::table {
namespace {

using Section = ft::WriteBatch::Section;

/// The entry as an index that is not unique would hold it, which reads the same.
ft::Message withOwnerInKey(const schema::IndexEntry& entry) {
    const Bytes bytes = entry.bytes;
    return {bytes.substr(0, entry.ownerEnd), bytes.substr(entry.ownerEnd)};
}

} // namespace

Result<ft::Snapshot> LatestView::of(const ft::WriteBatch& batch, const ft::Snapshot& latest) {
    for (const Section& section : batch.sections()) {
        for (std::size_t& bytes = followedBytes_[section.tree]; bytes < section.encoded.size();) {
            const ft::Message message = section.messageAt(bytes);
            overlay_.add(section.tree, message);
            bytes = section.offsetAfter(message);
        }
    }
    if (std::ranges::all_of(batch.sections(),
                            [](const Section& one) { return one.erased.empty(); })) {
        return overlay_.over(latest);
    }
    // Range deletes act before the messages, so they are all that the batch has at its start.
    const ft::WriteBatch::Position start(batch.sections().size());
    return overlay_.over(FB_TRY(latest.with(batch.between({}, start))));
}

void LatestView::rewind(const ft::WriteBatch& batch) {
    for (auto& [tree, bytes] : followedBytes_) {
        const Section* section = batch.find(tree);
        overlay_.rewind(tree, section != nullptr ? section->count : 0);
        bytes = std::min(bytes, section != nullptr ? section->encoded.size() : 0);
    }
    if (overlay_.isMostlyWaste()) {
        clear();
    }
}

void LatestView::clear() {
    overlay_.clear();
    followedBytes_.clear();
}

PinnedView::Followed& PinnedView::followedOf(const Table& table) {
    Followed& followed = followed_[table.rowTree()];
    if (followed.trees.empty()) {
        followed.trees.push_back(table.rowTree());
        for (std::size_t i = 0; i < table.indexTrees().size(); ++i) {
            if (table.isWholeIn(pinned_, i)) {
                followed.trees.push_back(table.indexTrees()[i].id);
                followed.indexes.push_back(i);
            }
        }
    }
    return followed;
}

Status PinnedView::follow(const Table& table, const ft::WriteBatch& batch) {
    const Section* section = batch.find(table.rowTree());
    if (section == nullptr || !table.isWholeIn(pinned_)) {
        return {};
    }
    Followed& followed = followedOf(table);
    while (followed.bytes < section->encoded.size()) {
        const ft::Message message = section->messageAt(followed.bytes);
        for (const ft::TreeId tree : followed.trees) {
            followed.counts.push_back(overlay_.count(tree));
        }
        if (Status moved = moveEntries(table, followed, message); !moved) {
            clear();
            return moved;
        }
        overlay_.add(table.rowTree(), message);
        followed.bytes = section->offsetAfter(message);
    }
    return {};
}

Status PinnedView::moveEntries(const Table& table, const Followed& followed,
                               const ft::Message& message) {
    if (followed.indexes.empty()) {
        return {};
    }
    FB_CHECK(message.kind != ft::MessageKind::Upsert); // With an index, none is blind.
    schema::Row row;
    schema::IndexEntry entry;
    const auto forEachEntry = [&](Bytes value, auto change) -> Status {
        FB_TRY(table.codec().readRow(message.key, value, row));
        for (const std::size_t index : followed.indexes) {
            table.codec().makeIndexEntry(entry, index, row, message.key);
            FB_TRY((this->*change)(table.indexTrees()[index].id, entry));
        }
        return {};
    };
    if (const auto old = FB_TRY(snapshot().get(table.rowTree(), message.key))) {
        FB_TRY(forEachEntry(*old, &PinnedView::eraseEntry));
    }
    return message.kind == ft::MessageKind::Put ? forEachEntry(message.value, &PinnedView::putEntry)
                                                : Status();
}

// A row of the transaction's may have a unique key that another row had in the snapshot. The second
// to come keeps its owner in its key, until the first leaves.
Status PinnedView::putEntry(ft::TreeId tree, const schema::IndexEntry& entry) {
    const bool isTaken = entry.isUnique && FB_TRY(snapshot().get(tree, entry.key()));
    overlay_.add(tree, isTaken ? withOwnerInKey(entry) : ft::Message{entry.key(), entry.value()});
    return {};
}

Status PinnedView::eraseEntry(ft::TreeId tree, const schema::IndexEntry& entry) {
    const auto erase = [&](Bytes key) { overlay_.add(tree, {key, {}, ft::MessageKind::Delete}); };
    if (entry.owner().empty()) {
        erase(entry.key());
        return {};
    }
    ft::Cursor sharers = FB_TRY(snapshot().scan(tree, ft::keysWithPrefix(entry.key())));
    if (FB_TRY(sharers.next()) && !sharers.value().starts_with(entry.owner())) {
        erase(withOwnerInKey(entry).key);
    } else if (FB_TRY(sharers.next())) {
        const std::string value =
            std::string(sharers.key().substr(entry.keyEnd)).append(sharers.value());
        overlay_.add(tree, {entry.key(), value});
        erase(sharers.key());
    } else {
        erase(entry.key());
    }
    return {};
}

void PinnedView::rewind(const ft::WriteBatch& batch) {
    for (auto& [rowTree, followed] : followed_) {
        const Section* section = batch.find(rowTree);
        const std::size_t kept = section != nullptr ? section->count * followed.trees.size() : 0;
        if (kept < followed.counts.size()) {
            for (std::size_t i = 0; i < followed.trees.size(); ++i) {
                overlay_.rewind(followed.trees[i], followed.counts[kept + i]);
            }
            followed.counts.resize(kept);
            followed.bytes = section != nullptr ? section->encoded.size() : 0;
        }
    }
    if (overlay_.isMostlyWaste()) {
        clear();
    }
}

void PinnedView::clear() {
    overlay_.clear();
    followed_.clear();
}

Status PinnedView::settle() {
    base_ = FB_TRY(overlay_.settledOver(base_));
    clear();
    return {};
}

void PinnedView::restore(const std::optional<ft::Snapshot>& base) {
    base_ = base.value_or(pinned_);
    clear();
}

} // namespace fernbench::table
