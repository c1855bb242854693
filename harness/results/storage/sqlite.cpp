#include "harness/results/storage/sqlite.h"

#include <sqlite3.h>

namespace fernbench::results {

void Sqlite::Closer::operator()(sqlite3* connection) const {
    sqlite3_close(connection);
}

std::int64_t Sqlite::Row::integer(int column) const {
    return sqlite3_column_int64(statement_, column);
}

std::string_view Sqlite::Row::bytes(int column) const {
    return {static_cast<const char*>(sqlite3_column_blob(statement_, column)),
            static_cast<std::size_t>(sqlite3_column_bytes(statement_, column))};
}

Failure Sqlite::failure() const {
    const int code = sqlite3_errcode(connection_.get());
    const bool damaged = code == SQLITE_CORRUPT || code == SQLITE_NOTADB;
    return fail(damaged ? ErrorCode::Damaged : ErrorCode::Io, "{}",
                sqlite3_errmsg(connection_.get()));
}

Result<Sqlite> Sqlite::open(const std::string& path) {
    sqlite3* connection = nullptr;
    const int code = sqlite3_open(path.c_str(), &connection);
    Sqlite database;
    database.connection_.reset(connection);
    if (code != SQLITE_OK) {
        return database.failure();
    }
    sqlite3_busy_timeout(connection, 10'000);
    return database;
}

Status Sqlite::run(std::string_view sql, std::initializer_list<Parameter> parameters,
                   const std::function<Status(const Row&)>& visit) {
    sqlite3_stmt* statement = nullptr;
    if (sqlite3_prepare_v2(connection_.get(), sql.data(), static_cast<int>(sql.size()), &statement,
                           nullptr) != SQLITE_OK) {
        return failure();
    }
    const std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)> owner(statement,
                                                                           sqlite3_finalize);
    int position = 0;
    for (const Parameter& parameter : parameters) {
        const auto* bytes = std::get_if<std::string_view>(&parameter);
        const int code =
            bytes != nullptr
                ? sqlite3_bind_blob64(statement, ++position, bytes->data(), bytes->size(), nullptr)
                : sqlite3_bind_int64(statement, ++position, std::get<std::int64_t>(parameter));
        if (code != SQLITE_OK) {
            return failure();
        }
    }
    for (int code = sqlite3_step(statement); code != SQLITE_DONE; code = sqlite3_step(statement)) {
        if (code != SQLITE_ROW) {
            return failure();
        }
        if (visit) {
            FB_TRY(visit(Row(statement)));
        }
    }
    return {};
}

Result<std::int64_t> Sqlite::integer(std::string_view sql) {
    std::int64_t number = 0;
    FB_TRY(run(sql, {}, [&](const Row& row) {
        number = row.integer(0);
        return Status();
    }));
    return number;
}

Status Sqlite::transaction(const std::function<Status()>& work) {
    FB_TRY(run("BEGIN IMMEDIATE"));
    Status outcome = work();
    if (outcome) {
        outcome = run("COMMIT");
    }
    if (!outcome) {
        static_cast<void>(run("ROLLBACK")); // The first error is the one to report.
    }
    return outcome;
}

} // namespace fernbench::results
