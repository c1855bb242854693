// A result's columns and values as the protocol has them.
#pragma once

#include "engine/mysql/expression/variables.h"
#include "engine/mysql/values/result_set.h"

namespace fernbench::mysql::wire {

/// The payload that describes a column.
void appendDefinition(std::string& out, const ResultColumn& column, CharacterSet characters);

/// A row in answer to a statement's text.
void appendTextRow(std::string& out, std::span<const ResultColumn> columns, RowView values,
                   CharacterSet characters);
/// A row in answer to a prepared statement.
void appendBinaryRow(std::string& out, std::span<const ResultColumn> columns, RowView values,
                     CharacterSet characters);

} // namespace fernbench::mysql::wire
