// Statements as they were written.
#pragma once

#include "engine/mysql/syntax/query_tree.h"

namespace fernbench::mysql::syntax {

struct Retrieval {
    Query query;
    std::vector<std::string> into; ///< User variables, in lower case.
};

struct Assignment {
    Expr column; ///< A Column.
    Expr value;
};

/// A value in VALUES. A statement may have very many, so the plain ones take no `Expr`.
struct ParameterCell {
    std::uint32_t position = 0;
};
using Cell = std::variant<Typed, ParameterCell, std::shared_ptr<const Expr>>;

/// `INSERT ... SET` is given as its columns and one row.
struct Insert {
    bool replaces = false;
    bool ignores = false;
    TableName table;
    /// Empty if none are named, or `()`.
    std::vector<std::string> columns;
    /// Row after row, all of one length, which may be zero.
    std::vector<Cell> cells;
    std::size_t rowCount = 0;
    std::optional<Query> query; ///< In place of those.
    std::string rowAlias;       ///< `VALUES (...) AS new`.
    std::vector<Assignment> onDuplicate;
};

/// The rows of one table that an UPDATE or a DELETE acts on.
struct Matches {
    Source table;
    std::optional<Expr> where;
    std::vector<OrderTerm> order;
    Limit limit;
};

struct Update {
    bool ignores = false;
    Matches rows;
    std::vector<Assignment> assignments;
};

struct Delete {
    bool ignores = false;
    Matches rows;
};

struct TransactionControl {
    enum class Action : std::uint8_t { Begin, Commit, Rollback, Savepoint, RollbackTo, Release };

    Action action = Action::Begin;
    std::string savepoint;
    bool withSnapshot = false;
    std::optional<bool> isReadOnly;
    bool chains = false;
};

/// With no table, it is UNLOCK TABLES.
struct LockTables {
    struct Wish {
        TableName table;
        bool writes = false;
    };
    std::vector<Wish> tables;
};

/// `SET NAMES` assigns the variable `names`, and then perhaps `collation_connection`. `SET
/// TRANSACTION` assigns `transaction_isolation` and `transaction_read_only`. A bare word such as ON
/// is a Text literal, and so is a level, as `READ-COMMITTED`. `SET CHARACTER SET` assigns
/// `character_set_client` and `character_set_results`.
struct Set {
    struct Change {
        Expr variable; ///< A UserVariable or a SystemVariable.
        Expr value;    ///< It may be a Default.
        bool isForNextTransaction = false;
    };
    std::vector<Change> changes;
};

/// Also DESCRIBE, as `columns`.
struct Show {
    /// In lower case, and in one spelling. The parser refuses all but these:
    ///   with a table      `columns`, `index`, `create table`
    ///   with a database   `create database`
    ///   perhaps with one  `tables`, `table status`, `open tables`, `triggers`, `events`
    ///   with a scope      `variables`, `status`
    ///   with a limit      `warnings`, `errors`
    ///   `warning count` and `error count`, for `SHOW COUNT(*) WARNINGS` and `ERRORS`
    ///   `engine status`, with the engine as the subject's `name`
    ///   `databases`, `processlist`, `engines`, `character set`, `collation`, `plugins`,
    ///   `privileges`, `grants`, `function status`, `procedure status`, `package status`,
    ///   `package body status`, `master status`, `slave status`, `binary logs`
    std::string what;
    bool isFull = false;
    bool saysIfNotExists = false; ///< Of `create database`.
    VariableScope scope = VariableScope::Unstated;
    /// The table or, with only its `database`, the database.
    TableName subject;
    std::optional<std::string> like;
    std::optional<Expr> where;
    Limit limit;
};

/// CREATE, ALTER, RENAME, DROP or TRUNCATE. The readers of `engine/schema` take it from here.
struct Definition {
    std::string_view text;
};

struct Maintenance {
    enum class Action : std::uint8_t { Analyze, Check, Optimize, Flush };

    Action action = Action::Analyze;
    std::vector<TableName> tables;
};

struct Use {
    std::string database;
};

struct Kill {
    Expr connection;
    bool isQueryOnly = false;
};

struct Do {
    std::vector<Expr> expressions;
};

/// A comment alone, such as a dump has for other versions.
struct Nothing {};

struct Statement {
    std::variant<Nothing, Retrieval, Insert, Update, Delete, TransactionControl, LockTables, Set,
                 Show, Definition, Maintenance, Use, Kill, Do>
        body;
    bool isExplained = false; ///< Only a Retrieval, an Update or a Delete can be.
    std::size_t parameterCount = 0;
};

} // namespace fernbench::mysql::syntax
