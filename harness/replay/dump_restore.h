// Gives a target the tables and rows of one of a dump's databases.
#pragma once

#include "engine/base/progress.h"
#include "harness/targets/api/sql_session.h"
#include "harness/workload/profile.h"

#include <map>
#include <set>

namespace fernbench::replay {

/// It gets only what the guard has passed, all on one session.
struct RestoreTarget {
    using Sender = std::function<Result<targets::SqlReply>(std::string_view)>;

    Sender send;
    /// For the statements that add rows. Without it, they are passed over.
    Sender sendRows;
    /// Called when a table has been made, before any other statement. It may be empty.
    std::function<Status(const std::string& table)> onTable;
};

/// Its texts hold no value of a row.
struct RestoreReport {
    std::vector<std::string> dumpNotes;   ///< What no target gets.
    std::vector<std::string> targetNotes; ///< What this one refused.
    std::set<std::string> refusedTables;
    std::uint64_t refusedStatements = 0;
    std::uint64_t tables = 0; ///< Those that it made.
};

/// A statement that the target refuses does not end it.
Result<RestoreReport> restoreDump(const workload::NamedFile& dump, const RestoreTarget& target,
                                  const Progress& progress);

/// Names, gathered under the sentences that apply to them. Both are bounded.
class NamesByRemark {
public:
    void add(const std::string& opening, const std::string& name, const std::string& reason = {});
    /// "Opening a, b and 7 more: reason."
    std::vector<std::string> sentences() const;

private:
    struct Names {
        std::vector<std::string> first;
        std::string last;
        std::uint64_t more = 0;
    };

    std::map<std::pair<std::string, std::string>, Names> byRemark_;
};

} // namespace fernbench::replay
