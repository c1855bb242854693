// What comes from elsewhere, or is too large, is shown or refused before anything runs.
#include "engine/base/bytes.h"
#include "tests/app/command_line.h"

#include <csignal>
#include <filesystem>

namespace fernbench::test {
namespace {

class Refusal : public CommandLine {
protected:
    static std::string profileWith(const std::string& sql, const std::string& settings = {}) {
        return fmt::format("format = 1\nschema = 'CREATE TABLE t (id INT PRIMARY "
                           "KEY)'\n{}\n[[phases]]\nname = 'ask'\nsql = \"{}\"\n",
                           settings, sql);
    }

    static std::string repeated(const std::string& text, int times) {
        std::string all;
        for (int i = 0; i < times; ++i) {
            all += fmt::format(fmt::runtime(text), i + 1);
        }
        return all;
    }

    void expectRefused(const Words& words, const std::string& cause) const {
        const Outcome outcome = fernbench(words);
        EXPECT_EQ(outcome.end, status(2)) << cause;
        EXPECT_THAT(outcome.errors, HasSubstr(cause));
    }
};

TEST_F(Refusal, AProfilesServerSettingsNeedConsentAndTheUsersOwnDoNot) {
    box.write("theirs.toml", profileWith("SELECT count(*) FROM t",
                                         "[settings]\n'server.innodb_doublewrite' = '0'"));
    expectRefused({"run", "theirs.toml"},
                  "server.innodb_doublewrite = 0\n  phase ask: SELECT count(*) FROM t");
    EXPECT_EQ(json({"history"}).size(), 0U);
    EXPECT_EQ(json({"run", "theirs.toml", "--trust", "--target=ft"})["status"], "finished");
    EXPECT_EQ(json({"repeat", "last"})["status"], "finished");
    EXPECT_EQ(json({"run", "rollup", "--rows=9", "--target=ft",
                    "--set=server.innodb_doublewrite=0"})["status"],
              "finished");

    for (const char* run : {"1", "3"}) {
        fernbench({"export", run, "--out=theirs.fernrun"});
        expectRefused({"repeat", "theirs.fernrun"}, "--trust");
        fernbench({"import", "theirs.fernrun"});
        expectRefused({"repeat", "last"}, "server.innodb_doublewrite = 0");
    }
}

TEST_F(Refusal, EvenATrustedProfileReachesNoFileAndNoOtherSchema) {
    for (const char* sql :
         {"SELECT LOAD_FILE('secret')", "SELECT * FROM mysql.user",
          "SELECT * FROM t INTO OUTFILE 'x'",
          "SELECT id FROM t /*! UNION SELECT 1 FROM mysql.user */", "DELETE FROM main.t",
          "SELECT @@datadir", "SELECT (SELECT count(*) FROM mysql.user) AND 0",
          "SELECT `load_file` ('x') AND 0", "SELECT other.f(1) AND 0",
          "WITH x AS (SELECT * FROM t JOIN t u ON 1, (`mysql` . user)) SELECT 1", "ATTACH 'x' AS x",
          "SELECT 1; DROP DATABASE mysql"}) {
        box.write("theirs.toml", profileWith(sql));
        EXPECT_EQ(fernbench({"run", "theirs.toml", "--trust", "--target=ft"}).end, status(2))
            << sql;
    }
    box.write("theirs.toml",
              profileWith("WITH n(i) AS (SELECT 1.5) SELECT t.id, CAST(n.i AS DECIMAL(9,2)), "
                          "count(*) OVER (ORDER BY (t.id)) FROM t, n WHERE t.id IN (1, t.id) AND "
                          "(abs(n.i) > 0) ORDER BY t.id, n.i"));
    EXPECT_EQ(json({"run", "theirs.toml", "--target=ft"})["status"], "finished");
    box.write("theirs.toml",
              profileWith("SELECT 1", "[settings]\n'server.general_log_file' = '../x'"));
    expectRefused({"run", "theirs.toml", "--trust"}, "keeps to its scratch folder");
}

TEST_F(Refusal, EachLimitIsNamed) {
    box.write("large.toml", std::string(17 * mebibyte, '#'));
    expectRefused({"run", "large.toml"}, "larger than 16 MiB");
    std::filesystem::resize_file(box.write("large.fernrun", "fernrun\n"), 1025 * mebibyte);
    expectRefused({"import", "large.fernrun"}, "larger than 1 GiB");
    box.write("long.csv", "a,b\n1," + std::string(20 * mebibyte, 'x'));
    expectRefused({"load", "long.csv"}, "longer than 8 MiB");
    box.write("long.log", std::string(3 * mebibyte, 'x'));
    expectRefused({"import", "long.log"}, "longer than 1 MiB");
    box.write("wide.csv", repeated("c{},", 20'000) + "z\n");
    expectRefused({"load", "wide.csv"}, "more than 16384 cells");
    box.write("wide.sql", "CREATE TABLE t (" + repeated("c{} INT,", 1018) + "z INT)");
    expectRefused({"run", "wide.sql"}, "1017");
    box.write("deep.toml", repeated("a.", 200'000) + "z = 1");
    expectRefused({"run", "deep.toml"}, "nest too deeply");
    box.write("deep.toml", "a = " + std::string(100'000, '['));
    expectRefused({"run", "deep.toml"}, "depth");
    box.write("deep.sql", "CREATE TABLE t (id INT PRIMARY KEY, j JSON)");
    box.write("deep.csv", "id,j\n1," + std::string(200'000, '[') + std::string(200'000, ']'));
    expectRefused({"load", "deep.csv", "--schema=deep.sql"}, "more than 100 levels");
    expectRefused({"run", "rollup", "--set=threads=257"}, "256");
    expectRefused({"sweep", "rollup", "--vary=batch=" + repeated("{}, ", 16) + "99"}, "16");
    expectRefused({"sweep", "rollup", "--vary=batch=" + repeated("{}, ", 15) + "99", "--repeat=20"},
                  "more than 200 trials");
    EXPECT_EQ(json({"history"}).size(), 0U);
}

TEST_F(Refusal, ARunThatMayNotFitIsWarnedOfInTheChosenFolder) {
    std::filesystem::create_directory(box / "other disk");
    const auto parent = box.start(
        {program, "run", "iibench", "--rows=900G", "--target=ft", "--scratch=other disk"});
    ASSERT_TRUE(eventually(
        [&] { return contentsOf(box / "errors").find("Fractal tree: ") != std::string::npos; }));
    EXPECT_FALSE(std::filesystem::is_empty(box / "other disk"));
    ::kill(parent->id(), SIGINT);
    EXPECT_THAT(box.finish(*parent).errors,
                AllOf(HasSubstr("Fractal tree may not fit"), HasSubstr("other disk has room for")));
    EXPECT_TRUE(std::filesystem::is_empty(box / "other disk"));
}

TEST_F(Refusal, PreferencesThatAreDamagedOrNewerAreLeftAlone) {
    std::filesystem::create_directories(box / ".config/fernbench");
    for (const auto& [text, cause] :
         TextPairs{{"{\"format\": 1, \"serv", "mend it"}, {"{\"format\": 2}", "newer"}}) {
        const std::string path = box.write(".config/fernbench/preferences.json", text);
        expectRefused({"servers", "prod", "--forget"}, cause);
        EXPECT_EQ(contentsOf(path), text);
    }
}

} // namespace

} // namespace fernbench::test
