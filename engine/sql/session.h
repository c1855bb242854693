// SQL on a database's tables. SQLite plans and runs each statement, and reaches the tables as
// virtual ones. docs/sql.md says how each type appears.
#pragma once

#include "engine/table/database.h"

namespace fernbench::sql {

struct Blob {
    std::string bytes;
    bool operator==(const Blob&) const = default;
};

/// A value of a result, in SQLite's types.
using Cell = std::variant<schema::Null, std::int64_t, double, std::string, Blob>;

/// Gets a statement's result as it comes. An error that it returns ends the statement.
struct Receiver {
    /// Once, before any row, and only if the statement has a result.
    std::function<Status(const std::vector<std::string>& names)> columns;
    std::function<Status(const std::vector<Cell>& cells)> row;
    /// Asked now and then. True ends the statement with `Cancelled`.
    std::function<bool()> isCancelled;
};

/// What a statement that writes locks.
enum class Locking {
    /// Its table, so that all it reads of that stays true until it commits.
    Table,
    /// The rows that it changes, so that other writers go on beside it. If one of those has changed
    /// since its snapshot, it starts again with the table locked.
    Rows,
};

/// One thread at a time may use a session, and a database may have any number.
class Session {
public:
    explicit Session(table::Database& database, Locking locking = Locking::Table);
    ~Session();

    /// Runs one SELECT, INSERT, UPDATE or DELETE, and returns the number of rows that it changed.
    /// It reads one snapshot. One that writes is a transaction of its own, of any size.
    Result<std::uint64_t> execute(std::string_view statement, const Receiver& receiver = {});
    /// The same, with the whole result in memory.
    Result<std::vector<std::vector<Cell>>> query(std::string_view statement);

private:
    class Connection;

    table::Database& database_;
    Locking locking_;
    std::unique_ptr<Connection> connection_; ///< Made anew when a definition has changed.
};

} // namespace fernbench::sql
