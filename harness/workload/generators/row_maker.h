// Makes the rows of a profile's tables from their generators.
#pragma once

#include "harness/workload/generators/expression.h"
#include "harness/workload/profile.h"

#include <memory>

namespace fernbench::workload {

/// What a profile's parameter with this value is in a generator: a count, an expression, or a text.
Expression expressionOfParameter(const std::string& text);

/// Any thread may use it.
class RowMaker {
public:
    /// Also draws a row from each generator, so that most mistakes show before a run starts.
    static Result<RowMaker> compile(const Profile& profile);

    /// The value conforms to its column.
    Status make(std::size_t table, std::size_t column, std::uint64_t seed, std::uint64_t row,
                schema::Value& value) const;

private:
    struct Generator {
        Expression expression;
        std::uint64_t salt = 0;
        schema::Column column;
        std::string place;
        Expression reference; ///< For the generators of other columns.
        /// The range of an exact type.
        Int128 least = 0;
        Int128 most = -1;

        Status make(Draw& draw, schema::Value& value) const;
    };
    class Compiler;

    std::vector<std::vector<std::shared_ptr<const Generator>>> generators_;
};

} // namespace fernbench::workload
