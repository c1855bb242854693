#include "engine/sql/inner/sqlite_error.h"

#include <array>
#include <cerrno>
#include <string>
#include <string_view>

namespace fernbench::sql {
namespace {

struct Wording {
    const char* pattern; ///< As for GLOB.
    ErrorKind kind;
};

// The first that matches counts. Those with a fixed start come first, since a message may end in
// the user's own words.
constexpr std::array wordings = std::to_array<Wording>({
    {"no such function: *", ErrorKind::NoSuchFunction},
    {"no such table: *", ErrorKind::NoSuchTable},
    {"no such column: *", ErrorKind::NoSuchColumn},
    {"no such index: *", ErrorKind::NoSuchIndex},
    {"ambiguous column name: *", ErrorKind::AmbiguousColumn},
    {"near \"*\": syntax error", ErrorKind::Syntax},
    {"unrecognized token: *", ErrorKind::Syntax},
    {"incomplete input", ErrorKind::Syntax},
    {"wrong number of arguments to function *", ErrorKind::WrongArgumentCount},
    {"integer overflow", ErrorKind::OutOfRange},
    {"UPSERT not implemented *", ErrorKind::NotSupported},
    {"all VALUES must have the same number of terms", ErrorKind::WrongValueCount},
    {"table * has no column named *", ErrorKind::NoSuchColumn},
    {"table * has * columns but * values were supplied", ErrorKind::WrongValueCount},
    {"[0-9]* values for * columns", ErrorKind::WrongValueCount},
    {"* RETURNING is not available on virtual tables", ErrorKind::NotSupported},
});

ErrorKind kindOfMessage(const std::string& message) {
    for (const auto& [pattern, kind] : wordings) {
        if (sqlite3_strglob(pattern, message.c_str()) == 0) {
            return kind;
        }
    }
    return ErrorKind::BadStatement;
}

} // namespace

Status sqliteFailure(sqlite3* connection, int code, const table::Database& database) {
    const std::string message = sqlite3_errmsg(connection);
    if (constexpr std::string_view unknown = "no such table: "; message.starts_with(unknown)) {
        FB_TRY(database.table(message.substr(unknown.size())));
    }
    if (message == "parser stack overflow") {
        return tooDeep();
    }
    switch (code) {
    case SQLITE_AUTH:
        return notAllowed();
    case SQLITE_INTERRUPT:
        return fail(ErrorCode::Cancelled, "it was cancelled");
    case SQLITE_IOERR:
    case SQLITE_FULL:
    case SQLITE_CANTOPEN:
        return failIo(code == SQLITE_FULL ? ENOSPC : sqlite3_system_errno(connection),
                      "SQLite's temporary file: {}", message);
    case SQLITE_TOOBIG:
        return invalid(ErrorKind::ValueTooLarge, "{}", message);
    case SQLITE_MISMATCH:
        return invalid(ErrorKind::WrongType, "{}", message);
    default:
        return invalid(kindOfMessage(message), "{}", message);
    }
}

Failure tooDeep() {
    return invalid(ErrorKind::BadStatement,
                   "the statement has too many brackets, calls or queries within each other");
}

Failure notAllowed() {
    return invalid(
        ErrorKind::NotSupported,
        "only SELECT, INSERT, UPDATE and DELETE on the store's tables can be run, each as a "
        "transaction of its own; SELECT * FROM fernbench_tables shows the definitions");
}

} // namespace fernbench::sql
