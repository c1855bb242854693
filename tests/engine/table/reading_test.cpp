// Scans that fill in only some columns, and those into the caller's row.
#include "tests/support/database_test.h"

namespace fernbench::test {
namespace {

class SelectiveScan : public DatabaseTest {
protected:
    SelectiveScan() {
        const auto first =
            create("CREATE TABLE t (a VARCHAR(9), id INT PRIMARY KEY, n INT, b TEXT, r DOUBLE, "
                   "UNIQUE (n), KEY (b(2)))");
        sql("INSERT INTO t VALUES ('one', 1, 10, 'first', 0.5), (NULL, 2, NULL, '', NULL)");
        must(database->addColumn(*first, {"c", {schema::TypeKind::Varchar, 5}}));
        must(database->addColumn(*first, {"d", {}, false, false, Int128{7}}));
        must(database->addIndex(*first, {"whole", {4}, false, true}));
        must(database->addIndex(*first, {"only", {0}, true, true}));
        sql("INSERT INTO t VALUES ('three', 3, 5, NULL, -1, 'later', 8)");
        table = find("t");
    }

    table::RowCursor open(const table::Scan& scan) const {
        return must(table::RowCursor::open(database->store().snapshot(), *table, scan));
    }

    table::TablePtr table;
};

TEST_F(SelectiveScan, EachChoiceOfColumnsGivesWhatAWholeScanGives) {
    const std::size_t width = table->schema().columns.size();
    for (const auto index : {std::optional<std::size_t>(), {0}, {1}, {2}, {3}}) {
        for (unsigned choice = 0; choice < 1U << width; ++choice) {
            schema::ColumnList columns;
            for (std::size_t column = width; column-- > 0;) {
                columns.insert(columns.end(), (choice >> column & 1) != 0 ? 2 : 0, column);
            }
            table::RowCursor whole = open({.index = index});
            table::RowCursor part = open({.index = index, .columns = columns});
            schema::Row row(width + 1, "spare");
            while (must(whole.next())) {
                ASSERT_TRUE(must(part.nextInto(row)));
                ASSERT_EQ(part.rowKeyOf(row), whole.rowKey());
                must(whole.complete());
                must(part.completeInto(row));
                for (const std::size_t column : columns) {
                    ASSERT_TRUE(row[column] == whole.row()[column]) << choice << " " << column;
                }
            }
            ASSERT_FALSE(must(part.nextInto(row)));
            ASSERT_TRUE(row.at(width) == schema::Value("spare"));
        }
    }
}

TEST_F(SelectiveScan, ItsOwnValuesKeepTheirAddresses) {
    table::RowCursor cursor = open({.index = 0});
    const schema::Value* values = cursor.row().data();
    while (must(cursor.next())) {
        EXPECT_TRUE(schema::isNull(cursor.row()[6]));
        must(cursor.complete());
        EXPECT_FALSE(schema::isNull(cursor.row()[6]));
        EXPECT_EQ(cursor.row().data(), values);
    }
}

TEST_F(SelectiveScan, ReadyMadeKeysStandInPlaceOfTheBounds) {
    const ft::KeyRange keys = must(table::keyRangeOf(*table, {.from = {{Int128{3}}}}));
    EXPECT_THAT(rows("t", {.to = {{Int128{1}}}, .keys = keys}), ElementsAre(HasSubstr("three")));
}

TEST_F(SelectiveScan, AColumnThatIsNotThereIsRefused) {
    EXPECT_THAT(errorOf(table::RowCursor::open(database->store().snapshot(), *table,
                                               {.columns = schema::ColumnList{7}})),
                HasSubstr("no column number 7"));
}

} // namespace
} // namespace fernbench::test
