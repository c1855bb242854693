// A table's AUTO_INCREMENT numbers.
#pragma once

#include "engine/ft/store.h"
#include "engine/table/table.h"

#include <atomic>
#include <mutex>

namespace fernbench::table {

/// Once it is kept in a store, that has a number which no given or committed one exceeds. The
/// stored number runs ahead in blocks, so a crash leaves a gap. Any thread may call any method.
///
/// A failure to store is not passed on: the store then refuses the commit of the row too.
class Numbering {
public:
    Int128 take();
    /// Later numbers are greater than this one.
    void note(Int128 number);
    Int128 last() const;

    /// `stored` is what the store has, if it has a number. The numbers then go on after it.
    void keepIn(ft::Store& store, const Table& table, std::optional<Int128> stored);
    /// Stores a number that so far only rows tell. It must come before each commit to the table.
    void secure();
    /// Gives back the rest of the block. No number may be taken afterwards.
    void settle(ft::WriteBatch& batch);

private:
    void reserve();

    std::atomic<bool> needsSecuring_ = false;
    mutable std::mutex mutex_;
    Int128 last_ = 0;
    ft::Store* store_ = nullptr;
    ft::TreeId rowTree_{};
    Int128 most_ = 0;
    Int128 stored_ = 0;
    Int128 block_ = 0;
    /// The commit of `stored_`, until a taker has waited for it.
    std::optional<ft::CommitId> unawaited_;
};

} // namespace fernbench::table
