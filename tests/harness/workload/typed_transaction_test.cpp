// A draft's transactions, as the two texts that the editor shows.
#include "harness/workload/making/profile_draft.h"
#include "harness/workload/profile.h"
#include "tests/support/expect.h"

namespace fernbench::test {

namespace {

workload::ProfileDraft bankDraft() {
    return must(workload::ProfileDraft::open(R"toml(
schema = "CREATE TABLE t (id INT PRIMARY KEY)"
[operations]
add = { type = "insert" }
look = { sql = "SELECT :a -- one", with = { a = 7 } }
order = { sql = ["SELECT 1;", { repeat = "3", sql = ["SELECT :b"], with = { b = "turn" } }] }
[[phases]]
name = "work"
rows = 10
groups = [{ name = "all", mix = { add = 1, look = 2, order = 3 } }, { name = "more", mix = { look = 1 } }]
)toml"));
}

TEST(TypedTransaction, WhatIsShownGivesTheSameStatementsBack) {
    workload::ProfileDraft draft = bankDraft();
    const std::vector<workload::DraftTransaction> all = draft.transactions();
    ASSERT_EQ(all.size(), 2U);
    EXPECT_EQ(all[0].sql, "SELECT :a -- one\n;\n");
    EXPECT_EQ(all[0].parameters, "a = 7\n");
    EXPECT_EQ(all[1].sql, "SELECT 1;\n-- repeat = 3\n    SELECT :b;\n");
    for (const workload::DraftTransaction& one : all) {
        must(draft.setTransaction(one.name, one));
    }
    const workload::Profile profile = must(workload::readProfile(draft.text(), ""));
    EXPECT_EQ(profile.operations.at(1).sql.statements().at(0)->written, "SELECT :a -- one");
    EXPECT_EQ(profile.operations.at(2).sql.blocks.at(1).repeat->text, "3");
}

TEST(TypedTransaction, OnlyASemicolonOutsideQuotesAndCommentsEndsAStatement) {
    workload::ProfileDraft draft = bankDraft();
    must(draft.setTransaction("look", {"look", ";SELECT ';', `;`/*;*/;;\r\nSELECT 2; -- ;\n"}));
    const workload::Profile profile = must(workload::readProfile(draft.text(), ""));
    const auto statements = profile.operations.at(1).sql.statements();
    ASSERT_EQ(statements.size(), 2U);
    EXPECT_EQ(statements[0]->written, "SELECT ';', `;`/*;*/");
}

TEST(TypedTransaction, TheMixesFollowANewNameAndARemoval) {
    workload::ProfileDraft draft = bankDraft();
    must(draft.setTransaction("look", {"my look", "SELECT 1"}));
    draft.removeOperation("order");
    EXPECT_THAT(draft.operations(), ElementsAre("add", "my look"));
    EXPECT_THAT(draft.text(), HasSubstr("mix = { add = 1, \"my look\" = 2 }"));
}

TEST(TypedTransaction, AnEditKeepsTheKeysThatAreNotShown) {
    workload::ProfileDraft draft = must(workload::ProfileDraft::open(
        "[operations]\nadd = { sql = 'SELECT :a', with = { a = 'gone' }, new_rows = 3 }\n"));
    must(draft.setTransaction("add", {"add", "SELECT 2"}));
    EXPECT_THAT(draft.text(),
                AllOf(HasSubstr("SELECT 2"), HasSubstr("new_rows = 3"), Not(HasSubstr("gone"))));
}

TEST(TypedTransaction, ARefusalChangesNothing) {
    workload::ProfileDraft draft = bankDraft();
    const std::string before = draft.text();
    for (const auto& [typed, cause] :
         std::vector<std::pair<workload::DraftTransaction, std::string>>{
             {{"", "SELECT 1"}, "needs a name"},
             {{"add", "SELECT 1"}, "'add' already"},
             {{"new", "SELECT 1", "a = 1\n\nb"}, "line 3 of the parameters"},
             {{"new", "SELECT 1", "a = 1\n:a = 2"}, "'a' is there twice"}}) {
        EXPECT_THAT(errorOf(draft.setTransaction("look", typed)), HasSubstr(cause));
    }
    EXPECT_EQ(draft.text(), before);
}

} // namespace

} // namespace fernbench::test
