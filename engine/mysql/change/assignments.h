// The SET of an UPDATE, or of ON DUPLICATE KEY UPDATE.
#pragma once

#include "engine/mysql/change/column_writer.h"
#include "engine/mysql/query/planning/name_scope.h"

namespace fernbench::mysql {

class Assignments {
public:
    /// The scope's names must be those of the target alone.
    static Result<Assignments> bindAll(std::span<const syntax::Assignment> written, Source& target,
                                       NameScope& scope);

    enum class Effect : std::uint8_t { Failed, None, Changed, Ignored };
    /// Changes the target's row from left to right, and writes it under its `rowKey`. With
    /// `ignores`, a duplicate key is a warning.
    Effect apply(std::uint64_t rowNumber, bool ignores);

    bool setsPrimaryKey() const;

private:
    struct One {
        std::size_t column = 0;
        ExpressionPtr value; ///< Null for DEFAULT.
        Value former;
        bool isRepeat = false; ///< An earlier one sets the same column.
    };

    Assignments(Environment& environment, Source& target)
        : environment_(environment), target_(target), writer_(*target.table, environment.context) {}

    Environment& environment_;
    Source& target_;
    ColumnWriter writer_;
    std::vector<One> all_;
    schema::ColumnList timestamps_; ///< Those with ON UPDATE that are not set.
};

} // namespace fernbench::mysql
