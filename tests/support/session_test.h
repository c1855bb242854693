// The base of tests through MySQL's dialect, without a socket, on a simulated disk.
#pragma once

#include "engine/mysql/session/session.h"
#include "tests/support/database_test.h"
#include "tests/support/temp_folder.h"

namespace fernbench::test {

/// All that a statement gave back.
struct Answer : mysql::Outcome {
    std::vector<mysql::ResultColumn> columns;
    Lines rows; ///< With a space between values, and `NULL` for a null.
};

/// Runs each statement of the text until one fails, and gives the last one's answer.
Result<Answer> answerOf(mysql::Session& session, std::string_view statements);
Result<Answer> answerOf(mysql::Session& session, std::uint32_t prepared,
                        const std::vector<mysql::Typed>& parameters);

/// MySQL's number for its error, or zero.
template <typename T>
int errorNumberOf(const Result<T>& result) {
    return result ? 0 : static_cast<int>(mysql::numberOf(result.error()));
}

class SessionTest : public DatabaseTest {
protected:
    SessionTest() { start(); }

    // These three make a new instance and a new session. All other sessions must have ended.
    void reopen();
    void killAndReopen();
    void useThreads();
    /// A further session, in the database `main`.
    std::unique_ptr<mysql::Session> connect() const;

    Answer run(std::string_view statements) const { return must(answerOf(*session, statements)); }
    Lines rows(std::string_view statements) const { return run(statements).rows; }
    /// Of `SELECT expressions`.
    std::string valueOf(const std::string& expressions) const {
        return rows("SELECT " + expressions).at(0);
    }
    int errorNumber(std::string_view statements) const {
        return errorNumberOf(answerOf(*session, statements));
    }

    TempFolder scratch;
    std::unique_ptr<mysql::Instance> instance;
    std::unique_ptr<mysql::Session> session;

private:
    void start();
    void stop();
};

} // namespace fernbench::test
