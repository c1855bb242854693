// Schemas and dumps in the window's file opener.
#include "engine/base/bytes.h"
#include "tests/ui/window_fixture.h"

#include <QLabel>

namespace fernbench::test {
namespace {

TEST_F(Window, ADumpOpensWhateverItsNameAndSize) {
    const std::string tables =
        "CREATE TABLE pay (m MONEY);\nCREATE TABLE notes (id INT PRIMARY KEY, body LONGTEXT);\n";
    const auto& profiles = find<QComboBox>("profile");
    window->open(box.write("small.txt", tables));
    EXPECT_EQ(profiles.currentText().toStdString(), "small (file)");
    EXPECT_THAT(find<QLabel>("profileNotes").text().toStdString(), HasSubstr("'pay'"));

    const std::string row =
        "INSERT INTO notes VALUES (1, '" + std::string(2 * mebibyte, 'x') + "');";
    window->open(box.write("large.bak", tables + row));
    await([&] { return profiles.currentText() == "large (file)"; });
}

TEST_F(Window, ALargeDumpIsRunOnlyOnceItHasBeenRead) {
    find<QCheckBox>("innodb").setChecked(false);
    window->openAndRun(box.write("large.sql", "CREATE TABLE notes (id INT PRIMARY KEY);\n-- " +
                                                  std::string(2 * mebibyte, 'x') + "\n"));
    await([this] { return !view().runs().empty(); });
    EXPECT_EQ(view().runs()[0].summary.profile, "large");
}

} // namespace
} // namespace fernbench::test
