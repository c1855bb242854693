// Walks a statement's tree for `translate`.
#pragma once

#include "engine/sql/inner/conversions.h"
#include "engine/sql/inner/scope.h"
#include "engine/sql/inner/translation.h"

namespace fernbench::sql {

class Translator {
public:
    /// A recursive WITH is walked several times, so those within each other could take for ever.
    Translator(std::span<const table::TablePtr> tables, std::size_t statementBytes)
        : tables_(tables), stepsLeft_(100'000 + 20 * statementBytes) {}

    Status statement(Node& node, Translation& translation);

private:
    /// These bound the stack. SQLite lets an expression be 1,000 deep, but a WITH any length.
    static constexpr int deepest = 2000;
    static constexpr int queryDepth = 5;

    class Descent {
    public:
        Descent(int& depth, int levels) : depth_(depth), levels_(levels) { depth_ += levels_; }
        Descent(const Descent&) = delete;
        Descent& operator=(const Descent&) = delete;
        ~Descent() { depth_ -= levels_; }

    private:
        int& depth_;
        int levels_;
    };

    // In translation.cpp.
    Status takeStep();
    Status insert(Node& node, Scope& scope, Translation& translation);
    Status change(Node& node, Scope& scope);
    Status store(Node& values, const Node* names, const Node& table) const;
    Status expression(Node& node, Scope& scope);
    Status expressions(Node& node, Scope& scope);
    Status comparison(Node& node, Scope& scope);
    Status window(Node& node, Scope& scope);

    // In query_translation.cpp.
    /// `least` are types that the columns must at least have.
    Result<Fields> query(Node& node, Scope* outer, const Fields& least = {},
                         CommonTable* defined = nullptr);
    /// Without `isOrdered`, no ORDER BY after it can use its tables.
    Status member(Node& node, Scope& scope, bool isOrdered);
    Status select(Node& node, Scope& scope, bool isOrdered);
    Status clauses(Node& node, Scope& scope);
    Status terms(Node& node, Scope& scope);

    // In source_translation.cpp.
    Status from(Node& node, Scope& scope);
    Result<Fields> source(Node& node, Scope& scope);
    Result<Fields> namedTable(const Node& name, Scope& scope);
    Result<Fields> commonTable(CommonTable& table, Scope& scope);
    Status settle(CommonTable& table, const Node& original, Scope& scope, Fields& fields);
    /// Its position among `tables_`.
    std::optional<std::size_t> findTable(std::string_view name) const;
    /// Null unless the inner part of a Source names one of `tables_`.
    const schema::TableSchema* storedTable(const Node& name, Scope& scope) const;

    // In index_ends.cpp.
    /// Where a Select only asks for min() and max() of columns that indexes have in order, gives
    /// each call its one value from a query of its own. Its From is translated, and no more.
    Status readIndexEnds(Node& select, Scope& scope);

    std::span<const table::TablePtr> tables_;
    std::size_t stepsLeft_;
    int depth_ = 0;
};

/// The scope of a statement or a query, with the tables of its WITH.
Scope scopeOf(Node& node, Scope* outer);

/// The expressions through which each row of a Query, Select or Values can be converted. Any other
/// expression is one row.
std::vector<Operands> rowsOf(Node& node);

/// For columns that a statement compares without an expression that could be changed.
Status needComparable(const Field& a, const Field& b, std::string_view advice);

} // namespace fernbench::sql
