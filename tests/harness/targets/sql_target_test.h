// A target with a raw session. "mysql" is InnoDB on the MySQL that `FERNBENCH_TEST_MYSQLD` names.
#pragma once

#include "engine/base/text.h"
#include "harness/targets/target_list.h"
#include "tests/support/database_test.h"
#include "tests/support/expect.h"
#include "tests/support/temp_folder.h"

namespace fernbench::test {

struct SqlTarget {
    explicit SqlTarget(const std::string& name, const std::vector<targets::TablePlan>& tables = {})
        : isServer(!name.starts_with("ft")) {
        targets::TargetSetup setup{.scratch = folder.path(), .program = FERNBENCH_PROGRAM};
        must(setup.settings.set("innodb.redo_size", "32MiB"));
        const char* chosen = std::getenv("FERNBENCH_MYSQLD");
        const std::string usual = chosen != nullptr ? chosen : "";
        ::setenv("FERNBENCH_MYSQLD", name == "mysql" ? mySqlProgram() : usual.c_str(), 1);
        auto started = must(targets::findTarget(name == "mysql" ? "innodb" : name)).start(setup);
        ::setenv("FERNBENCH_MYSQLD", usual.c_str(), 1);
        target = must(std::move(started));
        must(target->createTables(tables));
        session = open();
    }

    /// Null if there is none.
    static const char* mySqlProgram() { return std::getenv("FERNBENCH_TEST_MYSQLD"); }

    std::unique_ptr<targets::SqlSession> open(int lockWaitSeconds = 100) const {
        return must(target->openSession({std::chrono::seconds(lockWaitSeconds)}));
    }

    /// Each must run.
    void run(const Lines& statements) const {
        for (const std::string& statement : statements) {
            EXPECT_EQ(must(session->send(statement)).message, "") << statement;
        }
    }

    /// Each line is a row's cells between bars.
    Lines ask(const std::string& query) const {
        Lines lines;
        const auto addLine = [&](targets::SqlSession::Cells cells) {
            Lines texts;
            for (const auto& cell : cells) {
                texts.push_back(cell.value_or("NULL"));
            }
            lines.push_back(join(texts, "|"));
        };
        EXPECT_EQ(must(session->read(query, {.row = addLine})).message, "") << query;
        return lines;
    }

    const bool isServer;
    TempFolder folder;
    std::unique_ptr<targets::Target> target;
    std::unique_ptr<targets::SqlSession> session;
};

/// A server takes seconds to start, so a test makes several checks on one.
class OnSqlTarget : public testing::TestWithParam<std::string> {
protected:
    void SetUp() override {
        if (GetParam() == "mysql" && SqlTarget::mySqlProgram() == nullptr) {
            ASSERT_EQ(std::getenv("FERNBENCH_ALL_ENGINES"), nullptr) << "MySQL is missing";
            GTEST_SKIP() << "MySQL is missing";
        }
    }
};

inline std::string nameOfSqlTarget(const testing::TestParamInfo<std::string>& each) {
    return join(split(each.param, '-'), "_");
}

} // namespace fernbench::test
