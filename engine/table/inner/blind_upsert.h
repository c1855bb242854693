// Turns an upsert on columns into the store's upsert on bytes, which needs no read.
#pragma once

#include "engine/ft/upsert.h"
#include "engine/schema/row_codec.h"

namespace fernbench::table {

/// With a secondary index, only a read can tell which of its entries are due. An added column has
/// no place in older rows.
bool canBeBlind(const schema::RowCodec& codec, std::span<const schema::Assignment> assignments);

ft::Upsert blindUpsert(const schema::RowCodec& codec, const schema::Row& row,
                       std::span<const schema::Assignment> assignments);

} // namespace fernbench::table
