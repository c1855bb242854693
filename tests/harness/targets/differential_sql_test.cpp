// The same random SQL on our tables and on a real InnoDB: literals of each type and spelling, in
// expressions, subqueries, unions and WITH.
#include "engine/base/text.h"
#include "harness/targets/mysql/client/connection.h"
#include "harness/targets/mysql/private_server.h"
#include "tests/support/database_test.h"
#include "tests/support/effort.h"
#include "tests/support/temp_folder.h"

#include <algorithm>
#include <random>

namespace fernbench::test {
namespace {

struct TypedColumn {
    std::string name;
    std::string type;
    Lines literals; ///< Each can be stored in it.
};

/// Columns that can be compared with each other.
struct Family {
    std::vector<TypedColumn> columns;
    Lines otherLiterals;
    /// `{0}` and `{1}` are operands of the family, and so is the result.
    Lines operations;
    Lines aggregates;
};

const std::vector<Family> families{
    {{{"n", "INT", {"-7", "0", "1", "'3'", "10", "9", "2.5", "TRUE"}},
      {"i",
       "BIGINT",
       {"-9223372036854775807", "-1", "3", "9007199254740993", "9223372036854775807"}},
      {"u",
       "BIGINT UNSIGNED",
       {"0", "3", "9", "10", "9223372036854775807", "9223372036854775808", "9999999999999999999",
        "18446744073709551614", "18446744073709551615"}},
      {"d", "DECIMAL(12,3)", {"-999999999.999", "-1.5", "0.001", ".1", "1.2505", "3.", "10.00"}},
      {"w",
       "DECIMAL(30,10)",
       {"-123456789.0123456789", "-1.50", "0", "0.1", "3", "10", "123456789.0123456789",
        "123456789.01234567885", "123456789.0123456788", "18446744073709551615"}},
      {"z",
       "DECIMAL(22,0)",
       {"-9223372036854775809", "-7", "9", "10", "9223372036854775808", "100000000000000000000"}}},
     {"NULL", "0.10000000000000000001", "9223372036854775807.5", "9007199254740992.5", "-0.0",
      "2.9999999999999999999"},
     {"({0} + {1})", "({0} - {1})", "({0} * 3)", "({0} * 0.5)", "(0.0 - {0})", "abs({0} + 0.0)",
      "round({0}, 1)", "floor({0})", "CAST({0} AS DECIMAL(30,2))"},
     {"min({})", "max({})", "sum({} + 0.0)", "sum(DISTINCT {} * 1.0)"}},
    {{{"day", "DATE", {"'1000-01-01'", "'1999/12/31'", "'2020-3-1'", "20200229", "'20.10.05'"}},
      {"ts",
       "DATETIME",
       {"'1999-12-31 23:59:59'", "'2020-03-01'", "'2020/3/1 9:05'", "20200229120000",
        "'2020-10-05T00:00:01'"}},
      {"ms",
       "DATETIME(3)",
       {"'2020-02-29 12:00:00.5'", "'200301'", "'2020-03-01 09:05:00'",
        "'99-12-31 23:59:59.999'"}}},
     {"NULL", "'2020-03-01 00:00:00.000'", "'2020-02-29 12:00:00.500001'", "'20200301090500'",
      "'2020^03^01'"},
     {"date({0})", "CAST({0} AS DATE)", "CAST({0} AS DATETIME(6))"},
     {"min({})", "max({})"}},
    {{{"s", "VARCHAR(6)", {"''", "'a'", "'a '", "'ab'", "'B'", "'10'", "'9'", "'small'"}},
      {"c", "CHAR(6)", {"''", "'a'", "'ab'", "'large'", "'10'"}},
      {"v", "VARBINARY(6)", {"''", "'ab'", "x'6100'", "0x61", "'small'", "'a '"}},
      {"b", "BINARY(2)", {"'a'", "'ab'", "x'3130'"}},
      {"e", "ENUM('small','medium','large','a')", {"'small'", "'medium'", "'large'", "'a'"}}},
     {"NULL", "'m'"},
     {"concat({0}, {1})", "substr({0}, 1, 1)"},
     {"min({})", "max({})"}},
    {{{"f", "DOUBLE", {"-1e300", "-0.5", "0", "0.1", "1e1", "52.520008", "1.7e-5", "'3'"}},
      {"k", "SMALLINT", {"-1", "0", "3", "1e1"}}},
     {"NULL", "0.000017", "1E300"},
     {"({0} + {1})", "abs({0})"},
     {"min({})", "max({})"}}};

/// A number without an exponent, and without zeros after its last decimal.
std::string plainly(std::string text) {
    const auto real = numberIn<double>(text);
    if (const std::size_t e = text.find('e'); real && e != std::string::npos) {
        const int exponent = std::stoi(text.substr(e + 1));
        std::string digits = text.substr(0, e);
        std::erase_if(digits, [](char c) { return !isDigit(c); });
        digits.insert(0, std::max(-exponent, 0), '0').append(std::max(exponent, 0), '0');
        text = (*real < 0 ? "-" : "") + digits.insert(1 + std::max(exponent, 0), ".");
    }
    if (real && text.find('.') != std::string::npos) {
        text.erase(text.find_last_not_of('0') + 1);
        text.erase(text.find_last_not_of('.') + 1);
    }
    return text == "-0" ? "0" : text;
}

std::string cellText(const sql::Cell& cell) {
    if (const auto* real = std::get_if<double>(&cell)) {
        return fmt::format("{}", *real);
    }
    if (const auto* integer = std::get_if<std::int64_t>(&cell)) {
        return std::to_string(*integer);
    }
    const auto* blob = std::get_if<sql::Blob>(&cell);
    const auto* text = blob != nullptr ? &blob->bytes : std::get_if<std::string>(&cell);
    return text != nullptr ? *text : "NULL";
}

class SqlAgainstInnodb : public DatabaseTest {
protected:
    SqlAgainstInnodb() {
        workload::Settings settings;
        must(settings.set("innodb.redo_size", "32MiB"));
        server = must(targets::PrivateServer::start(folder.path(), settings));
        innodb = must(targets::Connection::open(server->address()));
        isMariadb =
            must(innodb->query("SELECT version()"))[0][0]->find("MariaDB") != std::string::npos;
        const std::string collation = isMariadb ? "utf8mb4_nopad_bin" : "utf8mb4_0900_bin";
        must(innodb->execute("CREATE DATABASE d CHARACTER SET utf8mb4 COLLATE " + collation));
        must(innodb->execute("USE d"));
        must(innodb->execute("SET NAMES utf8mb4 COLLATE " + collation));
        std::string body = "id INT PRIMARY KEY";
        std::string indexes;
        for (const Family& one : families) {
            for (const TypedColumn& column : one.columns) {
                body += ", " + column.name + " " + column.type;
                indexes += ", KEY (" + column.name + ")";
            }
        }
        // The server has no indexes, since its answers through them differ from its own scans'.
        create("CREATE TABLE p (" + body + ")");
        create("CREATE TABLE q (" + body + indexes + ")");
        session.emplace(*database);
        for (const std::string table : {"p", "q"}) {
            must(innodb->execute(fmt::format("CREATE TABLE {} ({}) ENGINE = InnoDB", table, body)));
            for (int id = 0; id < rowCount; ++id) {
                insertRow(table, id);
            }
        }
    }

