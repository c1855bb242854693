// A thin owner of an SQLite connection, with errors as Results.
#pragma once

#include "engine/base/result.h"

#include <functional>
#include <memory>
#include <variant>

struct sqlite3;
struct sqlite3_stmt;

namespace fernbench::results {

class Sqlite {
public:
    /// Bytes are bound as a blob.
    using Parameter = std::variant<std::int64_t, std::string_view>;

    class Row {
    public:
        explicit Row(sqlite3_stmt* statement) : statement_(statement) {}
        std::int64_t integer(int column) const;
        std::string_view bytes(int column) const;

    private:
        sqlite3_stmt* statement_;
    };

    static Result<Sqlite> open(const std::string& path);

    /// Runs one statement, and passes each of its rows to `visit`.
    Status run(std::string_view sql, std::initializer_list<Parameter> parameters = {},
               const std::function<Status(const Row&)>& visit = {});
    /// The first column of a statement's last row.
    Result<std::int64_t> integer(std::string_view sql);
    /// Rolls back if `work` fails.
    Status transaction(const std::function<Status()>& work);

private:
    struct Closer {
        void operator()(sqlite3* connection) const;
    };
    Failure failure() const;

    std::unique_ptr<sqlite3, Closer> connection_;
};

} // namespace fernbench::results
