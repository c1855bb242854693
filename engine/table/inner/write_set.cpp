#include "engine/table/inner/write_set.h"

#include <algorithm>

namespace fernbench::table {
namespace {

constexpr std::uint64_t bytesPerLock = 48;
constexpr std::uint64_t smallBatchBytes = kibibyte;

} // namespace

void WriteSet::release(ft::CommitId commit) {
    if (ending_) {
        draft_.reset();
        parts_.locks.releaseAll(owner_, commit);
        batch_ = {};
        latest_.clear();
        pinned_.reset();
        marks_.clear();
    }
}

Status WriteSet::endUnless(Status status) {
    if (!status && ending_) {
        release();
        ending_ = status;
    }
    return status;
}

Status WriteSet::awaited(const Table& table, Status locked) {
    if (locked || !locked.error().isRetryable()) {
        return locked;
    }
    ++parts_.conflicts;
    const bool ends = ownOwner_ || locked.error().code == ErrorCode::Deadlock;
    locked.error().message =
        fmt::format("table '{}': {}{}", table.schema().name, locked.error().message,
                    ends ? "; this transaction was rolled back, and can be tried again" : "");
    return ends ? endUnless(std::move(locked)) : locked;
}

bool WriteSet::isOverLimit() {
    const std::uint64_t bytes = batch_.memoryBytes() + bytesPerLock * owner_.keyCount();
    if (bytes > smallBatchBytes && limitBytes_ == 0) {
        limitBytes_ = std::min(parts_.store->options().memoryBytes / 4, ft::batchLimitBytes / 4);
    }
    return bytes > smallBatchBytes && bytes > limitBytes_;
}

Status WriteSet::moveToDraft() {
    for (auto& [rowTree, held] : held_) {
        FB_TRY(
            awaited(*held.table, parts_.locks.lockTable(owner_, held.table->id(), Access::Alone)));
        held.access = Access::Alone;
    }
    parts_.locks.releaseKeys(owner_);
    if (!draft_) {
        draft_.emplace(*parts_.store);
    }
    return endUnless(writeToDraft());
}

// The batch goes in pieces, so that each mark in it can become a state of the draft.
Status WriteSet::writeToDraft() {
    const ft::WriteBatch whole = std::exchange(batch_, {});
    latest_.clear();
    if (pinned_) {
        pinned_->clear();
    }
    const auto isBeforeBatch = [](const auto& entry) { return entry.second.draft.has_value(); };
    ft::WriteBatch::Position done;
    for (auto entry = std::find_if(marks_.rbegin(), marks_.rend(), isBeforeBatch).base();
         entry != marks_.end(); ++entry) {
        Mark& mark = entry->second;
        FB_TRY(writePiece(whole.between(done, mark.position)));
        done = std::exchange(mark.position, {});
        mark.draft = draft_->state();
        mark.pinnedBase = pinned_ ? std::optional(pinned_->base()) : std::nullopt;
    }
    return done.empty() ? writePiece(whole) : writePiece(whole.between(done, whole.position()));
}

Status WriteSet::writePiece(const ft::WriteBatch& piece) {
    if (pinned_) {
        FB_TRY(followInPinned(piece));
        FB_TRY(pinned_->settle());
    }
    return draft_->write(piece);
}

HeldTable* WriteSet::findHeld(const Table& table) {
    const auto held = held_.find(table.rowTree());
    return held != held_.end() ? &held->second : nullptr;
}

Result<const HeldTable*> WriteSet::noteHeld(const Table& table, Access access) {
    HeldTable* held = findHeld(table);
    if (held == nullptr) {
        auto [state, written] = parts_.catalog.forWriting(table);
        if (!written) {
            return invalid(ErrorKind::NoSuchTable, "table '{}' has been dropped",
                           table.schema().name);
        }
        held = &(held_[table.rowTree()] = {std::move(written), std::move(state)});
    }
    held->access = access;
    return held;
}

Result<const HeldTable*> WriteSet::hold(const Table& table, Access access) {
    FB_TRY(ending_);
    FB_TRY(isOverLimit() ? moveToDraft() : Status());
    access = draft_ ? Access::Alone : access;
    if (const HeldTable* held = findHeld(table); held != nullptr && held->access >= access) {
        return held;
    }
    FB_TRY(awaited(table, parts_.locks.lockTable(owner_, table.id(), access)));
    return noteHeld(table, access);
}

Result<bool> WriteSet::tryLockRow(const Table& table, Bytes key) {
    FB_TRY(ending_);
    const auto takeAlone = [this](const auto& entry) {
        return parts_.locks.tryLockTable(owner_, entry.second.table->id(), Access::Alone);
    };
    FB_TRY(isOverLimit() && std::ranges::all_of(held_, takeAlone) ? moveToDraft() : Status());
    const HeldTable* held = findHeld(table);
    if (held == nullptr) {
        if (!parts_.locks.tryLockTable(owner_, table.id(), Access::Shared)) {
            return false;
        }
        held = FB_TRY(noteHeld(table, Access::Shared));
    }
    return held->access == Access::Alone || parts_.locks.tryLockKey(owner_, table.rowTree(), key);
}

Status WriteSet::lockKey(const HeldTable& held, ft::TreeId tree, Bytes key) {
    return held.access == Access::Alone
               ? Status()
               : awaited(*held.table, parts_.locks.lockKey(owner_, tree, key));
}

ft::Snapshot WriteSet::beneathBatch() const {
    return draft_ ? draft_->snapshot() : parts_.store->snapshot();
}

Result<std::optional<std::string>> WriteSet::get(ft::TreeId tree, Bytes key) {
    return beneathBatch().get(tree, key, &batch_);
}

Result<std::optional<Bytes>> WriteSet::lockAndGetRow(const HeldTable& held, Bytes key) {
    const ft::TreeId tree = held.table->rowTree();
    if (!lastRow_.isKnown || lastRow_.tree != tree || lastRow_.key != key) {
        FB_TRY(lockKey(held, tree, key));
        lastRow_.value = held.state->mayHold(key) ? FB_TRY(get(tree, key)) : std::nullopt;
        lastRow_.tree = tree;
        lastRow_.key = key;
        lastRow_.isKnown = true;
    }
    return std::optional<Bytes>(lastRow_.value);
}

Result<ft::Snapshot> WriteSet::snapshot() {
    FB_TRY(ending_);
    return latest_.of(batch_, beneathBatch());
}

void WriteSet::pin(const ft::Snapshot& snapshot) {
    FB_CHECK(!pinned_);
    pinned_.emplace(*parts_.store, snapshot);
}

Result<std::vector<ft::TreeId>> WriteSet::followInPinned(const ft::WriteBatch& batch) {
    std::vector<ft::TreeId> unchanged;
    for (const auto& [rowTree, held] : held_) {
        if (!draft_ && batch.find(rowTree) == nullptr) {
            continue;
        }
        if (parts_.locks.isUnchangedSince(owner_, held.table->id(), pinned_->commit())) {
            std::ranges::copy(held.table->trees(), std::back_inserter(unchanged));
        } else {
            FB_TRY(pinned_->follow(*held.table, batch));
        }
    }
    return unchanged;
}

Result<ft::Snapshot> WriteSet::pinnedSnapshot() {
    FB_TRY(ending_);
    if (!pinned_) {
        return invalid(ErrorKind::Misuse, "the transaction has no pinned snapshot");
    }
    // Taken first, so that it shows no commit that the lock table has yet to hear of.
    const ft::Snapshot latest = beneathBatch();
    const std::vector<ft::TreeId> unchanged = FB_TRY(followInPinned(batch_));
    if (unchanged.empty()) {
        return pinned_->snapshot();
    }
    return pinned_->snapshot().withTreesOf(FB_TRY(latest_.of(batch_, latest)), unchanged);
}

std::uint64_t WriteSet::setMark() {
    marks_.emplace_hint(marks_.end(), ++lastMark_, Mark{batch_.position()});
    return lastMark_;
}

Status WriteSet::rewind(std::uint64_t mark) {
    FB_TRY(ending_);
    const auto found = marks_.find(mark);
    if (found == marks_.end()) {
        return invalid(ErrorKind::Misuse, "the savepoint has ended");
    }
    marks_.erase(std::next(found), marks_.end());
    const Mark& target = found->second;
    batch().rewind(target.position);
    latest_.rewind(batch_);
    if (target.draft) {
        draft_->restore(*target.draft);
    }
    if (pinned_) {
        target.draft ? pinned_->restore(target.pinnedBase) : pinned_->rewind(batch_);
    }
    return {};
}

Result<ft::CommitId> WriteSet::submit() {
    FB_TRY(ending_);
    if (!draft_) {
        return parts_.store->submit(batch_);
    }
    FB_TRY(draft_->write(batch_));
    return std::move(*draft_).submit();
}

Status WriteSet::commit(const std::function<void(ft::CommitId)>& whileLocked) {
    const bool writes = !batch_.empty() || (draft_ && !draft_->empty());
    if (writes) {
        for (const auto& [rowTree, held] : held_) {
            held.state->secureNumber();
        }
    }
    const Result<ft::CommitId> commit = submit();
    if (commit && whileLocked) {
        whileLocked(*commit);
    }
    // A later commit cannot become durable before this one, so the locks need not outlast the sync.
    release(commit && writes ? *commit : ft::CommitId{});
    ending_ = Failure(Error{ErrorCode::InvalidInput, "it has ended", ErrorKind::TransactionEnded});
    return parts_.store->awaitDurability(FB_TRY(commit));
}

} // namespace fernbench::table
