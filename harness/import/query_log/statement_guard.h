// Decides whether a statement from a log or a dump may run: only if it is known to stay inside the
// run's own schema.
//
// It relies on the session starting with a UTF-8 or one-byte client character set, and without
// NO_BACKSLASH_ESCAPES, ORACLE or MSSQL in its sql_mode. No statement that passes can change that.
#pragma once

#include <string>
#include <string_view>

namespace fernbench::workload {

enum class LeftOut {
    No,
    Empty,       ///< Only comments, so nothing is lost.
    WholeSchema, ///< USE, and CREATE, ALTER or DROP DATABASE.
    OtherSchema,
    Accounts,
    Files,
    Plugins,
    Replication,
    Server,    ///< Global settings, FLUSH, KILL, SHOW PROCESSLIST, XA...
    Setting,   ///< A session variable that is not known to be harmless.
    TextRules, ///< A sql_mode or character set under which text is read otherwise.
    Program,   ///< Routines, triggers and events, and CALL.
    Prepared,  ///< PREPARE and EXECUTE as statements. A `?` passes.
    Engine,
    Function,
    Several,
    Unclear, ///< Cut, or servers could read it in different ways.
    Unknown,
};

/// A clause that holds nothing from the statement, such as "it is on another schema".
std::string_view reasonFor(LeftOut leftOut);

struct GuardedStatement {
    LeftOut leftOut = LeftOut::No;
    /// What to send in its place: without the own schema's name, a view's DEFINER or a TABLESPACE.
    /// It points into the statement or into the guard, until the guard's next call.
    std::string_view text;

    bool mayRun() const { return leftOut == LeftOut::No; }
};

/// It keeps nothing from one statement to the next but memory. Each thread needs its own.
class StatementGuard {
public:
    /// `ownSchema` is the name, in the log or the dump, that the run's schema stands for. It may be
    /// empty.
    explicit StatementGuard(std::string ownSchema) : ownSchema_(std::move(ownSchema)) {}

    /// `defaultSchema` is the one that the statement ran under; empty counts as the own. Under
    /// another, it passes only if each table that it names has the own schema's name before it,
    /// and it defines nothing.
    GuardedStatement check(std::string_view statement, std::string_view defaultSchema = {});

private:
    std::string ownSchema_;
    std::string rewritten_;
};

} // namespace fernbench::workload