    std::size_t pick(std::size_t below) { return random() % below; }
    template <typename Item>
    const Item& oneOf(const std::vector<Item>& items) {
        return items[pick(items.size())];
    }
    std::string anyTable() { return pick(2) == 0 ? "p" : "q"; }

    void insertRow(const std::string& table, int id) {
        Lines values{std::to_string(id)};
        for (const Family& one : families) {
            for (const TypedColumn& column : one.columns) {
                values.push_back(pick(8) == 0 ? "NULL" : oneOf(column.literals));
            }
        }
        const std::string statement =
            fmt::format("INSERT INTO {} VALUES ({})", table, join(values, ", "));
        must(session->execute(statement));
        must(innodb->execute(statement));
    }

    std::string literal() {
        const std::string& text =
            oneOf(pick(4) == 0 ? family->otherLiterals : oneOf(family->columns).literals);
        // MySQL compares a computed date with a number as two numbers.
        return !isMariadb && family == &families[1] && isDigit(text[0]) ? enclosed(text, '\'')
                                                                        : text;
    }

    std::string value(const std::string& table, int depth = 2) {
        if (depth == 0 || pick(2) == 0) {
            return table + "." + oneOf(family->columns).name;
        }
        const std::string a = value(table, depth - 1);
        const std::string b = value(table, depth - 1);
        const Lines choices{"coalesce({0}, {1})", "CASE WHEN {2}.id % 2 THEN {0} ELSE {1} END"};
        return fmt::format(fmt::runtime(oneOf(pick(3) == 0 ? choices : family->operations)), a, b,
                           table);
    }

