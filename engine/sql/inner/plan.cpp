#include "engine/sql/inner/plan.h"

#include "engine/sql/inner/values.h"

#include <algorithm>
#include <bit>

namespace fernbench::sql {
namespace {

// In units of one row of a table scan. There are no statistics, so the shares are guesses.
constexpr double seekCost = 20;
constexpr double sortCost = 3;
constexpr double narrowRowCost = 0.7;
constexpr double equalShare = 0.01;
constexpr double oneEndShare = 0.25;
constexpr double twoEndsShare = 0.02;

/// It travels as SQLite's `idxNum`. The arguments are the equal values, then the low and high ends.
struct Plan {
    std::uint8_t index = 0; ///< From 1; zero is the primary key.
    std::uint8_t equals = 0;
    std::uint8_t ends = 0;
    bool backward = false;

    static constexpr std::uint8_t low = 1;
    static constexpr std::uint8_t high = 2;

    std::optional<std::size_t> secondary() const {
        return index > 0 ? std::optional<std::size_t>(index - 1) : std::nullopt;
    }
};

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
        : table_(table), request_(request) {}

    Candidate consider(std::uint8_t index, double rows) const {
        const schema::TableSchema& definition = table_.schema();
        Candidate one{{index}};
        const auto secondary = one.plan.secondary();
        const schema::ColumnList& key = definition.keyColumns(secondary);
        const auto use = [&](std::initializer_list<int> operations) {
            const int found =
                one.plan.equals < key.size() ? find(key[one.plan.equals], operations) : -1;
            return found >= 0 && (one.constraints.push_back(found), true);
        };
        for (; use({SQLITE_INDEX_CONSTRAINT_EQ}); ++one.plan.equals) {
            rows *= equalShare;
        }
        one.plan.ends |=
            use({SQLITE_INDEX_CONSTRAINT_GE, SQLITE_INDEX_CONSTRAINT_GT}) ? Plan::low : 0;
        one.plan.ends |=
            use({SQLITE_INDEX_CONSTRAINT_LE, SQLITE_INDEX_CONSTRAINT_LT}) ? Plan::high : 0;
        rows *= std::array{1.0, oneEndShare, oneEndShare, twoEndsShare}[one.plan.ends];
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

private:
    /// An index has its values in the order of the definition, and SQLite in that of their texts.
    bool isEnum(std::size_t column) const {
        return table_.schema().columns[column].type.kind == schema::TypeKind::Enum;
    }

    int find(std::size_t column, std::initializer_list<int> operations) const {

        for (int i = 0; i < request_.nConstraint; ++i) {
            const auto& constraint = request_.aConstraint[i];
            if (constraint.usable != 0 && constraint.iColumn == static_cast<int>(column) &&
                std::ranges::count(operations, constraint.op) > 0 &&
                (constraint.op == SQLITE_INDEX_CONSTRAINT_EQ || !isEnum(column)) &&
                ordersAs(table_.schema().columns[column].type,
                         sqlite3_vtab_collation(&request_, i))) {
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
                (plan.index > 0 && table_.schema().indexes[*plan.secondary()].prefixOf(next) > 0)) {
                return false;
            }
            ++next;
        }
        plan.backward = request_.nOrderBy > 0 && request_.aOrderBy[0].desc != 0;
        return request_.nOrderBy > 0;
    }

    // The mask has one bit for all the columns from the 64th on.
    bool covers(const schema::ColumnList& held) const {
        for (std::size_t column = 0; column < table_.schema().columns.size(); ++column) {
            if ((request_.colUsed >> std::min<std::size_t>(column, 63) & 1) != 0 &&
                std::ranges::count(held, column) == 0) {
                return false;
            }
        }
        return true;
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
};

} // namespace

void choosePlan(const table::Table& table, double rows, sqlite3_index_info& request) {
    const Planner planner(table, request);
    rows = std::max(rows, 1000.0);
    Candidate best = planner.consider(0, rows);
    for (std::size_t index = 1; index <= table.indexTrees().size(); ++index) {
        if (Candidate other = planner.consider(static_cast<std::uint8_t>(index), rows);
            other.cost < best.cost) {
            best = std::move(other);
        }
    }
    for (int i = 0; i < std::ssize(best.constraints); ++i) {
        request.aConstraintUsage[best.constraints[i]].argvIndex = i + 1;
    }
    const auto secondary = best.plan.secondary();
    request.idxNum = std::bit_cast<int>(best.plan);
    // This is what EXPLAIN QUERY PLAN shows.
    request.idxStr = sqlite3_mprintf(
        "%s%s%s%s", secondary ? table.schema().indexes[*secondary].name.c_str() : "PRIMARY",
        best.constraints.empty() ? ", whole" : ", range",
        secondary && best.isCovering ? ", covering" : "", best.plan.backward ? ", backward" : "");
    request.needToFreeIdxStr = 1;
    request.orderByConsumed = best.isOrdered ? 1 : 0;
    request.estimatedRows = static_cast<sqlite3_int64>(best.rows);
    request.estimatedCost = best.cost;
}

std::optional<table::Scan> scanOf(const table::Table& table, int plan,
                                  std::span<sqlite3_value*> arguments) {
    if (std::ranges::any_of(arguments, [](sqlite3_value* value) {
            return sqlite3_value_type(value) == SQLITE_NULL;
        })) {
        return std::nullopt;
    }
    const auto chosen = std::bit_cast<Plan>(plan);
    table::Scan scan{.index = chosen.secondary(),
                     .direction =
                         chosen.backward ? ft::Direction::Backward : ft::Direction::Forward};
    const schema::ColumnList& key = table.schema().keyColumns(scan.index);
    std::size_t column = 0;
    const auto seek = [&](sqlite3_value* value) {
        return valueToSeek(table.schema().columns[key[column]].type, value);
    };
    for (; column < chosen.equals; ++column) {
        const auto value = seek(arguments[column]);
        if (!value) {
            return scan;
        }
        scan.from.values.push_back(*value);
        scan.to.values.push_back(*value);
    }
    for (const auto& [end, bound] :
         {std::pair(Plan::low, &scan.from), std::pair(Plan::high, &scan.to)}) {
        if (auto value = (chosen.ends & end) != 0
                             ? seek(end == Plan::low ? arguments[column] : arguments.back())
                             : std::nullopt) {
            bound->values.push_back(*std::move(value));
        }
    }
    return scan;
}

} // namespace fernbench::sql
