// Gathers a table's columns and keys, which later statements may add to.

#pragma once

#include "engine/schema/inner/schema_text.h"
#include "engine/schema/table_schema.h"

namespace fernbench::schema {

class TableReader {
public:
    TableReader(SchemaText& in, std::string name)
        : in_(in), table_{std::move(name)}, line_(in.line()) {}

    const std::string& name() const { return table_.name; }

    /// A column, a key or a constraint.
    Status readDefinition();
    /// A column that is there already, as `ALTER TABLE ... MODIFY` gives it.
    Status readChangedColumn();
    /// Starts at the key's columns.
    Status readIndexColumns(Index index);

    /// An error starts with its line.
    Result<TableSchema> finish() &&;

private:
    struct Key {
        Index index;
        std::vector<std::string> columns;
        int line = 0;
    };

    bool atClustering() const;
    void skipKeyOptions();
    /// It has no columns if it had to be left out.
    Result<Key> readKey(Index index);
    Status readIndex(std::string name);
    Status setPrimaryKey(Key key);
    Status addPrimaryKey();

    SchemaText& in_;
    TableSchema table_;
    int line_;
    Key primaryKey_;
    std::vector<Key> indexes_;
};

} // namespace fernbench::schema
