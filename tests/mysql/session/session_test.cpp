#include "tests/support/session_test.h"

namespace fernbench::test {
namespace {

using mysql::Typed;

class Sessions : public SessionTest {
protected:
    Sessions() {
        run("CREATE TABLE t (id INT PRIMARY KEY, s VARCHAR(9));"
            "INSERT INTO t VALUES (1, 'a'), (2, 'b'), (3, 'c')");
    }

    static Typed number(int value) { return {mysql::integerType, Int128{value}}; }
    static Typed text(const char* value) { return {mysql::textType, std::string(value)}; }
    std::uint32_t prepare(const char* statement) const {
        return must(session->prepare(statement)).id;
    }
    Lines execute(std::uint32_t statement, const std::vector<Typed>& parameters = {}) const {
        return must(answerOf(*session, statement, parameters)).rows;
    }
};

TEST_F(Sessions, APreparedStatementTakesOtherTypesEachTime) {
    const std::uint32_t query = prepare("SELECT s, ? + 1 FROM t WHERE id >= ? LIMIT ?");
    EXPECT_THAT(execute(query, {number(1), number(2), number(1)}), ElementsAre("b 2"));
    EXPECT_THAT(execute(query, {number(5), number(3), number(9)}), ElementsAre("c 6"));
    EXPECT_THAT(execute(query, {text("0.5"), text("2.5"), number(9)}), ElementsAre("c 1.5"));
    EXPECT_THAT(execute(query, {number(1), Typed(), number(9)}), ElementsAre());
    EXPECT_EQ(errorNumberOf(answerOf(*session, query, {number(1), number(1), number(-1)})), 1210);
    EXPECT_EQ(errorNumberOf(answerOf(*session, query, {})), 1210);
    session->forget(query);
    EXPECT_EQ(errorNumberOf(answerOf(*session, query, {})), 1243);
    EXPECT_EQ(instance->preparedCount, 0);
}

TEST_F(Sessions, APreparedStatementSeesNewRowsVariablesAndDefinitions) {
    const std::uint32_t query = prepare("SELECT *, @v FROM t WHERE id = (SELECT MAX(id) FROM t)");
    const std::uint32_t quotient = prepare("SELECT id / 3 FROM t WHERE id = 1");
    EXPECT_THAT(execute(query), ElementsAre("3 c NULL"));
    EXPECT_THAT(execute(quotient), ElementsAre("0.3333"));
    run("INSERT INTO t VALUES (4, 'd'); SET @v = 'x', div_precision_increment = 1");
    EXPECT_THAT(execute(quotient), ElementsAre("0.3"));
    run("ALTER TABLE t ADD n INT DEFAULT 7; CREATE DATABASE other; USE other");
    EXPECT_THAT(execute(query), ElementsAre("4 d 7 x"));
    run("DROP TABLE main.t");
    EXPECT_EQ(errorNumberOf(answerOf(*session, quotient, {})), 1146);
}

TEST_F(Sessions, PreparedStatementsAreLimitedForAllSessionsTogether) {
    instance->preparedCount = mysql::preparedLimit - 1;
    auto other = connect();
    must(other->prepare("SELECT 1"));
    EXPECT_EQ(errorNumberOf(session->prepare("SELECT 1")), 1461);
    other.reset();
    EXPECT_EQ(errorNumberOf(session->prepare("SELECT nothing")), 1054);
    EXPECT_EQ(errorNumberOf(session->prepare("SELECT 1")), 0);
}

TEST_F(Sessions, ASecondStatementIsRefusedUnlessTheClientAskedForIt) {
    EXPECT_EQ(errorNumberOf(session->prepare("DELETE FROM t; SELECT 1")), 1064);
    EXPECT_EQ(errorNumber("DELETE FROM t WHERE id = ?"), 1064);
    EXPECT_THAT(rows("SELECT COUNT(*) FROM t"), ElementsAre("3"));
}

TEST_F(Sessions, WarningsLastUntilAnotherStatementThanOneThatAsksForThem) {
    EXPECT_EQ(errorNumber("SELECT nothing"), 1054);
    EXPECT_EQ(valueOf("@@error_count"), "1");
    EXPECT_THAT(rows("SHOW WARNINGS"),
                ElementsAre("Error 1054 Unknown column 'nothing' in 'field list'"));
    run("SELECT * FROM t");
    EXPECT_EQ(valueOf("@@warning_count"), "0");
}

TEST_F(Sessions, VariablesAreAllComputedBeforeAnyIsSet) {
    run("SET @a = 1; SET @a = 2, @b = @a; SELECT s, id / 3 INTO @c, @d FROM t WHERE id = 1");
    EXPECT_EQ(valueOf("@a, @b, @c, @d"), "2 1 a 0.333333333");
    EXPECT_EQ(errorNumber("SELECT s INTO @c FROM t"), 1172);
    session->reset();
    EXPECT_EQ(valueOf("@a, DATABASE()"), "NULL main");
}

TEST_F(Sessions, ColumnsAreNamedAsTheyWereWritten) {
    std::vector<std::string> names;
    for (const auto& column : run("SELECT ID, id+ 1, 'x', s AS `a b`, t.* FROM t").columns) {
        names.push_back(column.name);
    }
    EXPECT_THAT(names, ElementsAre("ID", "id+ 1", "x", "a b", "id", "s"));
}

TEST_F(Sessions, AnInterruptionBetweenStatementsEndsNone) {
    session->interrupt();
    EXPECT_EQ(valueOf("1"), "1");
    EXPECT_EQ(errorNumber("KILL QUERY CONNECTION_ID()"), 1317);
    EXPECT_EQ(valueOf("1"), "1");
}

TEST_F(Sessions, APreparedStatementRunsInTheDatabaseThatItWasPreparedIn) {
    const std::uint32_t creation = prepare("CREATE TABLE made (id INT)");
    run("CREATE DATABASE other; USE other");
    execute(creation);
    EXPECT_THAT(rows("SHOW TABLES FROM main"), ElementsAre("made", "t"));
    EXPECT_EQ(valueOf("DATABASE()"), "other");
}

} // namespace
} // namespace fernbench::test
