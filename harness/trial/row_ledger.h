// Follows a sample of the rows through the clients' transactions, without asking the target, so
// that it is known what they must be after a kill.
#pragma once

#include "harness/trial/expected_rows.h"
#include "harness/workload/row_size.h"

#include <deque>
#include <set>

namespace fernbench::run {

/// It follows every row at first, and halves a table's sample whenever that outgrows its share of
/// the memory. A row that two clients write at once is not known afterwards, nor are those of a
/// table that a profile's own SQL changes or deletes from. Any thread may use it.
class RowLedger {
public:
    static constexpr std::uint64_t usualBytes = 32 * mebibyte;

    /// The tables must outlive it. Unless the target `keepsCommits` through a kill, no row that is
    /// written from now on is known.
    RowLedger(const std::vector<schema::TableSchema>& tables, bool keepsCommits,
              std::uint64_t bytes = usualBytes);

    /// Takes the rows that the target has, while nobody writes.
    Status read(targets::Client& client, const Control& control);
    /// Before a transaction is sent. False if it must not be, since the ledger is closed.
    bool begin(const workload::Transaction& transaction);
    void commit(const workload::Transaction& transaction);
    /// No transaction that writes a row of the sample may begin after this.
    void close() { isClosed_ = true; }
    /// Once it is closed. The rows of transactions under way are not known.
    ExpectedRows expected() const;

private:
    struct Entry {
        schema::Row row;
        std::uint64_t copies = 0; ///< More than one only in a table with no primary key.
        std::uint64_t bytes = 0;
        bool isCertain = true;
        /// The writes that have begun and not committed, and the transaction of the latest.
        unsigned openWrites = 0;
        const workload::Transaction* writer = nullptr;
    };
    struct Page {
        explicit Page(const schema::TableSchema& of) : table(of), sizer(of) {}

        const schema::TableSchema& table;
        const workload::RowSizer sizer;
        std::atomic<std::uint64_t> mask = 0;
        std::unordered_map<std::uint64_t, Entry> entries;
        std::uint64_t bytes = 0;
        bool hasUnlistedRows = false;
    };

    /// Calls `visit` for each row of the sample that is written, with the mutex held.
    template <typename Visit>
    void forEachWrite(const workload::Transaction& transaction, Visit visit);
    /// Gives up what the statement may change.
    void allowFor(const workload::OwnStatement& statement);
    static void apply(const schema::TableSchema& table, const workload::Step& step,
                      const schema::Row& row, Entry& entry);
    /// May remove the entry.
    void weigh(Page& page, Entry& entry) const;

    const bool keepsCommits_;
    const std::uint64_t bytesPerTable_;
    std::atomic<bool> isClosed_ = false;
    mutable std::mutex mutex_;
    std::deque<Page> pages_;
    std::set<const workload::OwnStatement*> allowedFor_;
};

} // namespace fernbench::run
