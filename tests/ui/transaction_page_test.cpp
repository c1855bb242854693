// Transactions in SQL, as they are typed and tried in the profile's editor.
#include "tests/ui/window_fixture.h"

#include <QListWidget>

namespace fernbench::test {
namespace {

class TransactionEditing : public Window {
protected:
    QPlainTextEdit& editor(const QString& name) const { return find<QPlainTextEdit>(name); }

    void startTransaction() const {
        trigger("new");
        editor("schema").setPlainText("CREATE TABLE accounts (id INT PRIMARY KEY, balance INT)");
        find<QTabWidget>("pages").setCurrentIndex(3);
        for (int phase = 0; phase < model("phases")->columnCount(); ++phase) {
            typeAt(model("phases"), 2, phase, "200");
        }
        find<QTabWidget>("pages").setCurrentIndex(2);
        find<QPushButton>("addTransaction").click();
    }

    void awaitProblem(const std::string& part) const {
        await([&] { return text("editorProblem").find(part) != std::string::npos; });
    }

    std::string markedIn(const QString& name) const {
        const QList<QTextEdit::ExtraSelection> marks = editor(name).extraSelections();
        return marks.isEmpty() ? "" : marks.front().cursor.selectedText().toStdString();
    }

    std::string tried() const {
        find<QPushButton>("try").click();
        await([this] { return editor("outcome").toPlainText() != "Trying…"; });
        return editor("outcome").toPlainText().toStdString();
    }
};

TEST_F(TransactionEditing, EachMistakeIsNamedAndMarkedAtItsLine) {
    window->resize(1280, 660);
    startTransaction();
    EXPECT_THAT(namelessIn(shown<QDialog>()), testing::IsEmpty());
    EXPECT_EQ(text("editorProblem"), "Type the statements of “transaction”.");
    editor("statements").setPlainText("SELECT 1;\n\nSELECT :payer;");
    awaitProblem("no parameter 'payer'");
    EXPECT_THAT(text("editorProblem"), testing::StartsWith("line 3 of the statements"));

    editor("parameters").setPlainText("\npayer = uniformly(1, 9)");
    awaitProblem("line 2 of the parameters");
    EXPECT_EQ(markedIn("parameters"), "payer = uniformly(1, 9)");

    editor("parameters").setPlainText("payer = uniform(1, 9)");
    editor("statements").setPlainText("SELECT ';'; -- Then:\nSELECT\n  fee + :payer FROM accounts");
    awaitProblem("fee");
    EXPECT_THAT(text("editorProblem"),
                testing::StartsWith("line 2 of the statements: Unknown column"));
    EXPECT_EQ(markedIn("statements"), "SELECT");

    find<QTabWidget>("pages").setCurrentIndex(4);
    editor("toml").setPlainText("# Two lines\n# of my own.\n" + editor("toml").toPlainText());
    await([this] { return !markedIn("toml").empty(); });
    EXPECT_THAT(markedIn("toml"), HasSubstr("fee + :payer"));
    EXPECT_LE(shown<QDialog>().height(), 660);
}

TEST_F(TransactionEditing, WhatCannotBeStoredKeepsItsPageInFront) {
    startTransaction();
    editor("parameters").setPlainText("payer");
    find<QTabWidget>("pages").setCurrentIndex(0);
    EXPECT_EQ(find<QTabWidget>("pages").currentIndex(), 2);
    EXPECT_THAT(text("editorProblem"), HasSubstr("line 1 of the parameters"));
    EXPECT_THAT(tried(), HasSubstr("once the mistake"));
    find<QPushButton>("removeTransaction").click();
    EXPECT_EQ(text("editorProblem"), "");
    EXPECT_EQ(model("transactions")->rowCount(), 0);
}

TEST_F(TransactionEditing, OneIsTriedSavedAndRun) {
    find<QCheckBox>("innodb").setChecked(false);
    startTransaction();
    type("transactionName", "pay");
    editor("statements")
        .setPlainText("UPDATE accounts SET balance = :amount WHERE id = :payer;\n"
                      "SELECT balance + 1 AS next FROM accounts WHERE id = :payer");
    editor("parameters").setPlainText("payer = uniform(3, 3)\namount = 41");
    EXPECT_THAT(tried(), AllOf(HasSubstr(":payer = 3"), HasSubstr("1 row changed"),
                               testing::ContainsRegex("next\n *42")));
    EXPECT_EQ(textAt(model("transactions"), 0), "pay");

    shown<QDialogButtonBox>().button(QDialogButtonBox::Save)->click();
    await([this] { return window->findChild<QLineEdit*>("fileNameEdit") != nullptr; });
    chooseFile(box / "bank.toml");
    await([this] { return find<QComboBox>("profile").currentText() == "bank (file)"; });
    EXPECT_EQ(find<QLineEdit>("mix.pay").text().toStdString(), "1");
    pressRun();
    agree();
    awaitEnd();
    EXPECT_EQ(text("status"), "Run #1 finished");
}

TEST_F(TransactionEditing, OneThatRepeatsStatementsIsShownButNotEdited) {
    choose("profile", "tpcc-like");
    trigger("edit");
    find<QTabWidget>("pages").setCurrentIndex(2);
    EXPECT_THAT(editor("statements").toPlainText().toStdString(), HasSubstr("-- repeat = "));
    EXPECT_TRUE(editor("statements").isReadOnly());
    EXPECT_THAT(text("transactionHint"), HasSubstr("TOML page"));
    find<QListWidget>("transactions").setCurrentRow(model("transactions")->rowCount() - 1);
    EXPECT_FALSE(editor("statements").isReadOnly());
    const QPointer dialog = &shown<QDialog>();
    dialog->reject();
    EXPECT_FALSE(dialog->isVisible()) << "Looking at it changed it.";
}

} // namespace
} // namespace fernbench::test