    /// What follows an expression to make a condition of it.
    std::string test() {
        const std::string sign = oneOf(Lines{"=", "<>", "<", "<=", ">", ">="});
        const std::string inner = anyTable();
        const std::string a = literal();
        const std::string b = literal();
        // With a number in quotes, a server's BETWEEN rounds all three operands to doubles.
        const auto bound = [](const std::string& text) { return text == "'3'" ? "3" : text; };
        const std::string other = value("o", 1);
        const std::string aggregate = fmt::format(fmt::runtime(oneOf(family->aggregates)), other);
        return fmt::format(
            fmt::runtime(
                oneOf(Lines{"{0} {1}", "{0} {1}", "{0} {1}", "IN ({1}, {2})", "NOT IN ({1}, {2})",
                            "BETWEEN {6} AND {7}", "IN (SELECT {4} FROM {3} o WHERE o.id < 4)",
                            "{0} (SELECT {5} FROM {3} o WHERE o.id < 4)"})),
            sign, a, b, inner, other, aggregate, bound(a), bound(b));
    }

    /// Its columns are `id` and `x`.
    std::string rowsQuery() {
        const auto member = [&] {
            const std::string table = anyTable();
            return fmt::format("SELECT t.id, {} AS x FROM {} t", value("t"), table);
        };
        const std::string first = member();
        const std::string both = first + oneOf(Lines{" UNION ", " UNION ALL "}) + member();
        // A server pads each value of a union to the longest if one is a BINARY.
        return pick(3) > 0 || both.find("t.b") != std::string::npos ? first : both;
    }

    /// Its order has no ties.
    std::string anyQuery() {
        const std::string rows = rowsQuery();
        const std::string table = anyTable();
        const std::string condition = test();
        const std::string own = value("t");
        // MariaDB finds no group whose aggregate is IN a subquery.
        const std::string having = condition.starts_with("IN (SELECT") ? "IS NOT NULL" : condition;
        const std::string aggregate = fmt::format(fmt::runtime(oneOf(family->aggregates)), "b.x");
        const std::string countedJoin = "WITH r AS ({0}) SELECT t.id, count(*) FROM r JOIN {1} t "
                                        "ON r.x < {3} GROUP BY 1 ORDER BY 1";
        const std::string selfJoin = "WITH r AS ({0}) SELECT a.id, {4} FROM r a JOIN r b ON a.x = "
                                     "b.x GROUP BY a.id HAVING {4} {5} ORDER BY 1";
        const Lines shapes{
            "SELECT t.id FROM {1} t WHERE {3} {2} ORDER BY t.id",
            "SELECT t.id FROM {1} t WHERE {3} {2} ORDER BY {3} DESC, t.id",
            "SELECT x, id FROM ({0}) r WHERE x {2} ORDER BY x, id",
            "SELECT DISTINCT x FROM ({0}) r ORDER BY 1 DESC",
            "WITH r AS ({0}) SELECT x, count(*) FROM r GROUP BY x ORDER BY x",
            "WITH r AS ({0}) SELECT r.id, t.id FROM r JOIN {1} t ON {3} = r.x ORDER BY 1, 2",
            countedJoin,
            selfJoin,
            "WITH r AS ({0}) SELECT id, rank() OVER (ORDER BY x) FROM r ORDER BY 1, 2"};
        return fmt::format(fmt::runtime(oneOf(shapes)), rows, table, condition, own, aggregate,
                           having);
    }

