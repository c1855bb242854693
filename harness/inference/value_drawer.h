// Writes the generator that draws a position's values as the log had them, and that meets rows as
// often.

#pragma once

#include "harness/inference/data_model.h"
#include "harness/inference/variant.h"

#include <tuple>

namespace fernbench::inference {

struct Drawing {
    /// For a moment it gives a number of days or seconds.
    std::string formula;
    ValueKind kind = ValueKind::Number;
    bool isLiteral = false; ///< It can stand in a statement as it is.
};

class ValueDrawer {
public:
    /// `addedRows` has for each table the rows that the log inserted. The model and the variants
    /// must outlive it.
    ValueDrawer(const DataModel& model, std::vector<double> addedRows)
        : model_(model), addedRows_(std::move(addedRows)) {}

    struct Wishes {
        /// The value must also be in a column that does not grow with the scale.
        bool staysSmall = false;
        /// Its row is deleted, so a few rows would soon be gone.
        bool isDeleted = false;
        /// For an upsert's key: gives the code of a value that no row has yet.
        std::function<std::string()> newCode;
    };
    Drawing draw(const Position& position, const Wishes& wishes);

    /// The number of a generated row, and the share of the keys that had a row at all.
    struct Pick {
        std::string formula;
        double hitShare = 1;
    };
    const Pick& pickRow(const AskedRows& asked, ColumnRef firstColumn);

    Drawing drawAbsent(ColumnRef column, bool isStored) const;
    /// The share of its values that the dump does not have in its column.
    double noveltyOf(const Position& position) const;

private:
    /// Whether the dump lacks it because the log added it.
    bool isRecent(ColumnRef column, const Observed& value) const;
    bool standsForNoRow(const Position& position) const;
    Drawing drawPlain(const Position& position) const;
    Drawing drawPattern(const Position& position) const;
    Pick pickValue(const Position& position, const Wishes& wishes) const;

    const DataModel& model_;
    std::vector<double> addedRows_;
    std::map<const Observations*, Drawing> plain_;
    /// By the values, and by each of the wishes.
    std::map<std::tuple<const Observations*, bool, bool, bool>, Pick> picks_;
    std::map<const std::vector<Observed>*, Pick> rowPicks_;
    mutable std::map<const Observations*, double> novelties_;
};

} // namespace fernbench::inference
