#include "harness/watch/holdup.h"

#include "engine/base/text.h"

#include <algorithm>
#include <array>

namespace fernbench::watch {
namespace {

/// In lower case, past the comments with which applications label their statements.
std::string verbOf(std::string_view statement) {
    for (statement = trimmed(statement);
         statement.starts_with("/*") || statement.starts_with("--") || statement.starts_with('#');
         statement = trimmed(statement)) {
        const std::string_view end = statement.starts_with("/*") ? "*/" : "\n";
        const std::size_t place = statement.find(end);
        statement.remove_prefix(place != std::string_view::npos ? place + end.size()
                                                                : statement.size());
    }
    return lowered({statement.begin(), std::ranges::find_if_not(statement, isLetter)});
}

/// The server cuts a statement short, so after a long comment only its state tells.
bool writesRows(std::string_view statement, std::string_view state) {
    constexpr auto states = std::to_array<std::string_view>(
        {"update", "updating", "query end", "commit", "waiting for handler commit"});
    constexpr auto verbs = std::to_array<std::string_view>(
        {"insert", "replace", "update", "delete", "load", "commit", "xa"});
    return std::ranges::count(verbs, verbOf(statement)) > 0 ||
           std::ranges::count(states, lowered(state)) > 0;
}

/// A wait for a row lock has no state of its own.
bool isWaitForTableLock(std::string_view state) {
    return state.starts_with("Waiting for") &&
           (state.ends_with(" lock") || state.ends_with(" table flush"));
}

} // namespace

Holdup holdupAmong(const std::vector<targets::Connection::TextRow>& sessions, double rowLockWaits) {
    constexpr std::size_t secondsColumn = 5;
    constexpr std::size_t stateColumn = 6;
    constexpr std::size_t statementColumn = 7;
    bool hasTableLockWait = false;
    double running = 0;
    double writing = 0;
    for (const targets::Connection::TextRow& session : sessions) {
        if (session.size() <= statementColumn || !session[statementColumn] ||
            numberIn<double>(session[secondsColumn].value_or("")).value_or(0) < 1) {
            continue;
        }
        if (const std::string state = session[stateColumn].value_or("");
            isWaitForTableLock(state)) {
            hasTableLockWait = true;
        } else {
            ++running;
            writing += writesRows(*session[statementColumn], state) ? 1 : 0;
        }
    }
    // Those that wait for a row are not told apart, and may be readers.
    const double locked = rowLockWaits > 0 ? std::min(rowLockWaits, running) : 0;
    if (writing > locked) {
        return Holdup::Other;
    }
    return hasTableLockWait || locked > 0 ? Holdup::Locks : Holdup::None;
}

} // namespace fernbench::watch
