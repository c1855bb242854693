// Fills an empty table and all its indexes at once, by sorting. It writes each row about twice and
// logs none, and it leaves full leaves and empty buffers.
#pragma once

#include "engine/table/database.h"

namespace fernbench::table {

/// It keeps other writers out of the table, and readers see that empty until the commit. Destroying
/// it, or a crash, leaves the table empty. One thread at a time may use it.
class BulkLoad {
public:
    /// `threads` sort, merge and compress, the caller's among them.
    static Result<BulkLoad> begin(Database& database, const Table& table, unsigned threads = 2);
    BulkLoad(BulkLoad&&) noexcept;
    ~BulkLoad();

    /// In any order. A row that does not fit is refused, and the load can go on. A duplicate key
    /// fails a later call, or the commit, and with it the whole load.
    Status add(schema::Row& row);
    Status commit(const Progress& progress = {}) &&;

private:
    struct Work;
    explicit BulkLoad(std::unique_ptr<Work> work);

    std::unique_ptr<Work> work_;
};

} // namespace fernbench::table
