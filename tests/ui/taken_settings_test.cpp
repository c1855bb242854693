// An option file's settings in the form.
#include "tests/ui/window_fixture.h"
#include "ui/setup/profile_picker.h"

namespace fernbench::test {
namespace {

TEST_F(Window, WhatIsVariedStaysSoWhenAnOptionFileIsTaken) {
    window->open(box.write("own.toml", R"toml(schema = "CREATE TABLE t (id INT PRIMARY KEY)"
[operations]
add = { type = "insert" }
[[phases]]
name = "work"
rows = 10
mix = { add = 1 }
[sweep.vary]
server.innodb-io-capacity = [5000, 6000]
)toml"));
    type("memory", "32M, 48M");
    window->open(box.write("my.cnf", "[mysqld]\ninnodb_io_capacity=200\ninnodb_lru_scan_depth=300\n"
                                     "innodb_buffer_pool_size=1G\n"));
    await([&] { return window->findChild<QMessageBox*>() != nullptr; });
    EXPECT_THAT(window->findChild<QMessageBox*>()->text().toStdString(),
                HasSubstr("Taken: server.loose_innodb_lru_scan_depth=300."));
    const run::Request request =
        must(dynamic_cast<ui::ProfilePicker&>(find<QComboBox>("profile")).form().request());
    EXPECT_THAT(request.experiment.changes,
                ElementsAre(testing::Pair("server.loose_innodb_lru_scan_depth", "300")));
    EXPECT_THAT(request.experiment.sweep.varied,
                ElementsAre(testing::Pair("server.innodb-io-capacity", ElementsAre("5000", "6000")),
                            testing::Pair("memory", ElementsAre("32MiB", "48MiB"))));
}

} // namespace
} // namespace fernbench::test
