// Makes the rows of a changed table from those that it had.
#pragma once

#include "engine/mysql/catalog/catalog.h"
#include "engine/mysql/definition/settling.h"

namespace fernbench::mysql {

/// Whether the stored rows already are those of the new definition.
bool keepsRows(const TableInfo& before, const SettledTable& after);

class RowConverter {
public:
    /// All three must outlive it.
    RowConverter(const TableInfo& before, const SettledTable& after, Context& context);

    /// A value that does not fit is a complaint.
    Status convert(const Row& old, Row& made);
    /// What MySQL reports: the rows so far if a type changes, and otherwise none.
    std::uint64_t copiedRows() const { return changesType_ ? rowNumber_ : 0; }

private:
    Status fill(std::size_t column, Value& value) const;
    Status carry(std::size_t column, std::size_t source, const Value& old, Value& value) const;

    const TableInfo& before_;
    const SettledTable& after_;
    Context& context_;
    std::vector<Type> types_;
    std::vector<bool> isConverted_;
    bool changesType_ = false;
    std::uint64_t rowNumber_ = 0;
};

} // namespace fernbench::mysql
