// Puts values into a table's row, by the rules for nulls and defaults.
#pragma once

#include "engine/mysql/catalog/catalog.h"
#include "engine/mysql/expression/context.h"
#include "engine/mysql/values/conversion.h"

namespace fernbench::mysql {

/// A failure goes to the context's diagnostics.
class ColumnWriter {
public:
    ColumnWriter(const TableInfo& table, Context& context)
        : table_(table), definitions_(table.schema().columns), context_(context) {}

    /// `out` is not `value`. A null stays one, for `refuseNull` or for AUTO_INCREMENT.
    void put(std::size_t column, const Type& type, const Value& value, Value& out) const {
        store(type, value, {definitions_[column], table_.columns[column].type, rowNumber}, out,
              context_.diagnostics);
    }
    /// For a null where none may be. Outside strict mode it becomes a zero, unless `isFatal`.
    void refuseNull(std::size_t column, Value& value, bool isFatal = false) const {
        if (isNull(value) && !definitions_[column].nullable) [[unlikely]] {
            replaceNull(column, value, isFatal);
        }
    }
    /// That of AUTO_INCREMENT is null.
    void putDefault(std::size_t column, Value& out) const;
    void putNow(std::size_t column, Value& out) const;

    std::uint64_t rowNumber = 1; ///< For messages.

private:
    void replaceNull(std::size_t column, Value& value, bool isFatal) const;
    void putZero(std::size_t column, Value& out) const;

    const TableInfo& table_;
    const std::vector<schema::Column>& definitions_;
    Context& context_;
};

} // namespace fernbench::mysql
