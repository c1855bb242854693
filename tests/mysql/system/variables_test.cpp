// System variables, through SET, `@@name` and SHOW VARIABLES.
#include "tests/support/session_test.h"

namespace fernbench::test {
namespace {

class SystemVariables : public SessionTest {
protected:
    static std::string valueIn(mysql::Session& other, const std::string& expression) {
        return must(answerOf(other, "SELECT " + expression)).rows.at(0);
    }
};

TEST_F(SystemVariables, WhatIsSetIsReadBackAndReachesTheSession) {
    run("SET SESSION unique_checks = OFF, @@div_precision_increment = 2, sql_select_limit = 7, "
        "innodb_lock_wait_timeout = 3, max_statement_time = 100.5, fernbench_blind_upserts = 'on', "
        "tx_isolation = 'read-committed', net_buffer_length = 1024");
    EXPECT_EQ(valueOf("@@unique_checks, 1 / 3, @@max_statement_time, @@transaction_isolation, "
                      "@@session.net_buffer_length + 1"),
              "0 0.33 100.5 READ-COMMITTED 1025");
    const mysql::Variables& variables = session->context().variables;
    EXPECT_TRUE(variables.blindUpserts);
    EXPECT_EQ(variables.selectLimit, 7U);
    EXPECT_EQ(variables.lockWait, std::chrono::seconds(3));
    EXPECT_THAT(
        rows("SHOW VARIABLES WHERE Variable_name IN ('UNIQUE_CHECKS', 'max_statement_time')"),
        ElementsAre("max_statement_time 100.500000", "unique_checks OFF"));
    EXPECT_THAT(rows("SHOW GLOBAL VARIABLES LIKE 'Unique\\_%'"), ElementsAre("unique_checks ON"));
}

TEST_F(SystemVariables, EachOneTakesItsOwnValueAndItsDefaultOrSaysWhyNot) {
    const Lines before = rows("SHOW VARIABLES WHERE Variable_name <> 'timestamp'");
    ASSERT_GT(before.size(), 100U);
    for (const std::string& line : before) {
        const std::string name = line.substr(0, line.find(' '));
        for (const char* form :
             {"SET {0} = @@{0}", "SET {0} = DEFAULT", "SET GLOBAL {0} = @@{0}"}) {
            EXPECT_THAT(errorNumber(fmt::format(fmt::runtime(form), name)),
                        testing::AnyOf(0, 1228, 1229, 1238))
                << name;
        }
    }
}

TEST_F(SystemVariables, ASetTimestampIsTheTimeOfStatementsAndDefaultsUntilItIsTakenBack) {
    run("CREATE TABLE seen (id INT PRIMARY KEY, n INT, made DATETIME(6) DEFAULT NOW(6), "
        "changed DATETIME NULL ON UPDATE CURRENT_TIMESTAMP)");
    run("SET timestamp = 1700000000.123456; INSERT INTO seen (id, n) VALUES (1, 1);"
        "SET timestamp = 1700000060; UPDATE seen SET n = 2");
    EXPECT_THAT(rows("SELECT made, changed FROM seen"),
                ElementsAre("2023-11-14 22:13:20.123456 2023-11-14 22:14:20"));
    EXPECT_EQ(valueOf("UNIX_TIMESTAMP(), SYSDATE() > NOW()"), "1700000060 1");
    run("SET timestamp = DEFAULT");
    EXPECT_EQ(valueOf("UNIX_TIMESTAMP() > 1700000060"), "1");
}

TEST_F(SystemVariables, ASetInsertIdNumbersTheRowsOfTheNextInsertOnly) {
    run("CREATE TABLE numbered (id INT AUTO_INCREMENT PRIMARY KEY, name CHAR(1) UNIQUE)");
    run("SET insert_id = 40; INSERT IGNORE INTO numbered (name) VALUES ('a'), ('a'), ('b')");
    EXPECT_EQ(valueOf("LAST_INSERT_ID(), @@insert_id"), "40 0");
    run("SET insert_id = 7; INSERT INTO numbered (name) VALUES ('c');"
        "INSERT INTO numbered (name) VALUES ('d')");
    EXPECT_THAT(rows("SELECT id, name FROM numbered ORDER BY id"),
                ElementsAre("7 c", "40 a", "41 b", "42 d"));
}

TEST_F(SystemVariables, AWrongSettingHasMysqlsNumberAndChangesNothing) {
    for (const auto& [setting, number] : std::vector<std::pair<std::string, int>>{
             {"no_such_thing = 1", 1193},
             {"version = '9'", 1238},
             {"GLOBAL fernbench_fanout = 4", 1238},
             {"fernbench_memory = 1", 1229},
             {"GLOBAL last_insert_id = 1", 1228},
             {"autocommit = 2", 1231},
             {"autocommit = NULL", 1231},
             {"autocommit = 0.5", 1232},
             {"wait_timeout = 'long'", 1232},
             {"sql_mode = 'SLOPPY'", 1231},
             {"transaction_isolation = 'SOME'", 1231},
             {"GLOBAL fernbench_memory = 1", 1231},
             {"transaction_isolation = 'SERIALIZABLE'", 1235},
             {"time_zone = '+01:00'", 1235},
             {"sql_mode = 'ANSI_QUOTES,ORACLE'", 1235},
             {"auto_increment_increment = 2", 1235},
             {"sql_safe_updates = 1", 1235},
             {"GLOBAL timestamp = 1000", 1228},
             {"NAMES koi8r", 1235},
         }) {
        EXPECT_EQ(errorNumber("SET unique_checks = 0, @@global.foreign_key_checks = 0, " + setting),
                  number)
            << setting;
    }
    EXPECT_EQ(valueOf("@@unique_checks, @@global.foreign_key_checks"), "1 1");
    EXPECT_EQ(errorNumber("SELECT @@no_such_thing"), 1193);
    EXPECT_EQ(errorNumber("SELECT @@session.version"), 1238);
    EXPECT_EQ(errorNumber("SELECT @@global.warning_count"), 1238);
}

TEST_F(SystemVariables, ANumberOutOfRangeIsBroughtIntoItWithAWarning) {
    EXPECT_THAT(rows("SET wait_timeout = -1; SHOW WARNINGS"),
                ElementsAre("Warning 1292 Truncated incorrect wait_timeout value: '-1'"));
    EXPECT_EQ(valueOf("@@wait_timeout"), "1");
}

TEST_F(SystemVariables, TheModeIsListedInOrderAndChangesHowStatementsAreRead) {
    EXPECT_EQ(valueOf("@@sql_mode"), "STRICT_TRANS_TABLES,ERROR_FOR_DIVISION_BY_ZERO");
    run("SET sql_mode = CONCAT(@@sql_mode, ',,ansi_quotes,Pipes_As_Concat')");
    EXPECT_EQ(valueOf("'a' || \"x\", @@sql_mode FROM (SELECT 'b' AS x) AS t"),
              "ab PIPES_AS_CONCAT,ANSI_QUOTES,STRICT_TRANS_TABLES,ERROR_FOR_DIVISION_BY_ZERO");
    run("SET sql_mode = ''");
    EXPECT_FALSE(session->context().variables.mode.isStrict);
    run("SET sql_mode = TRADITIONAL");
    EXPECT_EQ(session->context().variables.mode, mysql::SqlMode());
}

TEST_F(SystemVariables, AClientMayUseLatin1ButTextComparesInOneWayOnly) {
    run("SET NAMES latin1");
    EXPECT_EQ(session->context().variables.clientCharacters, mysql::CharacterSet::Latin1);
    EXPECT_EQ(valueOf("@@character_set_results, @@character_set_connection"), "latin1 utf8mb4");
    EXPECT_THAT(rows("SET NAMES utf8 COLLATE utf8_general_ci; SHOW WARNINGS"),
                ElementsAre(HasSubstr("not as utf8_general_ci")));
    run("SET character_set_results = NULL");
    EXPECT_EQ(valueOf("@@character_set_client, @@character_set_results, @@collation_connection"),
              "utf8mb3 NULL utf8mb4_nopad_bin");
    EXPECT_THAT(rows("SET NAMES utf8mb4 COLLATE utf8mb4_0900_bin; SHOW WARNINGS"), ElementsAre());
}

TEST_F(SystemVariables, AGlobalValueIsWhatNewSessionsStartWith) {
    run("SET GLOBAL sql_mode = 'ANSI_QUOTES', GLOBAL autocommit = 0");
    EXPECT_EQ(valueOf("@@autocommit, @@global.autocommit"), "1 0");
    EXPECT_EQ(valueIn(*connect(), "@@sql_mode, @@autocommit"), "ANSI_QUOTES 0");
    run("SET sql_mode = DEFAULT, GLOBAL autocommit = DEFAULT");
    EXPECT_EQ(valueOf("@@sql_mode, @@global.autocommit"), "ANSI_QUOTES 1");
}

TEST_F(SystemVariables, TheEnginesOptionsChangeWhileItRuns) {
    run("SET GLOBAL fernbench_durability = 'commit', GLOBAL fernbench_compression = LZ4, "
        "GLOBAL fernbench_checkpoint_interval = 0.25, GLOBAL fernbench_memory = 3 << 20, "
        "GLOBAL fernbench_recovery_target = 1.5");
    const ft::Options options = database->store().options();
    EXPECT_EQ(options.durability, ft::Durability::Commit);
    EXPECT_EQ(options.compression.codec, ft::Codec::Lz4);
    EXPECT_EQ(options.checkpointInterval, std::chrono::milliseconds(250));
    EXPECT_EQ(options.recoveryTarget, std::chrono::milliseconds(1500));
    EXPECT_EQ(valueOf("@@fernbench_memory, @@fernbench_compression, @@fernbench_fanout"),
              fmt::format("3145728 lz4 {}", options.fanout));
}

TEST_F(SystemVariables, TurningAutocommitOnCommits) {
    const auto other = connect();
    run("CREATE TABLE t (n INT); SET autocommit = 0; INSERT INTO t VALUES (1)");
    EXPECT_EQ(valueOf("@@in_transaction"), "1");
    EXPECT_EQ(valueIn(*other, "count(*) FROM t"), "0");
    run("SET autocommit = 1");
    EXPECT_EQ(valueIn(*other, "count(*) FROM t"), "1");
    run("BEGIN; INSERT INTO t VALUES (2); SET autocommit = 1; ROLLBACK");
    EXPECT_EQ(valueOf("count(*) FROM t"), "1");
}

TEST_F(SystemVariables, TheLimitForSelectsSparesOtherStatements) {
    run("SET max_execution_time = 1");
    EXPECT_EQ(errorNumber("SELECT SLEEP(60)"), 3024);
    EXPECT_EQ(errorNumber("DO SLEEP(0.01)"), 0);
}

TEST_F(SystemVariables, TheWaitForAWholeTableHasALimitOfItsOwn) {
    run("CREATE TABLE t (n INT); SET innodb_lock_wait_timeout = 100000, lock_wait_timeout = 0");
    const auto other = connect();
    must(answerOf(*other, "BEGIN; INSERT INTO t VALUES (1)"));
    EXPECT_EQ(errorNumber("DROP TABLE t"), 1205);
    EXPECT_EQ(errorNumber("LOCK TABLES t WRITE"), 1205);
}

TEST_F(SystemVariables, SetTransactionHoldsForTheNextOneOnly) {
    run("CREATE TABLE t (n INT); SET TRANSACTION READ ONLY; BEGIN");
    EXPECT_EQ(errorNumber("INSERT INTO t VALUES (1)"), 1792);
    EXPECT_EQ(errorNumber("SET TRANSACTION ISOLATION LEVEL READ COMMITTED"), 1568);
    run("COMMIT; INSERT INTO t VALUES (1)");
    EXPECT_EQ(valueOf("@@transaction_read_only"), "0");
}

TEST_F(SystemVariables, ADumpSavesAndRestoresItsSettings) {
    const Lines before = rows("SHOW VARIABLES WHERE Variable_name NOT LIKE '%stamp'");
    run("/*!40101 SET @OLD_CLIENT=@@CHARACTER_SET_CLIENT, @OLD_COLLATION=@@COLLATION_CONNECTION */;"
        "/*!40101 SET NAMES utf8mb4 */; /*!40103 SET @OLD_TIME_ZONE=@@TIME_ZONE */;"
        "/*!40103 SET TIME_ZONE='+00:00' */;"
        "/*!40014 SET @OLD_UNIQUE_CHECKS=@@UNIQUE_CHECKS, UNIQUE_CHECKS=0 */;"
        "/*!40101 SET @OLD_SQL_MODE=@@SQL_MODE, SQL_MODE='NO_AUTO_VALUE_ON_ZERO' */;"
        "/*!40111 SET @OLD_SQL_NOTES=@@SQL_NOTES, SQL_NOTES=0 */");
    EXPECT_EQ(valueOf("@@time_zone, @@sql_notes"), "+00:00 0");
    run("SET TIME_ZONE=@OLD_TIME_ZONE, SQL_MODE=@OLD_SQL_MODE, UNIQUE_CHECKS=@OLD_UNIQUE_CHECKS, "
        "CHARACTER_SET_CLIENT=@OLD_CLIENT, COLLATION_CONNECTION=@OLD_COLLATION, "
        "SQL_NOTES=@OLD_SQL_NOTES");
    EXPECT_EQ(rows("SHOW VARIABLES WHERE Variable_name NOT LIKE '%stamp'"), before);
}

} // namespace
} // namespace fernbench::test
