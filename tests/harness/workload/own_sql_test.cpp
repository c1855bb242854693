// Operations in SQL: how they are read, and the values that they are given.
#include "harness/workload/equal_work.h"
#include "harness/workload/phase_stream.h"
#include "tests/support/expect.h"

#include <set>

namespace fernbench::test {
namespace {

class OwnSqlProfile : public testing::Test {
protected:
    void replace(const std::string& from, const std::string& to) {
        std::string& text = experiment.profile.text;
        text.replace(text.find(from), from.size(), to);
    }

    void setOperation(const std::string& keys) {
        replace("sql = 'SELECT :x'\nwith = { x = 'uniform(1, top)' }", keys);
    }

    /// Those in SQL, of all phases.
    std::vector<workload::Transaction> transactions() {
        prepared = must(prepare(experiment));
        workload::RowNumbering numbers(1);
        numbers.reruns = reruns;
        std::vector<workload::Transaction> all;
        for (std::size_t phase = 0; phase < prepared.profile.phases.size(); ++phase) {
            const auto stream = must(workload::PhaseStream::open(prepared, phase, numbers));
            for (workload::Transaction next; must(stream->next(next));) {
                if (next.isOwnSql()) {
                    all.push_back(next);
                }
            }
        }
        return all;
    }

    /// The first value of each.
    std::vector<schema::Value> drawn() {
        std::vector<schema::Value> values;
        for (const workload::Transaction& transaction : transactions()) {
            values.push_back(transaction.sql.at(0).values.at(0));
        }
        return values;
    }

    std::string whyContentsMayDiffer() const {
        return workload::whyContentsMayDiffer(must(prepare(experiment)).profile);
    }

    static schema::Value number(std::int64_t value) { return Int128{value}; }

