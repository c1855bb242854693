#include "engine/table/inner/numbering.h"

#include "engine/table/inner/catalog_entries.h"

#include <algorithm>

namespace fernbench::table {

Int128 Numbering::take() {
    const std::lock_guard lock(mutex_);
    if (++last_ > stored_ && store_ != nullptr) [[unlikely]] {
        reserve();
    }
    // Its taker may tell of a number before any commit.
    if (unawaited_) [[unlikely]] {
        static_cast<void>(store_->awaitDurability(*std::exchange(unawaited_, {})));
    }
    return last_;
}

void Numbering::note(Int128 number) {
    const std::lock_guard lock(mutex_);
    last_ = std::max(last_, number);
    if (last_ > stored_ && store_ != nullptr && !needsSecuring_) [[unlikely]] {
        needsSecuring_ = true;
    }
}

Int128 Numbering::last() const {
    const std::lock_guard lock(mutex_);
    return last_;
}

// Blocks double, so a busy table seldom needs one, and a gap is never much longer than the run of
// numbers before it. A crash takes only a small share of a narrow type's numbers.
void Numbering::reserve() {
    constexpr Int128 firstBlock = 32;
    constexpr Int128 largestBlock = 65536;
    constexpr Int128 share = 256;
    block_ = std::clamp(2 * block_, firstBlock, largestBlock);
    stored_ = last_ + std::clamp<Int128>((most_ - last_) / share, 0, block_);
    ft::WriteBatch batch;
    putNumberEntry(batch, rowTree_, stored_);
    if (const Result<ft::CommitId> commit = store_->submit(batch)) {
        unawaited_ = *commit;
    }
}

void Numbering::keepIn(ft::Store& store, const Table& table, std::optional<Int128> stored) {
    const std::lock_guard lock(mutex_);
    store_ = &store;
    rowTree_ = table.rowTree();
    most_ = table.schema().columns[*table.numberedColumn()].type.most();
    stored_ = stored.value_or(0);
    last_ = stored.value_or(last_);
    needsSecuring_ = last_ > stored_;
}

// The rows' commit comes later in the log, so this need not wait for the disk.
void Numbering::secure() {
    if (needsSecuring_) [[unlikely]] {
        const std::lock_guard lock(mutex_);
        if (last_ > stored_) {
            reserve();
        }
        needsSecuring_ = false;
    }
}

void Numbering::settle(ft::WriteBatch& batch) {
    const std::lock_guard lock(mutex_);
    if (stored_ > last_) {
        stored_ = last_;
        putNumberEntry(batch, rowTree_, stored_);
    }
}

} // namespace fernbench::table
