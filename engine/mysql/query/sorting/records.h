// Values as bytes, for what a statement sorts or sets aside. None of it outlasts the statement.
#pragma once

#include "engine/mysql/values/result_set.h"

namespace fernbench::mysql {

/// Keys of one type order under `memcmp` as their values do, nulls first. None is the start of
/// another, and none starts with the byte 0xff unless it descends.
void appendSortKey(std::string& out, const Type& type, const Value& value,
                   bool isDescending = false);
/// Makes `key` that of a row's columns.
void makeRowKey(std::string& key, std::span<const ResultColumn> columns, RowView values);

void appendRecord(std::string& out, const Value& value);
void appendRecord(std::string& out, RowView values);
void readRecord(ByteReader& in, Value& value);
/// Fills all of the row.
void readRecord(Bytes record, Row& row);

/// The addresses of a row's values.
std::vector<const Value*> viewOf(const Row& row);

} // namespace fernbench::mysql
