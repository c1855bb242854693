// What a release wrote still opens whole, and what scripts used of it is still there.
#include "engine/base/text.h"
#include "harness/results/storage/history.h"
#include "tests/app/command_line.h"

#include <regex>

namespace fernbench::test {
namespace {

/// Later releases may add keys, and nothing else.
void expectAllOf(const Json& released, const Json& today, const std::string& place = "") {
    if (released.is_object() && today.is_object()) {
        for (const auto& [key, value] : released.items()) {
            expectAllOf(value, today.value(key, Json("(missing)")),
                        fmt::format("{}/{}", place, key));
        }
    } else if (released.is_array() && today.is_array() && released.size() == today.size()) {
        for (std::size_t i = 0; i < released.size(); ++i) {
            expectAllOf(released[i], today[i], fmt::format("{}/{}", place, i));
        }
    } else {
        EXPECT_EQ(today, released) << place;
    }
}

/// An array of cells for each heading. No cell of these files is quoted.
Json columnsIn(const std::string& csv) {
    const Words lines = split(trimmed(csv), '\n');
    const Words heads = split(lines.at(0), ',');
    Json columns;
    for (std::size_t line = 1; line < lines.size(); ++line) {
        const Words cells = split(lines[line], ',');
        for (std::size_t i = 0; i < heads.size(); ++i) {
            columns[heads[i]].push_back(cells.at(i));
        }
    }
    return columns;
}

Words matchesIn(const std::string& text, const char* pattern) {
    const std::regex expression(pattern);
    return {std::sregex_token_iterator(text.begin(), text.end(), expression, 1), {}};
}

class Released : public CommandLine {
protected:
    Released() {
        std::filesystem::copy(FERNBENCH_SOURCE "/tests/released/8f6efdb", copy.path(),
                              std::filesystem::copy_options::recursive);
    }

    std::string exported(const std::string& name, const std::string& history) const {
        const Outcome outcome =
            fernbench({"export", "1", "--out", box / name, "--history", history});
        EXPECT_EQ(outcome.end, status(0)) << outcome.errors;
        return contentsOf(box / name);
    }

    void expectTheSweepIn(const std::string& history) const {
        expectAllOf(sweep(), Json::parse(exported("today.json", history)));
        const Json columns = columnsIn(contentsOf(copy / "sweep.csv"));
        EXPECT_GT(columns["rows_per_second"].size(), 45U);
        expectAllOf(columns, columnsIn(exported("today.csv", history)));

        const results::Run run = must(must(results::History::open(history)).load(1));
        EXPECT_EQ(run.summary.profileText, contentsOf(copy / "orders.toml"));
        EXPECT_EQ(run.summary.published.figures.at(0).title, "Trading");
        EXPECT_EQ(run.trials.at(0).pins.at(0).text, "the worker was paused here");
        EXPECT_EQ(run.trials[0].shapes.size(), 5U);
        EXPECT_FALSE(run.trials[0].replay.empty());
    }

    /// The same work gives the same trials, settings, rows and answers.
    void expectTheSameWork(const Json& run) const {
        const Json trials = sweep()["trials"];
        ASSERT_EQ(run["trials"].size(), 3U);
        for (std::size_t i = 0; i < trials.size(); ++i) {
            for (const char* key : {"/target", "/status", "/varied", "/settings", "/tables",
                                    "/phases/2/answer", "/marks/0/text"}) {
                const Json::json_pointer part(key);
                expectAllOf(trials[i].at(part), run["trials"][i].at(part), key);
            }
        }
    }

    Json sweep() const { return Json::parse(contentsOf(copy / "sweep.json")); }

