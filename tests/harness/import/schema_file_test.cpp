#include "engine/base/bytes.h"
#include "harness/import/schema_file.h"
#include "harness/targets/target_list.h"
#include "harness/workload/profile.h"
#include "harness/workload/profile_source.h"
#include "tests/support/expect.h"
#include "tests/support/temp_folder.h"

namespace fernbench::test {
namespace {

class SchemaFile : public testing::Test {
protected:
    std::vector<std::string> tablesIn(const std::string& name, const std::string& text) {
        const workload::ProfileSource source =
            must(workload::findProfile(folder.write(name, text)));
        std::vector<std::string> names;
        for (const schema::TableSchema& table :
             must(workload::readProfile(source.text, "")).tables) {
            names.push_back(table.name);
        }
        return names;
    }

    TempFolder folder;
    const std::string notes = "CREATE TABLE notes (id INT PRIMARY KEY);\n";
};

TEST_F(SchemaFile, ABannerIsNoFrameOfTheClient) {
    for (const std::string banner : {"/*****\n * Orders\n *****/\n", "/*\n+------+\n+------*/\n",
                                     "--\tCREATE TABLE old (id INT);\r", "/* a\r\nTable: b */"}) {
        EXPECT_THAT(tablesIn("t.sql", banner + notes + "/* More */ CREATE TABLE items (id INT)"),
                    ElementsAre("notes", "items"))
            << banner;
    }
}

TEST_F(SchemaFile, WhatTheClientPrintedGivesNoNotice) {
    const schema::Schema read = must(workload::readPastedSchema(
        "mysql> SHOW CREATE TABLE a\\G\n****** 1. row ******\n  Table: a\nCreate Table: CREATE "
        "TABLE `a` (\n`x` int\n) ENGINE=InnoDB\n1 row in set (0.00 sec)\n\n+---+---+\n| Table | "
        "Create Table |\n| b | CREATE TABLE `b` (\n`y` int\n) |\n+---+\nTable\tCreate Table\n"
        "c\tCREATE TABLE `c` (\\n`z` int\\n)\n"));
    EXPECT_EQ(read.tables.size(), 3U);
    EXPECT_THAT(read.notices, ElementsAre());
}

TEST_F(SchemaFile, RowsDoNotCountTowardsItsLimit) {
    const std::string rows =
        "INSERT INTO notes VALUES ('" + std::string(17 * mebibyte, 'x') + "\xff\x95\\'');\r\n";
    const schema::Dump read = must(workload::readDumpFile(
        folder.write("t.sql", notes + rows + "CREATE TABLE `größe` (t TIME);")));
    ASSERT_EQ(read.tables.size(), 2U);
    EXPECT_EQ(read.tables[1].name, "größe");
    EXPECT_THAT(read.notices, ElementsAre(HasSubstr("line 2: the rows"), HasSubstr("line 3: ")));
    EXPECT_THAT(errorOf(workload::readDumpFile(folder.write("t.sql", "CREATE " + rows))),
                HasSubstr("larger than 16 MiB without its rows"));
}

TEST_F(SchemaFile, ABinaryDefaultDoesNotChangeTheEncodingOfADump) {
    EXPECT_THAT(tablesIn("t.sql", "/*!40101 SET character_set_client = utf8mb4 */;\n"
                                  "CREATE TABLE `größe` (b BINARY(2) DEFAULT '\\0\xff');"),
                ElementsAre("größe"));
    EXPECT_THAT(tablesIn("t.sql", "CREATE TABLE `caf\xe9` (b INT);"), ElementsAre("café"));
    EXPECT_THAT(tablesIn("t.sql", "/*!40101 SET character_set_client = utf8mb4 */;\n"
                                  "CREATE TABLE `caf\xe9` (b INT);"),
                ElementsAre("café"));
}

TEST_F(SchemaFile, IsKnownByItsText) {
    for (const std::string name : {"schema.ddl", "schema.txt", "backup", "T.SQL"}) {
        EXPECT_THAT(tablesIn(name, "# Ours\nSET x = 1;\n" + notes), ElementsAre("notes")) << name;
    }
    EXPECT_FALSE(workload::isSchemaFile(folder.write("mine", "schema = '''\n" + notes + "'''")));
    EXPECT_FALSE(workload::isSchemaFile(folder.write("data.txt", "id,sql\n1," + notes)));
}

TEST_F(SchemaFile, ATableThatCanGetNoRowDoesNotStopTheOthers) {
    EXPECT_THAT(tablesIn("t.sql", notes + "CREATE TABLE rates (r DECIMAL(2,2) PRIMARY KEY)"),
                ElementsAre("notes"));
}

TEST_F(SchemaFile, NoTableStandsInForOneThatIsLeftOut) {
    const std::string path = folder.write("t.sql", notes + "CREATE TABLE pay (m MONEY)");
    EXPECT_THAT(errorOf(workload::readSchemaFile(path, "pay")), HasSubstr("'money'"));
    EXPECT_THAT(errorOf(workload::readSchemaFile(path, "export")), HasSubstr("--table"));
    EXPECT_EQ(must(workload::readSchemaFile(path, "notes")).tables.size(), 1U);
}

TEST_F(SchemaFile, AServerTakesARowThatIsTooWideAtFourBytesACharacter) {
    targets::TargetSetup setup{.scratch = folder.path()};
    must(setup.settings.set("innodb.redo_size", "32MiB"));
    const auto target = must(must(targets::findTarget("innodb")).start(setup));
    const auto tables = must(schema::readCreateTables(
        "CREATE TABLE a (id INT PRIMARY KEY, body VARCHAR(20000));"
        "CREATE TABLE b (x VARCHAR(9000), y VARCHAR(9001), z VARCHAR(700), KEY (y(9)), KEY (z));"
        "CREATE TABLE c (x VARCHAR(16383))"));
    must(target->createTables({{tables[0]}, {tables[1]}, {tables[2]}}));
    results::TrialSummary summary;
    target->describe(summary);
    using testing::Contains;
    EXPECT_THAT(summary.notes, AllOf(Contains(HasSubstr("table a column body is a MEDIUMTEXT.")),
                                     Contains(HasSubstr("table b column y is a TEXT.")),
                                     Not(Contains(HasSubstr("table c ")))));
}

} // namespace
} // namespace fernbench::test
