// The base of tests in which two sessions take turns on one table.
#pragma once

#include "engine/base/text.h"
#include "tests/support/session_test.h"

namespace fernbench::test {

/// A result's rows between commas, or else "error" and its number.
inline std::string replyOf(mysql::Session& session, std::string_view statements) {
    const Result<Answer> answer = answerOf(session, statements);
    return answer ? join(answer->rows, ", ") : fmt::format("error {}", errorNumberOf(answer));
}

class TwoSessionsTest : public SessionTest {
protected:
    struct Turn {
        char who = 'a'; ///< 'a' is `session`, and 'b' is `other`.
        std::string_view statements;
        std::string_view reply = {};
    };

    TwoSessionsTest() {
        run("CREATE TABLE t (id INT PRIMARY KEY, u INT, n INT, UNIQUE KEY u (u), KEY n (n));"
            "INSERT INTO t VALUES (1, 10, 100), (2, 20, 200), (3, 30, 300);"
            "CREATE TABLE s (id INT PRIMARY KEY)");
    }

    /// A statement that would wait for a lock fails at once.
    void play(std::initializer_list<Turn> turns) const {
        for (const Turn& turn : turns) {
            mysql::Session& player = turn.who == 'a' ? *session : *other;
            player.context().variables.lockWait = {};
            EXPECT_EQ(replyOf(player, turn.statements), turn.reply)
                << turn.who << ": " << turn.statements;
        }
    }

    std::unique_ptr<mysql::Session> other = connect();
};

} // namespace fernbench::test
