// Making, renaming and dropping databases and tables.
#include "tests/mysql/definition/definition_test.h"

#include <filesystem>

namespace fernbench::test {
namespace {

using Creation = DefinitionTest;

constexpr std::string_view everyPart = R"(
    CREATE TABLE t (
      id BIGINT(20) UNSIGNED NOT NULL AUTO_INCREMENT COMMENT 'it''s \\ first',
      price DECIMAL(5,2) NOT NULL DEFAULT 1.235,
      ratio FLOAT DEFAULT 0.1234567,
      name VARCHAR(9) DEFAULT 1.50,
      size ENUM('s', 'it''s\\') DEFAULT 's',
      day DATE DEFAULT '2020-1-2',
      span TIME(1) DEFAULT '1:2:3',
      made TIMESTAMP(3) NULL DEFAULT NOW() ON UPDATE CURRENT_TIMESTAMP(3),
      code BINARY(10) DEFAULT 0x00ff0102030405060708,
      body TEXT DEFAULT ('two\nlines'),
      doc JSON,
      CLUSTERING KEY by_day (day), UNIQUE (name), KEY (body(7)), PRIMARY KEY (id), UNIQUE (price)
    ) AUTO_INCREMENT=41 COMMENT='all of it')";

TEST_F(Creation, ATableIsShownAsItIsKeptAlsoAfterAKill) {
    run(everyPart);
    killAndReopen();
    EXPECT_EQ(creationOf("t"), R"(CREATE TABLE `t` (
  `id` bigint unsigned NOT NULL AUTO_INCREMENT COMMENT 'it''s \\ first',
  `price` decimal(5,2) NOT NULL DEFAULT '1.24',
  `ratio` float DEFAULT '0.1234567',
  `name` varchar(9) DEFAULT '1.50',
  `size` enum('s','it''s\\') DEFAULT 's',
  `day` date DEFAULT '2020-01-02',
  `span` time(1) DEFAULT '01:02:03.0',
  `made` timestamp(3) NULL DEFAULT CURRENT_TIMESTAMP(3) ON UPDATE CURRENT_TIMESTAMP(3),
  `code` binary(10) DEFAULT 0x00FF0102030405060708,
  `body` text DEFAULT ('two\nlines'),
  `doc` json DEFAULT NULL,
  PRIMARY KEY (`id`),
  UNIQUE KEY `price` (`price`),
  UNIQUE KEY `name` (`name`),
  KEY `by_day` (`day`) COMMENT 'CLUSTERING=YES',
  KEY `body` (`body`(7))
) AUTO_INCREMENT=41 DEFAULT CHARSET=utf8mb4 /*!80017 COLLATE=utf8mb4_0900_bin */ /*M! COLLATE=utf8mb4_nopad_bin */ COMMENT='all of it')");
}

TEST_F(Creation, WhatIsShownMakesTheSameTableWithoutAWarningInEachMode) {
    run(everyPart);
    const mysql::TableInfoPtr original = infoOf("t");
    for (const char* mode : {"", "ANSI_QUOTES", "NO_BACKSLASH_ESCAPES"}) {
        run(fmt::format("SET sql_mode = '{}'", mode));
        const std::string shown = creationOf("t");
        run("DROP TABLE t");
        EXPECT_THAT(warningsOf(shown), ElementsAre()) << mode;
        EXPECT_EQ(infoOf("t")->schema(), original->schema()) << mode;
        EXPECT_EQ(creationOf("t"), shown);
    }
}

