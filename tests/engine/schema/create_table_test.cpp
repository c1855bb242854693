#include "engine/schema/create_table.h"
#include "tests/support/expect.h"

namespace fernbench::test {
namespace {

using schema::readCreateTables;

TEST(CreateTable, ReadsADumpAndWritesItBack) {
    const auto tables = must(readCreateTables(R"(
-- MySQL dump
/*!40101 SET NAMES utf8 */;
DROP TABLE IF EXISTS `or``ders`;
CREATE TABLE IF NOT EXISTS shop.`or``ders` (
  `id` bigint(20) unsigned NOT NULL AUTO_INCREMENT,
  `unit price` numeric(9,2) DEFAULT -1.5 COMMENT 'a, b)',
  note varchar(20) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin DEFAULT 'it''s \\ here',
  made datetime(3) NULL, body mediumtext, ok bool not null default true,
  PRIMARY KEY (`id`) USING BTREE,
  KEY (note, made), INDEX by_price (`unit price` ASC)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4;
create table plain (a double precision)
)"));
    ASSERT_EQ(tables.size(), 2U);
    EXPECT_EQ(tables[0].toSql(), R"(CREATE TABLE `or``ders` (
  `id` BIGINT UNSIGNED NOT NULL AUTO_INCREMENT,
  `unit price` DECIMAL(9,2) DEFAULT '-1.50',
  `note` VARCHAR(20) DEFAULT 'it''s \\ here',
  `made` DATETIME(3),
  `body` MEDIUMTEXT,
  `ok` TINYINT NOT NULL DEFAULT '1',
  PRIMARY KEY (`id`),
  KEY `note` (`note`, `made`),
  KEY `by_price` (`unit price`)
))");
    EXPECT_EQ(must(readCreateTables(tables[0].toSql())).front(), tables[0]);
    EXPECT_TRUE(tables[1].primaryKey.empty());
}

TEST(CreateTable, ReadsUniqueAndClusteringKeysInEachDialect) {
    const auto table = must(readCreateTables(
        "CREATE TABLE t (a INT UNIQUE, clustering INT, CONSTRAINT c UNIQUE (clustering),"
        " CLUSTERING UNIQUE INDEX p (a), KEY m (a) `CLUSTERING`=YES)"))[0];
    EXPECT_THAT(table.toSql(),
                HasSubstr("UNIQUE KEY `a` (`a`),\n  UNIQUE KEY `c` (`clustering`),\n"
                          "  UNIQUE CLUSTERING KEY `p` (`a`),\n  CLUSTERING KEY `m` (`a`)"));
}

TEST(CreateTable, AMistakeIsNamedWithItsLine) {
    for (const auto& [text, error] :
         TextPairs{{"", "there is no CREATE TABLE"},
                   {"CREATE TABLE t (\na INT,\nb GEOMETRY)",
                    "line 3: column 'b': the type 'geometry' is not supported"},
                   {"CREATE TABLE t (a VARCHAR)", "need a length"},
                   {"CREATE TABLE t (a INT", "but the text ends"},
                   {"CREATE TABLE t (\na CHAR(1) DEFAULT 'x)", "line 2: the quotation"},
                   {"CREATE TABLE t (a INT, A INT)", "'A' is used twice"},
                   {"CREATE TABLE t (name INT, KEY (nmae))", "did you mean 'name'?"},
                   {"CREATE TABLE t (a TEXT, KEY (a))", "cannot be part of a key"},
                   {"CREATE TABLE t (a INT PRIMARY KEY, b INT PRIMARY KEY)", "two primary keys"},
                   {"CREATE TABLE t (a INT AUTO_INCREMENT)", "first column of the primary key"},
                   {"CREATE TABLE t (a TINYINT DEFAULT 300)", "out of range"},
                   {"CREATE TABLE t (a INT); CREATE TABLE t (a INT)", "defined twice"}}) {
        EXPECT_THAT(errorOf(readCreateTables(text)), HasSubstr(error)) << text;
    }
}

TEST(CreateTable, TakesTheSpacesOfAWebPage) {
    EXPECT_EQ(must(schema::readCreateTables("CREATE\u00a0TABLE t (\u00a0a\u00a0int)")),
              must(schema::readCreateTables("CREATE TABLE t (a int)")));
}

TEST(CreateTable, AKeyThatFitsOnlyInANarrowerCharacterSetGetsAPrefix) {
    const schema::Schema read =
        must(schema::readSchema("CREATE TABLE t (url VARCHAR(1000),\nKEY (url))"));
    EXPECT_THAT(read.tables[0].indexes[0].prefixes, ElementsAre(768));
    EXPECT_THAT(read.notices, ElementsAre(AllOf(HasSubstr("line 2"), HasSubstr("prefixes"))));
}

} // namespace
} // namespace fernbench::test
