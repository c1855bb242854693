#include "harness/inference/key_plan.h"

#include "harness/inference/domain.h"
#include "harness/inference/text_shape.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace fernbench::inference {
namespace {

class KeyPlanner {
public:
    KeyPlanner(const schema::TableSchema& table, const TableFacts& facts)
        : table_(table), facts_(facts), keys_(uniqueKeysOf(table)), plan_{facts.rows} {}

    TablePlan plan() {
        for (std::size_t column = 0; column < table_.columns.size(); ++column) {
            plan_.columns.push_back({.count = distinctIn(column)});
        }
        std::vector<std::size_t> order(keys_.size());
        std::iota(order.begin(), order.end(), 0);
        std::ranges::sort(
            order, {}, [&](std::size_t key) { return std::pair(keys_[key].columns.size(), key); });
        for (const std::size_t key : order) {
            planKey(key);
        }
        for (std::size_t column = 0; column < table_.columns.size(); ++column) {
            ColumnPlan& one = plan_.columns[column];
            if (one.role == Role::Free && table_.columns[column].type.isString() &&
                one.count > fewTexts && 10 * one.count >= 9 * rowsWithValue(column)) {
                numberByRow(column);
            }
        }
        return std::move(plan_);
    }

private:
    using Role = ColumnPlan::Role;

    static constexpr std::uint64_t fewTexts = 12;
    /// For a table that starts empty: those of the first rows that the workload adds.
    static constexpr std::uint64_t valuesOfEmptyTable = 100;

    std::uint64_t fit(std::size_t column) const { return valuesThatFit(table_, column); }

    std::uint64_t rowsWithValue(std::size_t column) const {
        return table_.columns[column].nullable ? std::min(facts_.columns[column].filled, plan_.rows)
                                               : plan_.rows;
    }

    /// An estimate that is near the number of rows, or that of the whole numbers in the column's
    /// range, is taken to be that.
    std::uint64_t distinctIn(std::size_t column) const {
        const ColumnFacts& facts = facts_.columns[column];
        const schema::ColumnType& type = table_.columns[column].type;
        if (facts_.rows == 0 || type.kind == schema::TypeKind::Enum) {
            return type.kind == schema::TypeKind::Enum ? fit(column)
                                                       : std::min(valuesOfEmptyTable, fit(column));
        }
        std::uint64_t count = facts.distinct.count();
        const double span = facts.most - facts.least + 1;
        if (!facts.distinct.keepsAll() && type.kind == schema::TypeKind::Integer &&
            std::abs(span / static_cast<double>(count) - 1) < 0.1) {
            count = static_cast<std::uint64_t>(span);
        } else if (!facts.distinct.keepsAll() && 10 * count > 9 * facts.filled) {
            count = facts.filled;
        }
        return std::max<std::uint64_t>(std::min({count, facts.filled, fit(column)}), 1);
    }

    void numberByRow(std::size_t column) {
        ColumnPlan& one = plan_.columns[column];
        one.role = Role::ByRow;
        if (plan_.rows > 0) {
            one.count = std::max<std::uint64_t>(rowsWithValue(column), 1);
        }
    }

    void planKey(std::size_t key) {
        const schema::ColumnList& columns = keys_[key].columns;
        const auto isInIt = [&](std::size_t column) {
            return std::ranges::count(columns, column) > 0;
        };
        for (const std::size_t column : columns) {
            plan_.columns[column].isInKey = true;
        }
        if (std::ranges::any_of(unique_, [&](const schema::ColumnList& part) {
                return std::ranges::all_of(part, isInIt);
            })) {
            return;
        }
        const std::size_t roomiest = std::ranges::max(columns, {}, [&](std::size_t column) {
            return std::pair(std::min(fit(column), 100 * plan_.rows), plan_.columns[column].count);
        });
        if (planDigits(key, fit(roomiest) >= 100 * plan_.rows)) {
            unique_.push_back(columns);
            return;
        }
        if (rowsWithValue(roomiest) > fit(roomiest)) {
            plan_.rows = fit(roomiest);
        }
        numberByRow(roomiest);
        unique_.push_back({roomiest});
    }

    /// Gives each prefix of the key as many values as it has in the dump. The rows under one prefix
    /// are neighbours, so their next column differs if it goes round enough values.
    bool planDigits(std::size_t key, bool hasOtherWay) {
        const schema::ColumnList& columns = keys_[key].columns;
        const auto isFree = [&](std::size_t column) {
            return plan_.columns[column].role == Role::Free;
        };
        if (columns.size() == 1 || plan_.rows == 0 || !std::ranges::all_of(columns, isFree)) {
            return false;
        }
        std::vector<ColumnPlan> planned = plan_.columns;
        std::uint64_t prefixes = plan_.rows;
        std::string number = "row";
        for (std::size_t part = columns.size() - 1; part > 0; --part) {
            const std::uint64_t outer =
                std::min(facts_.keys[key].prefixes[part - 1].count(), prefixes);
            const std::uint64_t count =
                std::max(planned[columns[part]].count, (prefixes + outer - 1) / outer);
            if (count > fit(columns[part])) {
                return false;
            }
            planned[columns[part]] = {Role::Inner, count, number, true,
                                      10 * (prefixes / outer) >= 9 * count};
            number = timesRatio(number, outer, prefixes);
            prefixes = outer;
        }
        if (fit(columns.front()) < prefixes * (hasOtherWay ? 10 : 1)) {
            return false;
        }
        planned[columns.front()] = {Role::Lead, prefixes, number, true};
        plan_.columns = std::move(planned);
        return true;
    }

    const schema::TableSchema& table_;
    const TableFacts& facts_;
    const std::vector<schema::Index> keys_;
    TablePlan plan_;
    /// The sets of columns that are sure to be unique.
    std::vector<schema::ColumnList> unique_;
};

} // namespace

TablePlan planTable(const schema::TableSchema& table, const TableFacts& facts) {
    return KeyPlanner(table, facts).plan();
}

std::uint32_t lengthInKeys(const schema::TableSchema& table, std::size_t column) {
    std::uint32_t length = table.columns[column].type.length;
    for (const schema::Index& index : table.indexes) {
        for (std::size_t part = 0; index.unique && part < index.columns.size(); ++part) {
            if (index.columns[part] == column && index.prefixOf(part) > 0) {
                length = std::min(length, index.prefixOf(part));
            }
        }
    }
    return length;
}

std::uint64_t valuesThatFit(const schema::TableSchema& table, std::size_t column) {
    const schema::ColumnType& type = table.columns[column].type;
    if (type.isString()) {
        return TextRoom{lengthInKeys(table, column)}.keysThatFit();
    }
    const UnitRange range = unitRangeOf(type);
    const Int128 least = table.columns[column].autoIncrement ? 1 : range.least;
    return static_cast<std::uint64_t>(std::min<Int128>(range.most - least + 1, endlessRoom));
}

} // namespace fernbench::inference
