// The base of tests that run on the installed server and on Oracle's MySQL in turn.
#pragma once

#include "tests/app/command_line.h"

#include <cstdlib>
#include <optional>

namespace fernbench::test {

/// Its parameter is "Installed" or "MySQL". Each server that the test starts is of that kind.
class OnEachServer : public testing::TestWithParam<std::string>, protected CommandRunner {
protected:
    void SetUp() override {
        if (const char* chosen = std::getenv("FERNBENCH_MYSQLD")) {
            chosen_ = chosen;
        }
        if (GetParam() == "Installed") {
            return;
        }
        const char* mySql = std::getenv("FERNBENCH_TEST_MYSQLD");
        if (mySql == nullptr) {
            ASSERT_EQ(std::getenv("FERNBENCH_ALL_ENGINES"), nullptr)
                << "FERNBENCH_TEST_MYSQLD must name MySQL's mysqld";
            GTEST_SKIP() << "FERNBENCH_TEST_MYSQLD names no mysqld of MySQL";
        }
        ::setenv("FERNBENCH_MYSQLD", mySql, 1);
    }

    void TearDown() override {
        if (chosen_) {
            ::setenv("FERNBENCH_MYSQLD", chosen_->c_str(), 1);
        } else {
            ::unsetenv("FERNBENCH_MYSQLD");
        }
    }

private:
    std::optional<std::string> chosen_;
};

} // namespace fernbench::test
