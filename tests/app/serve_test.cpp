// `serve`, and `sql` in MySQL's dialect.
#include "tests/app/served_store.h"
#include "tests/support/users_server.h"

namespace fernbench::test {
namespace {

using Serve = ServedStore;

TEST_F(Serve, ASignalClosesTheStoreAndRollsBackWhatIsOpen) {
    for (const int signal : {SIGINT, SIGTERM}) {
        serve();
        sql(fmt::format("CREATE TABLE IF NOT EXISTS main.t (n INT); INSERT INTO main.t VALUES ({})",
                        signal));
        auto open = must(targets::Connection::open({.socket = socket}));
        must(open.execute("BEGIN"));
        must(open.execute("INSERT INTO main.t VALUES (0)"));
        EXPECT_EQ(stop(signal).end, status(0));
        EXPECT_FALSE(std::filesystem::exists(socket));
    }
    EXPECT_EQ(fernbench({"sql", store, "SELECT n FROM t"}).output, "n\n2\n15\n");
    EXPECT_EQ(fernbench({"check", store}).end, status(0));
}

TEST_F(Serve, TheTablesOfAKeptStoreAreInMain) {
    box.write("t.csv", "id,name\n1,Zürich\n");
    json({"load", "t.csv", "--target=ft", "--keep=" + store});
    serve();
    EXPECT_EQ(sql("SELECT id, name FROM main.t"), "1\tZürich\n");
}

TEST_F(Serve, BadOptionsAreRefusedBeforeAStoreIsMade) {
    box.write("notes", "mine");
    for (const auto& [words, cause] : std::vector<std::pair<Words, std::string>>{
             {{}, "--socket is required"},
             {{"--socket=k", "--port=3306"}, "MYSQL_PWD"},
             {{"--socket=k", "--port=0"}, "--port"},
             {{"--socket=k", "--port=65536"}, "--port"},
             {{"--socket=k", "--set=ft.nothing=1"}, "ft.nothing"},
             {{"--socket=none/k"}, "none/k"},
             {{"--socket=notes"}, "is no socket"},
             {{"--socket=" + std::string(108, 'k')}, "107 bytes"}}) {
        Words command{"serve", "s"};
        command.insert(command.end(), words.begin(), words.end());
        const Outcome outcome = fernbench(command);
        EXPECT_EQ(outcome.end, status(2)) << cause;
        EXPECT_THAT(outcome.errors, HasSubstr(cause));
        EXPECT_FALSE(std::filesystem::exists(box / "s")) << cause;
    }
}

TEST_F(Serve, AFolderOfOtherFilesIsLeftAlone) {
    std::filesystem::create_directory(box / "theirs");
    box.write("theirs/ibdata1", "pages");
    for (const auto& [path, cause] : TextPairs{{"theirs", "needs an empty folder"},
                                               {"theirs/ibdata1", "a store is a folder"}}) {
        const Outcome outcome = fernbench({"serve", path, "--socket=k"});
        EXPECT_EQ(outcome.end, status(2));
        EXPECT_THAT(outcome.errors, HasSubstr(cause));
    }
    EXPECT_FALSE(std::filesystem::exists(box / "theirs/lock"));
}

TEST_F(Serve, ASecondServerTakesNeitherTheStoreNorTheSocket) {
    serve();
    EXPECT_EQ(fernbench({"serve", store, "--socket=other"}).end, status(1));
    EXPECT_EQ(fernbench({"serve", "s", "--socket", socket}).end, status(1));
    EXPECT_FALSE(std::filesystem::exists(box / "other"));
    EXPECT_EQ(sql("SELECT 1"), "1\n");
}

TEST_F(Serve, ThePortIsOnLoopbackAndNeedsThePassword) {
    const int port = freePort();
    serve({"MYSQL_PWD=top secret"}, {fmt::format("--port={}", port)});
    EXPECT_THAT(contentsOf("/proc/net/tcp"),
                HasSubstr(fmt::format("0100007F:{:04X} 00000000:0000 0A", port)));
    for (const std::string method : {"mysql_native_password", "caching_sha2_password"}) {
        const auto logIn = [&](const std::string& password) {
            const Outcome outcome =
                box.run({"MYSQL_PWD=" + password, "mariadb", "--no-defaults", "-h127.0.0.1",
                         fmt::format("-P{}", port), "--default-auth=" + method, "-Ne", "SELECT 1"});
            return outcome.output + outcome.errors;
        };
        EXPECT_EQ(logIn("top secret"), "1\n");
        EXPECT_THAT(logIn("top secre"), HasSubstr("ERROR 1045 (28000)"));
        EXPECT_THAT(logIn(""), HasSubstr("ERROR 1045 (28000)"));
    }
}

TEST_F(Serve, MemoryDoesNotGrowWithAResult) {
    serve();
    sql("CREATE TABLE main.t (n INT); INSERT INTO main.t VALUES (0), (1), (2), (3), (4), (5), (6)");
    auto client = must(targets::Connection::open({.socket = socket}));
    const auto peakKibibytes = [&] {
        const std::string text = contentsOf(fmt::format("/proc/{}/status", server->id()));
        return std::stoull(text.substr(text.find("VmHWM:") + 6));
    };
    const std::uint64_t before = peakKibibytes();
    std::uint64_t bytes = 0;
    must(client.stream("SELECT LPAD(a.n, 50000, REPEAT('x', 5000)) "
                       "FROM main.t a, main.t b, main.t c, main.t d",
                       [&](const targets::Connection::TextRow& row) {
                           bytes += row.at(0)->size();
                           return true;
                       }));
    EXPECT_EQ(bytes, 2401 * 50000);
    EXPECT_LT(peakKibibytes() - before, 32 * kibibyte);
}

class MysqlDialect : public ServedStore {
protected:
    MysqlDialect() {
        serve();
        stop(SIGTERM);
    }

