// Makes the plan of one statement, and notes what that plan rests on.
#pragma once

#include "engine/mysql/query/stages/set_stages.h"

namespace fernbench::mysql {

class NameScope;

/// It must outlive its plan.
struct Premises {
    struct TableUse {
        TableInfoPtr table;
        bool writes = false;
    };

    std::vector<TableUse> tables;
    /// The parameters whose types the plan assumes, by their positions.
    std::vector<std::pair<std::uint32_t, Type>> parameters;
    /// False if it holds a variable's value or stored rows, and so serves only once.
    bool isReusable = true;
    /// Parts of the tree that were made in planning.
    std::vector<std::shared_ptr<const void>> trees;
};

/// Where a query stands.
struct Surroundings {
    NameScope* outer = nullptr;
    bool isTable = false;     ///< In FROM.
    bool needsOneRow = false; ///< After EXISTS.
    /// Columns that an INSERT's ON DUPLICATE KEY UPDATE names. Those that the query's sources have
    /// are added to its result, and the others are taken off this list.
    std::vector<const syntax::Expr*>* extraColumns = nullptr;
};

class Planner {
public:
    Planner(Environment& ownEnvironment, Premises& ownPremises)
        : environment(ownEnvironment), premises(ownPremises) {}

    Result<QueryPtr> plan(const syntax::Query& query, const Surroundings& surroundings = {});
    /// `SELECT * FROM input WHERE ... ORDER BY ... LIMIT ...`.
    Result<QueryPtr> planOver(QueryPtr input, const std::optional<syntax::Expr>& where,
                              const std::vector<syntax::OrderTerm>& order,
                              const syntax::Limit& limit, NameScope* outer);

    Result<TableInfoPtr> findTable(const syntax::TableName& name, bool writes);

    struct Named {
        QueryPtr query; ///< Null unless a WITH gives the name.
        bool isRecursive = false;
    };
    Result<Named> planCommonTable(std::string_view name);

    /// Fails once the plan is far larger than any statement's tree, as queries that name each other
    /// can make it.
    Status countStep();

    template <typename Tree>
    const Tree& keep(Tree tree) {
        auto kept = std::make_shared<const Tree>(std::move(tree));
        premises.trees.push_back(kept);
        return *kept;
    }

    Environment& environment;
    Premises& premises;
    /// In a statement that changes rows, all reads see the latest commits.
    bool readsLatest = false;
    /// Of the calls so far that give another value each time.
    std::size_t volatileCalls = 0;

private:
    /// A recursive table whose own query is being planned.
    struct Recursion {
        const syntax::Query* query = nullptr;
        const std::vector<std::string>* columnNames = nullptr;
        LastRound round;
        std::vector<QueryPtr> starts;      ///< The parts that do not name it.
        std::vector<ResultColumn> columns; ///< Of those, once a part names it.
        int partDepth = 0;
        int references = 0; ///< In the part under way.
    };
    struct CommonTable {
        const syntax::CommonTable* table = nullptr;
        bool mayRecur = false;
        Recursion* recursion = nullptr;
    };

    Result<QueryPtr> planParts(const syntax::Query& query, NameScope* outer);
    Result<QueryPtr> planRecursion(const syntax::Query& query, Recursion& recursion);

    std::vector<CommonTable> commonTables_; ///< The innermost last.
    int depth_ = 0;
    std::size_t steps_ = 0;
};

/// Gives a query's columns the names of a list, unless that is empty.
Status nameColumns(std::vector<ResultColumn>& columns, const std::vector<std::string>& names);

} // namespace fernbench::mysql
