// The base of the tests that list calls with their results. Those are MariaDB 10.11's, but for what
// is refused and what only MySQL 8 has.
#pragma once

#include "engine/base/text.h"
#include "tests/support/session_test.h"

namespace fernbench::test {

class FunctionTest : public SessionTest {
protected:
    /// Each is an expression, and its value with any first warning, or its error.
    void expectAll(std::initializer_list<std::pair<std::string, std::string>> cases) const {
        for (const auto& [expression, expected] : cases) {
            EXPECT_EQ(outcomeOf(expression), expected) << expression;
        }
    }

private:
    std::string outcomeOf(const std::string& expression) const {
        const Result<Answer> answer = answerOf(*session, "SELECT " + expression);
        if (!answer) {
            return fmt::format("error {}", errorNumberOf(answer));
        }
        const Lines warnings = rows("SHOW WARNINGS");
        return warnings.empty() ? answer->rows.at(0)
                                : answer->rows.at(0) + ", warning " + split(warnings[0], ' ').at(1);
    }
};

} // namespace fernbench::test