TEST_F(Creation, WhatMysqlRefusesGetsItsNumber) {
    run("CREATE TABLE taken (a INT)");
    const auto table = [](const std::string& parts) { return "CREATE TABLE t (" + parts + ")"; };
    expectRefusals({
        {"CREATE TABLE TAKEN (a INT)", 1050},
        {"CREATE TABLE nowhere.t (a INT)", 1049},
        {"CREATE TABLE information_schema.t (a INT)", 1044},
        {"CREATE TABLE `` (a INT)", 1103},
        {"CREATE TABLE 't' (a INT)", 1064},
        {"CREATE TABLE t LIKE missing", 1146},
        {"CREATE TABLE t (a INT) COLLATE nonsense", 1273},
        {"CREATE TABLE t (a INT) CHARSET nonsense", 1115},
        {"CREATE TABLE t (a INT) nonsense = 3", 1064},
        {table("order INT"), 1064},
        {table("a NUMBR"), 1064},
        {table("a INT,"), 1064},
        {table("a CHAR(3) UNSIGNED"), 1064},
        {table("KEY (a)"), 1113},
        {table("`` INT"), 1166},
        {table(std::string(65, 'a') + " INT"), 1059},
        {table("a INT, A INT"), 1060},
        {table("a INT, KEY (a, a)"), 1060},
        {table("a INT, KEY k (a), KEY K (a)"), 1061},
        {table("a INT, KEY `primary` (a)"), 1280},
        {table("a INT, KEY (b)"), 1072},
        {table("a INT PRIMARY KEY, PRIMARY KEY (a)"), 1068},
        {table("a INT, KEY (a(3))"), 1089},
        {table("a CHAR(3), KEY (a(5))"), 1089},
        {table("a TEXT PRIMARY KEY"), 1170},
        {table("a VARCHAR(1000) PRIMARY KEY"), 1071},
        {table("a TEXT, b INT, KEY (a, b)"), 1071},
        {table("a INT NOT NULL DEFAULT NULL"), 1067},
        {table("a INT DEFAULT 'x'"), 1067},
        {table("a INT DEFAULT NULL PRIMARY KEY"), 1067},
        {table("a TINYINT DEFAULT 300"), 1067},
        {table("a ENUM('x', 'y') DEFAULT 'z'"), 1067},
        {table("a INT AUTO_INCREMENT DEFAULT 3 PRIMARY KEY"), 1067},
        {table("a CHAR(3) AUTO_INCREMENT PRIMARY KEY"), 1063},
        {table("a INT AUTO_INCREMENT"), 1075},
        {table("a DECIMAL(66, 2)"), 1426},
        {table("a DECIMAL(50, 39)"), 1425},
        {table("a DECIMAL(5, 6)"), 1427},
        {table("a DATETIME(7)"), 1426},
        {table("a CHAR(256)"), 1074},
        {table("a ENUM('x', 'x')"), 1291},
        {table("a INT ON UPDATE NOW()"), 1294},
    });
}

TEST_F(Creation, WhatWouldChangeItsMeaningIsNotSupported) {
    for (const char* rest : {"(a INT) SELECT 1",
                             "AS SELECT 1",
                             "(a INT) PARTITION BY HASH (a)",
                             "(a INT) WITH SYSTEM VERSIONING",
                             "(a INT) DATA DIRECTORY = '/tmp'",
                             "(a INT) ENCRYPTION = 'Y'",
                             "(a INT, b INT AS (a + 1))",
                             "(a INT CHECK (a > 0))",
                             "(a INT, CHECK (a > 0))",
                             "(a TEXT, FULLTEXT (a))",
                             "(a INT, KEY ((a + 1)))",
                             "(a INT, FOREIGN KEY (a) REFERENCES p (id))",
                             "(a INT REFERENCES p (id))",
                             "(a BIT)",
                             "(a SET('x'))",
                             "(a POINT)",
                             "(a UUID)",
                             "(a DECIMAL(40, 2))",
                             "(a DOUBLE(8, 2))",
                             "(a FLOAT UNSIGNED)",
                             "(a INT(5) ZEROFILL)",
                             "(a INT, b INT INVISIBLE)",
                             "(a INT DEFAULT (1 + 1))",
                             "(a CHAR(36) DEFAULT UUID())",
                             "(a DATETIME DEFAULT '0000-00-00 00:00:00')",
                             "(a TEXT, UNIQUE (a))",
                             "(a TEXT, PRIMARY KEY (a(9)))"}) {
        expectRefusals({{std::string("CREATE TABLE t ") + rest, 1235}});
    }
    EXPECT_EQ(errorOf(answerOf(*session, "CREATE TEMPORARY TABLE t (a INT)")),
              "Fernbench does not support temporary tables");
    EXPECT_THAT(errorOf(answerOf(*session, "CREATE TABLE t (flags BIT(3))")),
                HasSubstr("the type 'bit', as in column 'flags'"));
}

