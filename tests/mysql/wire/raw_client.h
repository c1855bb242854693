// A client that sends the protocol's packets as a test spells them, and the base of such tests.
#pragma once

#include "engine/base/descriptor.h"
#include "engine/mysql/wire/protocol.h"
#include "engine/mysql/wire/server.h"
#include "tests/support/session_test.h"

namespace fernbench::test {

using mysql::wire::Command;
namespace capability = mysql::wire::capability;

struct Reply {
    struct Column {
        std::string name;
        std::string origin; ///< `database.alias.table.column`
        /// Its type, collation, length, flags in hexadecimal, and decimals.
        std::string form;
    };

    int error = 0;       ///< -1 if the connection has ended.
    std::string message; ///< An error's, with its SQLSTATE; or an OK's.
    std::uint64_t affectedRows = 0;
    std::uint64_t insertId = 0;
    std::uint16_t status = 0;
    std::uint16_t warnings = 0;
    std::vector<Column> columns;
    Lines rows; ///< Their payloads.
};

struct RawLogin {
    std::uint32_t capabilities = 0; ///< Beside those that every client has.
    std::uint8_t collation = 45;
    std::string database = "main";
};

/// The numbers' bytes, one after the other.
template <typename... Numbers>
std::string packed(Numbers... numbers) {
    std::string out;
    (appendFixed(out, numbers), ...);
    return out;
}
std::string counted(Bytes bytes);

class RawClient {
public:
    /// It reads nothing yet.
    explicit RawClient(const std::string& socketPath);

    Reply logIn(const RawLogin& login = {});
    std::uint32_t id() const { return id_; }

    void sendBytes(Bytes bytes) const;
    void sendPacket(Bytes payload);
    void send(Command command, Bytes arguments = {});
    /// Empty if the connection has ended.
    std::optional<std::string> receivePacket();
    Reply receive();

    Reply ask(Command command, Bytes arguments = {});
    Reply query(Bytes text) { return ask(Command::Query, text); }
    /// The one value of a result in text.
    std::string valueOf(Bytes text);
    /// Gives the statement's id.
    std::uint32_t prepare(Bytes text);
    /// `types` has two bytes for each parameter, or none to use the last ones again.
    Reply execute(std::uint32_t statement, Bytes nulls = {}, Bytes types = {}, Bytes values = {});

    void vanish() { socket_ = Descriptor(); }

private:
    bool receiveBytes(std::string& out, std::size_t size) const;
    std::vector<Reply::Column> receiveColumns(std::size_t count);
    bool usesEof() const { return (capabilities_ & capability::deprecateEof) == 0; }

    Descriptor socket_;
    std::uint8_t sequence_ = 0;
    std::uint32_t capabilities_ = 0;
    std::uint32_t id_ = 0;
};

class ServerTest : public SessionTest {
protected:
    ServerTest();

    RawClient client(const RawLogin& login = {}) const;
    /// A counter of SHOW GLOBAL STATUS.
    std::uint64_t counter(const std::string& name) const;
    /// Waits until that connection is running a statement.
    void awaitStatementOf(const RawClient& busy) const;

    mysql::ServerOptions options{.socketPath = scratch / "socket"};
    std::unique_ptr<mysql::Server> server;
};

} // namespace fernbench::test
