// A table as a server would hold it part-way through a script, and what one statement does to it.

#pragma once

#include "engine/schema/inner/notices.h"
#include "engine/schema/table_schema.h"
#include "engine/schema/traits.h"

namespace fernbench::schema {

/// What follows DEFAULT or ON UPDATE.
struct WrittenValue {
    enum class Form { NullWord, Text, Number, Hexadecimal, Bits, Now };

    Form form = Form::NullWord;
    /// The digits of a Hexadecimal or of Bits, and what a Now has in brackets.
    std::string text;
};

struct ColumnDraft {
    Column column;
    int line = 0;
    bool hasOwnCharacterSet = false;
    bool isBit = false;
    std::vector<Loss> losses;
    /// Apart from the others, since `ALTER COLUMN` replaces only the default.
    std::optional<Loss> lostDefault;

    // Only for a server, which settles the last two.
    ColumnTraits traits;
    std::optional<WrittenValue> writtenDefault;
    std::optional<WrittenValue> writtenOnUpdate;

    /// What the character set `binary` does to a text.
    void makeBinary();
};

struct KeyPart {
    std::string column;
    std::uint32_t prefix = 0;
};

struct KeyDraft {
    enum class Kind {
        Primary,
        Secondary,
        /// A foreign key's index, which gives way to any other that starts with its columns.
        Implied,
        /// It only takes up its name, as a `FULLTEXT` key does.
        LeftOut,
    };

    Kind kind = Kind::Secondary;
    std::string name;
    std::vector<KeyPart> parts;
    bool isUnique = false;
    bool isClustering = false;
    int line = 0;
    std::vector<Loss> losses;
};

/// A foreign key or a check.
struct ConstraintDraft {
    std::string name;
    Loss loss;
    bool isForeignKey = false;
};

struct TableOption {
    std::string name; ///< In lower case.
    std::optional<Token> value;
};

/// The clauses of one statement. Those that drop or change a thing use its name from before.
struct Alteration {
    struct ColumnClause {
        /// Empty for a new column.
        std::string formerName;
        ColumnDraft draft;
        bool isFirst = false;
        std::string after;
    };

    std::vector<ColumnClause> columns;
    std::vector<KeyDraft> keys;
    std::vector<ConstraintDraft> constraints;
    std::vector<std::string> droppedColumns;
    std::vector<std::string> droppedKeys;
    std::vector<std::string> droppedConstraints;
    std::vector<std::pair<std::string, std::string>> renamedKeys;
    std::optional<bool> isBinary;
    /// The line of `PARTITION BY`, or zero for `REMOVE PARTITIONING`.
    std::optional<int> partitionLine;
    /// Only for a server. Character sets and collations are not among them.
    std::vector<TableOption> options;
};

/// Of columns, and of keys. It is far above a final table's limits, and bounds a statement's work.
constexpr std::size_t draftPartLimit = 4096;
constexpr std::string_view primaryKeyName = "PRIMARY";

struct TableDraft {
    std::string name;
    int line = 0;
    std::vector<ColumnDraft> columns;
    /// Each has a name.
    std::vector<KeyDraft> keys;
    std::vector<ConstraintDraft> constraints;
    /// Its default character set is `binary`.
    bool isBinary = false;
    int partitionLine = 0;

    /// Null if there is none.
    const ColumnDraft* column(std::string_view columnName) const;
    const KeyDraft* key(std::string_view keyName) const;
    /// The error suggests a name that exists.
    Result<std::size_t> placeOf(std::string_view columnName) const;

    /// As in a server, a statement has all of its effects or none. An error starts with its line.
    Result<TableDraft> altered(const Alteration& alteration, int statementLine) const;
};

} // namespace fernbench::schema
