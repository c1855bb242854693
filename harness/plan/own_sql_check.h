// Checks a profile's statements in MySQL's dialect, before any trial or as they are typed.
#pragma once

#include "harness/plan/control.h"
#include "harness/targets/api/target_info.h"
#include "harness/workload/experiment.h"

namespace fernbench::run {

struct PlacedStatement {
    /// The name of its operation or its condition.
    std::string owner;
    bool isCondition = false;
    /// Its place in `OwnSql::statements`.
    std::size_t place = 0;
    const workload::OwnStatement* statement = nullptr;
};

/// Those of all operations, and then the conditions.
std::vector<PlacedStatement> ownSqlOf(const workload::Profile& profile);

/// What is wrong with a statement.
struct StatementFault {
    /// The name of its operation or its condition.
    std::string owner;
    /// Its place in `OwnSql::statements`.
    std::size_t statement = 0;
    /// It starts with the file and the line.
    std::string message;
    /// Only our engine lacks something, so the profile still runs on a server.
    bool isOnlyOurs = false;
};

/// Sees that each statement stays inside the profile's schema, and has our engine plan it on empty
/// tables, which takes some milliseconds. No dump is read, so on a dump's tables only the syntax is
/// checked. Faults in the names of parameters and in generators are those of `workload::prepare`.
/// An empty `scratchRoot` is the usual place.
Result<std::vector<StatementFault>> checkOwnSql(const workload::Workload& workload,
                                                const std::string& scratchRoot = {});

/// The same for a run, in an existing folder and with a dump's tables. A fault is an error, unless
/// only our engine has it: then the result says what that lacks.
Result<std::string> checkOwnSqlForRun(const workload::Workload& workload,
                                      const std::string& scratch, const Control& control = {});

/// Empty if it can. `lacking` is from `checkOwnSqlForRun`.
std::string whyTargetCannotRun(const workload::Profile& profile, const targets::TargetInfo& target,
                               const std::string& lacking);

} // namespace fernbench::run
