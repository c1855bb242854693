#include "tests/mysql/syntax/tree_text.h"

namespace fernbench::test {
namespace {

using namespace mysql::syntax;

void expectExpressionTrees(const TextPairs& cases, const mysql::SqlMode& mode = {}) {
    for (const auto& [text, tree] : cases) {
        EXPECT_EQ(expressionTree(text, mode), tree) << text;
    }
}

TEST(ParsedLiterals, NumbersGetTheNarrowestExactType) {
    expectExpressionTrees({
        {"007", "7"},
        {"- 5", "-5"},
        {"--5", "(negate -5)"},
        {"9223372036854775807", "9223372036854775807"},
        {"9223372036854775808", "9223372036854775808u"},
        {"-9223372036854775808", "-9223372036854775808"},
        {"-(9223372036854775808)", "-9223372036854775808"},
        {"-9223372036854775809", "decimal:-9223372036854775809/0"},
        {"18446744073709551616", "decimal:18446744073709551616/0"},
        {"1.50", "decimal:150/2"},
        {".05", "decimal:5/2"},
        {"1-.5", "(- 1 decimal:5/1)"},
        {"1.", "decimal:1/0"},
        {"1.5e3", "real:1500"},
        {".5E-1", "real:0.05"},
        {"1e-999", "real:0"},
        {"TRUE", "1"},
        {"null", "null"},
        {"1a", "1a"},
        {"t.1a", "t.1a"},
    });
    EXPECT_EQ(parseErrorNumber("SELECT 00" + std::string(38, '9')), 0);
    EXPECT_EQ(parseErrorNumber("SELECT " + std::string(39, '9')), 1235);
    EXPECT_EQ(parseErrorNumber("SELECT 1e999"), 1367);
}

TEST(ParsedLiterals, StringsFollowTheMode) {
    expectExpressionTrees({
        {R"('it''s' "a\"b" '\n\\')", "'it'sa\"b\n\\'"},
        {R"('\%\_\x\0')", "'\\%\\_x\0'"s},
        {"''", "''"},
        {"`a``b\\`", "a`b\\"},
    });
    expectExpressionTrees({{R"("a""b\")", "a\"b\\"}}, {.ansiQuotes = true});
    expectExpressionTrees({{R"('a\')", "'a\\'"}}, {.noBackslashEscapes = true});
}

TEST(ParsedLiterals, BytesAreBinaryUnlessTheyAreIntroducedAsText) {
    expectExpressionTrees({
        {"0x141", "hex'\001A'"},
        {"X'4a4B'", "binary'JK'"},
        {"b'1000001'", "hex'A'"},
        {"0b101000001", "hex'\001A'"},
        {"0xg", "0xg"},
        {"'\xff'", "binary'\xff'"},
        {"_binary 'é'", "binary'é'"},
        {"_binary 0x41", "binary'A'"},
        {"_utf8mb4 x'c3a9'", "'é'"},
        {"N'a' 'b'", "'ab'"},
        {"_latin1'a'", "'a'"},
    });
    EXPECT_EQ(parseErrorNumber("SELECT x'4'"), 1064);
    EXPECT_EQ(parseErrorNumber("SELECT b'2'"), 1064);
    EXPECT_EQ(parseErrorNumber("SELECT _utf8mb4 0xff"), 1300);
    EXPECT_EQ(parseErrorNumber("SELECT `\xff`"), 1300);
    EXPECT_EQ(parseErrorNumber("SELECT _latin1'\xe9'"), 1235);
}

TEST(ParsedLiterals, DatesAndTimesHaveTheirTypes) {
    expectExpressionTrees({
        {"DATE '1970-01-03'", "date:2/0"},
        {"TIME'00:01:00.5'", "time:605/1"},
        {"TIMESTAMP '1970-01-01 00:00:07'", "datetime:7/0"},
        {"date", "date"},
    });
    EXPECT_EQ(parseErrorNumber("SELECT DATE '2020-13-01'"), 1525);
}

TEST(ParsedExpressions, OperatorsBindAsInMysql) {
    expectExpressionTrees({
        {"a OR b XOR c AND NOT d = e", "(or a (xor b (and c (not (= d e)))))"},
        {"a | b & c << d + e * f ^ -g", "(| a (& b (<< c (+ d (* e (^ f (negate g)))))))"},
        {"a - b - c DIV d MOD e", "(- (- a b) (% (div c d) e))"},
        {"!a = ~b", "(= (not a) (~ b))"},
        {"a && b AND c || d OR e", "(or (and a b c) d e)"},
        {"a<=>b<>c!=d>=e", "(>= (<> (<> (<=> a b) c) d) e)"},
        {"a = b IS NOT NULL IS FALSE", "(isfalse (not (isnull (= a b))))"},
        {"a = b NOT IN (1, 2)", "(= a (not (in b 1 2)))"},
        {"a BETWEEN 1 AND b IN (2) AND c", "(and (between a 1 (in b 2)) c)"},
        {"a NOT LIKE b + 1 ESCAPE '!'", "(not (like a (+ b 1) '!'))"},
        {"-a COLLATE Utf8mb4_bin", "(negate (collate utf8mb4_bin a))"},
        {"BINARY a = b", "(= (cast binary 0,0 a) b)"},
        {"(a, b) < ROW(1, (2))", "(< (row a b) (row 1 2))"},
    });
    expectExpressionTrees({{"a * -b || c || d", "(* a (concat() (concat() (negate b) c) d))"}},
                          {.pipesAsConcat = true});
    for (const char* text : {"1 = NOT 0", "a IS NULL + 1", "a IN (1) * 2", "a IN ()", "a NOT b"}) {
        EXPECT_EQ(parseErrorNumber("SELECT "s + text), 1064) << text;
    }
}

TEST(ParsedExpressions, SpecialSpellingsBecomePlainCalls) {
    expectExpressionTrees({
        {"a NOT RLIKE b", "(not (regexp_like() a b))"},
        {"a - INTERVAL 1 + 2 DAY_HOUR + 3", "(+ (date_sub() a (interval day_hour (+ 1 2))) 3)"},
        {"INTERVAL (1) * 2 DAY + a", "(date_add() a (interval day (* 1 2)))"},
        {"a + INTERVAL(1, 2) * 3", "(+ a (* (interval() 1 2) 3))"},
        {"ADDDATE(a, INTERVAL ? WEEK)", "(adddate() a (interval week ?0))"},
        {"subdate(a, 1)", "(subdate() a 1)"},
        {"EXTRACT(YEAR_MONTH FROM a)", "(extract() year_month a)"},
        {"TIMESTAMPDIFF(SQL_TSI_DAY, a, b)", "(timestampdiff() day a b)"},
        {"TRIM(a)", "(trim() a)"},
        {"TRIM(x FROM a)", "(trim_both() a x)"},
        {"TRIM(LEADING FROM a)", "(trim_leading() a ' ')"},
        {"SUBSTR(a FROM 1 FOR 2)", "(substring() a 1 2)"},
        {"POSITION(x IN a)", "(locate() x a)"},
        {"CURRENT_DATE", "(current_date())"},
        {"IF(LEFT(a, 1), MOD(1, 2), DATABASE())", "(if() (left() a 1) (mod() 1 2) (database()))"},
        {"t.a->>'$.x'", "(json_unquote() (json_extract() t.a '$.x'))"},
        {"CHAR(65 USING utf8mb4)", "(cast text 0,0 (char() 65))"},
        {"CAST(a AS DECIMAL(10, 2))", "(cast decimal 10,2 a)"},
        {"CAST(a AS UNSIGNED INTEGER)", "(cast unsigned integer 0,0 a)"},
        {"CONVERT(a, CHAR(3) CHARSET binary)", "(cast binary 3,0 a)"},
        {"CAST(a AS DATETIME(6))", "(cast datetime 0,6 a)"},
        {"CASE a WHEN 1 THEN 2 END", "(caseof a 1 2 null)"},
        {"CASE WHEN a THEN 1 WHEN b THEN 2 ELSE 3 END", "(case a 1 b 2 3)"},
        {"DEFAULT(a) + VALUES(d.t.order)", "(+ (default a) (values d.t.order))"},
        {"COUNT(*)", "(count() *)"},
        {"COUNT(DISTINCT a, b)", "(count() a b distinct)"},
        {"GROUP_CONCAT(a ORDER BY b DESC SEPARATOR ';')",
         "(group_concat() a order b desc separator ;)"},
        {"@A.b1 + @'x Y' + @@GLOBAL.Port", "(+ (+ @a.b1 @x y) global@@port)"},
    });
}

TEST(ParsedExpressions, BracketsMayBeginASubqueryOrAnOperand) {
    expectExpressionTrees({
        {"((SELECT 1) + 2)", "(+ (subquery [select 1]) 2)"},
        {"(((SELECT 1)) UNION SELECT 2 LIMIT 1)",
         "(subquery [[select 1] union [select 2] limit 1])"},
        {"a IN ((SELECT 1))", "(=any a [select 1])"},
        {"a IN ((SELECT 1), 2)", "(in a (subquery [select 1]) 2)"},
        {"a > ALL (SELECT 1)", "(>all a [select 1])"},
        {"NOT EXISTS ((SELECT *))", "(not (exists [select *]))"},
    });
}

TEST(ParsedExpressions, KeepTheTextThatNamesTheirColumn) {
    const auto retrieval = parsedAs<Retrieval>(
        "SELECT 1 /* c */ + 2 /* d */, (a) + (b), ((t.a)), (1+2), - 1, +a, NOT  a, a is not null, "
        "count( * ) x, (SELECT 1), @@version, 'a' 'b'");
    std::vector<std::string_view> sources;
    for (const Item& item : retrieval.query.select->items) {
        sources.push_back(item.expression.source);
    }
    EXPECT_THAT(sources,
                ElementsAre("1 /* c */ + 2", "(a) + (b)", "t.a", "(1+2)", "- 1", "a", "NOT  a",
                            "a is not null", "count( * )", "(SELECT 1)", "@@version", "'a' 'b'"));
}

TEST(ParsedComments, CountOnlyIfTheyAreForOurVersion) {
    expectExpressionTrees({
        {"1 /*! + 2 */ /*!80030 + 3*/ /*!80031 + 4 */", "(+ (+ 1 2) 3)"},
        {"1 /*!100100 + 2 */ /*M! + 3 */ /*+ hint */", "1"},
        {"1 -- a\n + 2 # b\n --3", "(- (+ 1 2) -3)"},
        {"/*!40000 '*/' /* inner */ */", "'*/'"},
    });
    EXPECT_EQ(parseErrorNumber("SELECT 1 /*! + 2"), 1064);
    EXPECT_EQ(parseErrorNumber("SELECT 1 /* a"), 1064);
}

} // namespace
} // namespace fernbench::test
