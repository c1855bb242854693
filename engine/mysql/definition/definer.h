// What the statements that define things share: their text, their session, and the change that they
// put together.
#pragma once

#include "engine/mysql/transaction/session_transaction.h"
#include "engine/mysql/values/result_set.h"
#include "engine/schema/inner/schema_text.h"
#include "engine/table/redefinition.h"

namespace fernbench::mysql {

/// One attempt at one statement. An error that `meansOvertaken` asks for another attempt.
struct Definer {
    /// The name as it was made, of a database whose tables may be changed. The session's if `name`
    /// is empty.
    Result<std::string> databaseFor(const std::string& name) const;
    /// Null if there is none.
    Result<TableInfoPtr> findIfAny(const schema::TableName& name) const;
    Result<TableInfoPtr> find(const schema::TableName& name) const;
    /// Error 1050 if there is such a table.
    Status needFreeName(const std::string& database, const std::string& name) const;
    /// Waits for the table's writers, and keeps them out until the statement ends.
    Status claim(const TableInfo& table);
    Status expectEnd();
    Status commit();
    /// Runs long work, which then ends when the statement is killed or out of time.
    Status watching(const std::function<Status(const Progress&)>& work) const;
    void note(Error error) const;

    schema::SchemaText& in;
    Catalog& catalog;
    SessionTransaction& transaction;
    Context& context;
    table::Redefinition redefinition{catalog.database()};
    /// Whether the statement has used the session's transaction, and has not yet ended that use.
    bool isLocking = false;
};

/// Another statement has changed what this one had looked up, or is changing it.
bool meansOvertaken(const Error& error);

/// `number` is for a name that is not merely too long.
Status checkName(std::string_view what, const std::string& name, Errno number);

// Each starts after the words that name it. `replaces` is for OR REPLACE.
Result<Outcome> createDatabase(Definer& definer);
Result<Outcome> alterDatabase(Definer& definer);
Result<Outcome> dropDatabase(Definer& definer);
Result<Outcome> createTable(Definer& definer, bool replaces);
Result<Outcome> dropTables(Definer& definer);
Result<Outcome> renameTables(Definer& definer);
Result<Outcome> truncateTable(Definer& definer);
Result<Outcome> alterTable(Definer& definer);
/// It starts after CREATE.
Result<Outcome> createIndex(Definer& definer, bool replaces);
Result<Outcome> dropIndex(Definer& definer);

} // namespace fernbench::mysql
