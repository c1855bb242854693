// The names that an expression can see, with their types.
#pragma once

#include "engine/sql/inner/syntax.h"

#include <optional>
#include <string>
#include <vector>

namespace fernbench::sql {

/// A column of a table or of a result.
struct Field {
    std::string name;
    Type type;
    /// The name or alias of its table.
    std::string table;
    /// A USING has joined it to an earlier one, which stands for both.
    bool isJoined = false;
    /// What computes it, in a Select that names it.
    const Node* item = nullptr;
    /// Its USING has become an ON, so SQLite would find its bare name ambiguous.
    bool needsTable = false;

    /// In quotes, and after its table if that has a name.
    std::string fullName() const;
};

using Fields = std::vector<Field>;

/// A table of a WITH. It is translated when it is first used.
struct CommonTable {
    Node* definition = nullptr;
    std::optional<Fields> fields;
    bool isOpen = false;      ///< It is being translated.
    bool isRecursive = false; ///< It was used meanwhile.
};

struct Scope {
    Scope* outer = nullptr;
    std::vector<CommonTable> commonTables;
    Fields columns;
    /// A Select's results, which its later clauses can use by their aliases.
    Fields results;
    bool areResultsUsed = false;

    /// The column that a Name means, here or further out. Null if there is none.
    const Field* resolve(const Node& name);
};

/// Null if none has that name, in any case.
const Field* findField(const Fields& fields, std::string_view name, std::string_view table = {});

/// A Name that stands for it.
Node columnNode(const Field& field);
/// With the names that SQLite gives the columns of a subquery. `names` may be null.
Fields asTable(Fields fields, const Node* names);

} // namespace fernbench::sql
