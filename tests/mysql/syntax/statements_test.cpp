#include "engine/base/text.h"
#include "tests/mysql/syntax/tree_text.h"

namespace fernbench::test {
namespace {

using namespace mysql::syntax;

std::vector<std::string> cellTexts(const Insert& insert) {
    std::vector<std::string> texts;
    for (const Cell& cell : insert.cells) {
        if (const auto* constant = std::get_if<mysql::Typed>(&cell)) {
            texts.push_back(treeText(*constant));
        } else if (const auto* parameter = std::get_if<ParameterCell>(&cell)) {
            texts.push_back(fmt::format("?{}", parameter->position));
        } else {
            texts.push_back("tree " + treeText(*std::get<std::shared_ptr<const Expr>>(cell)));
        }
    }
    return texts;
}

std::string changesText(std::string_view text) {
    std::vector<std::string> changes;
    for (const Set::Change& change : parsedAs<Set>(text).changes) {
        changes.push_back(fmt::format("{}{}={}", change.isForNextTransaction ? "next " : "",
                                      treeText(change.variable), treeText(change.value)));
    }
    return join(changes, " ");
}

TEST(ParsedInserts, PlainCellsTakeNoTree) {
    const auto insert = parsedAs<Insert>(
        "INSERT IGNORE INTO d.t (a, t.b, `c`) VALUES (-1, 'x', NULL), (?, ? + 1, DEFAULT), "
        "ROW(2 * 3, a, 1.5) AS new ON DUPLICATE KEY UPDATE a = new.a, b = DEFAULT");
    EXPECT_TRUE(insert.ignores);
    EXPECT_EQ(insert.table.database, "d");
    EXPECT_THAT(insert.columns, ElementsAre("a", "b", "c"));
    EXPECT_EQ(insert.rowCount, 3);
    EXPECT_THAT(cellTexts(insert),
                ElementsAre("-1", "'x'", "null", "?0", "tree (+ ?1 1)", "tree (default)",
                            "tree (* 2 3)", "tree a", "decimal:15/1"));
    EXPECT_EQ(insert.rowAlias, "new");
    ASSERT_EQ(insert.onDuplicate.size(), 2);
    EXPECT_EQ(treeText(insert.onDuplicate[0].value), "new.a");
}

TEST(ParsedInserts, HaveRowsAssignmentsOrAQuery) {
    const auto set = parsedAs<Insert>("REPLACE t SET a = 1, b = 2");
    EXPECT_TRUE(set.replaces);
    EXPECT_THAT(set.columns, ElementsAre("a", "b"));
    EXPECT_THAT(cellTexts(set), ElementsAre("1", "2"));
    EXPECT_EQ(parsedAs<Insert>("INSERT t () VALUE (), ()").rowCount, 2);
    EXPECT_EQ(treeText(*parsedAs<Insert>("INSERT t (SELECT 1)").query), "[select 1]");
    const auto query =
        parsedAs<Insert>("INSERT t (a) SELECT 1 FROM a JOIN b ON DUPLICATE KEY UPDATE a = 1");
    EXPECT_EQ(treeText(*query.query), "[select 1 from (a join b)]");
    EXPECT_EQ(query.onDuplicate.size(), 1);
    EXPECT_EQ(parseErrorText("INSERT t VALUES (1), (1), (1, 2)"),
              "Column count doesn't match value count at row 3");
}

TEST(ParsedStatements, UpdatesAndDeletesHaveTheirRows) {
    const auto update =
        parsedAs<Update>("UPDATE IGNORE t u SET u.a = a + 1, b = ? WHERE c ORDER BY a LIMIT ?");
    EXPECT_TRUE(update.ignores);
    EXPECT_EQ(update.rows.table.alias, "u");
    EXPECT_EQ(treeText(update.assignments.at(0).column), "u.a");
    EXPECT_EQ(treeText(*update.rows.limit.count), "?1");

    const Statement statement = parsed("EXPLAIN DELETE QUICK FROM d.t WHERE a = ? ORDER BY b DESC");
    EXPECT_TRUE(statement.isExplained);
    EXPECT_EQ(statement.parameterCount, 1);
    const Matches& rows = std::get<Delete>(statement.body).rows;
    EXPECT_EQ(treeText(*rows.where), "(= a ?0)");
    EXPECT_TRUE(rows.order.at(0).isDescending);
}

TEST(ParsedStatements, TransactionsAndLocksKeepTheirOptions) {
    using enum TransactionControl::Action;
    const auto start = parsedAs<TransactionControl>(
        "START TRANSACTION /*!40100 WITH CONSISTENT SNAPSHOT */, READ ONLY");
    EXPECT_TRUE(start.action == Begin && start.withSnapshot && start.isReadOnly == true);
    EXPECT_TRUE(parsedAs<TransactionControl>("COMMIT WORK AND CHAIN NO RELEASE").chains);
    EXPECT_EQ(parsedAs<TransactionControl>("ROLLBACK").action, Rollback);
    EXPECT_EQ(parsedAs<TransactionControl>("SAVEPOINT sp").action, Savepoint);
    EXPECT_EQ(parsedAs<TransactionControl>("ROLLBACK TO SAVEPOINT sp").action, RollbackTo);
    EXPECT_EQ(parsedAs<TransactionControl>("RELEASE SAVEPOINT sp").savepoint, "sp");

    const auto lock = parsedAs<LockTables>("LOCK TABLES `a` READ /*!32311 LOCAL */, b WRITE");
    EXPECT_TRUE(!lock.tables.at(0).writes && lock.tables.at(1).writes);
    EXPECT_TRUE(parsedAs<LockTables>("UNLOCK TABLES").tables.empty());
    EXPECT_EQ(parsedAs<Maintenance>("CHECK TABLE a, b EXTENDED").tables.size(), 2);
    EXPECT_EQ(parsedAs<Maintenance>("FLUSH /*!40101 LOCAL */ TABLES").action,
              Maintenance::Action::Flush);
    EXPECT_TRUE(parsedAs<Kill>("KILL QUERY 7").isQueryOnly);
    EXPECT_EQ(parsedAs<Use>("USE `a b`").database, "a b");
    EXPECT_EQ(parsedAs<Do>("DO 1, 2").expressions.size(), 2);
}

TEST(ParsedStatements, EverySetAssignsVariables) {
    for (const auto& [text, changes] : TextPairs{
             {"/*!40101 SET @OLD=@@SQL_MODE, SQL_MODE:='' */", "@old=@@sql_mode @@sql_mode=''"},
             {"SET GLOBAL a = ON, b = off, @@c = DEFAULT, SESSION d = 1 + 1, @e = f",
              "global@@a='ON' global@@b='off' @@c=(default) session@@d=(+ 1 1) @e=f"},
             {"SET NAMES 'UTF8MB4' COLLATE utf8mb4_bin, a = binary",
              "@@names='utf8mb4' @@collation_connection='utf8mb4_bin' @@a='binary'"},
             {"SET CHARACTER SET binary",
              "@@character_set_client='binary' @@character_set_results='binary'"},
             {"SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ",
              "session@@transaction_isolation='REPEATABLE-READ'"},
             {"SET TRANSACTION READ ONLY, ISOLATION LEVEL READ COMMITTED",
              "next @@transaction_read_only=1 next @@transaction_isolation='READ-COMMITTED'"},
         }) {
        EXPECT_EQ(changesText(text), changes);
    }
}

TEST(ParsedStatements, EachShowHasOneSpelling) {
    for (const auto& [text, expected] : TextPairs{
             {"SHOW FULL FIELDS FROM t IN d LIKE 'a%'", "columns d.t a%"},
             {"DESC d.t a", "columns d.t a"},
             {"SHOW KEYS FROM t", "index .t "},
             {"show table status like 't'", "table status . t"},
             {"SHOW TABLES FROM d", "tables d. "},
             {"SHOW SCHEMAS", "databases . "},
             {"SHOW CREATE DATABASE IF NOT EXISTS `d`", "create database d. "},
             {"SHOW CREATE TABLE t", "create table .t "},
             {"SHOW COUNT(*) ERRORS", "error count . "},
             {"SHOW ENGINE InnoDB STATUS", "engine status .InnoDB "},
             {"SHOW PACKAGE BODY STATUS WHERE Db = 'd'", "package body status . "},
             {"SHOW GRANTS FOR CURRENT_USER()", "grants . "},
         }) {
        const auto show = parsedAs<Show>(text);
        EXPECT_EQ(fmt::format("{} {}.{} {}", show.what, show.subject.database, show.subject.name,
                              show.like.value_or("")),
                  expected);
    }
    const auto variables = parsedAs<Show>("SHOW GLOBAL VARIABLES WHERE Variable_name IN ('a')");
    EXPECT_EQ(variables.scope, VariableScope::Global);
    EXPECT_EQ(treeText(*variables.where), "(in Variable_name 'a')");
}

TEST(ParsedStatements, ADefinitionIsItsWholeText) {
    EXPECT_EQ(parsedAs<Definition>("-- a\nCREATE TABLE t (a INT COMMENT ';') /*!50100 x */ ;").text,
              "CREATE TABLE t (a INT COMMENT ';') /*!50100 x */");
    EXPECT_EQ(parsedAs<Definition>(" /*!40000 ALTER TABLE t DISABLE KEYS */;").text,
              "/*!40000 ALTER TABLE t DISABLE KEYS */");
    EXPECT_EQ(parsedAs<Definition>("TRUNCATE user").text, "TRUNCATE user");
}

TEST(ParsedStatements, AreTakenOffTheTextOneByOne) {
    std::string_view text = "/*M!999999\\- enable the sandbox mode */ ; DO ';'; DO 2;; -- end";
    EXPECT_TRUE(std::holds_alternative<Nothing>(must(parse(text, {})).body));
    EXPECT_TRUE(std::holds_alternative<Do>(must(parse(text, {})).body));
    EXPECT_EQ(text, " DO 2;; -- end");
    must(parse(text, {}));
    EXPECT_EQ(text, "");

    text = "DO 1; 'never closed";
    must(parse(text, {}));
    EXPECT_EQ(parseErrorNumber(text), 1064);
    EXPECT_EQ(parseErrorNumber(" ;\n"), 1065);
}

} // namespace
} // namespace fernbench::test
