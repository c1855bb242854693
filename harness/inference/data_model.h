// The generated rows that stand for a dump's: as many, with like ranges and cardinalities.

#pragma once

#include "harness/inference/domain.h"
#include "harness/inference/key_plan.h"

#include <set>

namespace fernbench::inference {

/// What the log does with the tables.
struct ColumnUses {
    /// Columns that it joins, or gives the same values.
    std::set<std::pair<ColumnRef, ColumnRef>> links;
    std::set<ColumnRef> compared;
    /// Some of the values that it gives each, for a column that is empty in the dump.
    std::map<ColumnRef, const Observations*> examples;
};

struct ColumnModel : ColumnPlan {
    Domain domain;
    /// Of the linked columns, the one whose values the others have.
    ColumnRef root;
    bool isLinked = false;
    /// The numbers of a fair sample of its different values, sorted; empty if they lie evenly.
    std::vector<double> ladder;
    /// For texts, if they are few enough: each one's place, the most common first.
    std::unordered_map<std::uint64_t, std::uint64_t> ranks;
};

class DataModel {
public:
    /// Both must outlive it.
    DataModel(const DumpFacts& dump, const ColumnUses& uses);

    const DumpFacts& dump() const { return dump_; }
    /// The count may be zero.
    const Extent& rowsOf(std::size_t table) const { return rows_[table]; }
    const ColumnModel& of(ColumnRef column) const { return columns_.at(column); }

    /// Where a value of the dump or the log lies in the column's domain, or would lie.
    double placeOf(ColumnRef column, const Observed& value) const;
    std::string generatorOf(ColumnRef column) const;

private:
    using Linked = std::vector<ColumnRef>;

    std::vector<Linked> linkedSets() const;
    bool namesThings(ColumnRef column) const;
    Domain textDomainOf(const Linked& set) const;
    Domain measureDomainOf(const Linked& set) const;
    void share(const Linked& set);
    void settleScales();
    void rankValues(ColumnRef column);
    std::string drawPlaces(ColumnRef column, Int128 first) const;

    const DumpFacts& dump_;
    const ColumnUses& uses_;
    std::vector<Extent> rows_;
    std::map<ColumnRef, ColumnModel> columns_;
};

} // namespace fernbench::inference
