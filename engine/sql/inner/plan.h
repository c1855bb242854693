// Chooses an index for what SQLite wants from a table, and turns that choice into a scan.
//
// A scan may yield more rows than were asked for, since SQLite tests each one again.
#pragma once

#include "engine/table/reading.h"

#include <sqlite3.h>

namespace fernbench::sql {

/// Fills in the outputs of `request`. `rows` is about how many the table has.
void choosePlan(const table::Table& table, double rows, sqlite3_index_info& request);

/// `plan` is the number that `choosePlan` gave. Empty if no row can match.
std::optional<table::Scan> scanOf(const table::Table& table, int plan,
                                  std::span<sqlite3_value*> arguments);

} // namespace fernbench::sql
