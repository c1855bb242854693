// The size of the data as a trial goes on, with each row counted by `RowSizer`.
#pragma once

#include "harness/workload/phase_stream.h"
#include "harness/workload/row_size.h"

namespace fernbench::run {

/// Counts distinct hashes to within about 1%, in 16 KiB (HyperLogLog).
class DistinctCounter {
public:
    void add(std::uint64_t hash);
    double count() const;
    void appendTo(std::string& out) const;
    void read(ByteReader& in);

private:
    std::vector<std::uint8_t> registers_;
};

/// Follows the committed transactions, without asking the target. It is exact for inserts. Whether
/// an upsert or a delete met a row is not known, so there it counts distinct keys. It loses track
/// when a profile's own SQL adds or deletes rows. Any thread may use it.
class LogicalSize {
public:
    explicit LogicalSize(const workload::Workload& workload);

    void add(const workload::Transaction& committed);
    /// The table's indexes, which it was made without, count from now on.
    void addIndexes(std::size_t table);
    /// A statement has changed rows unseen, so the size is absent from now on.
    void loseTrack();
    double bytes() const;
    bool isEstimate() const;
    /// The share of the upserts that met a row; absent if there were none, or deletes too.
    double upsertHitRate() const;

    /// For a trial that goes on from this one's rows, with the same tables.
    void appendTo(std::string& out) const;
    void read(ByteReader& in);

private:
    struct TableCount {
        const schema::TableSchema* table;
        workload::RowSizer sizer;
        std::optional<workload::RowSizer> sizerWithoutIndexes; ///< Until those are built.
        bool hasUpserts = false;
        bool onlyInserts = true;
        double rows = 0;
        double upserts = 0;
        double bytes = 0;
        double bytesWithoutIndexes = 0;
        DistinctCounter written;
        DistinctCounter deleted;
    };

    mutable std::mutex mutex_;
    std::vector<TableCount> tables_;
    bool hasOwnWrites_ = false;
    bool hasLostTrack_ = false;
};

/// A hash of a row's values, which is the same for equal rows from any target.
std::uint64_t hashOf(const schema::Row& row);
/// The same of its primary key.
std::uint64_t keyHash(const schema::TableSchema& table, const schema::Row& row);

} // namespace fernbench::run
