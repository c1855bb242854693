// The situations that an error can name, so that no caller has to read its message.
#pragma once

namespace fernbench {

/// What happened, for a caller that acts on more than the code. Later versions may add kinds.
enum class ErrorKind {
    Other, ///< The code says all that is known.
    NoSuchFunction,
    ServerLost,  ///< It has died, hangs or cannot be reached.
    LoginFailed, ///< The user's name or password was refused.

    // Names.
    NoSuchStore,
    NoSuchTree,
    NoSuchTable,
    NoSuchColumn,
    NoSuchIndex,
    AmbiguousColumn,
    TreeExists,
    TableExists,
    ColumnExists,
    IndexExists,

    // Values.
    NullNotAllowed,
    WrongType,       ///< It is no value of the column's type, or no valid text for one.
    OutOfRange,      ///< A number or a date.
    Inexact,         ///< Storing it would lose digits, or a time of day.
    StringTooLong,   ///< For its column.
    WrongValueCount, ///< Of a row, or of a bound on a key.
    KeyTooLarge,     ///< A key, or the definition of one.
    ValueTooLarge,   ///< A row, a tree's value or a value in SQL.
    CommitTooLarge,

    // Definitions.
    BadName,
    BadType, ///< A length, a scale or a list of values that the type cannot have.
    BadDefault,
    BadKey, ///< Columns or prefixes that cannot form a key, or a second primary key.
    BadAutoIncrement,
    BadTable, ///< Too few or too many columns or indexes, or what SQL cannot state.

    // Statements.
    Syntax,
    EmptyStatement,
    WrongArgumentCount,
    NotSupported, ///< Valid SQL that the engine does not take.
    BadStatement, ///< Any other fault that SQLite finds in it.

    // Calls.
    BadOption,
    Misuse,       ///< The call breaks the contract in its header.
    NoPrimaryKey, ///< The call finds a row by one, and the table has none.
    NotEmpty,     ///< A bulk load needs an empty table or tree.
    NotADatabase, ///< The store holds plain trees, not tables.

    // Transactions.
    Deadlock,      ///< A cycle of waits for locks.
    WriteConflict, ///< Another writer has changed the row since the statement's snapshot.
    TransactionEnded,
    NotInSnapshot, ///< The table or index was made after the snapshot, or dropped before it.
    TreeHeld,      ///< By a draft or a loader.

    // Storage.
    DiskFull,       ///< Or a quota is used up.
    EarlierFailure, ///< Writes are refused for good. The other fields are the first failure's.
    NewerFormat,

    // Databases.
    NoSuchDatabase,
    DatabaseExists,
};

} // namespace fernbench
