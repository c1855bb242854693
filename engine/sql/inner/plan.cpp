#include "engine/sql/inner/plan.h"

#include "engine/sql/inner/values.h"

#include <algorithm>
#include <cmath>

namespace fernbench::sql {
namespace {

// In units of one row of a table scan. There are no statistics, so the shares are guesses.
constexpr double seekCost = 20;
constexpr double sortCost = 3;
constexpr double narrowRowCost = 0.7;
constexpr double equalShare = 0.01;
constexpr double oneEndShare = 0.25;
constexpr double twoEndsShare = 0.02;

struct Candidate {
    Plan plan;
    std::vector<int> constraints;
    bool isOrdered = false;
    bool isCovering = true;
    double rows = 0;
    double cost = 0;
};

class Planner {
public:
    Planner(const table::Table& table, sqlite3_index_info& request)
        : table_(table), request_(request) {
        // The mask has one bit for all the columns from the 64th on.
        for (std::size_t column = 0; column < table.schema().columns.size(); ++column) {
            if ((request.colUsed >> std::min<std::size_t>(column, 63) & 1) != 0) {
                used_.push_back(column);
            }
        }
    }

    const schema::ColumnList& usedColumns() const { return used_; }

    Candidate consider(std::optional<std::size_t> secondary, double rows) const {
        const schema::TableSchema& definition = table_.schema();
        const schema::ColumnList& key = definition.keyColumns(secondary);
        Candidate one{{secondary}};
        narrow(key, one);
        rows *= std::pow(equalShare, one.plan.equals);
        if (one.plan.hasLow || one.plan.hasHigh) {
            rows *= one.plan.hasLow && one.plan.hasHigh ? twoEndsShare : oneEndShare;
        }
        const bool findsOne = !key.empty() && one.plan.equals == key.size() &&
                              (!secondary || definition.indexes[*secondary].unique);
        one.rows = findsOne ? 1 : rows + 1;

        const schema::ColumnList& order = secondary ? table_.codec().indexColumns(*secondary) : key;
        one.isOrdered = givesOrder(order, one.plan);
        const bool isWhole = !secondary || definition.indexes[*secondary].clustering;
        one.isCovering = isWhole || covers(table_.codec().heldColumns(*secondary));
        const double rowCost = isWhole ? 1 : (one.isCovering ? narrowRowCost : seekCost);
        one.cost = seekCost + (one.isOrdered
                                   ? std::min(one.rows, limit()) * rowCost
                                   : one.rows * (rowCost + (request_.nOrderBy > 0 ? sortCost : 0)));
        return one;
    }

    /// Where a GROUP BY would have SQLite sort all that the scan yields, the scan does the
    /// grouping.
    void groupIfCheaper(Candidate& one) const {
        const std::size_t rowKeyBit = std::min<std::size_t>(table_.schema().columns.size(), 63);
        if (one.isOrdered || !one.isCovering || sqlite3_vtab_distinct(&request_) != 1 ||
            (request_.colUsed >> rowKeyBit & 1) != 0 ||
            std::ssize(one.constraints) < request_.nConstraint) {
            return;
        }
        for (std::size_t i = 0; i < one.plan.equals; ++i) {
            if (literalIn(one.constraints[i]) == nullptr) { // It may be a join's inner loop.
                return;
            }
        }
        schema::ColumnList keys;
        for (const auto& term : std::span(request_.aOrderBy, request_.nOrderBy)) {
            const auto column = static_cast<std::size_t>(term.iColumn);
            if (term.desc != 0 || std::ranges::count(used_, column) == 0 || isEnum(column)) {
                return;
            }
            keys.push_back(column);
        }
        std::ranges::copy_if(
            used_, std::back_inserter(one.plan.groupedColumns),
            [&](std::size_t column) { return std::ranges::count(keys, column) == 0; });
        one.isOrdered = !keys.empty();
        one.plan.groupKeys = std::move(keys);
    }

private:
    /// An index has its values in the order of the definition, and SQLite in that of their texts.
    bool isEnum(std::size_t column) const {
        return table_.schema().columns[column].type.kind == schema::TypeKind::Enum;
    }

