// Runs on a server of the user's own: what is touched, what is told, and where the password goes.
#include "harness/results/storage/history.h"
#include "tests/app/command_line.h"
#include "tests/support/users_server.h"

#include <csignal>
#include <filesystem>

namespace fernbench::test {
namespace {

class OwnServer : public CommandLine {
protected:
    static Words withPassword(Words words) {
        words.insert(words.begin(), {"MYSQL_PWD=top secret", program});
        return words;
    }

    /// Returns once an endless run has rows.
    std::unique_ptr<targets::ChildProcess> begin(const std::string& url,
                                                 const std::string& patience = "24h") const {
        auto history = must(results::History::open(box / "history"));
        const std::size_t before = must(history.list()).size();
        auto parent = box.start(
            withPassword({"run", "rollup", "--duration=1h", "--target=innodb", "--history=history",
                          "--server=" + url, "--set=patience=" + patience}));
        EXPECT_TRUE(eventually([&] {
            const auto runs = must(history.list());
            return runs.size() > before && !runs.back().trials.empty() &&
                   runs.back().trials[0].phase(0) != nullptr &&
                   runs.back().trials[0].phase(0)->rows > 0;
        }));
        return parent;
    }

    void expectNoFileHasThePassword() const {
        for (const auto& entry : std::filesystem::recursive_directory_iterator(box.path())) {
            if (entry.is_regular_file()) {
                EXPECT_THAT(contentsOf(entry.path()),
                            Not(testing::ContainsRegex("top( |%20)secret")))
                    << entry.path();
            }
        }
    }
};

TEST_F(OwnServer, OnlyTheAnnouncedSchemaIsTouchedAndMissingFiguresSayWhy) {
    const UsersServer server;
    const auto variables = must(server.admin().query("SHOW GLOBAL VARIABLES LIKE 'innodb%'"));
    EXPECT_THAT(fernbench({"run", "rollup", "--server", server.url()}).errors,
                HasSubstr("Access denied"));
    EXPECT_THAT(fernbench({"run", "rollup", "--server", server.url("guest")}).errors,
                HasSubstr("GRANT ALL ON"));

    const Outcome outcome =
        box.run(withPassword({"run", "rollup", "--rows=500", "--server", server.url()}));
    EXPECT_EQ(outcome.end, status(0)) << outcome.errors;
    EXPECT_THAT(outcome.errors,
                AllOf(testing::ContainsRegex("^The schema fernbench_[0-9a-f]{16} will be made"),
                      HasSubstr("Its buffer pool is 32"), HasSubstr("Without PROCESS"),
                      HasSubstr("Without RELOAD")));
    EXPECT_THAT(outcome.output, HasSubstr("The contents are equal"));
    EXPECT_THAT(
        json({"history"})[0]["trials"][1]["notes"].dump(),
        AllOf(HasSubstr("Its buffer pool is 32"), HasSubstr("The size on disk cannot be read")));
    EXPECT_THAT(server.schemas(), ElementsAre("fernbench_mine"));
    EXPECT_EQ(must(server.admin().query("SHOW GLOBAL VARIABLES LIKE 'innodb%'")), variables);
}

TEST_F(OwnServer, ThePasswordReachesNoFileAndStaysInNoArguments) {
    const UsersServer server;
    const auto parent = begin(server.url("dba:top%20secret"));
    ASSERT_EQ(box.processes().size(), 2U);
    for (const pid_t id : box.processes()) {
        EXPECT_THAT(contentsOf(fmt::format("/proc/{}/cmdline", id)), Not(HasSubstr("secret")));
        EXPECT_TRUE(id == parent->id() ||
                    contentsOf(fmt::format("/proc/{}/environ", id)).find("secret") ==
                        std::string::npos);
    }
    ::kill(parent->id(), SIGINT);
    EXPECT_THAT(box.finish(*parent).errors, HasSubstr("other users could see that password"));
    expectNoFileHasThePassword();
    for (const char* file : {"a.html", "a.json", "a.csv"}) {
        EXPECT_EQ(fernbench({"export", "1", "--history=history", "--out", file}).end, status(0));
    }
    EXPECT_THAT(
        box.run(withPassword({"servers", server.url(), "--save=prod", "--keep-password"})).output,
        HasSubstr("without its password"));
    EXPECT_THAT(contentsOf(box / "a.json"), HasSubstr("dba@"));
    expectNoFileHasThePassword();
}

TEST_F(OwnServer, TheLoginComesFromAnOptionFile) {
    const UsersServer server;
    box.write(".my.cnf", fmt::format("[client]\r\nuser = dba\r\npassword = \"top secret\" # "
                                     "mine\r\nhost=127.0.0.1\r\nport={}\r\n",
                                     server.url().substr(server.url().rfind(':') + 1)));
    for (const std::string& name : {"~/.my.cnf"s, server.url()}) {
        EXPECT_THAT(fernbench({"servers", name}).output, HasSubstr("Connected to"));
    }
}

TEST_F(OwnServer, ACommandThatEndsRightAfterItsCallToTheServerEndsCleanly) {
    const UsersServer server;
    for (int attempt = 0; attempt < 60; ++attempt) { // The end races with the call's thread.
        ASSERT_EQ(box.run(withPassword({"servers", server.url()})).end, status(0)) << attempt;
    }
}

TEST_F(OwnServer, AnOptionFilesPasswordGoesToNoOtherPortAndItsLastWordOnTlsHolds) {
    const UsersServer server;
    box.write(".my.cnf", "[client]\nuser=dba\npassword='top secret'\nhost=127.0.0.1\nport=1\n");
    EXPECT_THAT(fernbench({"servers", server.url()}).errors, HasSubstr("using password: NO"));
    box.write("tls.cnf", fmt::format("[client]\nskip-ssl\nuser=guest\nhost=127.0.0.1\nport={}\n["
                                     "fernbench]\nssl-mode=REQUIRED\n",
                                     must(targets::ServerAddress::parse(server.url())).port));
    EXPECT_THAT(fernbench({"servers", "tls.cnf"}).errors, testing::ContainsRegex("TLS|SSL"));
    EXPECT_THAT(fernbench({"servers", server.url("dba:secret"), "--forget"}).errors,
                Not(HasSubstr("secret")));
}

TEST_F(OwnServer, SqlThatRanOnThePrivateServerStillNeedsConsentForThisOne) {
    const UsersServer server;
    box.write("theirs.toml", "format = 1\nschema = 'CREATE TABLE t (id INT)'\n[[phases]]\nname = "
                             "'ask'\nsql = 'SELECT 1'\n");
    json({"run", "theirs.toml", "--target=ft"});
    const Outcome outcome =
        box.run(withPassword({"repeat", "last", "--target=innodb", "--server", server.url()}));
    EXPECT_EQ(outcome.end, status(2));
    EXPECT_THAT(outcome.errors, HasSubstr("--trust"));
}

TEST_F(OwnServer, OneThatAnswersButTakesNoWritesEndsTheTrial) {
    const UsersServer server;
    const auto parent = begin(server.url(), "2s");
    targets::Connection backup = server.admin();
    must(backup.execute("FLUSH TABLES WITH READ LOCK"));
    EXPECT_THAT(box.finish(*parent).errors, HasSubstr("no transaction ended for 20s"));
}

TEST_F(OwnServer, ASavedServerKeepsItsPasswordInTheKeychain) {
    if (targets::findProgram("gnome-keyring-daemon").empty() &&
        std::getenv("FERNBENCH_ALL_ENGINES") == nullptr) {
        GTEST_SKIP() << "gnome-keyring is not installed";
    }
    const UsersServer server;
    const Outcome outcome = box.run({"dbus-run-session", "--", "sh", "-c", R"(
printf unlock | gnome-keyring-daemon --unlock --components=secrets >/dev/null
MYSQL_PWD='top secret' "$0" servers "$1" --save prod --keep-password
"$0" servers
"$0" run rollup --rows 9 --server prod
"$0" servers prod --forget
"$0" servers "$1")",
                                     program, server.url()});
    EXPECT_THAT(outcome.output,
                AllOf(HasSubstr("with its password in the keychain"),
                      HasSubstr("prod   " + server.url()), HasSubstr("The contents are equal")))
        << outcome.errors;
    EXPECT_THAT(outcome.errors, HasSubstr("Access denied"));
    expectNoFileHasThePassword();
}

TEST_F(OwnServer, TlsIsVerifiedAndNeverFallsBack) {
    const auto tried = [&](const std::string& url) {
        return box.run(withPassword({"servers", url}));
    };
    const auto expectRefused = [&](const std::string& url) {
        const Outcome outcome = tried(url);
        EXPECT_NE(outcome.end, status(0)) << url;
        EXPECT_THAT(outcome.errors, testing::ContainsRegex("TLS|SSL")) << url;
    };
    const UsersServer good("IP:127.0.0.1");
    EXPECT_THAT(tried(good.url() + "?ssl-ca=" + good.authority()).output,
                HasSubstr("with a verified certificate"));
    EXPECT_THAT(tried(good.url() + "?tls=off").output, HasSubstr("not encrypted"));
    expectRefused(good.url() + "?tls=verify");
    expectRefused(good.url() + "?ssl-ca=" + good.otherAuthority());

    // Each connection of a worker has it too.
    must(good.admin().execute("ALTER USER dba REQUIRE SSL"));
    const Outcome outcome = box.run(withPassword(
        {"run", "rollup", "--rows=99", "--server", good.url() + "?ssl-ca=" + good.authority()}));
    EXPECT_EQ(outcome.end, status(0)) << outcome.errors;

    const UsersServer misnamed("DNS:elsewhere.invalid");
    expectRefused(misnamed.url() + "?ssl-ca=" + misnamed.authority());
    const UsersServer plain;
    expectRefused(plain.url() + "?tls=verify");
    expectRefused(plain.url() + "?ssl-ca=" + good.authority());
}

TEST_F(OwnServer, ItsSchemaGoesAfterAKilledWorkerOrAStopInAHang) {
    const UsersServer server;
    auto parent = begin(server.url());
    box.kill("--worker");
    EXPECT_EQ(box.finish(*parent).end, status(1));
    EXPECT_THAT(server.schemas(), ElementsAre("fernbench_mine"));

    parent = begin(server.url());
    server.signal(SIGSTOP);
    ::kill(parent->id(), SIGINT);
    const Outcome outcome = box.finish(*parent);
    EXPECT_EQ(outcome.end, status(130));
    EXPECT_THAT(outcome.errors, HasSubstr("may be left"));
    server.signal(SIGCONT);
    EXPECT_TRUE(eventually([&] { return server.schemas().size() == 1 && box.isClean(); }));
}

TEST_F(OwnServer, ASchemaThatAHangLeavesIsOfferedForRemovalAndOneInUseIsNot) {
    const UsersServer server;
    const auto clean = [&](const char* option) {
        return box.run(withPassword({"clean", "--server", server.url(), option})).output;
    };
    const auto parent = begin(server.url(), "2s");
    EXPECT_THAT(clean("--yes"), HasSubstr("Nothing is left"));
    server.signal(SIGSTOP);
    EXPECT_EQ(box.finish(*parent).end, status(1));
    const Json trial = json({"history", "--history=history"})[0]["trials"][0];
    EXPECT_EQ(trial["marks"].back()["text"], "server hangs");
    EXPECT_NEAR(trial["marks"].back()["seconds"].get<double>(),
                trial["stall_list"].back()["start"].get<double>(), 1);
    EXPECT_EQ(trial["stall_list"].back()["cause"], "server hangs");
    EXPECT_EQ(fernbench({"export", "1", "--history=history", "--out=a.html"}).end, status(0));
    EXPECT_THAT(contentsOf(box / "a.html"), HasSubstr("InnoDB (failed)"));
    server.signal(SIGCONT);
    ASSERT_TRUE(eventually(
        [&] { return clean("--scratch=.").find("Left behind: the schema") != std::string::npos; }));
    EXPECT_EQ(server.schemas().size(), 2U);
    EXPECT_THAT(clean("--yes"), HasSubstr("Removed the schema"));
    EXPECT_THAT(server.schemas(), ElementsAre("fernbench_mine"));
}

TEST_F(OwnServer, OneThatDiesIsMarked) {
    const UsersServer server;
    const auto parent = begin(server.url());
    server.signal(SIGKILL);
    EXPECT_EQ(box.finish(*parent).end, status(1));
    EXPECT_THAT(json({"history", "--history=history"}).dump(), HasSubstr("server lost"));
}

} // namespace

} // namespace fernbench::test