TEST_F(Creation, WhatIsLeftOutWithoutChangingAnAnswerGetsAWarning) {
    EXPECT_THAT(warningsOf("CREATE TABLE a (v INT) ENGINE=TokuDB `compression`='tokudb_zlib'"),
                ElementsAre(1266));
    EXPECT_THAT(warningsOf("CREATE TABLE b (v TEXT, KEY (v))"), ElementsAre(1071));
    EXPECT_EQ(partsOf("b"), "v text DEFAULT NULL, KEY v (v(768))");
    EXPECT_THAT(warningsOf("CREATE TABLE c (v INT, KEY (v DESC))"), ElementsAre(1235));
    EXPECT_THAT(warningsOf("CREATE TABLE d (v TEXT COLLATE utf8mb4_general_ci) CHARSET=latin1"),
                ElementsAre(1235, 1235));
    EXPECT_THAT(warningsOf("CREATE TABLE IF NOT EXISTS d (other INT)"), ElementsAre(1050));
}

TEST_F(Creation, ADumpsForeignKeyLeavesItsIndexAndItsVersionedCommentsCount) {
    run("SET foreign_key_checks = 0");
    EXPECT_THAT(
        warningsOf("CREATE TABLE t (p INT /*!50100 NOT NULL */ /*!99999 UNIQUE */, "
                   "CONSTRAINT fk FOREIGN KEY (p) REFERENCES parent (id) ON DELETE CASCADE)"),
        ElementsAre(1235));
    run("/*!40000 ALTER TABLE t DISABLE KEYS */; /*!40000 ALTER TABLE `t` ENABLE KEYS */");
    EXPECT_EQ(partsOf("t"), "p int NOT NULL, KEY fk (p)");
}

TEST_F(Creation, TheCharacterSetBinaryMakesBytesOfTexts) {
    run("CREATE TABLE t (a CHAR(2) DEFAULT 'x', b TEXT CHARSET utf8mb4) CHARSET binary");
    EXPECT_EQ(partsOf("t"), "a binary(2) DEFAULT 0x7800, b text DEFAULT NULL");
}

TEST_F(Creation, ACopyHasTheDefinitionWithoutTheRowsOrTheNumber) {
    run(everyPart);
    run("INSERT INTO t () VALUES (); CREATE TABLE u LIKE t");
    EXPECT_EQ(partsOf("u"), partsOf("t"));
    EXPECT_EQ(run("INSERT INTO u () VALUES ()").insertId, 1U);
    run("CREATE OR REPLACE TABLE u (other INT)");
    EXPECT_EQ(partsOf("u"), "other int DEFAULT NULL");
}

TEST_F(Creation, ADatabaseGoesWithItsTablesAndMainStays) {
    run("CREATE DATABASE Shop /*!40100 DEFAULT CHARACTER SET utf8mb4 */; USE shop");
    run("CREATE TABLE b (v INT); CREATE TABLE a (v INT); CREATE TABLE main.a (v INT)");
    expectRefusals({{"CREATE DATABASE SHOP", 1007},
                    {"CREATE DATABASE ``", 1102},
                    {"DROP DATABASE missing", 1008},
                    {"DROP DATABASE information_schema", 1044},
                    {"DROP DATABASE main", 1235}});
    EXPECT_THAT(warningsOf("CREATE DATABASE IF NOT EXISTS main"), ElementsAre(1007));
    EXPECT_THAT(tablesIn("shop"), ElementsAre("a", "b"));
    EXPECT_EQ(run("DROP DATABASE shop").affectedRows, 2U);
    EXPECT_EQ(errorNumber("CREATE TABLE c (v INT)"), 1046);
    killAndReopen();
    EXPECT_THAT(instance->catalog().databases(), ElementsAre("main"));
    EXPECT_THAT(tablesIn("main"), ElementsAre("a"));
}

