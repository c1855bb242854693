// The Data tab on a store that cannot be written, and its care of sound and damaged stores.
#include "engine/schema/create_table.h"
#include "engine/sql/session.h"
#include "engine/table/database.h"
#include "engine/table/salvage.h"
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

class StoreCare : public Window {
protected:
    /// Its rows are not compressed, and each has its number in its text.
    StoreCare() {
        ft::Options options;
        options.compression.codec = ft::Codec::None;
        const auto database = must(table::Database::open(box / "s", options));
        must(database->createTable(
            must(schema::readCreateTables("CREATE TABLE t (id INT PRIMARY KEY, body VARCHAR(200))"))
                .front()));
        must(sql::Session(*database).execute(
            "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 3000) "
            "INSERT INTO t SELECT i, '<row ' || i || '>' || hex(zeroblob(60)) FROM n",
            {}));
        must(database->store().optimize());
    }

    void spoil(const std::function<void(std::string&)>& change) const {
        std::string data = contentsOf(box / "s/data");
        change(data);
        box.write("s/data", data);
    }

    void ask(const QString& job) const {
        await([&] {
            return window->findChild<QDialog*>() == nullptr && find<QPushButton>(job).isEnabled();
        });
        find<QPushButton>(job).click();
    }

    std::string verdict() const {
        await([this] { return !(text("careVerdict") + text("careProblem")).empty(); });
        return text("careVerdict") + text("careProblem");
    }

    std::string reportText() const {
        return find<QPlainTextEdit>("careReport").toPlainText().toStdString();
    }
};

TEST_F(StoreCare, AStoreIsOptimizedAndBackedUpAndItsCopyIsOpenedAndChecked) {
    EXPECT_FALSE(find<QPushButton>("backUpStore").isEnabled());
    drop({box / "s"});
    ask("optimizeStore");
    EXPECT_THAT(verdict(), HasSubstr("now takes"));
    shown<QDialog>().reject();

    ask("backUpStore");
    EXPECT_THAT(namelessIn(shown<QDialog>()), testing::IsEmpty());
    EXPECT_EQ(find<QLineEdit>("copyFolder").text().toStdString(), box / "s-backup");
    type("copyFolder", box.path());
    find<QPushButton>("startCare").click();
    EXPECT_THAT(verdict(), HasSubstr("empty"));
    EXPECT_FALSE(find<QPushButton>("openCopy").isVisible());

    type("copyFolder", box / "copy");
    find<QPushButton>("startCare").click();
    EXPECT_THAT(verdict(), HasSubstr("is a copy of"));
    find<QPushButton>("openCopy").click();
    ask("checkStore");
    EXPECT_EQ(verdict(), box / "copy" + " is sound.");
    EXPECT_THAT(reportText(), HasSubstr("Table t: 3,000 rows"));
}

TEST_F(StoreCare, ASalvageShowsTheKeysThatItCouldNotRead) {
    spoil([](std::string& data) {
        for (std::size_t at = 0; (at = data.find("<row 1500>")) != std::string::npos;) {
            data[at] = '!';
        }
    });
    drop({box / "s"});
    ask("checkStore");
    EXPECT_THAT(verdict(), HasSubstr("problem"));
    EXPECT_THAT(reportText(), HasSubstr("of table 't', from"));
    shown<QDialog>().reject();

    ask("backUpStore");
    find<QPushButton>("startCare").click();
    EXPECT_THAT(verdict(), HasSubstr("Salvage saves what can be read."));
    shown<QDialog>().reject();

    ask("salvageStore");
    find<QPushButton>("startCare").click();
    EXPECT_THAT(verdict(), HasSubstr("has only part of"));
    const table::SalvageReport expected = must(table::salvage(box / "s", box / "other"));
    const table::LostRows& lost = expected.tables.at(0).lost.at(0);
    EXPECT_THAT(reportText(),
                AllOf(HasSubstr(lost.after.value().at(0)), HasSubstr(lost.before.value().at(0))));
    find<QPushButton>("openCopy").click();
    ask("checkStore");
    EXPECT_EQ(verdict(), box / "s-salvaged" + " is sound.");
}

TEST_F(StoreCare, AStoreThatDoesNotOpenCanStillBeChecked) {
    spoil([](std::string& data) { data.resize(data.size() / 2); });
    drop({box / "s"});
    ask("checkStore");
    verdict();
    EXPECT_THAT(reportText(), HasSubstr("Damaged: "));
}

TEST_F(StoreCare, ACancelledJobCanBeStartedAgainAtOnce) {
    drop({box / "s"});
    ask("checkStore");
    EXPECT_FALSE(find<QPushButton>("startCare").isEnabled());
    find<QPushButton>("cancelJob").click();
    EXPECT_EQ(verdict(), "Checking was cancelled.");
    find<QPushButton>("startCare").click();
    EXPECT_THAT(verdict(), HasSubstr("is sound"));
}

} // namespace
} // namespace fernbench::test
