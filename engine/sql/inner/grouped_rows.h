// Brings a scan's rows into the order of a GROUP BY. SQLite would sort every row for that. Here
// each row is appended to its group, and only the groups are sorted.
#pragma once

#include "engine/schema/row_codec.h"
#include "engine/sql/inner/scratch_file.h"

#include <set>
#include <unordered_map>

namespace fernbench::sql {

/// Beyond a few megabytes, the groups go to a scratch file as a sorted run, and the runs are
/// merged.
class GroupedRows {
public:
    /// It orders by `keys`, and keeps the `others` too. All three must outlive it.
    GroupedRows(const schema::RowCodec& codec, const schema::ColumnList& keys,
                const schema::ColumnList& others)
        : codec_(codec), keys_(keys), others_(others) {}

    Status add(const schema::Row& row);
    /// After the last `add`, gives the first row and then each next, always into the same `row`;
    /// false at the end. A group's rows come in the order of their adding.
    Result<bool> next(schema::Row& row);

private:
    struct Group {
        std::uint64_t count = 0;
        std::string rows;
    };
    /// What is left of a run in the file.
    struct Run {
        std::uint64_t offset = 0;
        std::uint64_t end = 0;
        std::string ahead; ///< What was read from before `offset`.
        std::size_t aheadAt = 0;
    };

    using Groups = std::unordered_map<std::string, Group>;

    void sortHeld();
    Status spill();
    /// Valid until the next call.
    Result<Bytes> take(Run& run, std::uint64_t size);
    Result<Bytes> takeSized(Run& run);
    /// Puts the run's next group among the `heads_`, if it has one.
    Status takeHead(std::size_t run);
    Result<bool> enterGroup();

    const schema::RowCodec& codec_;
    const schema::ColumnList& keys_;
    const schema::ColumnList& others_;

    Groups held_;
    /// Those of them that have yet to be given, once they are sorted, with their keys' prefixes.
    /// The least is last.
    std::vector<std::pair<std::uint64_t, Groups::value_type*>> order_;
    bool isGiving_ = false;
    std::size_t heldBytes_ = 0;
    ScratchFile file_;
    std::vector<Run> runs_;
    /// Each run's next key, and the run's number.
    std::set<std::pair<std::string, std::size_t>> heads_;

    std::string key_;
    Group current_;
    ByteReader unread_{{}};
};

} // namespace fernbench::sql