    /// False if it is refused for an integer that overflows.
    bool compare(const std::string& query) {
        Lines theirs;
        if (!innodb->stream(query, [&](const targets::Connection::TextRow& row) -> Result<bool> {
                for (const auto& text : row) {
                    theirs.push_back(plainly(text.value_or("NULL")));
                }
                return true;
            })) {
            return false;
        }
        Lines ours;
        const auto outcome =
            session->execute(query, {.row = [&](const std::vector<sql::Cell>& row) {
                                 for (const sql::Cell& cell : row) {
                                     ours.push_back(plainly(cellText(cell)));
                                 }
                                 return Status();
                             }});
        if (errorOf(outcome).ends_with("out of range for BIGINT")) {
            return false;
        }
        EXPECT_EQ(outcome ? join(ours, "|") : outcome.error().message, join(theirs, "|")) << query;
        valuesCompared += theirs.size();
        return true;
    }

    /// Changes a row in both, or in neither, and then renews it.
    void compareChange() {
        const std::string table = anyTable();
        const TypedColumn& column = oneOf(family->columns);
        const int id = static_cast<int>(pick(rowCount));
        const std::string assigned =
            family == families.data() ? value(table) : oneOf(column.literals);
        const std::string subject = value(table, 0);
        const std::string statement =
            fmt::format("UPDATE {} SET {} = {} WHERE id = {} AND {} >= {}", table, column.name,
                        assigned, id, subject, literal());
        if (innodb->execute(statement)) {
            const auto changed = session->execute(statement);
            EXPECT_TRUE(changed) << statement << ": " << errorOf(changed);
        }
        SCOPED_TRACE(statement);
        compare(fmt::format("SELECT {} FROM {} ORDER BY id", column.name, table));
        const std::string erase = fmt::format("DELETE FROM {} WHERE id = {}", table, id);
        must(session->execute(erase));
        must(innodb->execute(erase));
        insertRow(table, id);
    }

    static constexpr int rowCount = 12;

    TempFolder folder;
    std::unique_ptr<targets::PrivateServer> server;
    std::optional<targets::Connection> innodb;
    std::optional<sql::Session> session;
    std::mt19937_64 random{1};
    bool isMariadb = false;
    const Family* family = nullptr;
    std::size_t valuesCompared = 0;
};

TEST_F(SqlAgainstInnodb, RandomStatementsGiveTheSameAnswers) {
    const int rounds = effort(1500, 40'000);
    int answered = 0;
    const testing::TestResult& result =
        *testing::UnitTest::GetInstance()->current_test_info()->result();
    for (int round = 0; round < rounds && result.total_part_count() < 10; ++round) {
        family = &families[std::array{0, 0, 0, 1, 1, 2, 2, 3}[pick(8)]];
        answered += compare(anyQuery()) ? 1 : 0;
        if (pick(10) == 0) {
            compareChange();
        }
    }
    EXPECT_GT(answered, rounds * 3 / 4);
    fmt::print("{} queries, {} answered by both, {} values compared\n", rounds, answered,
               valuesCompared);
}

} // namespace
} // namespace fernbench::test
