#include "engine/base/text.h"
#include "harness/workload/experiment.h"
#include "harness/workload/making/load_profile.h"
#include "tests/harness/import/loaded_file.h"
#include "tests/support/expect.h"
#include "tests/support/sample_data.h"
#include "tests/support/temp_folder.h"

#include <nlohmann/json.hpp>
#include <zlib.h>

namespace fernbench::test {
namespace {

std::string gzipped(const std::string& text) {
    const TempFolder folder;
    gzFile file = gzopen((folder / "t.gz").c_str(), "w");
    gzputs(file, text.c_str());
    gzclose(file);
    return contentsOf(folder / "t.gz");
}

TEST(Csv, TheSameTableIsReadHoweverItWasSaved) {
    const std::string plain = "id,city\n1,Zürich\n2,\"a \"\"b\"\"\"\n";
    const std::u16string wide = u"\ufeffid\tcity\r\n1\tZürich\r\n2\t\"a \"\"b\"\"\"\r\n";
    for (const std::string& text : Lines{
             plain, "\xef\xbb\xbf" + plain, plain + "\n,\n\n", "Exported on Monday\n\n" + plain,
             gzipped(plain), "Key,\n" + plain, "id, city\n1, Zürich\n2, \"a \"\"b\"\"\"\n",
             "id,city\r1,Zürich\r2,\"a \"\"b\"\"\"",
             "id;city\r\n1;Z\xfcrich\r\n2;\"a \"\"b\"\"\"\r\n", "id|city|\n1|Zürich|\n2|a \"b\"|\n",
             "\"id\", \"city\"\n\"1\", \"Zürich\"\n\"2\", \"a \"\"b\"\"\"\n",
             std::string(reinterpret_cast<const char*>(wide.data()), 2 * wide.size())}) {
        EXPECT_THAT(must(loadText(text)),
                    ElementsAre("id INT|city VARCHAR(6)", "1|Zürich", "2|a \"b\""))
            << text;
    }
}

TEST(Csv, InferredTypesLoseNothing) {
    EXPECT_THAT(
        must(loadText("zip,big,price,real,day,when,note\n"
                      "01234,9007199254740993,-2.00,1.5e-9,2019-01-06,2019-01-06 10:00:00.25,NA\n"
                      "99999,NA,10.25,2,,2019-01-07,\"\"\n")),
        ElementsAre("zip VARCHAR(5)|big BIGINT|price DECIMAL(4,2)|real DOUBLE|day DATE|when "
                    "DATETIME(2)|note VARCHAR(2)",
                    "01234|9007199254740993|-2.00|1.5e-09|2019-01-06|2019-01-06 10:00:00.25|∅",
                    "99999|∅|10.25|2|∅|2019-01-07 00:00:00.00|"));
}

TEST(Csv, NumbersAndDatesAreReadInTheUsualSpellings) {
    const Lines clean =
        must(loadText("n,day\n1234.50,2019-04-13\n-0.25,2019-04-03\n,\n7.00,2020-12-01\n"));
    for (const std::string text :
         {"n;day\n1.234,50;13.04.2019\n-0,25;03.04.2019\n;\n7,00;01.12.2020\n",
          "n,day\n\"1,234.50\",4/13/2019\n-0.25,4/3/2019\n7.00,12/1/2020\n",
          "n\tday\n1234.50\t13-Apr-2019\n-0.25\t3 April 2019\n7.00\t2020/12/01\n"}) {
        EXPECT_EQ(must(loadText(text)), clean) << text;
    }
    EXPECT_THAT(must(loadText("a,b\n1,x\nNULL,\\N\nNA,y\n")),
                ElementsAre("a INT|b VARCHAR(1)", "1|x", "∅|∅", "∅|y"));
}

TEST(Csv, TheLastRowOfALargeFileCanChangeATypeAndKeepsItsLine) {
    std::string text = "id,code,note\n";
    for (int i = 0; i < 300'000; ++i) {
        text += fmt::format("{},{},\"a,\nb\"\n", i, i % 100);
    }
    const Lines lines = must(loadText(text + "300000,007,c\n"));
    ASSERT_EQ(lines.size(), 300'002U);
    EXPECT_EQ(lines.front(), "id INT|code VARCHAR(3)|note VARCHAR(4)");
    EXPECT_EQ(lines[123'457], "123456|56|a,\nb");
    EXPECT_THAT(errorOf(loadText(text + "1,2\n")), HasSubstr("line 600002"));
}

TEST(Csv, AFirstRowThatReadsAsDataIsKept) {
    EXPECT_THAT(must(loadText("1,a\n2,b\n")), ElementsAre("c1 INT|c2 VARCHAR(1)", "1|a", "2|b"));
    EXPECT_THAT(must(loadText("year,2019\n1,5\n")), ElementsAre("year INT|2019 INT", "1|5"));
}

TEST(Csv, RowsWithOneCellFilledAreTitlesOnlyAboveAHeader) {
    EXPECT_EQ(must(loadText("alice,,\nbob,,\ncarol,3,4\ndave,5,6\n")).size(), 1 + 4U);
    EXPECT_EQ(must(loadText("Report,,\nname,a,b\ncarol,3,4\n")).size(), 1 + 1U);
}

TEST(Csv, TheUserCanSettleTheHeader) {
    const TempFolder folder;
    EXPECT_EQ(must(load({.file = folder.write("a.csv", "ann,paris\nbob,rome\n"),
                         .choices = {{"header", "no"}}}))
                  .size(),
              1 + 2U);
    EXPECT_EQ(must(load({.file = folder.write("b.csv", "land,2019\nPeru,5\n"),
                         .choices = {{"header", "yes"}}}))[0],
              "land VARCHAR(4)|2019 INT");
}

TEST(Csv, EachColumnGetsANameOfItsOwn) {
    EXPECT_EQ(must(loadText("a,A,,x`; DROP\n1,2,3,4\n"))[0], "a INT|A_2 INT|c3 INT|x`; DROP INT");
    EXPECT_EQ(must(loadText("a,a_3,a,a\n1,2,3,4\n"))[0], "a INT|a_3 INT|a_2 INT|a_4 INT");
    const std::string wide = join(Lines(10'000, "a"), ",") + "\n" + join(Lines(10'000, "1"), ",");
    EXPECT_THAT(errorOf(loadText(wide)), HasSubstr("it has 10000 columns"));
    EXPECT_THAT(errorOf(loadText(wide, "CREATE TABLE t (a INT)")), HasSubstr("no column 'a_2'"));
}

TEST(Csv, ASchemaIsMatchedByNameAndFillsInTheRest) {
    EXPECT_THAT(must(loadText("Unit Price,name\n2.5,x\n,y\n",
                              "CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, name CHAR(1), "
                              "unit_price FLOAT, n INT DEFAULT 7)")),
                ElementsAre("id INT|name CHAR(1)|unit_price FLOAT|n INT", "1|x|2.5|7", "2|y|∅|7"));
}

TEST(Csv, AMistakeIsNamedWithItsPlace) {
    const std::string packed = gzipped("a,b\n1,2\n");
    for (const auto& [text, error] : TextPairs{
             {"", "t.csv: it is empty"},
             {"a,b\n1,\"x\ny\"\n2,3,4\n5,6\n",
              "t.csv: line 4: it has 3 cells, and the header has 2"},
             {"a,b\n1,2\n3,\"open\n4,5\n", "line 3: the quote that opens a cell is not closed"},
             {packed.substr(0, packed.size() - 6), "cut short"},
             {"PK\x03\x04...", "spreadsheet"},
             {"\x7f"
              "ELF\2\1\1\0\0"s,
              "not a text file"}}) {
        EXPECT_THAT(errorOf(loadText(text)), HasSubstr(error));
    }
    EXPECT_THAT(errorOf(loadText("a\n1\n999\n", "CREATE TABLE t (a TINYINT)")),
                HasSubstr("t.csv: line 3, column 'a': 999 is out of range for TINYINT"));
    EXPECT_EQ(errorOf(load({"/no/such.csv"})),
              "/no/such.csv: it cannot be read: No such file or directory");
}

using CsvSample = SampleDataTest;

TEST_F(CsvSample, RealFilesAreReadWhole) {
    const Lines flights = must(load({sample("ontime/bts_2019_01.csv")}));
    EXPECT_EQ(flights.size(), 1 + 4999U);
    EXPECT_EQ(split(flights[0], '|').size(), 109U);
    EXPECT_THAT(flights[0], AllOf(HasSubstr("|FL_DATE DATE|"), HasSubstr("|DEP_DELAY INT|")));
    EXPECT_EQ(must(load({sample("ontime/dataexpo.csv.gz")})).size(), 1 + 43978U);
    EXPECT_EQ(must(load({sample("tpch/lineitem.tbl")})).size(), 1 + 6005U);
}

TEST_F(CsvSample, TheSpectrumOfQuotingGivesItsPublishedCells) {
    for (const std::string name :
         {"comma_in_quotes", "empty", "empty_crlf", "escaped_quotes", "json", "newlines",
          "newlines_crlf", "quotes_and_newlines", "simple", "simple_crlf", "utf8"}) {
        const std::string path = sample("csv-spectrum/csvs/" + name + ".csv");
        const workload::LoadPreview file = must(workload::previewLoad({path}, 100));
        nlohmann::json rows;
        for (const schema::Row& cells : file.rows) {
            nlohmann::json& row = rows.emplace_back();
            for (std::size_t i = 0; i < cells.size(); ++i) {
                row[file.table.columns[i].name] =
                    schema::isNull(cells[i]) ? ""
                                             : formatValue(file.table.columns[i].type, cells[i]);
            }
        }
        EXPECT_EQ(rows,
                  nlohmann::json::parse(contentsOf(sample("csv-spectrum/json/" + name + ".json"))))
            << name;
    }
}

} // namespace
} // namespace fernbench::test
