// Turns what the readers of `engine/schema` have read into a definition, by a server's rules: each
// part is kept, or refused with MySQL's number, or left out with a warning if no answer depends on
// it.
#pragma once

#include "engine/mysql/definition/table_options.h"
#include "engine/mysql/expression/context.h"
#include "engine/table/redefinition.h"

namespace fernbench::mysql {

struct SettledTable {
    /// Its database is left to the caller, and so is its comment unless the options have one.
    table::Definition definition;
    TableOptions options;
    /// For each column, its position before; empty for a new one.
    std::vector<std::optional<std::size_t>> sources;
};

schema::TableDraft draftOf(const table::Table& table);

/// For a new table, `before` has only its name.
Result<SettledTable> settleTable(const schema::TableDraft& before, schema::Alteration alteration,
                                 const schema::ServerReading& reading, Context& context);

/// Checks the type, and sets the default and the traits from what was written.
Status settleColumn(schema::ColumnDraft& draft);

/// Gives `definition`, which has the draft's columns, its keys in MySQL's order.
Status settleKeys(const schema::TableDraft& draft, schema::TableSchema& definition,
                  Diagnostics& diagnostics);

} // namespace fernbench::mysql
