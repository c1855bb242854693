// The socket's file, the limits, and clients that misbehave.
#include "engine/mysql/syntax/parser.h"
#include "tests/mysql/wire/raw_client.h"

#include <sys/resource.h>
#include <sys/stat.h>

#include <filesystem>
#include <thread>

namespace fernbench::test {
namespace {

namespace fs = std::filesystem;

using WireLimits = ServerTest;

TEST_F(WireLimits, TheSocketIsItsOwnersAloneWhateverTheUmaskAndGoesWithTheServer) {
    const TempFolder folder;
    for (const mode_t mask : {0, 0777}) {
        const mode_t before = ::umask(mask);
        auto second = mysql::Server::start(*instance, {folder / "second"});
        ::umask(before);
        EXPECT_EQ(fs::status(folder / "second").permissions(),
                  fs::perms::owner_read | fs::perms::owner_write);
        must(std::move(second)).reset();
        EXPECT_TRUE(fs::is_empty(folder.path()));
    }
}

TEST_F(WireLimits, OnlyASocketThatNobodyListensOnIsReplaced) {
    const auto startAt = [&](const std::string& path) {
        return errorOf(mysql::Server::start(*instance, {path}));
    };
    EXPECT_THAT(startAt(options.socketPath), HasSubstr("another server is listening"));
    EXPECT_EQ(client().valueOf("SELECT 1"), "1");
    EXPECT_THAT(startAt(scratch.write("notes", "mine")), HasSubstr("is no socket"));
    EXPECT_EQ(contentsOf(scratch / "notes"), "mine");
    EXPECT_THAT(startAt(scratch / std::string(108, 'x')), HasSubstr("107 bytes"));
    EXPECT_THAT(startAt(scratch / "none/socket"), HasSubstr("No such file"));
    EXPECT_THAT(errorOf(mysql::Server::start(*instance, {scratch / "other", 3306})),
                HasSubstr("needs a password"));

    fs::rename(options.socketPath, scratch / "stale");
    server.reset();
    options.socketPath = scratch / "stale";
    server = must(mysql::Server::start(*instance, options));
    EXPECT_EQ(client().valueOf("SELECT 1"), "1");
}

TEST_F(WireLimits, APacketPastTheLimitGetsItsErrorAndEndsTheConnection) {
    RawClient anna = client();
    EXPECT_EQ(anna.ask(Command::Ping, std::string(mysql::packetLimitBytes - 1, 'x')).error, 0);
    EXPECT_EQ(anna.ask(Command::Ping, std::string(mysql::packetLimitBytes + mebibyte, 'x')).error,
              1153);
    EXPECT_FALSE(anna.receivePacket());
    EXPECT_EQ(counter("Aborted_clients"), 1);
}

TEST_F(WireLimits, ABadLoginIsRefusedWithItsCause) {
    const auto answerTo = [&](const std::string& bytes) {
        RawClient stranger(options.socketPath);
        stranger.receivePacket();
        stranger.sendBytes(bytes);
        const Reply reply = stranger.receive();
        EXPECT_FALSE(stranger.receivePacket());
        return fmt::format("{}{}", reply.error, reply.message);
    };
    const std::uint32_t modern = capability::protocol41 | capability::secureConnection;
    EXPECT_THAT(answerTo("\xff\xff\xff\1"), HasSubstr("1153#08S01"));
    EXPECT_THAT(answerTo("GET / HTTP/1.1\r\n\r\n"), HasSubstr("1156#08S01"));
    EXPECT_THAT(answerTo("\4\0\0\1"s + packed(0)), HasSubstr("4.1 or later"));
    EXPECT_THAT(answerTo("\4\0\0\1"s + packed(modern)), HasSubstr("ends too soon"));
    EXPECT_THAT(answerTo("\x20\0\0\1"s + packed(modern | capability::tls) + std::string(28, 0)),
                HasSubstr("no TLS"));
    EXPECT_EQ(counter("Aborted_connects"), 5);
}

TEST_F(WireLimits, AClientThatDoesNotLogInIsDropped) {
    options = {.socketPath = scratch / "hasty", .handshakeTime = 1ms};
    server = must(mysql::Server::start(*instance, options));
    RawClient silent(options.socketPath);
    silent.receivePacket();
    EXPECT_FALSE(silent.receivePacket());
}

TEST_F(WireLimits, ASilentClientIsDroppedAfterItsTimeOut) {
    RawClient idle = client();
    RawClient halfway = client();
    idle.query("SET wait_timeout = 1");
    halfway.query("SET net_read_timeout = 1");
    halfway.sendBytes("\x09\0\0\0\3SEL"s);
    EXPECT_FALSE(idle.receivePacket());
    EXPECT_FALSE(halfway.receivePacket());
}

TEST_F(WireLimits, AConnectionPastTheLimitIsTurnedAwayUntilAnotherEnds) {
    rlimit files{};
    ::getrlimit(RLIMIT_NOFILE, &files);
    files.rlim_cur = files.rlim_max; // Both ends of each connection are in this process.
    ::setrlimit(RLIMIT_NOFILE, &files);
    std::vector<RawClient> clients;
    while (clients.size() < mysql::connectionLimit) {
        clients.push_back(client());
    }
    EXPECT_EQ(RawClient(options.socketPath).logIn().error, 1040);
    EXPECT_EQ(clients.back().ask(Command::Quit).error, -1);
    EXPECT_EQ(client().valueOf("SELECT 1"), "1");
}

TEST_F(WireLimits, TheDeepestStatementsFitTheStack) {
    RawClient anna = client();
    for (const auto& [before, after] :
         {std::pair("ABS(", ")"), {"(SELECT ", ")"}, {"(SELECT a FROM (SELECT ", " a) t)"}}) {
        const auto nested = [&, opening = before, closing = after](int depth) {
            std::string text = "7";
            for (int i = 0; i < depth; ++i) {
                text.insert(0, opening).append(closing);
            }
            return "SELECT " + text + " AS a";
        };
        int depth = mysql::syntax::nestingLimit + 1;
        while (anna.query(nested(depth)).error == 1473) {
            --depth;
        }
        EXPECT_LE(depth, mysql::syntax::nestingLimit);
        EXPECT_EQ(anna.valueOf(nested(depth)), "7");
    }
}

/// Anna has changed a row in a transaction that is still open.
class WireConcurrency : public ServerTest {
protected:
    WireConcurrency() {
        run("CREATE TABLE t (id INT PRIMARY KEY, n INT); INSERT INTO t VALUES (1, 0), (2, 0)");
        anna.query("BEGIN");
        EXPECT_EQ(anna.query("UPDATE t SET n = 100 WHERE id = 1").affectedRows, 1);
    }

