// Real clients, unchanged, against `serve`.
#include "engine/base/text.h"
#include "harness/targets/mysql/private_server.h"
#include "tests/app/served_store.h"

#include <thread>

namespace fernbench::test {
namespace {

class ServedClients : public ServedStore {
protected:
    ServedClients() { serve(); }

    Words sysbench(const std::string& script, const Words& more) const {
        Words words{"sysbench", script, "--mysql-socket=" + socket, "--mysql-db=main"};
        if (script != "bulk_insert") {
            words.emplace_back("--table-size=300");
        }
        if (script.starts_with("oltp")) {
            words.emplace_back("--tables=2");
        }
        words.insert(words.end(), more.begin(), more.end());
        return words;
    }
};

constexpr auto shopDefinition = R"(
    CREATE DATABASE shop; USE shop;
    CREATE TABLE `odd ``name` (
        id BIGINT UNSIGNED NOT NULL AUTO_INCREMENT PRIMARY KEY,
        name VARCHAR(40) NOT NULL DEFAULT 'it''s', note TEXT COMMENT 'free text', picture BLOB,
        price DECIMAL(30, 4), weight DOUBLE, size ENUM('small', 'très grand'), day DATE,
        at DATETIME(6), seen TIMESTAMP NULL DEFAULT CURRENT_TIMESTAMP, flag TINYINT(1), code CHAR(3),
        UNIQUE KEY (name), KEY by_day (day, size)) DEFAULT CHARSET=utf8mb4;
    INSERT INTO `odd ``name` VALUES
        (1, 'Zürich 😀', 'a\nb\\c\'d"e\0;', x'00ff5c27801a', -12345678901234567890.1234, 1e-300,
         'très grand', '1000-01-01', '9999-12-31 23:59:59.999999', '2001-02-03 04:05:06', 1, 'ab'),
        (9223372036854775809, '', NULL, '', NULL, 0.1, NULL, NULL, NULL, NULL, NULL, NULL);
    CREATE TABLE keyless (n INT); INSERT INTO keyless VALUES (2), (2), (NULL);
    CREATE TABLE nothing (a INT, b INT, PRIMARY KEY (a, b)))";
constexpr auto shopContents = "USE shop; SHOW TABLES; SELECT *, HEX(picture) FROM `odd ``name` "
                              "ORDER BY id; SELECT n FROM keyless ORDER BY n; "
                              "SELECT index_name, column_name, non_unique "
                              "FROM information_schema.statistics WHERE table_schema = 'shop' "
                              "ORDER BY column_name";

TEST_F(ServedClients, TheMariadbClientShowsResultsErrorsAndItsStatus) {
    const Outcome outcome = box.run(
        {"mariadb", "--no-defaults", "-S", socket, "-uanybody", "--table", "--force",
         "--show-warnings", "main", "-e",
         "source " + box.write("script.sql", "CREATE TABLE t (n INT) ENGINE=MyISAM;\n"
                                             "INSERT INTO t VALUES (1), (NULL);\n"
                                             "SELECT nothing;\nSELECT n FROM t;\nstatus\n")});
    EXPECT_THAT(outcome.output,
                AllOf(HasSubstr("|    1 |\n| NULL |\n"), HasSubstr("Warning (Code 1266)"),
                      HasSubstr("anybody@localhost"), HasSubstr("Fernbench"),
                      HasSubstr("Threads: 1")));
    EXPECT_THAT(outcome.errors, HasSubstr("ERROR 1054 (42S22)"));
    EXPECT_EQ(std::ranges::count(lowered(outcome.errors), '('), 1) << outcome.errors;
}

TEST_F(ServedClients, ADumpMovesADatabaseFromARealServerAndBack) {
    const TempFolder folder;
    workload::Settings settings;
    must(settings.set("innodb.redo_size", "32MiB"));
    must(settings.set("memory", "32MiB"));
    const auto real = must(targets::PrivateServer::start(folder.path(), settings));
    const std::string theirs = folder / "socket";
    sql(shopDefinition, theirs);
    const std::string contents = sql(shopContents, theirs);
    ASSERT_THAT(contents, HasSubstr("Zürich 😀"));

    const auto move = [&](const std::string& from, const std::string& to, const char* option) {
        const Outcome dump = box.run(
            {"mariadb-dump", "--no-defaults", "-uroot", "-S", from, option, "--databases", "shop"});
        EXPECT_EQ(dump.end + dump.errors, status(0));
        sql("DROP DATABASE shop", from);
        outputOf({"sh", "-c", "mariadb --no-defaults -uroot -S \"$0\" < \"$1\"", to,
                  box.write("dump.sql", dump.output)});
        EXPECT_EQ(sql(shopContents, to), contents) << option;
    };
    for (const char* option : {"--lock-tables", "--single-transaction"}) {
        move(theirs, socket, option);
        move(socket, theirs, option);
    }
}

TEST_F(ServedClients, ConnectorCppBindsAndReadsEachKindOfValue) {
    auto client = must(targets::Connection::open({.socket = socket}));
    must(client.execute("CREATE TABLE main.t (a BIGINT UNSIGNED PRIMARY KEY, b DECIMAL(9, 2), "
                        "c DOUBLE, d LONGBLOB, e VARCHAR(9), f INT)"));
    using schema::TypeKind;
    const std::vector<schema::ColumnType> types{
        {TypeKind::Integer, 8, 0, true}, {TypeKind::Decimal, 9, 2}, {TypeKind::Double},
        {TypeKind::Blob, UINT32_MAX},    {TypeKind::Varchar, 9},    {TypeKind::Integer}};
    const std::string large(300'000, '\xff');
    const schema::Row row{Int128{UINT64_MAX}, Int128{-150}, 0.1, large, "😀"s, schema::Null()};
    std::vector<targets::Connection::Parameter> parameters(row.size());
    for (std::size_t i = 0; i < row.size(); ++i) {
        parameters[i] = {&types[i], &row[i]};
    }
    const auto insert = must(client.prepare("INSERT INTO main.t VALUES (?, ?, ?, ?, ?, ?)"));
    must(client.execute(insert, parameters));
    EXPECT_EQ(client.execute(insert, parameters).error().serverNumber, 1062);
    EXPECT_EQ(must(client.execute(must(client.prepare("SELECT * FROM main.t WHERE a = ?")),
                                  std::span(parameters).first(1))),
              1);
    EXPECT_TRUE(must(client.query("SELECT * FROM main.t")).at(0) ==
                targets::Connection::TextRow(
                    {"18446744073709551615", "-1.50", "0.1", large, "😀", std::nullopt}));
}

TEST_F(ServedClients, PyMysqlGetsPythonsTypesAndTransactions) {
    outputOf({"python3", FERNBENCH_SOURCE "/tests/app/pymysql_client.py", socket});
}

TEST_F(ServedClients, EachAcknowledgedCommitOutlivesAKillUnderSysbench) {
    outputOf(sysbench("oltp_write_only", {"prepare"}));
    sql("CREATE TABLE main.acknowledged (n INT PRIMARY KEY)");
    const auto load = box.start(sysbench("oltp_write_only", {"--threads=2", "--time=0", "run"}));
    auto client = must(targets::Connection::open({.socket = socket}));
    ASSERT_TRUE(eventually([&] {
        return std::stoi(*must(client.query("SHOW GLOBAL STATUS LIKE 'Com_commit'"))[0][1]) >= 50;
    }));

    std::atomic<int> acknowledged = 0;
    std::jthread killer([&] {
        eventually([&] { return acknowledged >= 50; });
        stop(SIGKILL);
    });
    while (client.execute(
        fmt::format("INSERT INTO main.acknowledged VALUES ({})", acknowledged + 1))) {
        ++acknowledged;
    }
    killer.join();
    box.finish(*load);

    serve();
    EXPECT_GE(acknowledged, 50);
    EXPECT_EQ(sql(fmt::format("SELECT COUNT(*) FROM main.acknowledged WHERE n <= {}",
                              acknowledged.load())),
              fmt::format("{}\n", acknowledged.load()));
    // Each of sysbench's transactions deletes a row and puts it back.
    EXPECT_EQ(sql("SELECT COUNT(*) FROM main.sbtest1; SELECT COUNT(*) FROM main.sbtest2"),
              "300\n300\n");
    stop(SIGTERM);
    EXPECT_EQ(fernbench({"check", store}).end, status(0));
}

class ServedSysbench : public ServedClients, public testing::WithParamInterface<std::string> {};

TEST_P(ServedSysbench, PreparesRunsAndCleansUp) {
    outputOf(sysbench(GetParam(), {"--threads=2", "prepare"}));
    for (const char* protocol : {"--db-ps-mode=auto", "--db-ps-mode=disable"}) {
        EXPECT_THAT(outputOf(sysbench(GetParam(), {"--threads=2", "--events=30", protocol, "run"})),
                    testing::ContainsRegex("transactions: +30 "));
        if (GetParam() == "bulk_insert") { // Each run starts with the same keys.
            sql("TRUNCATE main.sbtest1; TRUNCATE main.sbtest2");
        }
    }
    outputOf(sysbench(GetParam(), {"--threads=2", "cleanup"}));
    EXPECT_EQ(sql("SHOW TABLES FROM main"), "");
}

INSTANTIATE_TEST_SUITE_P(Script, ServedSysbench,
                         testing::Values("oltp_delete", "oltp_insert", "oltp_point_select",
                                         "oltp_read_only", "oltp_read_write", "oltp_update_index",
                                         "oltp_update_non_index", "oltp_write_only",
                                         "select_random_points", "select_random_ranges",
                                         "bulk_insert"),
                         [](const auto& script) { return script.param; });

} // namespace
} // namespace fernbench::test
