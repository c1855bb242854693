#include "engine/base/text.h"
#include "harness/targets/mysql/definition_fitting.h"
#include "tests/support/expect.h"

namespace fernbench::test {
namespace {

std::string withSingleSpaces(const std::string& text) {
    std::vector<std::string> words = split(text, ' ');
    std::erase(words, "");
    return join(words, " ");
}

TEST(DefinitionFitting, GivesANewTableTheTargetsEngineAndKeepsTheRest) {
    for (const auto& [given, fitted] : TextPairs{
             {"CREATE TABLE t (engine INT, b TEXT COMMENT ') ENGINE=x') ENGINE=TokuDB "
              "AUTO_INCREMENT=5 `compression`='tokudb_zlib' COMMENT 'engine'",
              "CREATE TABLE t (engine INT, b TEXT COMMENT ') ENGINE=x') OURS AUTO_INCREMENT=5 "
              "COMMENT 'engine'"},
             {"create table if not exists s.`t`(a int)engine myisam, charset latin1, "
              "row_format=fixed;",
              "create table if not exists s.`t`(a int) OURS charset latin1"},
             {"CREATE TABLE t (a INT) /*!50100 TABLESPACE `x` */ DATA DIRECTORY='/x' /*!50100 "
              "PARTITION BY RANGE (engine) (PARTITION p VALUES LESS THAN (1) ENGINE = MyISAM, "
              "PARTITION q VALUES LESS THAN (2) STORAGE ENGINE MyISAM) */",
              "CREATE TABLE t (a INT) OURS /*!50100 */ /*!50100 PARTITION BY RANGE (engine) "
              "(PARTITION p VALUES LESS THAN (1) , PARTITION q VALUES LESS THAN (2) ) */"},
             {"CREATE TABLE t ENGINE=CSV SELECT engine, b FROM u",
              "CREATE TABLE t OURS SELECT engine, b FROM u"},
             {"CREATE TABLE t (SELECT a FROM u)", "CREATE TABLE t OURS (SELECT a FROM u)"},
             {"CREATE TABLE t (LIKE u)", "CREATE TABLE t (LIKE u)"},
             {"CREATE TEMPORARY TABLE t (a INT) ENGINE=MEMORY",
              "CREATE TEMPORARY TABLE t (a INT) ENGINE=MEMORY"},
             {"CREATE TABLE t (a 'cut", "CREATE TABLE t (a OURS 'cut"}}) {
        EXPECT_EQ(withSingleSpaces(targets::withTableOptions(given, " OURS")), fitted);
    }
}

TEST(DefinitionFitting, PutsTheTargetsPartitionsLastUnlessTheTableHasItsOwn) {
    constexpr std::string_view options = " OURS PARTITION BY KEY()";
    EXPECT_EQ(targets::withTableOptions("CREATE TABLE t (a INT) CHARSET=ascii -- x", options),
              "CREATE TABLE t (a INT) OURS  CHARSET=ascii -- x\n PARTITION BY KEY()");
    EXPECT_EQ(withSingleSpaces(targets::withTableOptions(
                  "CREATE TABLE t (a INT) PARTITION BY HASH(a)", options)),
              "CREATE TABLE t (a INT) OURS PARTITION BY HASH(a)");
}

TEST(DefinitionFitting, KeepsTheEngineThroughAnAlteration) {
    for (const auto& [given, fitted] :
         TextPairs{{"ALTER TABLE t ENGINE MyISAM", "ALTER TABLE t OURS"},
                   {"ALTER TABLE t ADD engine INT, ROW_FORMAT=FIXED, COMMENT='' ENGINE=Aria",
                    "ALTER TABLE t ADD engine INT, OURS , COMMENT='' OURS"},
                   {"ALTER TABLE t ADD KEY (a, engine) KEY_BLOCK_SIZE=8",
                    "ALTER TABLE t ADD KEY (a, engine) KEY_BLOCK_SIZE=8"},
                   {"DROP TABLE engine", "DROP TABLE engine"}}) {
        EXPECT_EQ(withSingleSpaces(targets::keepingEngine(given, " OURS")), fitted);
    }
}

TEST(DefinitionFitting, ReplacesOnlyTheOtherServersCollations) {
    std::map<std::string, std::string> replaced;
    EXPECT_EQ(withSingleSpaces(targets::withKnownCollations(
                  "SELECT 'utf8mb4_0900_ai_ci' COLLATE utf8mb4_0900_as_cs, a COLLATE latin1_bin",
                  targets::flavourOf("10.11.6-MariaDB"), replaced)),
              "SELECT 'utf8mb4_0900_ai_ci' COLLATE utf8mb4_nopad_bin , a COLLATE latin1_bin");
    EXPECT_THAT(replaced, ElementsAre(testing::Pair("utf8mb4_0900_as_cs", "utf8mb4_nopad_bin")));
}

} // namespace
} // namespace fernbench::test