    /// Takes up the constraints on the key's leading columns.
    void narrow(const schema::ColumnList& key, Candidate& one) const {
        Plan& plan = one.plan;
        const auto use = [&](int found) {
            return found >= 0 && (one.constraints.push_back(found), true);
        };
        while (plan.equals < key.size() && use(findEquality(key[plan.equals]))) {
            ++plan.equals;
        }
        if (plan.equals < key.size()) {
            const std::size_t column = key[plan.equals];
            plan.hasLow =
                use(find(column, {SQLITE_INDEX_CONSTRAINT_GE, SQLITE_INDEX_CONSTRAINT_GT}));
            plan.hasHigh =
                use(find(column, {SQLITE_INDEX_CONSTRAINT_LE, SQLITE_INDEX_CONSTRAINT_LT}));
            plan.skipsNulls =
                table_.schema().columns[column].nullable &&
                (plan.hasHigh || find(column, {SQLITE_INDEX_CONSTRAINT_ISNOTNULL}) >= 0);
        }
    }

    /// A range from an integer to itself is one too.
    int findEquality(std::size_t column) const {
        if (const int equal = find(column, {SQLITE_INDEX_CONSTRAINT_EQ}); equal >= 0) {
            return equal;
        }
        const int low = find(column, {SQLITE_INDEX_CONSTRAINT_GE});
        const auto least = integerIn(low);
        return least && least == integerIn(find(column, {SQLITE_INDEX_CONSTRAINT_LE})) ? low : -1;
    }

    /// Null unless there is such a constraint, and it is with a literal.
    sqlite3_value* literalIn(int constraint) const {
        sqlite3_value* value = nullptr;
        return constraint >= 0 && sqlite3_vtab_rhs_value(&request_, constraint, &value) == SQLITE_OK
                   ? value
                   : nullptr;
    }

    std::optional<std::int64_t> integerIn(int constraint) const {
        sqlite3_value* value = literalIn(constraint);
        return value != nullptr && sqlite3_value_type(value) == SQLITE_INTEGER
                   ? std::optional<std::int64_t>(sqlite3_value_int64(value))
                   : std::nullopt;
    }

    int find(std::size_t column, std::initializer_list<int> operations) const {
        for (int i = 0; i < request_.nConstraint; ++i) {
            const auto& constraint = request_.aConstraint[i];
            if (constraint.usable != 0 && constraint.iColumn == static_cast<int>(column) &&
                std::ranges::count(operations, constraint.op) > 0 &&
                (constraint.op == SQLITE_INDEX_CONSTRAINT_EQ || !isEnum(column)) &&
                (constraint.op == SQLITE_INDEX_CONSTRAINT_ISNOTNULL ||
                 ordersAs(table_.schema().columns[column].type,
                          sqlite3_vtab_collation(&request_, i)))) {
                return i;
            }
        }
        return -1;
    }

    bool givesOrder(const schema::ColumnList& order, Plan& plan) const {
        std::size_t next = 0;
        for (const auto& term : std::span(request_.aOrderBy, request_.nOrderBy)) {
            const auto isTerm = [&] { return static_cast<int>(order[next]) == term.iColumn; };
            while (next < plan.equals && !isTerm()) {
                ++next;
            }
            if (next == order.size() || !isTerm() || term.desc != request_.aOrderBy[0].desc ||
                isEnum(order[next]) ||
                (plan.index && table_.schema().indexes[*plan.index].prefixOf(next) > 0)) {
                return false;
            }
            ++next;
        }
        plan.isBackward = request_.nOrderBy > 0 && request_.aOrderBy[0].desc != 0;
        return request_.nOrderBy > 0;
    }