    void expectHerRowToBecomeFreeAndUnchanged() const {
        run("SET innodb_lock_wait_timeout = 30; UPDATE t SET n = n + 1 WHERE id = 1");
        EXPECT_THAT(rows("SELECT n FROM t WHERE id = 1"), ElementsAre("1"));
    }

    static constexpr auto longResult = "SELECT REPEAT('x', 2000000) FROM t, t AS u";
    RawClient anna = client();
};

TEST_F(WireConcurrency, AnIdleClientThatVanishesLosesItsTransaction) {
    anna.vanish();
    expectHerRowToBecomeFreeAndUnchanged();
    EXPECT_EQ(counter("Aborted_clients"), 1);
}

TEST_F(WireConcurrency, AClientThatVanishesInItsSleepLosesItsTransaction) {
    anna.send(Command::Query, "SELECT SLEEP(1000)");
    anna.send(Command::Query, "COMMIT");
    awaitStatementOf(anna);
    anna.vanish();
    expectHerRowToBecomeFreeAndUnchanged();
}

TEST_F(WireConcurrency, AClientThatVanishesWhileItWaitsForALockLosesItsTransaction) {
    RawClient ben = client();
    ben.query("BEGIN");
    ben.query("DELETE FROM t WHERE id = 2");
    anna.send(Command::Query, "DELETE FROM t WHERE id = 2");
    awaitStatementOf(anna);
    anna.vanish();
    expectHerRowToBecomeFreeAndUnchanged();
}

TEST_F(WireConcurrency, AClientThatStopsReadingIsDroppedOnceItHoldsAnotherUp) {
    anna.send(Command::Query, longResult);
    expectHerRowToBecomeFreeAndUnchanged();
    EXPECT_EQ(anna.receive().error, -1);
}

TEST_F(WireConcurrency, AClientThatStopsReadingIsDroppedAfterItsTimeOut) {
    anna.query("SET net_write_timeout = 1");
    anna.send(Command::Query, longResult);
    const TimePoint deadline = systemClock().now() + 30s;
    while (counter("Aborted_clients") == 0 && systemClock().now() < deadline) {
        std::this_thread::sleep_for(20ms);
    }
    EXPECT_EQ(anna.receive().error, -1);
}

TEST_F(WireConcurrency, AKilledQueryLeavesItsConnectionAndItsTransaction) {
    run("BEGIN; DELETE FROM t WHERE id = 2");
    anna.send(Command::Query, "DELETE FROM t WHERE id = 2");
    awaitStatementOf(anna);
    run(fmt::format("KILL QUERY {}", anna.id()));
    EXPECT_EQ(anna.receive().error, 1317);
    EXPECT_EQ(anna.valueOf("SELECT n FROM t WHERE id = 1"), "100");
}

TEST_F(WireConcurrency, StoppingTheServerEndsEveryClientWhateverItIsDoing) {
    RawClient sleeper = client();
    RawClient stalled = client();
    const RawClient silent(options.socketPath);
    sleeper.send(Command::Query, "SELECT SLEEP(1000)");
    stalled.send(Command::Query, longResult);
    awaitStatementOf(sleeper);
    awaitStatementOf(stalled);
    server.reset();
    EXPECT_EQ(sleeper.receive().error, -1);
    EXPECT_EQ(counter("Threads_connected"), 1);
    expectHerRowToBecomeFreeAndUnchanged();
}

} // namespace
} // namespace fernbench::test
