// What a session is set to, so that a server's global settings do not change what is measured.
#pragma once

#include "harness/targets/mysql/client/connection.h"

namespace fernbench::targets {

/// Lifts the limits that would cut short the statements that set a session up. Each kind of server
/// passes over the comment that is for the other.
constexpr std::string_view liftStatementLimits =
    "SET SESSION sql_select_limit = 18446744073709551615, max_join_size = 18446744073709551615 "
    "/*M!100101 , max_statement_time = 0 */";

/// Under these a server stores each value as it is given, or refuses it.
constexpr std::string_view storingModes =
    "STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO,NO_ENGINE_SUBSTITUTION";

/// What every session needs, to store and read values as our engine does.
Status setUpSession(Connection& connection);
/// Whether each session sets this variable, so that a private server's value has no effect.
bool isSetInEachSession(std::string_view variable);

constexpr std::string_view usualIsolation = "REPEATABLE-READ";
/// Undoes the client library's choice of the usual level, which it makes as it connects.
Status takeServersIsolation(Connection& connection);

/// Gives the usual values to all that bears on a statement's meaning, its locks or its time limit.
/// What only tunes the server stays. So does what the account may not set.
Status resetSession(Connection& connection);
/// Tells of a global setting that a reader might take to apply, and of any that could not be reset.
std::vector<std::string> sessionNotes(Connection& connection);

} // namespace fernbench::targets
