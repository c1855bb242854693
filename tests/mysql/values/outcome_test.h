// The base of the tests that list expressions with their outcomes. An outcome is a value with any
// first warning, or an error. They are MariaDB 10.11's, but for error 1235.
#pragma once

#include "engine/base/text.h"
#include "tests/support/session_test.h"

namespace fernbench::test {

class OutcomeTest : public SessionTest {
protected:
    /// `rest` follows each expression in its SELECT.
    void expectValues(const TextPairs& cases, std::string_view rest = "") const {
        for (const auto& [expression, expected] : cases) {
            EXPECT_EQ(outcomeOf(fmt::format("SELECT {} {}", expression, rest)), expected)
                << expression;
        }
    }

    /// Inserts each into a column of this type.
    void expectStored(std::string_view type, const TextPairs& cases) const {
        run(fmt::format("DROP TABLE IF EXISTS kept; CREATE TABLE kept (c {})", type));
        for (const auto& [expression, expected] : cases) {
            EXPECT_EQ(
                outcomeOf(fmt::format("DELETE FROM kept; INSERT INTO kept VALUES ({})", expression),
                          "SELECT c FROM kept"),
                expected)
                << expression << " in " << type;
        }
    }

private:
    std::string outcomeOf(std::string_view statements, std::string_view reading = "") const {
        const Result<Answer> answer = answerOf(*session, statements);
        if (!answer) {
            return fmt::format("error {}", errorNumberOf(answer));
        }
        const Lines warnings = rows("SHOW WARNINGS");
        const std::string values = join(reading.empty() ? answer->rows : rows(reading), ", ");
        return warnings.empty() ? values : values + ", warning " + split(warnings[0], ' ').at(1);
    }
};

} // namespace fernbench::test
