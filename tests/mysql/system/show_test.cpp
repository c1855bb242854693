// SHOW, `information_schema`, and the statements that maintain tables.
#include "engine/base/text.h"
#include "tests/support/session_test.h"

namespace fernbench::test {
namespace {

class Showing : public SessionTest {
protected:
    Showing() {
        run("CREATE DATABASE Shop; CREATE TABLE Shop.orders ("
            "id INT UNSIGNED AUTO_INCREMENT PRIMARY KEY, code VARCHAR(10) NOT NULL DEFAULT 'x', "
            "price DECIMAL(8,2) COMMENT 'net', note TEXT, size ENUM('S', 'XL'), took TIME(1), "
            "seen TIMESTAMP(3) NULL DEFAULT NOW(3) ON UPDATE NOW(3), "
            "UNIQUE by_code (code), KEY by_price (price, note(5))) COMMENT 'All orders';"
            "INSERT INTO Shop.orders (code) VALUES ('a'), ('b'); CREATE TABLE t (n INT)");
    }

    std::string headOf(std::string_view statement) const {
        Lines names;
        for (const mysql::ResultColumn& column : run(statement).columns) {
            names.push_back(column.name);
        }
        return join(names, ",");
    }

    std::uint64_t figure(const std::string& scope, const std::string& name) const {
        const std::string line = rows(fmt::format("SHOW {} STATUS LIKE '{}'", scope, name)).at(0);
        return std::stoull(line.substr(name.size()));
    }
};

TEST_F(Showing, ListsDatabasesAndTablesByPattern) {
    EXPECT_THAT(rows("SHOW DATABASES"),
                testing::UnorderedElementsAre("information_schema", "main", "Shop"));
    EXPECT_THAT(rows("SHOW DATABASES LIKE 's_op'"), ElementsAre("Shop"));
    EXPECT_THAT(rows("SHOW TABLES"), ElementsAre("t"));
    EXPECT_THAT(rows("SHOW FULL TABLES FROM shop WHERE Table_type = 'BASE TABLE'"),
                ElementsAre("orders BASE TABLE"));
    EXPECT_EQ(headOf("SHOW FULL TABLES FROM shop LIKE 'o%'"), "Tables_in_Shop (o%),Table_type");
    EXPECT_EQ(errorNumber("SHOW TABLES FROM nowhere"), 1049);
    EXPECT_EQ(errorNumber("SHOW COLUMNS FROM nothing"), 1146);
    mysql::Session homeless(*instance);
    EXPECT_EQ(errorNumberOf(answerOf(homeless, "SHOW TABLES")), 1046);
}

TEST_F(Showing, DescribesColumnsAndIndexes) {
    EXPECT_THAT(rows("DESCRIBE Shop.orders"),
                ElementsAre("id int unsigned NO PRI NULL auto_increment",
                            "code varchar(10) NO UNI x ", "price decimal(8,2) YES MUL NULL ",
                            "note text YES  NULL ", "size enum('S','XL') YES  NULL ",
                            "took time(1) YES  NULL ",
                            "seen timestamp(3) YES  CURRENT_TIMESTAMP(3) DEFAULT_GENERATED on "
                            "update CURRENT_TIMESTAMP(3)"));
    EXPECT_EQ(headOf("SHOW FULL COLUMNS FROM t"),
              "Field,Type,Collation,Null,Key,Default,Extra,Privileges,Comment");
    EXPECT_THAT(rows("SHOW FULL FIELDS FROM orders FROM Shop LIKE 'pr%'"),
                ElementsAre(testing::EndsWith(" net")));
    EXPECT_THAT(rows("SHOW INDEX FROM Shop.orders"),
                ElementsAre("orders 0 PRIMARY 1 id A 2 NULL NULL  BTREE   YES NULL",
                            "orders 0 by_code 1 code A 2 NULL NULL  BTREE   YES NULL",
                            "orders 1 by_price 1 price A NULL NULL NULL YES BTREE   YES NULL",
                            "orders 1 by_price 2 note A NULL 5 NULL YES BTREE   YES NULL"));
}

TEST_F(Showing, WhatItSaysOfACreationMakesTheSameAgain) {
    const std::string shop = rows("SHOW CREATE DATABASE shop").at(0);
    const std::string orders = rows("SHOW CREATE TABLE Shop.orders").at(0);
    run("DROP DATABASE Shop;" + shop.substr(shop.find(' ')) + "; USE Shop;" +
        orders.substr(orders.find(' ')));
    EXPECT_THAT(rows("SHOW CREATE DATABASE shop"), ElementsAre(shop));
    EXPECT_THAT(rows("SHOW CREATE TABLE orders"), ElementsAre(orders));
}

TEST_F(Showing, TheInformationSchemaIsQueriedLikeAnyTable) {
    const std::string own = " WHERE table_schema = 'shop' AND TABLE_NAME = 'orders'";
    EXPECT_EQ(valueOf("engine, table_rows, auto_increment, data_length > 0, create_time, "
                      "table_comment FROM information_schema.tables" +
                      own),
              "Fernbench 2 3 1 NULL All orders");
    EXPECT_THAT(rows("SELECT data_type, character_maximum_length, character_octet_length, "
                     "numeric_precision, numeric_scale, datetime_precision FROM "
                     "INFORMATION_SCHEMA.COLUMNS" +
                     own + " ORDER BY ordinal_position"),
                ElementsAre("int NULL NULL 10 0 NULL", "varchar 10 40 NULL NULL NULL",
                            "decimal NULL NULL 8 2 NULL", "text 65535 65535 NULL NULL NULL",
                            "enum 2 8 NULL NULL NULL", "time NULL NULL NULL NULL 1",
                            "timestamp NULL NULL NULL NULL 3"));
    EXPECT_THAT(
        rows("SELECT constraint_type, column_name FROM information_schema.table_constraints "
             "JOIN information_schema.key_column_usage "
             "USING (table_schema, table_name, constraint_name)" +
             own + " ORDER BY 1"),
        ElementsAre("PRIMARY KEY id", "UNIQUE code"));
    EXPECT_EQ(errorNumber("SELECT * FROM information_schema.innodb_metrics"), 1109);
}

TEST_F(Showing, EachTableOfTheInformationSchemaHasTheColumnsThatItIsSaidToHave) {
    const Lines names = rows("SHOW TABLES FROM information_schema");
    ASSERT_GT(names.size(), 20U);
    for (const std::string& name : names) {
        Lines described = rows("DESCRIBE information_schema." + name);
        for (std::string& line : described) {
            line.resize(line.find(' '));
        }
        EXPECT_EQ(headOf("SELECT * FROM information_schema." + name), join(described, ","));
    }
}

TEST_F(Showing, WhatFernbenchLacksIsListedAsNoneOrRefused) {
    for (const char* statement :
         {"SHOW TRIGGERS LIKE 't'", "SHOW EVENTS", "SHOW PLUGINS", "SHOW MASTER STATUS",
          "SHOW FUNCTION STATUS WHERE Db = 'main'", "SELECT * FROM information_schema.VIEWS"}) {
        const Answer answer = run(statement);
        EXPECT_THAT(answer.rows, ElementsAre()) << statement;
        EXPECT_GT(answer.columns.size(), 4U) << statement;
    }
    for (const char* statement :
         {"SHOW BINARY LOGS", "SHOW ENGINE INNODB STATUS", "FLUSH TABLES WITH READ LOCK"}) {
        EXPECT_EQ(errorNumber(statement), 1235) << statement;
    }
}

TEST_F(Showing, TellsOfTheServerItself) {
    EXPECT_THAT(rows("SHOW ENGINES"), ElementsAre(testing::StartsWith("Fernbench DEFAULT")));
    EXPECT_THAT(rows("SHOW ENGINE fernbench STATUS"), ElementsAre(HasSubstr("\ncache_hits ")));
    EXPECT_THAT(rows("SHOW COLLATION WHERE Charset = 'utf8mb4' AND `Default` = 'Yes'"),
                ElementsAre("utf8mb4_nopad_bin utf8mb4 1070 Yes Yes 1 NO PAD"));
    EXPECT_THAT(rows("SHOW CHARACTER SET LIKE 'latin%'"), ElementsAre(HasSubstr("cp1252")));
    EXPECT_THAT(rows("SHOW GRANTS"),
                ElementsAre("GRANT ALL PRIVILEGES ON *.* TO `root`@`localhost`"));
}

TEST_F(Showing, CountersAreTheSessionsOwnOrThoseOfAllThatEverCame) {
    auto other = connect();
    must(answerOf(*other, "INSERT INTO t VALUES (1), (2), (3)"));
    EXPECT_EQ(figure("GLOBAL", "Threads_connected"), 2U);
    EXPECT_EQ(figure("GLOBAL", "Threads_running"), 1U);
    other.reset();
    EXPECT_EQ(figure("GLOBAL", "Threads_connected"), 1U);
    EXPECT_EQ(figure("SESSION", "Connections"), 2U);
    EXPECT_EQ(figure("SESSION", "Com_insert"), 1U);
    EXPECT_EQ(figure("GLOBAL", "Com_insert"), 2U);
    EXPECT_EQ(figure("GLOBAL", "Handler_write"), 5U);
    EXPECT_EQ(figure("", "Fernbench_logged_bytes"), database->store().statistics().loggedBytes);
}

TEST_F(Showing, TheProcessListHasEachSessionThatCanBeKilled) {
    bool wasDisconnected = false;
    mysql::Session other(*instance, {.user = "ann", .disconnect = [&] { wasDisconnected = true; }});
    EXPECT_THAT(
        rows("SHOW PROCESSLIST"),
        ElementsAre(testing::MatchesRegex("1 root localhost main Query .* SHOW PROCESSLIST"),
                    testing::MatchesRegex("2 ann localhost NULL Sleep [0-9]+  NULL")));
    EXPECT_EQ(errorNumber("KILL 3"), 1094);
    EXPECT_EQ(errorNumber("KILL 4294967298"), 1094);
    EXPECT_FALSE(wasDisconnected);
    run("KILL 2");
    EXPECT_TRUE(wasDisconnected);
}

TEST_F(Showing, WarningsAndErrorsLastUntilTheNextStatement) {
    EXPECT_EQ(errorNumber("SELECT * FROM nothing"), 1146);
    EXPECT_THAT(rows("SHOW ERRORS"), ElementsAre("Error 1146 Table 'main.nothing' doesn't exist"));
    EXPECT_THAT(rows("SHOW COUNT(*) ERRORS"), ElementsAre("1"));
    run("SELECT 1 / 0, 2 / 0 FROM Shop.orders LIMIT 1");
    EXPECT_THAT(rows("SHOW WARNINGS LIMIT 1"), ElementsAre("Warning 1365 Division by 0"));
    EXPECT_THAT(rows("SHOW ERRORS"), ElementsAre());
    EXPECT_EQ(valueOf("@@warning_count, @@error_count"), "2 0");
}

TEST_F(Showing, AnErrorIsListedThoughMoreWarningsCameBeforeItThanAreKept) {
    const Lines sums(mysql::Diagnostics::keptWarnings + 1, "1 / 0");
    EXPECT_EQ(errorNumber("SELECT " + join(sums, ", ") + ", ~0 + 1"), 1690);
    EXPECT_THAT(rows("SHOW COUNT(*) ERRORS"), ElementsAre("1"));
}

TEST_F(Showing, MaintenanceReportsOnEachTable) {
    EXPECT_THAT(rows("ANALYZE TABLE t, nothing"),
                ElementsAre("main.t analyze status OK",
                            "main.nothing analyze Error Table 'main.nothing' doesn't exist",
                            "main.nothing analyze status Operation failed"));
    ASSERT_GT(database->store().statistics().bufferedBytes, 0U);
    EXPECT_THAT(rows("OPTIMIZE TABLE Shop.orders"), ElementsAre("Shop.orders optimize status OK"));
    EXPECT_EQ(database->store().statistics().bufferedBytes, 0U);
    run("INSERT INTO t VALUES (1); FLUSH TABLES");
    killAndReopen();
    EXPECT_EQ(figure("", "Fernbench_replayed_commits"), 0U);
    EXPECT_THAT(rows("SELECT * FROM t"), ElementsAre("1"));
}

TEST_F(Showing, CheckTableFindsAnIndexThatDoesNotMatchItsRows) {
    EXPECT_THAT(rows("CHECK TABLE Shop.orders"), ElementsAre("Shop.orders check status OK"));
    ft::WriteBatch batch;
    batch.eraseRange(database->findTable("Shop", "orders")->indexTrees()[1].id, {});
    must(database->store().commit(batch));
    EXPECT_THAT(rows("CHECK TABLE Shop.orders, t"),
                ElementsAre(HasSubstr("'by_price'"), "Shop.orders check error Corrupt",
                            "main.t check status OK"));
}

} // namespace
} // namespace fernbench::test
