// The functions that a translated statement calls, and MySQL's `concat`.
//
// Each of these has `fernbench_` before its name, and gives NULL for a NULL.
//   wide(a, '+', b, ...), unsigned(...), integer(...)
//                                        Exact arithmetic from left to right, in that `Sort`.
//   divide(a, b, decimals), round(a, decimals), sum(a), avg(a, decimals)  A Wide.
//   total(a)                             A sum that is an Unsigned.
//   real(a), number(a)                   A REAL; or an INTEGER where it can be one.
//   near(a)                              What compares with an Integer, Unsigned or Narrow as a
//   does. match(a)                             The same for equality alone, which never fails.
//   short(a)                             An INTEGER or a REAL that is exactly a.
//   shown(a, decimals, hasPoint)         A Wide as a result shows it.
//   text(a, decimals)                    A number as a server writes it.
//   moment(a, length), time(a)           See moment.h.
//   respelled(a)                         A moment as SQLite's functions read it; else a itself.
//   place(a, table, column)              The place of an ENUM's value.
//   letters(a), bytes(a)                 A character for each byte, and back.
#pragma once

#include "engine/sql/inner/type.h"
#include "engine/sql/inner/virtual_table.h"

#include <sqlite3.h>

namespace fernbench::sql {

/// Also adds `numberCollation`. Returns SQLite's code.
int addFunctions(sqlite3* connection, Context& context);

/// Whether `near` has an answer. It has none between two integers that a double cannot tell apart.
bool hasNear(const Decimal& number);

} // namespace fernbench::sql