    TempFolder copy;
};

TEST_F(Released, AKilledStoreHasEachCommitOfItsLogAndNoMore) {
    const std::string store = copy / "killed-store";
    const Outcome checked = fernbench({"check", store});
    EXPECT_THAT(checked.output, AllOf(HasSubstr("commits from the log"), HasSubstr("is sound")));
    const auto answer = [&](const char* sql) { return fernbench({"sql", store, sql}).output; };
    EXPECT_EQ(
        answer("SELECT count(*) n, count(name) named, sum(id) ids, max(price) most FROM items"),
        "n,named,ids,most\n1480,1479,1123740,375\n");
    EXPECT_EQ(answer("SELECT id FROM items WHERE name = 'item 1234'"), "id\n1234\n");
    EXPECT_EQ(answer("SELECT * FROM hits"), "page,n\n0,30\n1,33\n2,36\n9,57\n");
}

TEST_F(Released, AHistoryGivesTheFiguresThatItGaveThen) {
    const std::string history = copy / "history.sqlite";
    expectTheSweepIn(history);
    const Json runs = json({"history", "--history", history});
    ASSERT_EQ(runs.size(), 3U);
    EXPECT_EQ(runs[0]["trials"][0]["stall_list"][0]["lost_rows"], 1585);
    EXPECT_EQ(runs[1]["equal_contents"], true);
    EXPECT_EQ(runs[2]["profile"], "sysbench");
}

TEST_F(Released, AHistoryTellsWhichRunHadAServerAndTakesNewRuns) {
    const std::string history = copy / "history.sqlite";
    EXPECT_FALSE(must(must(results::History::open(history)).summaryOf(1)).summary.namedServer);
    const Outcome repeated = fernbench({"repeat", "2", "--target=ft", "--history", history});
    EXPECT_THAT(repeated.errors, HasSubstr("That run used a server of its user's"));
    EXPECT_THAT(repeated.output, HasSubstr("Run 4: orders, finished"));
    EXPECT_FALSE(must(must(results::History::open(history)).summaryOf(4)).summary.namedServer);
}

TEST_F(Released, ABundleImportsWhole) {
    EXPECT_EQ(json({"import", copy / "sweep.fernrun", "--history", box / "new"}).size(), 1U);
    expectTheSweepIn(box / "new");
}

TEST_F(Released, ABundleRunsAgain) {
    expectTheSameWork(json({"repeat", copy / "sweep.fernrun", "--trust"}));
}

TEST_F(Released, AProfileStillMeansTheSameWork) {
    expectTheSameWork(json({"sweep", copy / "orders.toml", "--set=rate=4000",
                            "--at=500ms:memory=48MiB", "--no-recovery"}));
}

TEST_F(Released, PreferencesKeepTheirServerAndScratchFolder) {
    std::filesystem::create_directory(copy / "fernbench");
    std::filesystem::rename(copy / "preferences.json", copy / "fernbench/preferences.json");
    const auto output = [&](const char* command) {
        return box.run({"XDG_CONFIG_HOME=" + copy.path(), "FERNBENCH_SCRATCH=", program, command})
            .output;
    };
    EXPECT_EQ(output("servers"), "staging   mysql://root@127.0.0.1:33061?tls=off\n");
    EXPECT_THAT(output("clean"), HasSubstr("Nothing is left in /srv/fast disk;"));
}

TEST_F(Released, EachCommandKeepsItsFlags) {
    const Words parts =
        matchesIn(contentsOf(copy / "help.txt"), R"(Usage: fernbench (.*\n(?:(?!Usage:).*\n)*))");
    EXPECT_EQ(parts.size(), 18U);
    for (const std::string& part : parts) {
        const std::string command = part.substr(0, part.find(' '));
        const Words words = command == "[OPTIONS]" ? Words{"--help"} : Words{command, "--help"};
        const char* flag = R"(\n  (--[a-z-]+))";
        EXPECT_THAT(matchesIn(fernbench(words).output, flag),
                    testing::IsSupersetOf(matchesIn(part, flag)))
            << command;
    }
}

TEST_F(Released, EachSettingKeepsItsDefaultAndEachTargetItsName) {
    for (const auto& [command, pattern, count] : {std::tuple("settings", R"((\S+ = \S+))", 23U),
                                                  std::tuple("targets", R"((\S+)   .*)", 14U)}) {
        const Words released = matchesIn(contentsOf(copy / (command + ".txt"s)), pattern);
        EXPECT_EQ(released.size(), count);
        EXPECT_THAT(matchesIn(fernbench({command}).output, pattern),
                    testing::IsSupersetOf(released));
    }
}

} // namespace
} // namespace fernbench::test