TEST_F(Creation, SeveralTablesAreDroppedOrRenamedTogetherOrNotAtAll) {
    run("CREATE DATABASE other; CREATE TABLE a (v INT); CREATE TABLE b (v INT)");
    run("INSERT INTO a VALUES (1); INSERT INTO b VALUES (2)");
    expectRefusals({{"DROP TABLE a, missing", 1051},
                    {"DROP TABLE a, A", 1066},
                    {"RENAME TABLE a TO c, missing TO d", 1146},
                    {"RENAME TABLE a TO c, b TO c", 1050},
                    {"RENAME TABLE a TO c, a TO d", 1146},
                    {"RENAME TABLE a TO nowhere.a", 1049}});
    run("RENAME TABLE a TO spare, b TO a, spare TO other.B");
    reopen();
    EXPECT_THAT(rows("SELECT v FROM a"), ElementsAre("2"));
    EXPECT_THAT(rows("SELECT v FROM other.b"), ElementsAre("1"));
    EXPECT_THAT(warningsOf("DROP TABLE IF EXISTS a, missing, other.b"), ElementsAre(1051));
    EXPECT_EQ(database->store().snapshot().trees().size(), 2U); // The catalog and its spare.
}

TEST_F(Creation, TheCatalogFollowsWhatIsDoneWithoutASession) {
    const std::uint64_t version = instance->catalog().version();
    const table::TablePtr made = create("CREATE TABLE Direct (a INT)");
    EXPECT_NE(instance->catalog().version(), version);
    EXPECT_EQ(infoOf("DIRECT"), infoOf("direct"));
    must(database->addColumn(*made, {"b"}));
    EXPECT_EQ(infoOf("direct")->columns.size(), 2U);
    must(database->dropTable(*made));
    EXPECT_EQ(errorNumber("SELECT * FROM direct"), 1146);
}

const std::filesystem::path versionTwo =
    std::filesystem::path(FERNBENCH_SOURCE) / "tests/mysql/definition/tables-2";

std::string answersOfStore(table::Database& database, const TempFolder& scratch) {
    mysql::Instance instance(database, scratch.path());
    mysql::Session session(instance);
    std::string text;
    for (const char* statement : {"SELECT * FROM shop.t", "SELECT * FROM years",
                                  "SELECT id, made IS NULL FROM shop.t WHERE name = 'second'"}) {
        must(session.use("main"));
        text += join(must(answerOf(session, statement)).rows, "\n") + "\n";
    }
    for (const table::TablePtr& table : database.allTables()) {
        const auto info =
            must(instance.catalog().find({table->database(), table->schema().name}, ""));
        text += mysql::creationOf(*info, instance.catalog(), session.context()) + "\n";
    }
    return text + join(database.databases(), " ") + "\n";
}

TEST_F(Creation, AStoreWithEntriesOfVersionTwoOpensWhole) {
    const TempFolder folder;
    std::filesystem::copy(versionTwo, folder.path());
    const auto stored = must(table::Database::open(folder.path(), {.create = false}));
    EXPECT_EQ(answersOfStore(*stored, scratch), contentsOf(folder / "answers.txt"));
}

// Run once for a new version of the entries. It refuses to replace the store.
TEST_F(Creation, DISABLED_WriteStore) {
    const TempFolder folder;
    {
        const auto stored = must(table::Database::open(folder.path()));
        {
            mysql::Instance own(*stored, scratch.path());
            mysql::Session writer(own);
            must(answerOf(writer, "CREATE DATABASE empty; CREATE DATABASE shop; USE shop"));
            must(answerOf(writer, everyPart));
            must(answerOf(
                writer,
                "INSERT INTO t (price, name) VALUES (1, 'first'), (2, 'second'), "
                "(3, 'third'); DELETE FROM t WHERE price = 3; USE main; "
                "CREATE TABLE years (n SERIAL, y YEAR); INSERT INTO years (y) VALUES (70)"));
        }
        folder.write("answers.txt", answersOfStore(*stored, scratch));
    }
    std::filesystem::copy(folder.path(), versionTwo);
}

} // namespace
} // namespace fernbench::test
