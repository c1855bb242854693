// A profile while its tables are edited.
#include "harness/workload/making/profile_draft.h"
#include "harness/workload/profile.h"
#include "tests/support/expect.h"

namespace fernbench::test {

namespace {

TEST(ProfileDraft, TheWorkloadFollowsTheTablesUntilTheUserChangesIt) {
    workload::ProfileDraft draft;
    const auto type = [&](const std::string& sql) {
        draft.setSchema(must(schema::readSchema(sql)));
    };
    type("CREATE TABLE a (id INT PRIMARY KEY, v INT)");
    draft.setGenerator("a", "v", "41");
    type("CREATE TABLE b (id INT PRIMARY KEY, v INT)");
    EXPECT_EQ(draft.generator("b", "v"), "41");
    type("CREATE TABLE b (id INT PRIMARY KEY)");
    EXPECT_EQ(errorOf(workload::readProfile(draft.text(), "")), "(no error)");
    type("CREATE TABLE b (id INT PRIMARY KEY, v BIGINT)");
    EXPECT_EQ(draft.generator("b", "v"), "41");

    std::vector<workload::DraftPhase> phases = draft.phases();
    phases[0].name = "mine";
    draft.setPhases(phases);
    type("CREATE TABLE c (id INT PRIMARY KEY); CREATE TABLE d (id INT PRIMARY KEY)");
    EXPECT_EQ(draft.phases()[0].name, "mine");
    draft.restartWorkload();
    EXPECT_EQ(errorOf(workload::readProfile(draft.text(), "")), "(no error)");
}

TEST(ProfileDraft, SaysWhenAKeyIsTooNarrowForInserts) {
    workload::ProfileDraft draft;
    draft.setSchema(must(schema::readSchema("CREATE TABLE a (id TINYINT PRIMARY KEY)")));
    EXPECT_THAT(must(workload::readProfile(draft.text(), "")).notes,
                ElementsAre(HasSubstr("no later inserts")));
    draft.setSchema(must(schema::readSchema("CREATE TABLE a (id INT PRIMARY KEY)")));
    EXPECT_THAT(must(workload::readProfile(draft.text(), "")).notes, ElementsAre());
}

} // namespace

} // namespace fernbench::test
