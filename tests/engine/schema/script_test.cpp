// The tables that a script leaves. Each expected one is what MariaDB 10.11 or MySQL 8.4 makes.
#include "engine/base/text.h"
#include "engine/schema/dump.h"
#include "tests/support/expect.h"

namespace fernbench::test {
namespace {

/// In pieces of one byte, so that every token is cut at every place.
Result<schema::Dump> dumpOf(std::string_view script) {
    return schema::readDump({[&](std::string& out) -> Result<bool> {
        out += script.substr(0, 1);
        script.remove_prefix(script.empty() ? 0 : 1);
        return !script.empty();
    }});
}

/// Each table's statement on one line, without quotes.
std::string tablesAfter(std::string_view script) {
    std::vector<std::string> tables;
    for (const schema::TableSchema& table : must(dumpOf(script)).tables) {
        std::string sql = table.toSql().substr(std::string_view("CREATE TABLE ").size());
        std::erase(sql, '`');
        const std::vector<std::string> lines = split(sql, '\n');
        const std::string& head = lines.front();
        tables.push_back(head + join({lines.begin() + 1, lines.end() - 1}, " ") + ")");
    }
    return join(tables, "; ");
}

void expectTables(const std::string& start, const TextPairs& cases) {
    for (const auto& [script, tables] : cases) {
        EXPECT_EQ(tablesAfter(start + script), tables) << script;
    }
}

TEST(Script, AlterTableChangesColumns) {
    expectTables(
        "CREATE TABLE t (a INT, b INT DEFAULT 2); ALTER TABLE t ",
        {{"ADD COLUMN c DATE AFTER a", "t (a INT, c DATE, b INT DEFAULT '2')"},
         {"ADD (c DATE, d DATE), DROP COLUMN b", "t (a INT, c DATE, d DATE)"},
         {"MODIFY b BIGINT FIRST", "t (b BIGINT, a INT)"},
         {"CHANGE a b DATE, CHANGE b a BIGINT", "t (b DATE, a BIGINT)"},
         {"ADD d INT AFTER c, CHANGE b c INT FIRST, ADD e INT FIRST",
          "t (e INT, c INT, a INT, d INT)"},
         {"RENAME COLUMN b TO c", "t (a INT, c INT DEFAULT '2')"},
         {"ALTER a SET DEFAULT -1, ALTER COLUMN b DROP DEFAULT", "t (a INT DEFAULT '-1', b INT)"},
         {"ADD IF NOT EXISTS a DATE, DROP IF EXISTS z, MODIFY IF EXISTS y INT, DROP b",
          "t (a INT)"},
         {"ENGINE=InnoDB, DROP b, ALGORITHM=COPY, ORDER BY a, a", "t (a INT)"},
         {"DROP b PARTITION BY HASH (a) PARTITIONS 2; ALTER TABLE t DROP PARTITION p0, a",
          "t (a INT)"}});
}

TEST(Script, KeysComeAndGo) {
    expectTables(
        "CREATE TABLE t (a INT, b INT, KEY (a, b)); ",
        {{"ALTER TABLE t MODIFY a INT PRIMARY KEY; ALTER TABLE t MODIFY b INT UNIQUE",
          "t (a INT NOT NULL, b INT, PRIMARY KEY (a), KEY a (a, b), UNIQUE KEY b (b))"},
         {"DROP INDEX a ON t", "t (a INT, b INT)"},
         {"ALTER TABLE t ADD KEY a (b), DROP KEY a", "t (a INT, b INT, KEY a (b))"},
         {"ALTER TABLE t ADD KEY (a); ALTER TABLE t DROP INDEX a", "t (a INT, b INT, KEY a_2 (a))"},
         {"ALTER TABLE t DROP a", "t (b INT, KEY a (b))"},
         {"ALTER TABLE t DROP a, DROP b, ADD c INT", "t (c INT)"},
         {"ALTER TABLE t CHANGE b c INT, RENAME KEY a TO k", "t (a INT, c INT, KEY k (a, c))"},
         {"ALTER TABLE t ADD PRIMARY KEY (a); ALTER TABLE t ADD PRIMARY KEY (b), DROP PRIMARY KEY",
          "t (a INT NOT NULL, b INT NOT NULL, PRIMARY KEY (b), KEY a (a, b))"},
         {"ALTER TABLE t ADD CONSTRAINT u UNIQUE (b); ALTER TABLE t DROP CONSTRAINT u, DROP KEY a",
          "t (a INT, b INT)"},
         {"CREATE OR REPLACE UNIQUE INDEX a USING BTREE ON t (b) ALGORITHM=INPLACE",
          "t (a INT, b INT, UNIQUE KEY a (b))"},
         {"CREATE INDEX IF NOT EXISTS a ON t (b)", "t (a INT, b INT, KEY a (a, b))"}});
}

TEST(Script, AForeignKeyHasAnIndexUnlessAnotherStartsWithItsColumns) {
    expectTables(
        "CREATE TABLE t (a INT NOT NULL, b INT, ",
        {{"FOREIGN KEY (a) REFERENCES r (id) ON DELETE SET NULL)",
          "t (a INT NOT NULL, b INT, KEY a (a))"},
         {"CONSTRAINT c FOREIGN KEY i (a) REFERENCES r (id), FOREIGN KEY j (b) REFERENCES r (id))",
          "t (a INT NOT NULL, b INT, KEY c (a), KEY j (b))"},
         {"FOREIGN KEY (a) REFERENCES r (id), PRIMARY KEY (a))",
          "t (a INT NOT NULL, b INT, PRIMARY KEY (a))"},
         {"FOREIGN KEY (a) REFERENCES r (id), KEY k (b, a))",
          "t (a INT NOT NULL, b INT, KEY a (a), KEY k (b, a))"},
         {"FOREIGN KEY (a, b) REFERENCES r (x, y), CONSTRAINT c FOREIGN KEY (a) REFERENCES r (x))",
          "t (a INT NOT NULL, b INT, KEY a (a, b))"},
         {"FOREIGN KEY (a) REFERENCES r (id)); CREATE INDEX k ON t (a, b)",
          "t (a INT NOT NULL, b INT, KEY k (a, b))"},
         {"CONSTRAINT c FOREIGN KEY (a) REFERENCES r (id)); ALTER TABLE t DROP FOREIGN KEY c",
          "t (a INT NOT NULL, b INT, KEY c (a))"},
         {"s CHAR(9), KEY k (s(3)), FOREIGN KEY (s) REFERENCES r (s))",
          "t (a INT NOT NULL, b INT, s CHAR(9), KEY k (s(3)), KEY s (s))"},
         {"c INT REFERENCES r (id) ON UPDATE CASCADE)",
          "t (a INT NOT NULL, b INT, c INT, KEY c (c))"}});
}

TEST(Script, TablesAreCopiedRenamedAndDropped) {
    expectTables("CREATE TABLE t (a INT, KEY k (a)); ",
                 {{"CREATE TABLE u LIKE t; DROP INDEX k ON t", "t (a INT); u (a INT, KEY k (a))"},
                  {"CREATE TABLE u (LIKE t); DROP TABLE IF EXISTS gone, t", "u (a INT, KEY k (a))"},
                  {"CREATE TABLE u (b INT); RENAME TABLE t TO x, u TO t, x TO u",
                   "u (a INT, KEY k (a)); t (b INT)"},
                  {"ALTER TABLE t RENAME TO u, DROP KEY k", "u (a INT)"},
                  {"CREATE TABLE IF NOT EXISTS t (b INT)", "t (a INT, KEY k (a))"},
                  {"CREATE OR REPLACE TABLE t (b INT)", "t (b INT)"},
                  {"DROP TABLE t; CREATE TABLE t (b INT)", "t (b INT)"},
                  {"CREATE TEMPORARY TABLE t LIKE t; DROP INDEX k ON t; DROP TABLE t; CREATE "
                   "TEMPORARY TABLE "
                   "u (b INT)",
                   "t (a INT, KEY k (a))"}});
    EXPECT_THAT(errorOf(dumpOf("CREATE TABLE t (a INT); DROP TABLE t")),
                HasSubstr("dropped again"));
}

TEST(Script, EachDatabaseHasItsOwnTables) {
    expectTables("USE live; CREATE TABLE t (a INT); USE `old`\nCREATE TABLE t (b INT); ",
                 {{"", "t (a INT); old_t (b INT)"},
                  {"DROP TABLE t", "t (a INT)"},
                  {"ALTER TABLE live.t ADD c INT", "t (a INT, c INT); old_t (b INT)"},
                  {"/*!40000 DROP DATABASE IF EXISTS `live`*/;", "t (b INT)"},
                  {"USE mysql; CREATE TABLE db (c INT); DROP TABLE old.t", "t (a INT)"}});
}

TEST(Script, OnlyWhatAServerWouldRunCounts) {
    const char* const trigger =
        "DELIMITER ;;\n/*!50003 CREATE*/ /*!50017 DEFINER=`a`@`b`*/ /*!50003 TRIGGER g AFTER "
        "INSERT ON t FOR EACH ROW BEGIN DO 1; DROP TABLE t; END */;;\nDELIMITER ;\n";
    const char* const procedure =
        "CREATE PROCEDURE p() BEGIN DECLARE x INT; IF x THEN BEGIN DO CASE WHEN x THEN 1 END; "
        "END; END IF; DROP TABLE t; END;";
    for (const std::string middle :
         {"/*****\n * DROP TABLE t;\n *****/", "-- it's\n#'\n-----\n",
          "SELECT 'DROP TABLE t;' AS step; SHOW CREATE TABLE t; GRANT CREATE, DROP ON *.* TO x;",
          "CHANGE MASTER TO MASTER_LOG_FILE='bin.3'; FLUSH TABLES; SHOW WARNINGS\\G",
          "source it's.sql\n\\. other.sql\n",
          "INSERT INTO t VALUES ('\\';DROP TABLE t;\\\\', \"'\");", "INSERT INTO t VALUES (1)\n",
          "/*!40000 ALTER TABLE other DISABLE KEYS */;", "CREATE VIEW v (a, b) AS SELECT 1, 2;",
          "/*M!999999\\- enable the sandbox mode */\n",
          "/*!50001 CREATE TABLE v (a INT) */; /*!50001 DROP TABLE IF EXISTS v*/;", trigger,
          procedure}) {
        EXPECT_EQ(tablesAfter("CREATE TABLE t (a INT);\n" + middle + "CREATE TABLE u (b INT);"),
                  "t (a INT); u (b INT)")
            << middle;
    }
    expectTables("", {{"delimiter $$\nCREATE TABLE t (a INT)$$\ndelimiter $$\nCREATE TABLE u (b "
                       "INT); ALTER TABLE u ADD c INT$$",
                       "t (a INT); u (b INT, c INT)"},
                      {R"(CREATE TABLE "t" ("a b" int NOT NULL, KEY "k" ("a b")))",
                       "t (a b INT NOT NULL, KEY k (a b))"},
                      {"CREATE TABLE t (a INT /*!50705 , b INT */)", "t (a INT, b INT)"}});
}

TEST(Script, TakesTheColumnsThatAServerDoes) {
    expectTables(
        "CREATE TABLE t (",
        {{"a NATIONAL CHARACTER VARYING(5), b LONG VARBINARY, c INT8, d TEXT(70000))",
          "t (a VARCHAR(5), b MEDIUMBLOB, c BIGINT, d MEDIUMTEXT)"},
         {"a INT SERIAL DEFAULT VALUE KEY)", "t (a INT NOT NULL AUTO_INCREMENT, PRIMARY KEY (a))"},
         {"a BIT(3) DEFAULT b'101', b FLOAT DEFAULT -.5, c CHAR(2) DEFAULT _utf8'a' 'b')",
          "t (a TINYINT UNSIGNED DEFAULT '5', b FLOAT DEFAULT '-0.5', c CHAR(2) DEFAULT 'ab')"},
         {"a CHAR(2), b TEXT CHARSET utf8) DEFAULT CHARSET=binary", "t (a BINARY(2), b TEXT)"},
         {"a POINT NOT NULL /*!80003 SRID 4326 */, SPATIAL KEY (a))", "t (a LONGBLOB NOT NULL)"},
         {"a INT CONSTRAINT c CHECK (a > 0) NOT ENFORCED, b TIMESTAMP DEFAULT 0)",
          "t (a INT, b TIMESTAMP NULL)"}});
}

TEST(Script, AKeyThatIsTooLongHereIsShortenedWithANotice) {
    for (const auto& [body, table] : TextPairs{
             {"a VARCHAR(1000), UNIQUE KEY k (a)", "t (a VARCHAR(1000), UNIQUE KEY k (a(768)))"},
             {"a TEXT, b INT, UNIQUE k (a, b) USING HASH",
              "t (a TEXT, b INT, UNIQUE KEY k (a(767), b))"},
             {"a TINYBLOB, PRIMARY KEY (a(16))", "t (a VARBINARY(255) NOT NULL, PRIMARY KEY (a))"},
             {"a VARCHAR(900), b CHAR(8), PRIMARY KEY (a, b)",
              "t (a VARCHAR(760) NOT NULL, b CHAR(8) NOT NULL, PRIMARY KEY (a, b))"}}) {
        const std::string script = "CREATE TABLE t (" + body + ")";
        EXPECT_EQ(tablesAfter(script), table);
        EXPECT_THAT(must(dumpOf(script)).notices,
                    testing::Contains(HasSubstr("4 bytes a character")));
    }
}

TEST(Script, WhatCannotBeUsedIsLeftOutOfADumpAndIsAnErrorInAProfile) {
    for (const auto& [middle, notice] : TextPairs{
             {"CREATE TABLE x (\nm MONEY); CREATE INDEX k ON x (m); ALTER TABLE x RENAME y;",
              "line 2: table 'y' is left out: line 3: column 'm': the type 'money' is not"},
             {"CREATE TABLE x AS SELECT * FROM t;",
              "line 2: table 'x' is left out: the columns of"},
             {"CREATE TABLE x (a INT, KEY (b));", "table 'x' is left out: table 'x' has no column"},
             {"ALTER TABLE t ADD c INT, DROP KEY k;",
              "line 2: the statement is left out: table 't'"},
             {"CREATE TABLE t (c INT);", "table 't' is defined twice"},
             {"Bob's tables\nof today\n",
              "line 2: the text up to the next statement is left out"}}) {
        const std::string script = "CREATE TABLE t (a INT);\n" + middle + "CREATE TABLE u (b INT);";
        EXPECT_EQ(tablesAfter(script), "t (a INT); u (b INT)");
        EXPECT_THAT(must(dumpOf(script)).notices, ElementsAre(HasSubstr(notice)));
        EXPECT_THAT(errorOf(schema::readSchema(script)), testing::StartsWith("line "));
    }
    EXPECT_THAT(must(dumpOf("CREATE TABLE t (a INT);\nINSERT INTO t VALUES ('cut")).notices,
                ElementsAre(HasSubstr("line 2: all that follows is left out: the quotation")));
    EXPECT_THAT(errorOf(dumpOf("CREATE TABLE x (m MONEY)")), HasSubstr("'money'"));
}

TEST(Script, NothingIsNotedOfWhatIsDroppedAgain) {
    EXPECT_THAT(must(dumpOf("CREATE TABLE x (m MONEY); CREATE TABLE t (a INT, b TIME, FULLTEXT f "
                            "(b)); DROP TABLE x; ALTER TABLE t DROP b"))
                    .notices,
                ElementsAre());
}

TEST(Script, ASmallScriptCannotAskForGigabytes) {
    std::string script = "CREATE TABLE t (a ENUM('" + std::string(1 << 18, 'x') + "'));";
    for (int copy = 0; copy < 70; ++copy) {
        script += fmt::format("CREATE TABLE t{} LIKE t;", copy);
    }
    EXPECT_THAT(errorOf(schema::readSchema(script)), HasSubstr("larger than 16 MiB"));
}

TEST(Script, AStoredDefinitionReadsBackAsItWasWritten) {
    schema::TableSchema table{"delimiter",
                              {{"after",
                                {schema::TypeKind::Varchar, 20},
                                true,
                                false,
                                std::string("/*! ; \\\n-- ' \\G")}},
                              {},
                              {{"create", {0}, false, false, {20}}}};
    EXPECT_THAT(must(schema::readCreateTables(table.toSql())), ElementsAre(table));
}

} // namespace
} // namespace fernbench::test