    std::uint64_t reruns = 0;
    workload::Workload prepared;
    workload::Experiment experiment{{"own", {"run", "own.toml"}, R"toml(format = 1
schema = "CREATE TABLE t (id INT PRIMARY KEY, name VARCHAR(20), day DATE)"
[parameters]
top = 1000
[operations.add]
type = "insert"
[operations.own]
sql = 'SELECT :x'
with = { x = 'uniform(1, top)' }
[[phases]]
name = "load"
times = "top / 20"
mix = { add = 1 }
[[phases]]
name = "work"
main = true
rows = 200
mix = { own = 1 }
)toml"}};
};

TEST_F(OwnSqlProfile, AParameterWithinQuotesOrACommentIsText) {
    const auto read = must(workload::OwnStatement::read(
        R"(SELECT ':a', "\":b", `:c`, :d /* :e */, @v:=:f_1 -- :g
           FROM t LIMIT:d; # :h)"));
    EXPECT_THAT(read.parameters, ElementsAre("d", "f_1", "d"));
    EXPECT_EQ(read.text, R"(SELECT ':a', "\":b", `:c`, ? /* :e */, @v:=? -- :g
           FROM t LIMIT?)");
}

TEST_F(OwnSqlProfile, AStatementKnowsWhetherItWrites) {
    for (const auto& [text, writes] : std::vector<std::pair<std::string, bool>>{
             {"SELECT 'delete' FROM t FOR UPDATE", false},
             {"WITH a AS (SELECT 1) SELECT * FROM t FOR UPDATE", false},
             {"(SELECT 1) UNION (SELECT 2)", false},
             {"SET @a = IF(1, 2, 3), @b = 4", false},
             {"WITH a AS (SELECT 1) DELETE FROM t", true},
             {"replace into t values (1)", true}}) {
        EXPECT_EQ(must(workload::OwnStatement::read(text)).writes, writes) << text;
    }
}

TEST_F(OwnSqlProfile, AMistakeIsNamedWithItsLine) {
    const workload::Experiment sound = experiment;
    for (const auto& [keys, error] : TextPairs{
             {"sql = 'SELECT :nope'", "own.toml: line 8: there is no parameter 'nope'"},
             {"sql = ['SELECT 1',\n'SELECT :payr']\nwith.payer = '1'",
              "line 9: there is no parameter 'payr'; did you mean 'payer'?"},
             {"sql = \"SELECT ':x'\"\nwith.x = '1'", "line 9: no statement uses the parameter 'x'"},
             {"sql = 'SELECT :x'\nwith.x = 'unifrom(1, 2)'", "line 9: x: there is no function"},
             {"sql = 'SELECT :x'\nwith.x = 'uniform(2, 1)'", "line 9: x: a range ends before"},
             {"sql = 'SELECT :x'\nwith = { x = 'y', y = 'x' }", "'x' depends on itself"},
             {"sql = 'SELECT :x'\nwith.x = 'turn'", "there is no parameter 'turn'"},
             {"sql = 'SELECT :x'\nwith.x = 'date(y)'\nwith.y = '1'", "line 9: x: date"},
             {"sql = 'SELECT :x'\nwith.x = '18446744073709551616'", "beyond 64 bits"},
             {"sql = 'SELECT :row'\nwith.row = '1'", "line 9: 'row' has a meaning of its own"},
             {"sql = [{ sql = 'SELECT 1', repeat = '1 / 2' }]", "must give a whole number"},
             {"sql = [{ sql = 'SELECT 1', repeat = -1 }]", "repeat: it must be from 0 to 10000"},
             {"sql = [{ sql = 'SELECT :x', repeat = 9999 }]\nwith.x = 'letters(100000)'",
              "values grow beyond 256MiB"},
             {"sql = 'SELECT ?'", "line 8: sql: write a parameter as :name"},
             {"sql = 'SELECT 1; DROP TABLE t'", "a second statement"},
             {"sql = 'SELECT /*! 1 */'", "only some servers run"},
             {"sql = \"SELECT 'a\"", "never closed"},
             {"sql = 'DROP TABLE t'", "must be a SELECT"},
             {"sql = ['COMMIT', 'SELECT 1']", "must be a SELECT"},
             {"sql = 'SET @a = 1, @@sql_mode = 0'", "only user variables"},
             {"sql = 'SET GLOBAL read_only = 1'", "only user variables"},
             {"sql = ['BEGIN', 'COMMIT']", "line 7: 'sql' needs 1 to 1000 statements"},
             {"sql = 'SELECT 1'\n[conditions]\nc = 'SELECT 1'", "line 10: a condition is {"},
             {"sql = 'SELECT 1'\n[conditions]\nc.holds = 'DELETE FROM t'", "must be a SELECT"}}) {
        experiment = sound;
        setOperation(keys);
        EXPECT_THAT(errorOf(prepare(experiment)), HasSubstr(error)) << keys;
    }
}

TEST_F(OwnSqlProfile, ValuesDependOnTheSeedAlone) {
    const std::vector<schema::Value> first = drawn();
    ASSERT_EQ(first.size(), 200U);
    EXPECT_GT(std::set(first.begin(), first.end()).size(), 150U);
    experiment.changes = {{"threads", "8"}, {"batch", "7"}};
    EXPECT_EQ(drawn(), first);
    experiment.seed = 2;
    EXPECT_NE(drawn(), first);
}

TEST_F(OwnSqlProfile, APhaseThatIsRunAgainDrawsOtherValues) {
    const std::vector<schema::Value> first = drawn();
    reruns = 1;
    EXPECT_NE(drawn(), first);
}

TEST_F(OwnSqlProfile, AParameterIsDrawnOnceForItsTransaction) {
    setOperation("sql = ['BEGIN', 'SELECT :x, :next', 'SELECT :x, :top, :rows', 'commit;']\n"
                 "with = { next = 'x + 1', x = 'uniform(1, 1000000)' }");
    for (const workload::Transaction& transaction : transactions()) {
        ASSERT_EQ(transaction.sql.size(), 2U);
        const schema::Value x = transaction.sql[0].values[0];
        EXPECT_EQ(transaction.sql[0].values[1], schema::Value(std::get<Int128>(x) + 1));
        EXPECT_EQ(transaction.sql[1].values, (schema::Row{x, number(1000), number(200)}));
    }
}

TEST_F(OwnSqlProfile, EachKindOfValueKeepsItsKind) {
    replace("top = 1000", "top = 1000\nzip = '007'\nsince = '2026-01-31'\nnone = ''");
    setOperation(R"toml(sql = 'SELECT :zip, :since, :none, :half, :day, :gone, :after'
        with.half = '1 / 2'
        with.day = "date_text(date('2026-01-31') + 1)"
        with.gone = 'nulls(1, 5)'
        with.after = 'gone + 1')toml");
    EXPECT_EQ(transactions().front().sql[0].values,
              (schema::Row{"007", "2026-01-31", {}, 0.5, "2026-02-01", {}, {}}));
}

TEST_F(OwnSqlProfile, AParameterCanNameARowThatWasLoaded) {
    setOperation("sql = 'SELECT :name, :day'\n"
                 "with = { name = 'of_row(7, t.name)', day = 'of_row(7, t.day)' }");
    const schema::Row values = transactions().back().sql[0].values;
    schema::Value loaded;
    must(prepared.rowMaker.make(0, 1, prepared.seed, 7, loaded));
    EXPECT_EQ(values[0], loaded);
    must(prepared.rowMaker.make(0, 2, prepared.seed, 7, loaded));
    EXPECT_EQ(values[1], schema::Value(schema::formatValue({schema::TypeKind::Date}, loaded)));
}

TEST_F(OwnSqlProfile, NewKeysGoOnFromEarlierPhases) {
    setOperation("sql = 'INSERT INTO `T` (id) VALUES (:id), (:id + 1)'\n"
                 "with.id = 'row + 1'\nnew_rows = 2");
    experiment.headStart = "10";
    const std::vector<schema::Value> keys = drawn();
    ASSERT_EQ(keys.size(), 210U);
    for (std::int64_t next = 51; const schema::Value& key : keys) {
        EXPECT_EQ(key, number(next));
        next += 2;
    }
}

TEST_F(OwnSqlProfile, ABlockRunsAsOftenAsItDraws) {
    setOperation(R"toml(with.n = 'uniform(0, 4)'
        sql = ['SELECT :n',
               { repeat = 'n', sql = 'SELECT :turn, :y', with.y = 'uniform(1, 1000000000)' },
               { repeat = 'chance(0.25)', sql = 'ROLLBACK' },
               'SELECT 1'])toml");
    int rollbacks = 0;
    std::multiset<schema::Value> values;
    for (const workload::Transaction& one : transactions()) {
        const auto turns = static_cast<std::size_t>(std::get<Int128>(one.sql[0].values[0]));
        ASSERT_EQ(one.sql.size(), turns + (one.rollsBack ? 1 : 2));
        for (std::size_t turn = 1; turn <= turns; ++turn) {
            EXPECT_EQ(one.sql[turn].values[0], schema::Value(Int128{turn}));
            values.insert(one.sql[turn].values[1]);
        }
        rollbacks += one.rollsBack ? 1 : 0;
    }
    EXPECT_NEAR(rollbacks, 50, 20);
    EXPECT_EQ(std::set(values.begin(), values.end()).size(), values.size());
}

TEST_F(OwnSqlProfile, TheNonUniformGeneratorFavoursNumbersWithManyBits) {
    replace("uniform(1, top)", "nurand(15, 0, 15)");
    const std::vector<schema::Value> values = drawn();
    EXPECT_NEAR(std::ranges::count(values, number(15)), 200 * 81.0 / 256, 20);
    EXPECT_LT(std::ranges::count(values, number(0)), 5);
}

TEST_F(OwnSqlProfile, TextsAreWeightedCodedAndCut) {
    setOperation(R"toml(sql = 'SELECT :x'
        with.x = "weighted(3, code(63, 3), 1, left('abcdef', 2))")toml");
    const std::vector<schema::Value> values = drawn();
    const auto coded = std::ranges::count(values, schema::Value("011"));
    EXPECT_NEAR(coded, 150, 20);
    EXPECT_EQ(std::ranges::count(values, schema::Value("ab")), 200 - coded);
}

TEST_F(OwnSqlProfile, RowsOfATimedRunAreThoseThatWereLoaded) {
    replace("times = \"top / 20\"", "rows = 77");
    replace("uniform(1, top)", "rows");
    replace("rows = 200", "duration = '1s'");
    const workload::Workload timed = must(prepare(experiment));
    std::vector<workload::BoundStatement> bound;
    must(timed.sqlBinder.bind(timed.profile, 1, {}, bound));
    EXPECT_EQ(bound.at(0).values, schema::Row{number(77)});
}

TEST_F(OwnSqlProfile, APhasesSizeFollowsItsParameters) {
    experiment.changes = {{"top", "4K"}};
    EXPECT_EQ(must(prepare(experiment)).profile.phases[0].times, 200U);
    experiment.changes = {{"top", "0"}};
    EXPECT_THAT(errorOf(prepare(experiment)), HasSubstr("line 12: times: 'top / 20' must come to"));
}

TEST_F(OwnSqlProfile, TargetsMustAgreeOnlyIfNothingElseDecidesTheRows) {
    experiment.changes = {{"threads", "2"}};
    EXPECT_EQ(whyContentsMayDiffer(), "");
    replace("SELECT :x", "DELETE FROM t WHERE id > :x");
    EXPECT_THAT(whyContentsMayDiffer(), HasSubstr("order of the threads"));
    replace("main = true", "main = true\nindependent = true");
    EXPECT_EQ(whyContentsMayDiffer(), "");
    replace("> :x", "> :x LIMIT 1");
    EXPECT_THAT(whyContentsMayDiffer(), HasSubstr("LIMIT without an order"));
    replace("LIMIT 1", "AND day < NOW()");
    EXPECT_THAT(whyContentsMayDiffer(), HasSubstr("the clock"));
}

TEST_F(OwnSqlProfile, OnlyTheFirstPhaseRestoresAndOnlyTheMainOnePlays) {
    const std::string restore = "[[phases]]\nname = 'restore'\nrestore = 'd.sql'\n";
    const std::string play =
        "[[phases]]\nname = 'play'\nplay = { file = 'l', database = 'shop' }\n";
    experiment.profile.text = restore + play + "main = true";
    experiment.rows = "5";
    const workload::Profile replay = must(prepare(experiment)).profile;
    EXPECT_EQ(replay.dump()->path, "d.sql");
    EXPECT_EQ(replay.log()->database, "shop");
    EXPECT_EQ(replay.phases[1].rows, 5U);
    EXPECT_THAT(whyContentsMayDiffer(), HasSubstr("concurrent replay"));
    experiment.profile.text = restore + "main = true\n" + play;
    EXPECT_THAT(errorOf(prepare(experiment)), HasSubstr("only the main phase can play"));
    experiment.profile.text = "schema = 'CREATE TABLE t (a INT)'\n" + restore;
    EXPECT_THAT(errorOf(prepare(experiment)), HasSubstr("line 1: a profile that restores a dump"));
}

} // namespace
} // namespace fernbench::test