    bool covers(const schema::ColumnList& held) const {
        return std::ranges::all_of(
            used_, [&](std::size_t column) { return std::ranges::count(held, column) > 0; });
    }

    double limit() const {
        for (int i = 0; i < request_.nConstraint; ++i) {
            if (sqlite3_value* value = nullptr;
                request_.aConstraint[i].op == SQLITE_INDEX_CONSTRAINT_LIMIT &&
                sqlite3_vtab_rhs_value(&request_, i, &value) == SQLITE_OK &&
                sqlite3_value_double(value) >= 0) {
                return sqlite3_value_double(value);
            }
        }
        return std::numeric_limits<double>::max();
    }

    const table::Table& table_;
    sqlite3_index_info& request_;
    schema::ColumnList used_;
};

} // namespace

Plan choosePlan(const table::Table& table, double rows, sqlite3_index_info& request) {
    const Planner planner(table, request);
    rows = std::max(rows, 1000.0);
    Candidate best = planner.consider(std::nullopt, rows);
    for (std::size_t index = 0; index < table.indexTrees().size(); ++index) {
        if (Candidate other = planner.consider(index, rows); other.cost < best.cost) {
            best = std::move(other);
        }
    }
    planner.groupIfCheaper(best);
    for (int i = 0; i < std::ssize(best.constraints); ++i) {
        request.aConstraintUsage[best.constraints[i]].argvIndex = i + 1;
    }
    const auto secondary = best.plan.index;
    // This is what EXPLAIN QUERY PLAN shows.
    request.idxStr = sqlite3_mprintf(
        "%s%s%s%s%s", secondary ? table.schema().indexes[*secondary].name.c_str() : "PRIMARY",
        best.constraints.empty() ? ", whole" : ", range",
        secondary && best.isCovering ? ", covering" : "", best.plan.isBackward ? ", backward" : "",
        best.plan.groupKeys.empty() ? "" : ", grouped");
    request.needToFreeIdxStr = 1;
    request.orderByConsumed = best.isOrdered ? 1 : 0;
    request.estimatedRows = static_cast<sqlite3_int64>(best.rows);
    request.estimatedCost = best.cost;
    best.plan.columns = planner.usedColumns();
    return std::move(best.plan);
}

std::optional<table::Scan> scanOf(const table::Table& table, const Plan& plan,
                                  std::span<sqlite3_value*> arguments) {
    if (std::ranges::any_of(arguments, [](sqlite3_value* value) {
            return sqlite3_value_type(value) == SQLITE_NULL;
        })) {
        return std::nullopt;
    }
    table::Scan scan{.index = plan.index,
                     .direction =
                         plan.isBackward ? ft::Direction::Backward : ft::Direction::Forward,
                     .columns = plan.columns};
    const schema::ColumnList& key = table.schema().keyColumns(scan.index);
    const auto typeAt = [&](std::size_t part) -> const schema::ColumnType& {
        return table.schema().columns[key[part]].type;
    };
    for (std::size_t part = 0; part < plan.equals; ++part) {
        const auto value = valueToSeek(typeAt(part), arguments[part]);
        if (!value) {
            return isBeyond(typeAt(part), arguments[part]) ? std::nullopt : std::optional(scan);
        }
        scan.from.values.push_back(*value);
        scan.to.values.push_back(*value);
    }
    const auto seek = [&](bool isGiven, std::size_t argument, table::Bound& bound) {
        auto value = isGiven ? valueToSeek(typeAt(plan.equals), arguments[argument]) : std::nullopt;
        return value && (bound.values.push_back(*std::move(value)), true);
    };
    if (!seek(plan.hasLow, plan.equals, scan.from) && plan.skipsNulls) {
        scan.from.values.emplace_back();
        scan.from.inclusive = false;
    }
    seek(plan.hasHigh, arguments.size() - 1, scan.to);
    return scan;
}

} // namespace fernbench::sql
