#include "engine/mysql/query/planning/planner.h"

#include "engine/base/text.h"
#include "engine/mysql/query/planning/combining.h"
#include "engine/mysql/query/planning/select.h"
#include "engine/mysql/syntax/parser.h"

#include <algorithm>

namespace fernbench::mysql {
namespace {

constexpr int queryDepthLimit = 64;
constexpr std::size_t stepLimit = 8 * syntax::nodeLimit;
/// A query takes about the memory of so many operands.
constexpr std::size_t stepsOfAQuery = 64;

bool isOrderedOrLimited(const syntax::Query& query) {
    return !query.order.empty() || query.limit.count || query.limit.offset;
}

/// The SELECT that its ORDER BY and LIMIT belong to, even if that is in brackets; or null.
const syntax::Select* ownSelectOf(const syntax::Query& query) {
    if (query.select) {
        return &*query.select;
    }
    const syntax::Query& part = query.parts[0];
    const bool isBare = query.parts.size() == 1 && part.select && !part.select->countsFoundRows &&
                        part.with.empty() && !isOrderedOrLimited(part);
    return isBare ? &*part.select : nullptr;
}

} // namespace

Status nameColumns(std::vector<ResultColumn>& columns, const std::vector<std::string>& names) {
    if (!names.empty() && names.size() != columns.size()) {
        return refuse(Errno::ColumnListLength,
                      "The list of names and the query have different counts of columns");
    }
    for (std::size_t i = 0; i < names.size(); ++i) {
        columns[i].name = names[i];
    }
    return {};
}

Status Planner::countStep() {
    if (++steps_ > stepLimit) {
        return refuse(Errno::NestedTooDeeply, "The statement is too complex to plan");
    }
    return steps_ % 1024 == 0 ? environment.context.mayGoOn() : Status();
}

Result<TableInfoPtr> Planner::findTable(const syntax::TableName& name, bool writes) {
    const std::string& current = environment.context.database;
    if (equalIgnoringCase(name.database.empty() ? current : name.database, informationSchema)) {
        return refuse(Errno::DatabaseAccessDenied, "The database '{}' cannot be changed",
                      informationSchema);
    }
    TableInfoPtr table = FB_TRY(environment.instance.catalog().find(name, current));
    premises.tables.push_back({table, writes});
    return table;
}

Result<QueryPtr> Planner::plan(const syntax::Query& query, const Surroundings& surroundings) {
    steps_ += stepsOfAQuery;
    FB_TRY(countStep());
    if (++depth_ > queryDepthLimit) {
        return refuse(Errno::NestedTooDeeply, "Queries are nested more than {} deep",
                      queryDepthLimit);
    }
    const std::size_t outerTables = commonTables_.size();
    for (const syntax::CommonTable& table : query.with) {
        commonTables_.push_back({&table, query.isRecursive});
    }
    QueryPtr planned;
    if (const syntax::Select* select = ownSelectOf(query)) {
        planned = FB_TRY(planSelect(*this, {*select, query.order, query.limit}, surroundings));
    } else {
        if (surroundings.extraColumns != nullptr) {
            surroundings.extraColumns->clear();
        }
        planned = FB_TRY(planParts(query, surroundings.outer));
        if (isOrderedOrLimited(query)) {
            planned = FB_TRY(
                planOver(std::move(planned), {}, query.order, query.limit, surroundings.outer));
        }
    }
    commonTables_.resize(outerTables);
    --depth_;
    return planned;
}

Result<QueryPtr> Planner::planOver(QueryPtr input, const std::optional<syntax::Expr>& where,
                                   const std::vector<syntax::OrderTerm>& order,
                                   const syntax::Limit& limit, NameScope* outer) {
    const auto& select = keep(
        syntax::Select{.items = {{.expression = {.form = syntax::Form::Star}}}, .where = where});
    return planSelect(*this, {select, order, limit, std::move(input)}, {.outer = outer});
}

Result<QueryPtr> Planner::planParts(const syntax::Query& query, NameScope* outer) {
    for (const CommonTable& table : commonTables_) {
        if (table.recursion != nullptr && table.recursion->query == &query) {
            return planRecursion(query, *table.recursion);
        }
    }
    std::vector<QueryPtr> parts;
    for (const syntax::Query& part : query.parts) {
        if (part.select && part.select->countsFoundRows) {
            return unsupported("SQL_CALC_FOUND_ROWS in a UNION");
        }
        parts.push_back(FB_TRY(plan(part, {.outer = outer})));
    }
    return combine(environment, std::move(parts), query.parts);
}

Result<QueryPtr> Planner::planRecursion(const syntax::Query& query, Recursion& recursion) {
    std::vector<QueryPtr>& starts = recursion.starts;
    std::vector<QueryPtr> steps;
    recursion.partDepth = depth_ + 1;
    for (const syntax::Query& part : query.parts) {
        recursion.references = 0;
        QueryPtr planned = FB_TRY(plan(part));
        if (recursion.references > 0) {
            steps.push_back(std::move(planned));
            continue;
        }
        if (!steps.empty()) {
            return unsupported(
                "a part of a recursive query that is not recursive, after one that is");
        }
        starts.push_back(std::move(planned));
    }
    const std::span<const syntax::Query> parts = query.parts;
    const std::size_t startCount = starts.size();
    QueryPtr start = FB_TRY(combine(environment, std::move(starts), parts.first(startCount)));
    if (steps.empty()) {
        return start;
    }
    premises.isReusable = false;
    return recur(environment, std::move(start), std::move(steps), parts.subspan(startCount),
                 recursion.round);
}

Result<Planner::Named> Planner::planCommonTable(std::string_view name) {
    const auto found =
        std::find_if(commonTables_.rbegin(), commonTables_.rend(), [&](const CommonTable& each) {
            return equalIgnoringCase(each.table->name, name);
        });
    if (found == commonTables_.rend()) {
        return Named();
    }
    if (Recursion* recursion = found->recursion) {
        if (recursion->starts.empty() || depth_ != recursion->partDepth ||
            ++recursion->references > 1) {
            return unsupported("this use of the recursive table '{}'. It may stand once in the "
                               "FROM of a UNION's later part",
                               name);
        }
        if (recursion->columns.empty()) {
            recursion->columns = FB_TRY(commonColumns(recursion->starts));
            FB_TRY(nameColumns(recursion->columns, *recursion->columnNames));
        }
        return Named{rowsOfRound(recursion->round, recursion->columns), true};
    }
    // Its query sees only the tables before it, and perhaps itself.
    const syntax::CommonTable& table = *found->table;
    Recursion recursion{table.query.get(), &table.columnNames,
                        std::make_shared<std::optional<Sorter>>()};
    std::vector<CommonTable> others(commonTables_.begin(), found.base() - 1);
    if (found->mayRecur) {
        others.push_back({&table, true, &recursion});
    }
    commonTables_.swap(others);
    auto query = plan(*table.query, {.isTable = true});
    commonTables_.swap(others);
    Named named{FB_TRY(std::move(query))};
    FB_TRY(nameColumns(named.query->columns, table.columnNames));
    return named;
}

} // namespace fernbench::mysql
