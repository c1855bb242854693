// The SQLite module through which statements read and write the tables.
#pragma once

#include "engine/sql/inner/plan.h"
#include "engine/table/transaction.h"

#include <sqlite3.h>

#include <deque>

namespace fernbench::sql {

/// What the virtual tables of one connection share.
struct Context {
    /// What belongs to the statement under way.
    struct Statement {
        ft::Snapshot snapshot;
        std::optional<table::Transaction> changes;
        /// Set while other writers may be at work on the table.
        const ft::Store* sharedStore = nullptr;
        /// Those that an INSERT names; empty if it gives them all.
        std::vector<std::string> insertedColumns;
        /// The engine's own error, which says more than SQLite's code for it.
        std::optional<Error> error;
        /// Those that SQLite was offered, by their `idxNum`.
        std::deque<Plan> plans;
        /// It may be empty.
        std::function<bool()> isCancelled;
    };

    std::vector<table::TablePtr> tables;
    std::optional<Statement> statement;
};

/// Its client data is a `Context`. A virtual table's one argument is its table's position there.
const sqlite3_module& tableModule();

} // namespace fernbench::sql