    Words command(const std::string& statement) const {
        return {program, "sql", store, statement, "--dialect", "mysql"};
    }
    Outcome run(const std::string& statement) const { return box.run(command(statement)); }
};

TEST_F(MysqlDialect, SqlPrintsAsInTheOtherDialectAndKeepsItsChanges) {
    EXPECT_THAT(run("CREATE TABLE t (id BIGINT UNSIGNED PRIMARY KEY, name VARCHAR(9), "
                    "price DECIMAL(30, 2), b BLOB, at DATE) ENGINE=MyISAM")
                    .errors,
                HasSubstr("Warning 1266"));
    EXPECT_EQ(run(R"(REPLACE t VALUES (1, "a,\"b", 2.5, 'A', 20240229), )"
                  "(~0, '', 1234567890123456.78, NULL, NULL)")
                  .errors,
              "2 rows changed\n");
    EXPECT_EQ(run("SELECT * FROM t").output, "id,name,price,b,at\n"
                                             "1,\"a,\"\"b\",2.50,0x41,2024-02-29\n"
                                             "18446744073709551615,\"\",1234567890123456.78,,\n");
    EXPECT_EQ(json({"sql", store, "SELECT id, price, at FROM t", "--dialect=mysql"}),
              Json::parse(R"([{"id": 1, "price": 2.5, "at": "2024-02-29"},
                  {"id": "18446744073709551615", "price": "1234567890123456.78", "at": null}])"));
    EXPECT_EQ(run("SELECT 7 / 2 AS q").output, "q\n3.5000\n");
    EXPECT_EQ(fernbench({"sql", store, "SELECT 7 / 2 AS q"}).output, "q\n3\n");
}

TEST_F(MysqlDialect, SqlNamesAnErrorsNumber) {
    for (const auto& [statement, cause] : TextPairs{{"SELECT * FROM none", "error 1146 (42S02)"},
                                                    {"SELECT 1; SELECT 2", "error 1064"},
                                                    {"SELECT LOAD_FILE('notes')", "error 1235"}}) {
        const Outcome outcome = run(statement);
        EXPECT_EQ(outcome.end + outcome.output, status(2));
        EXPECT_THAT(outcome.errors, HasSubstr(cause));
    }
    EXPECT_EQ(fernbench({"sql", store, "SELECT 1", "--dialect=oracle"}).end, status(2));
}

TEST_F(MysqlDialect, CtrlCEndsAStatement) {
    const auto process =
        box.start(command("SELECT REPEAT('x', 100000) AS x UNION ALL SELECT SLEEP(1000)"));
    ASSERT_TRUE(eventually([&] { return !contentsOf(box / "output").empty(); }));
    ::kill(process->id(), SIGINT);
    EXPECT_EQ(box.finish(*process).end, status(130));
}

} // namespace
} // namespace fernbench::test
