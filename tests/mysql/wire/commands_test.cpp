// The commands of the text protocol, packet by packet.
#include "tests/mysql/wire/raw_client.h"

namespace fernbench::test {
namespace {

namespace status = mysql::wire::status;

using WireCommands = ServerTest;

TEST_F(WireCommands, AChangeReportsItsRowsItsIdAndItsWarnings) {
    run("CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, n INT) AUTO_INCREMENT = 70000");
    RawClient anna = client();
    const Reply inserted = anna.query("INSERT INTO t (n) VALUES (1), (2)");
    EXPECT_EQ(inserted.affectedRows, 2);
    EXPECT_EQ(inserted.insertId, 70000);
    EXPECT_EQ(anna.query("INSERT IGNORE INTO t VALUES (70000, 3)").warnings, 1);
    const Reply updated = anna.query("UPDATE t SET n = 1");
    EXPECT_EQ(updated.affectedRows, 1);
    EXPECT_EQ(updated.message, "Rows matched: 2  Changed: 1  Warnings: 0");
    EXPECT_EQ(client({capability::foundRows}).query("UPDATE t SET n = 1").affectedRows, 2);

    const Reply refused = anna.query("INSERT INTO t VALUES (70000, 3)");
    EXPECT_EQ(refused.error, 1062);
    EXPECT_THAT(refused.message, testing::StartsWith("#23000Duplicate entry"));
}

TEST_F(WireCommands, TheStatusFollowsTheSession) {
    RawClient anna = client();
    EXPECT_EQ(anna.ask(Command::Ping).status, status::autocommit);
    EXPECT_EQ(anna.query("BEGIN").status, status::autocommit | status::inTransaction);
    EXPECT_EQ(anna.query("COMMIT").status, status::autocommit);
    anna.query("SET autocommit = 0, sql_mode = 'NO_BACKSLASH_ESCAPES'");
    EXPECT_EQ(anna.query("SELECT 1").status, status::noBackslashEscapes);
}

TEST_F(WireCommands, AResultEndsInEitherWay) {
    for (const std::uint32_t capabilities : {0U, capability::deprecateEof}) {
        const Reply reply = client({capabilities}).query("SELECT 'a', NULL, 1.50, 1 / 0");
        EXPECT_THAT(reply.rows, ElementsAre(counted("a") + '\xfb' + counted("1.50") + '\xfb'));
        EXPECT_EQ(reply.warnings, 1);
        EXPECT_EQ(reply.status, status::autocommit);
    }
}

TEST_F(WireCommands, AnErrorCanFollowRows) {
    run("CREATE TABLE t (id BIGINT PRIMARY KEY); INSERT INTO t VALUES (0), (1), (2)");
    RawClient anna = client();
    const Reply reply = anna.query("SELECT id * 9223372036854775807 FROM t");
    EXPECT_EQ(reply.rows.size(), 2);
    EXPECT_EQ(reply.error, 1690);
    EXPECT_EQ(anna.valueOf("SELECT 1"), "1");
}

TEST_F(WireCommands, SeveralStatementsRunOnlyIfAskedForAndStopAtAnError) {
    RawClient anna = client();
    EXPECT_EQ(anna.query("SELECT 1; SELECT 2").error, 1064);
    EXPECT_EQ(anna.ask(Command::SetOption, packed<std::uint16_t>(0)).error, 0);
    EXPECT_EQ(anna.query("SELECT 1; SET @a = 1; SELECT nothing; SET @a = 2").status,
              status::autocommit | status::moreResults);
    EXPECT_EQ(anna.receive().status, status::autocommit | status::moreResults);
    EXPECT_EQ(anna.receive().error, 1054);
    EXPECT_EQ(anna.valueOf("SELECT @a"), "1");
    EXPECT_EQ(client({capability::multiStatements}).query("SELECT 1; ").status, status::autocommit);
}

TEST_F(WireCommands, TheOddStatementsOfMysqlslapAndMysqldumpPass) {
    RawClient anna = client();
    EXPECT_EQ(anna.valueOf("SELECT 1\0"s), "1");
    const std::string extraction = "SELECT JSON_EXTRACT(";
    EXPECT_EQ(anna.query(extraction + "HISTOGRAM, '$.\"number-of-buckets-specified\"') "
                                      "FROM information_schema.COLUMN_STATISTICS")
                  .error,
              0);
    EXPECT_EQ(anna.query(extraction + "SCHEMA_NAME, '$') FROM information_schema.SCHEMATA").error,
              1235);
    EXPECT_EQ(anna.query(extraction + "'1', '$') LIMIT 0").error, 1235);
}

TEST_F(WireCommands, ColumnsAreDescribedAsDriversExpect) {
    run("CREATE TABLE t (id INT UNSIGNED AUTO_INCREMENT PRIMARY KEY, a TINYINT NOT NULL, "
        "b MEDIUMINT, c DECIMAL(10, 2), d FLOAT, e DATE, f DATETIME(3), g TIMESTAMP NULL, "
        "h ENUM('no', 'yes'), i CHAR(3), j VARCHAR(10), k TEXT, l VARBINARY(5), m BLOB, "
        "n YEAR, o TIME(1))");
    RawClient anna = client();
    Lines forms;
    for (const Reply::Column& column : anna.query("SELECT * FROM t").columns) {
        forms.push_back(column.form);
    }
    EXPECT_THAT(forms, ElementsAre("3 63 10 223 0", "1 63 4 1 0", "9 63 9 0 0", "246 63 12 0 2",
                                   "4 63 12 0 31", "10 63 10 80 0", "12 63 23 80 3",
                                   "7 63 19 480 0", "254 46 12 100 0", "254 46 12 0 0",
                                   "253 46 40 0 0", "252 46 262140 10 0", "253 63 5 80 0",
                                   "252 63 65535 90 0", "13 63 4 60 0", "11 63 12 80 1"));
    const Reply::Column named = anna.query("SELECT a AS x FROM t AS u").columns.at(0);
    EXPECT_EQ(named.name + " " + named.origin, "x main.u.t.a");
}

TEST_F(WireCommands, ALatin1ClientsTextIsConvertedBothWays) {
    run("CREATE TABLE t (`é` VARCHAR(9), b VARBINARY(9))");
    RawClient anna = client({.capabilities = capability::multiStatements, .collation = 8});
    anna.query("INSERT INTO t VALUES ('\xfc\x80\x81', x'fc'); SET NAMES utf8mb4; "
               "INSERT INTO t VALUES ('ü😀', x'80'); SET NAMES latin1; SELECT \xe9, b FROM t");
    for (int i = 0; i < 3; ++i) {
        EXPECT_EQ(anna.receive().error, 0);
    }
    const Reply reply = anna.receive();
    EXPECT_EQ(reply.columns.at(0).name, "\xe9");
    EXPECT_THAT(reply.rows, ElementsAre(counted("\xfc\x80\x81") + counted("\xfc"),
                                        counted("\xfc?") + counted("\x80")));
    EXPECT_THAT(rows("SELECT `é` FROM t"), ElementsAre("ü€\u0081", "ü😀"));
    EXPECT_EQ(anna.query("SELECT _binary'\xfc'").error, 1235);
}

TEST_F(WireCommands, ALoginNeedsAKnownCharacterSetAndDatabase) {
    EXPECT_EQ(RawClient(options.socketPath).logIn({.collation = 13}).error, 1235);
    RawClient lost(options.socketPath);
    EXPECT_EQ(lost.logIn({.database = "none"}).error, 1049);
    EXPECT_FALSE(lost.receivePacket());
    EXPECT_EQ(counter("Connections"), 3);

    RawClient anna = client({.database = ""});
    EXPECT_EQ(anna.valueOf("SELECT CONNECTION_ID()"), std::to_string(anna.id()));
    EXPECT_EQ(anna.ask(Command::UseDatabase, "none").error, 1049);
    EXPECT_EQ(anna.ask(Command::UseDatabase, "main").error, 0);
    EXPECT_EQ(anna.valueOf("SELECT CONCAT(USER(), ' ', DATABASE())"), "anna@localhost main");
}

TEST_F(WireCommands, AResetOrAnotherUserStartsAfresh) {
    run("CREATE TABLE t (id INT PRIMARY KEY)");
    RawClient anna = client();
    for (const auto& [command, arguments, who] :
         {std::tuple(Command::ResetConnection, ""s, "anna@localhost,main,0"),
          std::tuple(Command::ChangeUser, "ben\0\0\0\x2d\0"s, "ben@localhost,0")}) {
        const std::uint32_t statement = anna.prepare("SELECT 1");
        for (const char* text : {"SET @a = 1", "BEGIN", "INSERT INTO t VALUES (1)"}) {
            EXPECT_EQ(anna.query(text).error, 0);
        }
        EXPECT_EQ(anna.ask(command, arguments).status, status::autocommit);
        EXPECT_EQ(anna.valueOf("SELECT CONCAT_WS(',', USER(), DATABASE(), @a, COUNT(*)) "
                               "FROM main.t"),
                  who);
        EXPECT_EQ(anna.execute(statement).error, 1243);
    }
}

TEST_F(WireCommands, TheOldCommandsListFieldsTellStatisticsAndKill) {
    run("CREATE TABLE `a``b` (id INT PRIMARY KEY)");
    RawClient anna = client();
    anna.send(Command::ListFields, "a`b\0"s);
    EXPECT_THAT(anna.receivePacket().value(), HasSubstr(counted("id")));
    EXPECT_EQ(anna.receive().status, status::autocommit);
    EXPECT_EQ(anna.ask(Command::ListFields, "none\0"s).error, 1146);

    anna.send(Command::Statistics);
    EXPECT_THAT(anna.receivePacket().value(),
                testing::MatchesRegex("Uptime: [0-9]+  Threads: 2  Questions: [0-9]+"));

    RawClient victim = client();
    EXPECT_EQ(anna.ask(Command::Kill, packed(victim.id())).error, 0);
    EXPECT_FALSE(victim.receivePacket());
    EXPECT_EQ(anna.ask(Command::Kill, packed(999)).error, 1094);
    EXPECT_EQ(anna.ask(Command{0x12}).error, 1047);
}

TEST_F(WireCommands, PayloadsAroundAPacketsSizePassBothWays) {
    RawClient anna = client();
    const std::size_t full = mysql::wire::fullPacketBytes;
    const std::string frame = "SELECT '' AS a";
    // The statement fills a packet exactly; then the row does; then both need more.
    for (const std::size_t size : {full - frame.size() - 1, full - 4, full + 70000}) {
        std::string text(size, 'x');
        text.replace(size - 12, 12, "abcdefghijkl");
        const std::uint32_t statement = anna.prepare("SELECT ?");
        const Reply reply = size == full - frame.size() - 1
                                ? anna.query("SELECT '" + text + "' AS a")
                                : anna.execute(statement, "\0"s, "\xfe\0"s,
                                               counted(size < full ? text.erase(0, 2) : text));
        ASSERT_EQ(reply.rows.size(), 1) << reply.message;
        EXPECT_TRUE(reply.rows[0].ends_with(counted(text)));
    }
    EXPECT_GT(counter("Bytes_received"), 3 * full);
}

} // namespace
} // namespace fernbench::test
