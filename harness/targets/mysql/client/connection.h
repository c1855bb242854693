// A connection through MySQL Connector/C++. The library's types and exceptions end here.
#pragma once

#include "engine/schema/value.h"
#include "harness/targets/api/server_address.h"

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <span>

namespace fernbench::targets {

/// One thread at a time may use it.
class Connection {
public:
    /// The values as the server writes them; empty for NULL.
    using TextRow = std::vector<std::optional<std::string>>;
    using TextVisitor = std::function<Result<bool>(const TextRow&)>;
    using NameVisitor = std::function<void(const std::vector<std::string>&)>;

    struct Parameter {
        const schema::ColumnType* type;
        const schema::Value* value;
    };
    enum class StatementId : std::size_t {};
    /// Whether `change` also counts the rows that a statement left as they were.
    enum class Counting : std::uint8_t { Found, Changed };

    /// The session is strict, speaks utf8mb4, keeps time in UTC, and never sends a local file.
    /// On a user's server it is also rid of the global settings that would change its work.
    /// With a `patience`, an answer that takes longer is a lost connection.
    static Result<Connection> open(const ServerAddress& address, std::chrono::seconds patience = {},
                                   Counting counting = Counting::Found);
    Connection(Connection&&) noexcept;
    Connection& operator=(Connection&&) noexcept;
    ~Connection();

    Status execute(const std::string& sql);
    Result<std::vector<TextRow>> query(const std::string& sql);
    /// For a result of any size. It goes on until `visit` returns false. Gives the columns' names.
    Result<std::vector<std::string>> stream(const std::string& sql, const TextVisitor& visit);
    /// Any statement. A result is streamed, after its columns' names unless `takeNames` is null.
    /// Without a result, it gives what `change` does.
    Result<std::optional<std::uint64_t>> run(std::string_view sql, const NameVisitor& takeNames,
                                             const TextVisitor& visit);
    /// Returns the number of rows that the statement found to change.
    Result<std::uint64_t> change(const std::string& sql);
    Result<StatementId> prepare(const std::string& sql);
    /// Returns the number of rows in its result, all of which are received. As in sysbench, they
    /// are not decoded, which would count the library's time against the server. Counting rows
    /// with MySQL's JSON takes another round trip; unless `mustCount`, they count as none.
    Result<std::uint64_t> execute(StatementId statement, std::span<const Parameter> parameters,
                                  bool mustCount = true);
    /// Frees it. Its id may then be given to another.
    void forget(StatementId statement);

    /// Empty if it is not encrypted.
    Result<std::string> cipher();

private:
    struct State;
    explicit Connection(std::unique_ptr<State> state);

    std::unique_ptr<State> state_;
};

// What a server's error means, by its number.

/// The refusal of a table's definition, by the server or by an engine.
bool isRefusedDefinition(const Error& error);
bool isRowTooLarge(const Error& error);
/// The account lacks a privilege.
bool isForbidden(const Error& error);

} // namespace fernbench::targets
