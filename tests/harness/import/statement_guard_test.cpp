#include "harness/import/query_log/statement_guard.h"
#include "tests/support/expect.h"

namespace fernbench::test {
namespace {

using workload::LeftOut;

class StatementGuard : public testing::Test {
protected:
    void expectPassed(std::initializer_list<std::string_view> statements) {
        for (const std::string_view statement : statements) {
            const workload::GuardedStatement checked = guard.check(statement);
            EXPECT_EQ(checked.text, statement) << reasonFor(checked.leftOut);
        }
    }

    void expectLeftOut(LeftOut reason, std::initializer_list<std::string_view> statements) {
        for (const std::string_view statement : statements) {
            const workload::GuardedStatement checked = guard.check(statement);
            EXPECT_EQ(reasonFor(checked.leftOut), reasonFor(reason)) << statement;
            EXPECT_EQ(checked.text, "");
        }
    }

    workload::StatementGuard guard{"shop"};
};

TEST_F(StatementGuard, AnApplicationsStatementsPassUnchanged) {
    expectPassed(
        {"SELECT u.id, o.*, COUNT(*) FROM users u LEFT JOIN orders o ON o.user = u.id AND (o.a, "
         "o.b) "
         "IN ((1, 2)), t FORCE INDEX (a, b) WHERE u.name LIKE 'mysql.user; DROP' GROUP BY u.id, "
         "o.a "
         "ORDER BY u.a, o.b FOR UPDATE",
         "SELECT STRAIGHT_JOIN mysql.user, shop.id FROM accounts AS mysql JOIN shop USING (id)",
         "SELECT EXTRACT(YEAR FROM t.d), TRIM(BOTH 'x' FROM t.s), t.from, t.j->>'$.a' FROM t",
         // NOLINTNEXTLINE(bugprone-suspicious-missing-comma): long statements span lines.
         "WITH RECURSIVE c (n) AS (SELECT 1 UNION SELECT c.n + 1 FROM c) SELECT SUM(c.n) OVER w "
         "FROM c WINDOW w AS (PARTITION BY c.n)",
         "SELECT j.a FROM t, JSON_TABLE(t.doc, '$[*]' COLUMNS (a INT PATH '$')) j, (SELECT 1) d "
         "(x)",
         "UPDATE a JOIN b ON a.id = b.id SET a.n = JSON_SET(b.j, '$.k', 1), b.n = 2",
         "DELETE a.*, b FROM a, b WHERE a.id = b.id",
         "INSERT INTO log (t.a, b) SELECT s.a, s.b FROM s ON DUPLICATE KEY UPDATE a = s.a, b = s.b",
         "REPLACE t VALUES (REPLACE('a', 'b', ''), 0xFF, _binary '\\'', .5, 1e3) ",
         "SELECT /*+ MAX_EXECUTION_TIME(5) */ größe INTO @size FROM t WHERE a = ? -- it's so",
         "SELECT @@session.auto_increment_increment, @n := @n + 1 /* app:shop */",
         "SET NAMES utf8mb4 COLLATE utf8mb4_bin, @@SESSION.sql_mode = CONCAT(CONCAT(@@sql_mode, "
         "',STRICT_ALL_TABLES'), ',NO_AUTO_VALUE_ON_ZERO'), @@SESSION.wait_timeout = 2147483",
         "SET sql_mode = 'ANSI,TRADITIONAL'", "SET autocommit = ON, @a = IF(1, 2, 3)",
         "SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED", "START TRANSACTION READ ONLY",
         "BEGIN", "SAVEPOINT a", "ROLLBACK TO SAVEPOINT a", "RELEASE SAVEPOINT a", "COMMIT",
         "SHOW FULL COLUMNS FROM t", "SHOW TABLES LIKE 'a%'", "SHOW WARNINGS", "DESCRIBE t",
         "EXPLAIN FORMAT=JSON SELECT t.a FROM t", "TRUNCATE t", "ANALYZE TABLE t",
         "CREATE TEMPORARY TABLE cars (engine VARCHAR(9), directory TEXT, KEY name (name(5)))",
         "ALTER TABLE cars ADD engine INT, MODIFY engine BIGINT, ENGINE InnoDB",
         "CREATE UNIQUE INDEX i ON t (name(5))", "RENAME TABLE a TO b"});
}

TEST_F(StatementGuard, ADumpsStatementsPass) {
    expectPassed(
        // NOLINTNEXTLINE(bugprone-suspicious-missing-comma): long statements span lines.
        {"/*M!999999\\- enable the sandbox mode */\n-- MariaDB dump\n"
         "/*!40101 SET @OLD_CHARACTER_SET_CLIENT=@@CHARACTER_SET_CLIENT */",
         "/*!50503 SET NAMES utf8mb4 */", "/*!40103 SET TIME_ZONE='+00:00' */",
         "/*!40101 SET @OLD_SQL_MODE=@@SQL_MODE, SQL_MODE='NO_AUTO_VALUE_ON_ZERO' */",
         "/*M!100616 SET @OLD_NOTE_VERBOSITY=@@NOTE_VERBOSITY, NOTE_VERBOSITY=0 */",
         "/*!40101 SET @saved_cs_client     = @@character_set_client */",
         "/*!40101 SET character_set_client = @saved_cs_client */",
         "/*!40101 SET SQL_MODE=@OLD_SQL_MODE */", "DROP TABLE IF EXISTS `t`",
         "CREATE TABLE `t` (`id` int(11) NOT NULL /*!80023 INVISIBLE */, `at` timestamp DEFAULT "
         "current_timestamp() ON UPDATE current_timestamp(), `j` longtext CHECK (json_valid(`j`)), "
         "PRIMARY KEY (`id`), KEY `user` (`name`(10),`id`), CONSTRAINT `f` FOREIGN KEY (`id`) "
         "REFERENCES `u` (`id`) ON DELETE SET NULL) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 /*!50100 "
         "PARTITION BY RANGE (`id`) (PARTITION p0 VALUES LESS THAN (9) ENGINE = InnoDB) */",
         "LOCK TABLES `t` WRITE", "/*!40000 ALTER TABLE `t` DISABLE KEYS */", "UNLOCK TABLES"});
}

TEST_F(StatementGuard, TheOwnSchemasNameIsTakenOff) {
    for (const auto& [statement, expected] : TextPairs{
             {"SELECT shop.t.a, shop.a FROM `shop` . `t`, shop.order;",
              "SELECT `t`.a, shop.a FROM `t`, `order`"},
             {"INSERT INTO shop.t(a) VALUES ('shop.t')", "INSERT INTO `t`(a) VALUES ('shop.t')"},
             {"CREATE TABLE shop.t (a INT REFERENCES shop.u (b)) TABLESPACE = s",
              "CREATE TABLE `t` (a INT REFERENCES `u` (b))  "},
             {"/*!50001 CREATE */ /*!50013 DEFINER=`root`@`%` */ VIEW v AS SELECT t.a FROM t",
              "/*!50001 CREATE */ /*!50013   */ VIEW v AS SELECT t.a FROM t"},
             {"SHOW TABLES FROM shop", "SHOW TABLES  "},
             {R"(SELECT "a\"b\\")", R"(SELECT "a""b\\")"}}) {
        EXPECT_EQ(guard.check(statement).text, expected);
    }
}

TEST_F(StatementGuard, UnderAnotherSchemaOnlyTheOwnTablesAndTheSessionAreReached) {
    for (const char* statement :
         {"UPDATE IGNORE shop.t SET a = 1", "COMMIT", "SELECT 1 FROM DUAL"}) {
        EXPECT_TRUE(guard.check(statement, "other").mayRun()) << statement;
    }
    for (const char* statement : {"SELECT * FROM shop.t, u", "INSERT INTO t VALUES (1)",
                                  "DROP TABLE shop.t, u", "SHOW TABLES"}) {
        EXPECT_EQ(guard.check(statement, "other").leftOut, LeftOut::OtherSchema) << statement;
    }
}

TEST_F(StatementGuard, NoWayOfNamingAnotherSchemaPasses) {
    expectLeftOut(LeftOut::OtherSchema, {"SELECT * FROM mysql.user",
                                         "SELECT * FROM `mysql`/**/ . \"user\"",
                                         "SELECT * FROM t AS mysql, mysql.user",
                                         "SELECT * FROM a JOIN b ON a.i = b.i, (x.t)",
                                         "SELECT * FROM a USE INDEX FOR ORDER BY (i), x.t",
                                         "SELECT * FROM a STRAIGHT_JOIN x.t",
                                         "SELECT * FROM a JOIN b ON 1 STRAIGHT_JOIN x.t",
                                         "SELECT * FROM { oj x.t JOIN b ON 1 }",
                                         "SELECT TRIM((SELECT a FROM x.t) FROM 'b')",
                                         "SELECT 1 IN (TABLE x.t)",
                                         "SELECT x.f(1)",
                                         "SELECT NEXT VALUE FOR x.s",
                                         "SELECT NEXTVAL(x.s)",
                                         "SET @a = (SELECT a FROM x.t)",
                                         "UPDATE LOW_PRIORITY a, x.t SET a = 1",
                                         "WITH c AS (SELECT 1) UPDATE x.t SET a = 1",
                                         "DELETE FROM a USING a, x.t",
                                         "INSERT IGNORE x.t SET a = 1",
                                         "EXPLAIN DELETE FROM x.t",
                                         "CREATE TABLE t LIKE x.t",
                                         "CREATE TABLE t (a INT REFERENCES x.t (a))",
                                         "DROP TABLE a, x.t",
                                         "ALTER TABLE t RENAME TO x.t",
                                         "CREATE VIEW v AS SELECT * FROM x.t",
                                         "LOCK TABLES x.t READ",
                                         "SHOW TABLES FROM x",
                                         "SHOW COLUMNS FROM t IN x",
                                         "DESC x.t",
                                         "TRUNCATE x.t",
                                         "SELECT * FROM shop.x.t",
                                         "SELECT 1 /*!50000 FROM x.t */",
                                         "SELECT 1 /*M! FROM x.t */",
                                         "SELECT * FROM a /*!99999 WHERE 1 */, x.t",
                                         "SELECT 1 --1 FROM x.t"});
}

TEST_F(StatementGuard, WhatReachesBeyondTablesIsLeftOutWithItsReason) {
    expectLeftOut(LeftOut::Accounts, {"GRANT ALL ON *.* TO a", "CREATE USER a IDENTIFIED BY 'b'",
                                      "SET PASSWORD = 'a'", "/*!50000 DROP USER a */"});
    expectLeftOut(LeftOut::Files,
                  {"SELECT 1 INTO OUTFILE 'f'", "SELECT 1 /*!INTO*/ DUMPFILE 'f'",
                   "SELECT `load_file`('f')", "LOAD DATA LOCAL INFILE 'f' INTO TABLE t",
                   "CREATE TABLE t (a TEXT DEFAULT (SUBSTR('a' FROM 1 FOR LOAD_FILE('f'))))",
                   "CREATE TABLE t (a INT) DATA DIRECTORY 'd'",
                   "ALTER TABLE t DISCARD TABLESPACE"});
    expectLeftOut(LeftOut::Plugins, {"INSTALL SONAME 'a'"});
    expectLeftOut(LeftOut::Replication, {"START SLAVE", "CHANGE MASTER TO a = 1", "BINLOG 'a'",
                                         "SET @@GLOBAL.GTID_PURGED = ''", "SET sql_log_bin = 0"});
    expectLeftOut(LeftOut::Server, {"SET GLOBAL a = 1", "SET @a = 1, @@global.autocommit = 1",
                                    "SET PERSIST a = 1", "FLUSH LOGS", "KILL 1", "XA START 'a'"});
    expectLeftOut(LeftOut::Setting,
                  {"SET innodb_lock_wait_timeout = 999", "SET wait_timeout = 1",
                   "SET default_storage_engine = FEDERATED", "SET STATEMENT a = 1 FOR KILL 1"});
    expectLeftOut(LeftOut::WholeSchema, {"USE mysql", "DROP DATABASE shop"});
    expectLeftOut(LeftOut::Program,
                  {"CALL p()", "CREATE DEFINER = a@b PROCEDURE p() BEGIN DO 1; DO 2; END",
                   "CREATE EVENT e ON SCHEDULE EVERY 1 DAY DO DO 1"});
    expectLeftOut(LeftOut::Prepared, {"PREPARE a FROM 'KILL 1'", "EXECUTE IMMEDIATE 'KILL 1'"});
    expectLeftOut(LeftOut::Engine,
                  {"CREATE TABLE t (a INT) ENGINE=FEDERATED", "ALTER TABLE t ENGINE 'CONNECT'",
                   "ALTER TABLE t PARTITION BY KEY (a) (PARTITION p ENGINE SPIDER)"});
    expectLeftOut(LeftOut::Function, {"SELECT sys_exec('a')", "DO GET_LOCK('a', -1)",
                                      "CREATE TABLE t AS VALUES (sys_exec(1))"});
    expectLeftOut(LeftOut::Unknown, {"BEGIN NOT ATOMIC END", "HANDLER t OPEN", "COMMIT RELEASE"});
    expectLeftOut(LeftOut::Empty, {"", "-- nothing", ";"});
}

TEST_F(StatementGuard, NothingCanMakeAServerReadOtherTokens) {
    expectLeftOut(LeftOut::TextRules,
                  {"SET sql_mode = 'NO_BACKSLASH_ESCAPES'", "SET sql_mode = ORACLE",
                   "SET sql_mode = CONCAT('MS', 'SQL')", "SET sql_mode = 1048576",
                   "SET sql_mode = @mine", "SET @old_sql_mode = 'MSSQL'", "SET NAMES gbk",
                   "SELECT 'gbk' INTO @`Saved_cs_client`", "SET @@character_set_client = 28"});
    expectLeftOut(LeftOut::Several, {"SELECT 1; KILL 1", "SELECT 1 /*!; KILL 1 */"});
    expectLeftOut(LeftOut::Unclear,
                  {"SELECT 'cut", "SELECT 1 /*! cut", "SELECT 1.e.a", "SELECT 1e0INTO OUTFILE 'f'",
                   "SELECT \\NINTO OUTFILE 'f'", "SELECT 1 àINTO OUTFILE 'f'", "SELECT [a]",
                   "SELECT 1 /*!99999 '*/ INTO OUTFILE \"f\" -- ' */", "SELECT 1 /* /* */",
                   "SELECT /*+ a('*/ 1", "SELECT 1 #\0\n"sv, "SET @öld_sql_mode = 4"});
    EXPECT_FALSE(guard.check("/*!99999 SELECT 1 */ DROP DATABASE x").mayRun());
}

} // namespace
} // namespace fernbench::test
