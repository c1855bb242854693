// Each long reading of a user's file shows its progress, and Cancel ends it.
#include "engine/base/bytes.h"
#include "tests/ui/window_fixture.h"
#include "ui/model/background.h"

#include <QProgressBar>

namespace fernbench::test {
namespace {

class LongRead : public Window {
protected:
    /// A packed file of a few megabytes that holds gigabytes of one line.
    std::string hugeFile(const std::string& name, const std::string& head,
                         const std::string& line) const {
        const auto packed = [this](const std::string& text) {
            const std::string path = box.write("piece", text);
            EXPECT_EQ(box.run({"gzip", "-f", path}).errors, "");
            return contentsOf(path + ".gz");
        };
        std::string lines;
        while (lines.size() < mebibyte) {
            lines += line;
        }
        const std::string member = packed(lines);
        std::string whole = packed(head);
        for (int i = 0; i < 2000; ++i) {
            whole += member;
        }
        return box.write(name, whole);
    }

    std::string hugeDump() const {
        return hugeFile("shop.sql.gz", "CREATE TABLE t (a INT);\n", "INSERT INTO t VALUES (1);\n");
    }

    void cancelOnceUnderWay(const std::string& title) const {
        await([&] {
            return text("job") == title && find<QProgressBar>("jobProgress").isVisible() &&
                   find<QProgressBar>("jobProgress").value() > 0;
        });
        find<QPushButton>("cancelJob").click();
        await([] { return ui::backgroundPool().activeThreadCount() == 0; });
    }
};

TEST_F(LongRead, OfADroppedDumpIsCancelled) {
    drop({hugeDump()});
    cancelOnceUnderWay("Reading shop.sql.gz…");
    EXPECT_EQ(text("status"), "The file was not opened");
    EXPECT_FALSE(find<QWidget>("opening").isVisible());
    EXPECT_EQ(find<QComboBox>("profile").currentText().toStdString(), "mixed");
}

TEST_F(LongRead, OfADroppedDumpGivesWayToTheLogsDialog) {
    const std::string dump = hugeDump();
    drop({dump});
    EXPECT_TRUE(find<QWidget>("opening").isVisible());
    trigger("queryLog");
    EXPECT_EQ(find<QLineEdit>("dumpFile").text().toStdString(), dump);
    EXPECT_FALSE(find<QWidget>("opening").isVisible());
}

TEST_F(LongRead, OfADumpInTheEditorIsCancelled) {
    trigger("new");
    find<QPushButton>("openSchema").click();
    chooseFile(hugeDump());
    cancelOnceUnderWay("Reading the dump…");
    EXPECT_EQ(text("job"), "Reading the dump was cancelled");
}

TEST_F(LongRead, OfAFileToLoadIsCancelled) {
    drop({hugeFile("rows.csv.gz", "a,b\n", "1," + std::string(200, 'x') + "\n")});
    QPushButton* load = shown<QDialogButtonBox>().button(QDialogButtonBox::Ok);
    load->click();
    EXPECT_FALSE(load->isEnabled());
    cancelOnceUnderWay("Reading the file…");
    EXPECT_TRUE(load->isEnabled());
    EXPECT_EQ(text("loadProblem"), "");
}

TEST_F(LongRead, BeforeARunIsShownInTheStatusLineAndStopped) {
    find<QCheckBox>("innodb").setChecked(false);
    drop({box.write("p.toml",
                    fmt::format("[[phases]]\nname = 'restore'\nrestore = '{}'\n", hugeDump()))});
    ASSERT_EQ(text("problem"), "");
    pressRun();
    agree();
    await([this] {
        return text("status").starts_with("Reading the files") &&
               find<QProgressBar>("phaseProgress").value() > 0;
    });
    EXPECT_TRUE(find<QProgressBar>("phaseProgress").isVisible());
    trigger("stop");
    awaitEnd();
    EXPECT_EQ(text("status"), "Ready");
    EXPECT_EQ(text("problem"), "");
    EXPECT_FALSE(find<QProgressBar>("phaseProgress").isVisible());
}

} // namespace
} // namespace fernbench::test
