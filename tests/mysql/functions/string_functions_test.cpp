#include "tests/mysql/functions/function_test.h"

namespace fernbench::test {
namespace {

using StringFunctions = FunctionTest;

TEST_F(StringFunctions, StringsAreJoined) {
    expectAll({
        {"CONCAT('a', 1, 2.50, DATE'2020-01-31')", "a12.502020-01-31"},
        {"CONCAT('a', NULL)", "NULL"},
        {"CONCAT_WS(',', '', 'a', NULL, 'b')", ",a,b"},
        {"CONCAT_WS(NULL, 'a')", "NULL"},
        {"MAKE_SET(11, 'a', NULL, 'c', 'd')", "a,d"},
        {"REPEAT('ab', 3)", "ababab"},
        {"REPEAT('a', -1)", ""},
        {"REPEAT('', 1e18)", ""},
        {"SPACE(2)", "  "},
        {"LPAD('é', 4, 'aü')", "aüaé"},
        {"RPAD('é', 4, 'aü')", "éaüa"},
        {"LPAD('a', 3)", "  a"},
        {"RPAD('abc', 2, '')", "ab"},
        {"LPAD('a', 3, '')", "NULL"},
        {"LPAD('a', -1, 'x')", "NULL"},
    });
}

TEST_F(StringFunctions, TextsAreCountedInCharactersAndBinaryStringsInBytes) {
    expectAll({
        {"LENGTH('é€')", "5"},
        {"CHAR_LENGTH('é€😀')", "3"},
        {"CHAR_LENGTH(_binary'é€')", "5"},
        {"BIT_LENGTH('é')", "16"},
        {"LEFT('é€x', 2)", "é€"},
        {"LEFT('abc', -1)", ""},
        {"RIGHT('é€x', 2)", "€x"},
        {"RIGHT('abc', 18446744073709551615)", "abc"},
        {"HEX(LEFT(_binary'é', 1))", "C3"},
        {"SUBSTRING('é€xy', 2, 2)", "€x"},
        {"SUBSTRING('é€xy' FROM -3)", "€xy"},
        {"SUBSTRING('abc', 0)", ""},
        {"MID('abc', -4, 2)", ""},
        {"INSERT('é€x', 2, 1, 'ab')", "éabx"},
        {"INSERT('abc', 4, 1, 'x')", "abc"},
        {"INSERT('abc', 2, -1, 'x')", "ax"},
        {"REVERSE('aé😀')", "😀éa"},
        {"HEX(REVERSE(_binary'é'))", "A9C3"},
        {"CHAR_LENGTH(CONCAT('é', 0x41))", "3"},
    });
}

TEST_F(StringFunctions, CaseIsMappedCharacterByCharacter) {
    expectAll({
        {"UPPER('aéßıϲ')", "AÉßIΣ"},
        {"LOWER('AÉİẞ')", "aéiẞ"},
        {"UPPER(_binary'a')", "a"},
    });
}

TEST_F(StringFunctions, EndsAreTrimmed) {
    expectAll({
        {"TRIM('  a b ')", "a b"},
        {"LTRIM(' a ')", "a "},
        {"RTRIM(' a ')", " a"},
        {"TRIM('aa' FROM 'aaa')", "a"},
        {"TRIM(LEADING 'x' FROM 'xxax')", "ax"},
        {"TRIM(TRAILING 'x' FROM 'xaxx')", "xa"},
        {"TRIM('' FROM 'a')", "a"},
    });
}

TEST_F(StringFunctions, PartsAreFound) {
    expectAll({
        {"LOCATE('x', 'é€x')", "3"},
        {"LOCATE('a', 'abca', 2)", "4"},
        {"LOCATE('A', 'a')", "0"},
        {"LOCATE('', '')", "1"},
        {"LOCATE('a', 'a', 0)", "0"},
        {"POSITION('c' IN 'abc')", "3"},
        {"INSTR('abc', 'bc')", "2"},
        {"REPLACE('aaa', 'aa', 'é')", "éa"},
        {"REPLACE('abc', '', 'x')", "abc"},
        {"REPLACE('abc', 'b', NULL)", "NULL"},
        {"SUBSTRING_INDEX('a.b.c', '.', 2)", "a.b"},
        {"SUBSTRING_INDEX('a.b.c', '.', -2)", "b.c"},
        {"SUBSTRING_INDEX('a.b', '.', -5)", "a.b"},
        {"SUBSTRING_INDEX('aaa', 'aa', -1)", "a"},
        {"SUBSTRING_INDEX(_binary'aaa', 'aa', -1)", ""},
        {"FIND_IN_SET('b', 'a,b')", "2"},
        {"FIND_IN_SET('', 'a,')", "2"},
        {"FIND_IN_SET('a,b', 'a,b')", "0"},
        {"STRCMP('a', 'a ')", "-1"},
        {"STRCMP('z', 'a')", "1"},
    });
}

TEST_F(StringFunctions, BytesAreEncoded) {
    expectAll({
        {"ASCII('é')", "195"},
        {"ASCII('')", "0"},
        {"ORD('é')", "50089"},
        {"HEX(CHAR(65, NULL, 256, -1))", "410100FFFFFFFF"},
        {"HEX('é')", "C3A9"},
        {"HEX(UNHEX('abc'))", "0ABC"},
        {"UNHEX('g')", "NULL"},
        {"QUOTE('it''s')", "'it\\'s'"},
        {"HEX(QUOTE(CHAR(0, 26, 92)))", "275C305C5A5C5C27"},
        {"ISNULL(QUOTE(NULL))", "0"},
        {"TO_BASE64('ab')", "YWI="},
        {"TO_BASE64('')", ""},
        {"LOCATE(CHAR(10), TO_BASE64(REPEAT('a', 58)))", "77"},
        {"LENGTH(TO_BASE64(REPEAT('a', 57)))", "76"},
        {"FROM_BASE64('Y Q==')", "a"},
        {"FROM_BASE64('YQ')", "NULL, warning 1958"},
        {"FROM_BASE64('YQ==YQ==')", "NULL, warning 1958"},
    });
}

TEST_F(StringFunctions, DigestsAreThePublishedOnes) {
    expectAll({
        {"CRC32('abc')", "891568578"},
        {"CRC32(CRC32('a'), 'bc')", "891568578"},
        {"MD5('abc')", "900150983cd24fb0d6963f7d28e17f72"},
        {"SHA1('abc')", "a9993e364706816aba3e25717850c26c9cd0d89d"},
        {"LEFT(SHA2('abc', 224), 16)", "23097d223405d822"},
        {"LEFT(SHA2('abc', 0), 16)", "ba7816bf8f01cfea"},
        {"LEFT(SHA2('abc', 384), 16)", "cb00753f45a35e8b"},
        {"LEFT(SHA2('abc', 512), 16)", "ddaf35a193617aba"},
        {"SHA2('abc', 1)", "NULL, warning 1583"},
    });
}

TEST_F(StringFunctions, PatternsMatchAnywhere) {
    expectAll({
        {"'abc' REGEXP 'b+'", "1"},
        {"'abc' NOT REGEXP '^b'", "1"},
        {"'A' REGEXP 'a'", "0"},
        {"'é' REGEXP '^.$'", "1"},
        {"_binary'é' REGEXP '^..$'", "1"},
        {"'a' REGEXP ''", "1"},
        {"NULL REGEXP 'a'", "NULL"},
        {"'a' REGEXP '('", "error 1139"},
        {"REGEXP_INSTR('😀ab', 'b')", "3"},
        {"REGEXP_SUBSTR('ab12c', '[[:digit:]]+')", "12"},
        {"REGEXP_SUBSTR('a', 'x')", ""},
        {"REGEXP_REPLACE('abcb', '(b)', '[\\\\1]')", "a[b]c[b]"},
    });
}

} // namespace
} // namespace fernbench::test
