// Reads what follows a table's name in `CREATE TABLE` and in `ALTER TABLE`.

#pragma once

#include "engine/schema/inner/key_reader.h"

namespace fernbench::schema {

class AlterationReader {
public:
    /// `table` is as it was before the statement. It settles each `IF EXISTS`.
    AlterationReader(SchemaText& in, const TableDraft& table) : in_(in), table_(table) {}

    /// The definitions in brackets, and the options after them.
    Status readCreation();
    Status readClauses();
    /// For a server: options up to the end of the statement.
    Status readOptions();

    const Alteration& alteration() const { return alteration_; }
    const std::optional<TableName>& newName() const { return newName_; }

private:
    Status readDefinitions(bool isOnlyIfNew);
    Status readDefinition(bool isOnlyIfNew);
    void addKey(KeyDefinition read);
    /// `formerName` is empty for a new column, and absent where that is the column's own name.
    Status readColumnClause(const std::optional<std::string>& formerName, bool isOptional);
    Result<ColumnDraft*> changedColumn(const std::string& name);
    Status readDrop();
    Status readRename();
    Status readAlterColumn();
    Status readClause();
    void readOption();
    Status readServersOption();

    SchemaText& in_;
    const TableDraft& table_;
    Alteration alteration_;
    std::optional<TableName> newName_;
};

} // namespace fernbench::schema
