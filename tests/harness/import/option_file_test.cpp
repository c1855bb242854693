#include "harness/import/option_file.h"
#include "tests/support/expect.h"
#include "tests/support/temp_folder.h"

namespace fernbench::test {

namespace {

TEST(OptionFile, TakesTheServersGroupsAndNamesWhatItIgnores) {
    const TempFolder folder;
    const std::u16string wide =
        u"\ufeff[client]\r\npassword=hush\r\ninnodb_log_file_size=1G\r\n[mysqld]\r\n# a "
        u"comment\r\ntokudb-fanout = 8 # another\r\ninnodb_log_file_size = "
        u"\"256M\"\r\nreport_password=hush\r\n";
    const std::string path =
        folder.write("my.ini", {reinterpret_cast<const char*>(wide.data()), 2 * wide.size()});
    const workload::TakenSettings taken = must(workload::readOptionFile(path, true));
    EXPECT_THAT(taken.changes,
                testing::UnorderedElementsAre(testing::Pair("ft.fanout", "8"),
                                              testing::Pair("innodb.redo_size", "256MiB")));
    EXPECT_THAT(taken.describe(),
                AllOf(HasSubstr("report_password"), HasSubstr("line 8"), Not(HasSubstr("hush"))));
}

TEST(OptionFile, ABadValueIsNamedWithItsLine) {
    const TempFolder folder;
    EXPECT_THAT(errorOf(workload::readOptionFile(
                    folder.write("my.cnf", "[mysqld]\ntokudb_cache_size=lots\n"), true)),
                AllOf(HasSubstr("my.cnf: line 2"), HasSubstr("lots")));
}

} // namespace

} // namespace fernbench::test
