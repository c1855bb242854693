#include "tests/mysql/syntax/tree_text.h"

namespace fernbench::test {
namespace {

using namespace mysql::syntax;

std::string repeatedText(std::string_view text, std::size_t times) {
    std::string all;
    while (times-- > 0) {
        all += text;
    }
    return all;
}

TEST(ParserRefusals, WhatIsNotSqlIsCitedWithItsLine) {
    EXPECT_THAT(parseErrorText("SELECT a\nFROM t\nWHERE ORDER BY a"),
                AllOf(HasSubstr("You have an error in your SQL syntax"),
                      testing::EndsWith("near 'ORDER BY a' at line 3")));
    EXPECT_THAT(parseErrorText("SELECT 1 +"), testing::EndsWith("near '' at line 1"));
    EXPECT_THAT(parseErrorText("x" + repeatedText("é", 50)),
                testing::EndsWith("'x" + repeatedText("é", 39) + "' at line 1"));
    for (const char* text : {"SELEC 1",
                             "SELECT",
                             "SELECT 'a",
                             "SELECT order FROM t",
                             "SELECT 1, *",
                             "SELECT SUM(1, 2)",
                             "SELECT 1 LIMIT -1",
                             "SELECT 1 LIMIT 1.5",
                             "SELECT (1",
                             "SELECT 1)",
                             "SELECT t.* + 1",
                             "SELECT @",
                             "SELECT (SELECT 1 INTO @a)",
                             "INSERT t VALUES",
                             "INSERT t VALUES (1,)",
                             "UPDATE t",
                             "SHOW NONSENSE",
                             "SET a",
                             "DROP TABLE `t",
                             "/*! DO 1; DO 2 */",
                             "START TRANSACTION READ ONLY, READ WRITE",
                             "SELECT CAST(1 AS nonsense)"}) {
        EXPECT_EQ(parseErrorNumber(text), 1064) << text;
    }
}

TEST(ParserRefusals, WhatWeLackIsNamed) {
    for (const auto& [text, construct] : TextPairs{
             {"CALL p()", "CALL"},
             {"GRANT ALL ON *.* TO u", "GRANT"},
             {"XA START 'x'", "XA"},
             {"HANDLER t OPEN", "HANDLER"},
             {"LOAD DATA LOCAL INFILE 'f' INTO TABLE t", "LOAD DATA"},
             {"PREPARE s FROM 'DO 1'", "PREPARE"},
             {"CREATE OR REPLACE VIEW v AS SELECT 1", "views"},
             {"/*!50003 CREATE*/ /*!50003 TRIGGER x BEFORE INSERT ON t */", "triggers"},
             {"SELECT 1 INTO OUTFILE 'f'", "INTO OUTFILE"},
             {"SELECT * FROM t INTO DUMPFILE 'f'", "INTO DUMPFILE"},
             {"UPDATE a, b SET x = 1", "UPDATE of several tables"},
             {"DELETE a FROM a JOIN b", "DELETE of several tables"},
             {"DELETE FROM a.* USING a, b", "DELETE of several tables"},
             {"DELETE FROM t RETURNING a", "RETURNING"},
             {"INSERT t VALUES (1) RETURNING a", "RETURNING"},
             {"SELECT MATCH (a) AGAINST ('x') FROM t", "MATCH"},
             {"SELECT * FROM t PARTITION (p)", "PARTITION"},
             {"SELECT * FROM t, LATERAL (SELECT 1) u", "LATERAL"},
             {"SELECT * FROM a JOIN b JOIN c ON x ON y", "without brackets"},
             {"SELECT * FROM (VALUES (1)) t", "VALUES"},
             {"SELECT @a := 1", "assigning a variable"},
             {"SELECT a SOUNDS LIKE b", "SOUNDS LIKE"},
             {"SELECT CAST(a AS JSON)", "JSON"},
             {"SELECT CONVERT(a USING latin2)", "latin2"},
             {"SELECT f() OVER (ORDER BY a RANGE 1 PRECEDING)", "RANGE"},
             {"SET PASSWORD = 'x'", "SET PASSWORD"},
             {"SHOW CREATE VIEW v", "SHOW CREATE VIEW"},
             {"FLUSH TABLES WITH READ LOCK", "WITH READ LOCK"},
             {"EXPLAIN FORMAT=JSON SELECT 1", "format"},
         }) {
        EXPECT_EQ(parseErrorNumber(text), 1235) << text;
        EXPECT_THAT(parseErrorText(text), HasSubstr(construct));
    }
}

TEST(ParserLimits, EveryWayOfNestingIsBounded) {
    struct Nesting {
        std::string start, opening, core, closing;
    };
    for (const auto& [start, opening, core, closing] : std::vector<Nesting>{
             {"SELECT ", "(", "1", ")"},
             {"SELECT ", "", "1", "+1"},
             {"SELECT ", "", "1", " IS NULL"},
             {"SELECT ", "NOT ", "1", ""},
             {"SELECT ", "+", "1", ""},
             {"SELECT ", "f(", "1", ")"},
             {"SELECT ", "1 BETWEEN 1 AND ", "1", ""},
             {"SELECT ", "INTERVAL 1 DAY + ", "1", ""},
             {"SELECT ", "f() OVER (ORDER BY ", "1", ")"},
             {"", "SELECT (", "1", ")"},
             {"", "(", "SELECT 1", ") LIMIT 1"},
             {"", "WITH a AS (", "SELECT 1", ") SELECT 1"},
             {"SELECT 1 FROM ", "(", "t", ")"},
             {"SELECT 1 FROM ", "", "t", ", t"},
             {"SELECT 1 FROM ", "", "t", " JOIN t"},
             {"SELECT 1 FROM ", "t LEFT JOIN ", "t", " ON 1"},
         }) {
        for (const std::size_t times : {60, nestingLimit + 1, 20'000}) {
            const std::string text = fmt::format("{}{}{}{}", start, repeatedText(opening, times),
                                                 core, repeatedText(closing, times));
            EXPECT_EQ(parseErrorNumber(text), times == 60 ? 0 : 1473) << opening << closing;
        }
    }
}

TEST(ParserLimits, ChainsWithinChainsAddUp) {
    const std::string chain = repeatedText("+1", 150);
    EXPECT_EQ(parseErrorNumber("SELECT (1" + chain + ") * (1" + chain + ")"), 0);
    EXPECT_EQ(parseErrorNumber("SELECT (1" + chain + ")" + chain), 1473);
    EXPECT_EQ(
        parseErrorNumber("SELECT f() OVER w" + chain + " WINDOW w AS (ORDER BY 1" + chain + ")"),
        1473);
}

TEST(ParserLimits, ListsAreFlat) {
    const std::string text = "SELECT a IN (0" + repeatedText(",1", 1000) + ")" +
                             repeatedText(" OR a", 1000) + repeatedText(" UNION SELECT 1", 1000);
    const Query query = parsedAs<Retrieval>(text).query;
    EXPECT_EQ(query.parts.size(), 1001);
    const Expr& any = query.parts[0].select->items[0].expression;
    EXPECT_EQ(any.operands.size(), 1001);
    EXPECT_EQ(any.operands[0].operands.size(), 1002);
}

TEST(ParserLimits, ParametersAreCounted) {
    const std::string full = "INSERT t VALUES (?" + repeatedText(",?", parameterLimit - 1);
    EXPECT_EQ(parsed(full + ")").parameterCount, parameterLimit);
    EXPECT_EQ(parseErrorNumber(full + ",?)"), 1390);
}

TEST(ParserLimits, NodesAreCountedWithTheirCopies) {
    EXPECT_THAT(parseErrorText("SELECT 1" + repeatedText(" UNION SELECT 1", nodeLimit / 10)),
                HasSubstr("more than 500000 operands"));
    EXPECT_THAT(parseErrorText("SELECT 1" + repeatedText(", f() OVER w", 1000) +
                               " WINDOW w AS (PARTITION BY 1" + repeatedText(",1", 1000) + ")"),
                HasSubstr("more than 500000 operands"));
}

} // namespace
} // namespace fernbench::test
