#include "harness/import/query_log/fingerprint.h"
#include "tests/support/expect.h"

namespace fernbench::test {
namespace {

TEST(Fingerprint, ItIsThatOfPtQueryDigest) {
    for (const auto& [statement, expected] : TextPairs{
             {"SELECT  c\nFROM sbtest12 WHERE id=-5 AND n='x' /* why */ OR m IS NULL",
              "select c from sbtest? where id=? and n=? or m is ?"},
             {"UPDATE t SET k=k+1, f=1.5e-3, h=0xff, b=x'ab'", "update t set k=k?, f=?, h=?, b=?"},
             {"SELECT 1 FROM t WHERE a IN (1, 'b') ORDER BY a ASC, b DESC LIMIT 5, 10",
              "select ? from t where a in(?+) order by a, b desc limit ?"},
             {"INSERT INTO t (a, b) VALUES (1, 2), (3, 4)", "insert into t (a, b) values(?+)"},
             {"INSERT INTO t VALUES (1, NOW()),(2, NOW())", "insert into t values (?, now())"},
             {"SELECT 1 UNION ALL SELECT 2 UNION ALL SELECT 3", "select ? /*repeat union all*/"},
             {"SELECT /*!40001 SQL_NO_CACHE */ * FROM `t`", "mysqldump"},
             {"show /*!50002 GLOBAL */ status", "show /*!? global */ status"},
             {"CALL Pay2(1, 'x')", "call pay2"},
             {"use `shop`", "use ?"},
             {"administrator command: Init DB", "administrator command: Init DB"}}) {
        EXPECT_EQ(workload::fingerprintOf(statement), expected);
    }
}

TEST(Fingerprint, ItKeepsNoLiteralHoweverThatIsWritten) {
    for (const char* statement :
         {"SELECT 'it''s secret', \"a \"\" secret\"", "SELECT 'a\\'secret', 'b\\\\', 'secret'",
          "SELECT 1 -- it's secret\n", "SELECT 1 # 'secret", "SELECT /* secret */ 1 /* secret",
          "SELECT /*!50000 'secret' */ 1 /*!99999 secret */", "SELECT /*+ secret */ 1",
          "SELECT 0xFACE, 0XFACE, X'FACE', _binary 0xFACE", "SELECT 'cut secret", "SELECT `secret",
          "SELECT 'C:\\', 'secret'", "SELECT 'C:\\', 'secret', 'D:\\', 'secret'",
          "SELECT 'C:\\', 'secret #1'", "SELECT '/*', 'secret', '*/'", "CALL p('secret(')",
          "administrator command: secret", "INSERT INTO t VALUES ('a),(secret'), ('secret')"}) {
        EXPECT_THAT(workload::fingerprintOf(statement),
                    AllOf(Not(HasSubstr("secret")), Not(HasSubstr("ace"))))
            << statement;
    }
}

TEST(Fingerprint, ItEndsAtAWordThatIsGluedToAStringUnlessThatIsAKeyword) {
    EXPECT_EQ(workload::fingerprintOf("SELECT c FROM t WHERE a = 'O'Brien' AND b = 'D'Arcy'"),
              "select c from t where a = ?");
    EXPECT_EQ(workload::fingerprintOf("SELECT c FROM t WHERE a = 'O'AND c = 'D'"),
              "select c from t where a = ?and c = ?");
}

TEST(Fingerprint, LongOnesAreCutAndStayApart) {
    const std::string start = "SELECT " + std::string(2 * workload::fingerprintLimitBytes, 'n');
    EXPECT_EQ(workload::fingerprintOf(start + "a").size(), workload::fingerprintLimitBytes);
    EXPECT_NE(workload::fingerprintOf(start + "a"), workload::fingerprintOf(start + "b"));
}

TEST(Fingerprint, ATemplateKeepsNamesAndGivesTypedLiterals) {
    const auto made = workload::templateOf(
        "SELECT c1 /* why */, CAST(a AS DECIMAL(9)), j->>'$.k'\nFROM t2 WHERE a = -5 AND b = b-1.5 "
        "AND c IN ('it''s' ' so', 1e3, x'4142', b'1000011', _binary'\\0', NULL) AND d IS NULL AND "
        "e > DATE '2024-01-31' ORDER BY f(7), 2 LIMIT 10");
    ASSERT_TRUE(made);
    EXPECT_EQ(made->text(),
              "SELECT c1 , CAST(a AS DECIMAL(?)), j->>? FROM t2 WHERE a = ? AND b = "
              "b-? AND c IN (?, ?, ?, ?, ?, ?) AND d IS NULL AND e > DATE(?) ORDER BY "
              "f(?), ? LIMIT ?");
    std::string literals;
    for (const workload::StatementLiteral& literal : made->literals) {
        literals += fmt::format("{}{}:{} ", literal.isBindable ? "" : "!",
                                "IDFTBN"[static_cast<int>(literal.kind)], literal.value);
    }
    EXPECT_EQ(literals, "!I:9 !T:$.k I:-5 D:1.5 T:it's so F:1e3 B:AB B:C B:\0 N: T:2024-01-31 I:7 "
                        "!I:2 I:10 "s);
    EXPECT_FALSE(workload::templateOf("SELECT 'cut"));
}

} // namespace
} // namespace fernbench::test
