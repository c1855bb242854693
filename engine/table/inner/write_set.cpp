#include "engine/table/inner/write_set.h"

#include <algorithm>

namespace fernbench::table {
namespace {

constexpr std::uint64_t bytesPerLock = 48;
constexpr std::uint64_t smallBatchBytes = kibibyte;

} // namespace

void WriteSet::release() {
    if (ending_) {
        draft_.reset();
        batch_ = {};
        parts_.locks.releaseAll(owner_);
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
    if (!locked) {
        ++parts_.conflicts;
        locked.error().message =
            fmt::format("table '{}': {}; this transaction was rolled back, and can be tried again",
                        table.schema().name, locked.error().message);
    }
    return endUnless(std::move(locked));
}

Status WriteSet::moveToDraft() {
    for (HeldTable& held : held_) {
        FB_TRY(awaited(*held.table,
                       parts_.locks.lockTable(owner_, held.table->rowTree(), Access::Alone)));
        held.access = Access::Alone;
    }
    parts_.locks.releaseKeys(owner_);
    if (!draft_) {
        draft_.emplace(*parts_.store);
    }
    return endUnless(draft_->write(std::exchange(batch_, {})));
}

Result<const HeldTable*> WriteSet::hold(const Table& table, Access access) {
    FB_TRY(ending_);
    if (const std::uint64_t bytes = batch_.memoryBytes() + bytesPerLock * owner_.keyCount();
        bytes > smallBatchBytes) {
        if (limitBytes_ == 0) {
            limitBytes_ =
                std::min(parts_.store->options().memoryBytes / 4, ft::batchLimitBytes / 4);
        }
        FB_TRY(bytes > limitBytes_ ? moveToDraft() : Status());
    }
    access = draft_ ? Access::Alone : access;
    auto held = std::ranges::find(held_, table.rowTree(),
                                  [](const HeldTable& one) { return one.table->rowTree(); });
    if (held != held_.end() && held->access >= access) {
        return &*held;
    }
    FB_TRY(awaited(table, parts_.locks.lockTable(owner_, table.rowTree(), access)));
    if (held == held_.end()) {
        const TableStatePtr state = parts_.catalog.stateOf(table);
        if (!state) {
            return invalid(ErrorKind::NoSuchTable, "table '{}' has been dropped",
                           table.schema().name);
        }
        held = held_.insert(held, {state->written(), state});
    }
    held->access = access;
    return &*held;
}

Status WriteSet::lockKey(const HeldTable& held, ft::TreeId tree, Bytes key) {
    return held.access == Access::Alone
               ? Status()
               : awaited(*held.table, parts_.locks.lockKey(owner_, tree, key));
}

Result<std::optional<std::string>> WriteSet::get(ft::TreeId tree, Bytes key) {
    return (draft_ ? draft_->snapshot() : parts_.store->snapshot()).get(tree, key, &batch_);
}

Result<ft::Snapshot> WriteSet::snapshot() const {
    FB_TRY(ending_);
    return (draft_ ? draft_->snapshot() : parts_.store->snapshot()).with(batch_);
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
    const Result<ft::CommitId> commit = submit();
    if (commit && whileLocked) {
        whileLocked(*commit);
    }
    // A later commit cannot become durable before this one, so the locks need not outlast the sync.
    release();
    ending_ = Failure(Error{ErrorCode::InvalidInput, "it has ended", ErrorKind::TransactionEnded});
    return parts_.store->awaitDurability(FB_TRY(commit));
}

} // namespace fernbench::table
