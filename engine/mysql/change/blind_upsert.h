// Recognises the ON DUPLICATE KEY UPDATE that the engine can apply without reading the row.
#pragma once

#include "engine/mysql/query/planning/name_scope.h"

namespace fernbench::mysql {

class BlindUpsert {
public:
    /// Empty unless each assignment sets, adds to or bounds its own column by the new row's value,
    /// or by a constant. `inserted` is where the new row will be.
    static Result<std::optional<BlindUpsert>> recognise(const syntax::Insert& statement,
                                                        const TableInfo& table, Row& inserted,
                                                        NameScope& scope);

    /// Whether each constant equals the new row's value, which is what the engine takes.
    bool fitsRow() const;

    std::vector<schema::Assignment> assignments;

private:
    struct Constant {
        Type type;
        ExpressionPtr value;
        ExpressionPtr inserted;
    };

    std::vector<Constant> constants_;
};

} // namespace fernbench::mysql
