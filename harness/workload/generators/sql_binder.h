// Draws the values for the statements that a profile gives in MySQL's dialect.
#pragma once

#include "harness/workload/generators/row_maker.h"

namespace fernbench::workload {

struct BoundStatement {
    /// It lies in the workload's profile, so its address can stand for its prepared form. It is
    /// never a ROLLBACK.
    const OwnStatement* statement = nullptr;
    /// One for each `?`: NULL, an integer that fits 64 bits (unsigned if it is above the signed
    /// ones), a finite double, or a string, which need not be UTF-8.
    std::vector<schema::Value> values;
};

/// Any thread may use it. Each call needs the profile that it was compiled from, or a copy.
class SqlBinder {
public:
    /// Refuses unknown and unused names. It also draws each operation once, so that most mistakes
    /// show before a run starts.
    static Result<SqlBinder> compile(const Profile& profile, const RowMaker& rows);

    /// All that decides one transaction's values.
    struct Occasion {
        std::uint64_t rowSeed = 0; ///< That of the tables' rows.
        std::uint64_t salt = 0;    ///< The transaction's own.
        std::uint64_t row = 0;
    };
    /// Replaces `bound`. True if the transaction is then to be rolled back.
    Result<bool> bind(const Profile& profile, std::size_t operation, const Occasion& occasion,
                      std::vector<BoundStatement>& bound) const;
    BoundStatement bindCondition(const Profile& profile, std::size_t condition) const;

    /// The places of the profile's tables that an operation inserts into.
    const std::vector<std::size_t>& tablesAddedTo(std::size_t operation) const;

private:
    struct Compiled;
    class Compiler;

    std::vector<std::shared_ptr<const Compiled>> operations_;
    std::vector<std::vector<schema::Value>> conditionValues_;
};

} // namespace fernbench::workload
