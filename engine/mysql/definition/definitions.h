// Runs the statements that make, change and drop databases, tables and indexes.
#pragma once

#include "engine/mysql/transaction/session_transaction.h"
#include "engine/mysql/values/result_set.h"

namespace fernbench::mysql {

/// It first commits the session's transaction. Each statement has all of its effects or none.
Result<Outcome> define(const syntax::Definition& statement, Catalog& catalog,
                       SessionTransaction& transaction, Context& context);

/// The options that state our text. MariaDB passes over the first comment, and MySQL over the
/// second.
constexpr std::string_view ownCharacterSet =
    "DEFAULT CHARSET=utf8mb4 /*!80017 COLLATE=utf8mb4_0900_bin */ /*M! COLLATE=utf8mb4_nopad_bin "
    "*/";

/// What SHOW CREATE TABLE gives: the truth, in words that MySQL, MariaDB and `define` all take.
std::string creationOf(const TableInfo& table, const Catalog& catalog, const Context& context);

/// As SHOW COLUMNS has it; empty if there is none, or if it is NULL.
std::optional<std::string> defaultTextOf(const TableInfo& table, std::size_t column);

} // namespace fernbench::mysql
