// The tables that a script has made so far, in all of its databases.

#pragma once

#include "engine/schema/dump.h"
#include "engine/schema/inner/schema_text.h"
#include "engine/schema/inner/table_draft.h"

#include <list>

namespace fernbench::schema {

struct ScriptTable {
    std::string database;
    bool isTemporary = false;
    TableDraft draft;
    /// Set if its definition could not be read. It can still be renamed and dropped.
    std::optional<Error> fault;
};

class ScriptTables {
public:
    void use(std::string database) { database_ = std::move(database); }

    /// As a server on Linux finds it; null if there is none. A temporary table hides another.
    ScriptTable* find(const TableName& name);
    /// Where a statement would fail without it, a name in another letter case will do.
    Result<ScriptTable*> require(const TableName& name);

    ScriptTable& add(const TableName& name, bool isTemporary, int line);
    /// Fails once all copies together are too large.
    Result<TableDraft> copyOf(const TableDraft& model);
    Status rename(ScriptTable& table, const TableName& name);
    void drop(const ScriptTable& table);
    void dropDatabase(const std::string& database);

    /// The final tables, with names that differ. `fault` is the error if there are none.
    Result<Dump> finish(Notices& notices, std::optional<Error> fault);

private:
    using Place = std::list<ScriptTable>::iterator;

    ScriptTable* find(const TableName& name, bool ignoresCase);
    /// Takes it out of `byName_`.
    Place unlist(const ScriptTable& table);
    void leaveOutServersOwn(Notices& notices);
    Status tellApart(Notices& notices);

    std::list<ScriptTable> tables_;
    /// By their names in lower case.
    std::multimap<std::string, Place> byName_;
    std::string database_;
    std::size_t copiedBytes_ = 0;
    bool hasDropped_ = false;
};

} // namespace fernbench::schema
