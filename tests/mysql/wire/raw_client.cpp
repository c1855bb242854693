#include "tests/mysql/wire/raw_client.h"

#include "engine/base/text.h"

#include <sys/socket.h>
#include <sys/un.h>

#include <thread>

namespace fernbench::test {
namespace {

using mysql::wire::fullPacketBytes;
using mysql::wire::takeCounted;

std::uint64_t takeCount(ByteReader& reader) {
    const auto first = reader.fixed<std::uint8_t>();
    std::uint64_t count = first < 0xfb ? first : 0;
    if (first > 0xfb) {
        reader.take(first == 0xfc ? 2 : (first == 0xfd ? 3 : 8))
            .copy(reinterpret_cast<char*>(&count), sizeof count);
    }
    return count;
}

/// Reads an OK, an EOF or an error.
void readEnding(const std::optional<std::string>& payload, Reply& reply) {
    if (!payload) {
        reply.error = -1;
        return;
    }
    ByteReader reader(*payload);
    const auto mark = reader.fixed<std::uint8_t>();
    if (mark == 0xff) {
        reply.error = reader.fixed<std::uint16_t>();
        reply.message = reader.rest();
    } else if (mark == 0xfe && payload->size() == 5) {
        reply.warnings = reader.fixed<std::uint16_t>();
        reply.status = reader.fixed<std::uint16_t>();
    } else {
        reply.affectedRows = takeCount(reader);
        reply.insertId = takeCount(reader);
        reply.status = reader.fixed<std::uint16_t>();
        reply.warnings = reader.fixed<std::uint16_t>();
        reply.message = reader.atEnd() ? "" : takeCounted(reader);
    }
}

bool endsRows(const std::optional<std::string>& payload) {
    return !payload || payload->starts_with('\xff') ||
           (payload->starts_with('\xfe') && payload->size() < fullPacketBytes);
}

} // namespace

std::string counted(Bytes bytes) {
    std::string out;
    mysql::wire::appendCounted(out, bytes);
    return out;
}

RawClient::RawClient(const std::string& socketPath)
    : socket_(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
    sockaddr_un address{.sun_family = AF_UNIX};
    socketPath.copy(address.sun_path, sizeof address.sun_path - 1);
    const timeval patience{.tv_sec = 120};
    ::setsockopt(socket_.number(), SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    if (::connect(socket_.number(), reinterpret_cast<sockaddr*>(&address), sizeof address) != 0) {
        throw std::runtime_error("cannot connect: " + systemMessage(errno));
    }
}

Reply RawClient::logIn(const RawLogin& login) {
    const std::optional<std::string> greeting = receivePacket();
    if (endsRows(greeting)) {
        Reply refusal;
        readEnding(greeting, refusal);
        return refusal;
    }
    ByteReader reader(*greeting);
    mysql::wire::takeTerminated(reader);
    id_ = reader.fixed<std::uint32_t>();
    capabilities_ = login.capabilities | capability::protocol41 | capability::secureConnection |
                    capability::connectWithDatabase;
    sendPacket(packed(capabilities_, 0, login.collation) + std::string(23, 0) + "anna\0\0"s +
               login.database + '\0');
    return receive();
}

void RawClient::sendBytes(Bytes bytes) const {
    ::send(socket_.number(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
}

void RawClient::sendPacket(Bytes payload) {
    for (std::size_t size = fullPacketBytes; size == fullPacketBytes; payload.remove_prefix(size)) {
        size = std::min(payload.size(), fullPacketBytes);
        sendBytes(packed(static_cast<std::uint32_t>(size) | std::uint32_t{sequence_++} << 24)
                      .append(payload, 0, size));
    }
}

void RawClient::send(Command command, Bytes arguments) {
    sequence_ = 0;
    sendPacket(packed(command).append(arguments));
}

bool RawClient::receiveBytes(std::string& out, std::size_t size) const {
    out.resize(out.size() + size);
    const ssize_t received =
        size == 0 ? 0 : ::recv(socket_.number(), &out[out.size() - size], size, MSG_WAITALL);
    if (received < 0 && errno == EAGAIN) {
        throw std::runtime_error("the server neither answered nor ended the connection");
    }
    return std::cmp_equal(received, size);
}

std::optional<std::string> RawClient::receivePacket() {
    std::string payload;
    for (std::size_t size = fullPacketBytes; size == fullPacketBytes;) {
        std::string header;
        if (!receiveBytes(header, 4)) {
            return std::nullopt;
        }
        size = ByteReader(header).fixed<std::uint32_t>() & fullPacketBytes;
        if (!receiveBytes(payload, size)) {
            return std::nullopt;
        }
        // A test that has sent bare bytes has not counted them.
        EXPECT_TRUE(static_cast<std::uint8_t>(header[3]) == sequence_ ||
                    payload.starts_with('\xff'));
        ++sequence_;
    }
    return payload;
}

std::vector<Reply::Column> RawClient::receiveColumns(std::size_t count) {
    std::vector<Reply::Column> columns;
    while (columns.size() < count) {
        const std::string payload = receivePacket().value();
        ByteReader reader(payload);
        Lines names(6);
        for (std::string& name : names) {
            name = takeCounted(reader);
        }
        ByteReader fixed(takeCounted(reader));
        const auto collation = fixed.fixed<std::uint16_t>();
        const auto length = fixed.fixed<std::uint32_t>();
        const auto type = fixed.fixed<std::uint8_t>();
        const auto flags = fixed.fixed<std::uint16_t>();
        columns.push_back({names[4], join({names[1], names[2], names[3], names[5]}, "."),
                           fmt::format("{} {} {} {:x} {}", type, collation, length, flags,
                                       fixed.fixed<std::uint8_t>())});
    }
    if (count > 0 && usesEof()) {
        EXPECT_TRUE(endsRows(receivePacket()));
    }
    return columns;
}

Reply RawClient::receive() {
    Reply reply;
    std::optional<std::string> payload = receivePacket();
    if (!endsRows(payload) && !payload->starts_with('\0')) {
        ByteReader reader(*payload);
        reply.columns = receiveColumns(takeCount(reader));
        while (!endsRows(payload = receivePacket())) {
            reply.rows.push_back(*payload);
        }
        EXPECT_TRUE(!payload || payload->starts_with('\xff') ||
                    (payload->size() == 5) == usesEof());
    }
    readEnding(payload, reply);
    return reply;
}

Reply RawClient::ask(Command command, Bytes arguments) {
    send(command, arguments);
    return receive();
}

std::string RawClient::valueOf(Bytes text) {
    const Reply reply = query(text);
    if (reply.rows.size() != 1) {
        return fmt::format("{} rows, error {} {}", reply.rows.size(), reply.error, reply.message);
    }
    ByteReader reader(reply.rows[0]);
    return std::string(takeCounted(reader));
}

std::uint32_t RawClient::prepare(Bytes text) {
    send(Command::Prepare, text);
    const std::string payload = receivePacket().value();
    ByteReader reader(payload);
    if (reader.fixed<char>() != 0) {
        throw std::runtime_error(payload.substr(3));
    }
    const auto statement = reader.fixed<std::uint32_t>();
    const auto columns = reader.fixed<std::uint16_t>();
    receiveColumns(reader.fixed<std::uint16_t>());
    receiveColumns(columns);
    return statement;
}

Reply RawClient::execute(std::uint32_t statement, Bytes nulls, Bytes types, Bytes values) {
    std::string arguments = packed(statement, '\0', 1);
    if (!nulls.empty()) {
        arguments.append(nulls).append(packed(!types.empty())).append(types).append(values);
    }
    return ask(Command::Execute, arguments);
}

ServerTest::ServerTest() {
    useThreads();
    server = must(mysql::Server::start(*instance, options));
}

RawClient ServerTest::client(const RawLogin& login) const {
    RawClient made(options.socketPath);
    if (const Reply reply = made.logIn(login); reply.error != 0) {
        throw std::runtime_error(reply.message);
    }
    return made;
}

std::uint64_t ServerTest::counter(const std::string& name) const {
    return std::stoull(split(rows("SHOW GLOBAL STATUS LIKE '" + name + "'").at(0), ' ').at(1));
}

void ServerTest::awaitStatementOf(const RawClient& busy) const {
    const std::string question = fmt::format(
        "SELECT id FROM information_schema.processlist WHERE id = {} AND info IS NOT NULL",
        busy.id());
    for (const TimePoint deadline = systemClock().now() + 2min; rows(question).empty();) {
        if (systemClock().now() > deadline) {
            throw std::runtime_error("the statement never started");
        }
        std::this_thread::sleep_for(1ms);
    }
}

} // namespace fernbench::test
