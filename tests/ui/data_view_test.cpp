// The Data tab on a store that cannot be written.
#include "engine/schema/create_table.h"
#include "engine/table/database.h"
#include "tests/ui/window_fixture.h"
#include "ui/data/data_view.h"

#include <QPlainTextEdit>

#include <filesystem>

namespace fernbench::test {
namespace {

using DataTab = Window;

TEST_F(DataTab, SaysThatAStoreIsOpenForReadingOnlyWhileItIs) {
    must(must(table::Database::open(box / "s"))
             ->createTable(must(schema::readCreateTables("CREATE TABLE t (a INT)")).front()));
    std::filesystem::remove(box / "s/lock");
    std::filesystem::create_directory(box / "s/lock"); // Not even root can open it for writing.
    trigger("showData");
    window->findChild<ui::DataView*>()->openStore(QString::fromStdString(box / "s"));
    await([&] { return text("dataOutcome") == "The store is open."; });
    EXPECT_TRUE(find<QLabel>("dataReadOnly").isVisible());
    EXPECT_THAT(text("dataReadOnly"), HasSubstr("open for reading only: cannot open"));

    const auto execute = [&](const QString& statement) {
        find<QPlainTextEdit>("statement").setPlainText(statement);
        find<QPushButton>("execute").click();
        await([&] { return find<QPushButton>("execute").text() == "Execute"; });
    };
    execute("INSERT INTO t VALUES (1)");
    EXPECT_THAT(text("dataProblem"), HasSubstr("open for reading only"));
    execute("SELECT count(*) FROM t");
    EXPECT_EQ(textAt(model("result"), 0, 0), "0");

    std::filesystem::remove(box / "s/lock");
    execute("INSERT INTO t VALUES (1)");
    EXPECT_THAT(text("dataOutcome"), HasSubstr("1 row changed"));
    EXPECT_FALSE(find<QLabel>("dataReadOnly").isVisible());
}

} // namespace
} // namespace fernbench::test
