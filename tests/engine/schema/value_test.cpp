// Values as text, and as the keys and rows that the trees hold.
#include "engine/schema/create_table.h"
#include "engine/schema/row_codec.h"
#include "tests/support/expect.h"

namespace fernbench::test {
namespace {

schema::ColumnType typeOf(const std::string& sql) {
    return must(schema::readCreateTables("CREATE TABLE t (c " + sql + ")"))[0].columns[0].type;
}

/// The value's own text, or the error.
std::string reread(const std::string& sql, const std::string& text) {
    const auto value = parseValue(typeOf(sql), text);
    return value ? formatValue(typeOf(sql), *value) : value.error().message;
}

TEST(Value, ReadsTheUsualSpellings) {
    EXPECT_EQ(reread("INT", "-2.00"), "-2");
    EXPECT_EQ(reread("INT", " +0730 "), "730");
    EXPECT_EQ(reread("INT", "1.5e3"), "1500");
    EXPECT_EQ(reread("DECIMAL(5,2)", "-.5"), "-0.50");
    EXPECT_EQ(reread("FLOAT", "123.45"), "123.45");
    EXPECT_EQ(reread("DOUBLE", "-0"), "0");
    EXPECT_EQ(reread("DATE", "2024-02-29 00:00:00"), "2024-02-29");
    EXPECT_EQ(reread("DATETIME(3)", "1969-12-31T23:59:59.5"), "1969-12-31 23:59:59.500");
    EXPECT_EQ(reread("CHAR(2)", "é😀  "), "é😀");
    EXPECT_EQ(reread("BINARY(3)", "a"), "a\0\0"s);
}

TEST(Value, NothingIsRoundedOrCutToFit) {
    EXPECT_THAT(reread("INT", "1.5"), HasSubstr("more decimals"));
    EXPECT_THAT(reread("INT", ""), HasSubstr("not a valid INT"));
    EXPECT_THAT(reread("TINYINT", "128"), HasSubstr("out of range"));
    EXPECT_THAT(reread("BIGINT UNSIGNED", "18446744073709551616"), HasSubstr("out of range"));
    EXPECT_THAT(reread("DECIMAL(3,1)", "1e400"), HasSubstr("out of range"));
    EXPECT_THAT(reread("FLOAT", "1e39"), HasSubstr("out of range"));
    EXPECT_THAT(reread("DOUBLE", "nan"), HasSubstr("out of range"));
    EXPECT_THAT(reread("DATE", "2023-02-29"), HasSubstr("not a valid DATE"));
    EXPECT_THAT(reread("DATE", "2023-02-28 10:00"), HasSubstr("time of day"));
    EXPECT_THAT(reread("VARCHAR(2)", "abc"), HasSubstr("too long"));
    EXPECT_THAT(reread("TEXT", "\xff"), HasSubstr("not valid UTF-8"));
}

TEST(RowCodec, KeysOrderAsTheirValuesAndEveryValueComesBack) {
    const std::string nines(38, '9');
    for (const auto& [sql, rising] : std::vector<std::pair<std::string, std::vector<std::string>>>{
             {"TINYINT", {"-128", "-1", "0", "127"}},
             {"MEDIUMINT UNSIGNED", {"0", "255", "256", "16777215"}},
             {"BIGINT", {"-9223372036854775808", "-1", "0", "9223372036854775807"}},
             {"BIGINT UNSIGNED", {"0", "9223372036854775808", "18446744073709551615"}},
             {"DECIMAL(9,2)", {"-9999999.99", "-0.01", "0", "9999999.99"}},
             {"DECIMAL(38)", {"-" + nines, "-1", "0", "18446744073709551616", nines}},
             {"FLOAT", {"-3e38", "-1e-30", "0", "1e-30", "3e38"}},
             {"DOUBLE", {"-1e308", "-1", "0", "0.1", "1e308"}},
             {"DATE", {"0001-01-01", "1969-12-31", "1970-01-01", "9999-12-31"}},
             {"DATETIME(6)",
              {"0001-01-01", "1970-01-01 00:00:00.000001", "9999-12-31 23:59:59.999999"}},
             {"VARBINARY(4)", {"", "\0"s, "\0\0"s, "\0\xff"s, "a", "a\0"s, "a ", "\xff"}}}) {
        SCOPED_TRACE(sql);
        const schema::RowCodec codec(must(schema::readCreateTables(
            fmt::format("CREATE TABLE t (id INT PRIMARY KEY, c {0}, d {0}, KEY (c))", sql)))[0]);
        std::string previous;
        for (std::size_t i = 0; i <= rising.size(); ++i) {
            const schema::Value value =
                i == 0 ? schema::Value() : must(parseValue(typeOf(sql), rising[i - 1]));
            const schema::Row row{-Int128{i}, value, value}; // The key's later part falls.
            std::string key;
            std::string stored;
            schema::IndexEntry entry;
            codec.appendKey(key, codec.table().primaryKey, row);
            codec.appendValue(stored, row);
            codec.makeIndexEntry(entry, 0, row, key);
            EXPECT_LT(previous, entry.key()) << i;
            previous = entry.key();

            schema::Row back;
            must(codec.readIndexEntry(0, entry.key(), entry.value(), back, key));
            EXPECT_TRUE(back[0] == row[0] && back[1] == value) << i;
            must(codec.readRow(key, stored, back));
            EXPECT_TRUE(back == row) << i;
            stored.pop_back();
            EXPECT_THAT(errorOf(codec.readRow(key, stored, back)), HasSubstr("does not match"));
        }
    }
}

} // namespace
} // namespace fernbench::test
