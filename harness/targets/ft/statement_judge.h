// Tells before any trial whether our engine can run a statement, by trying it on empty tables.
#pragma once

#include "harness/targets/api/sql_session.h"

#include <memory>

namespace fernbench::targets {

/// It holds for each target with `TargetInfo::hasOurDialect`. One thread at a time may use it.
class StatementJudge {
public:
    /// Makes a small store in `folder`, which must exist, and which the caller removes afterwards.
    static Result<std::unique_ptr<StatementJudge>> open(const std::string& folder);
    ~StatementJudge();

    /// Give it the dump's statements first, and then the log's, each after the guard. A definition
    /// or a SET is run, so later statements see it. Any other is only parsed and planned, which
    /// finds all but what depends on rows. So a dump's INSERTs can be left out.
    ///
    /// The reply has only its error. 1235 is what our engine lacks, and `reason` names that. Any
    /// other number, such as 1146 for a missing table, may be the statement's own fault.
    Result<SqlReply> judge(std::string_view statement);

private:
    struct Parts;
    explicit StatementJudge(std::unique_ptr<Parts> parts);

    std::unique_ptr<Parts> parts_;
};

} // namespace fernbench::targets
