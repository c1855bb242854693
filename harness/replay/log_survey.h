// What must be known of a log before it is played: its classes, its pace, and where each connection
// ends.
#pragma once

#include "engine/base/progress.h"
#include "harness/import/query_log/log_reader.h"
#include "harness/import/query_log/statement_guard.h"
#include "harness/replay/play_options.h"
#include "harness/replay/timetable.h"
#include "harness/results/operation_figures.h"
#include "harness/workload/profile.h"

namespace fernbench::replay {

/// It holds no literal. It takes a bit for each statement.
struct LogSurvey {
    /// The busiest first, with only what the log tells of them. If there are too many, the last
    /// stands for the rest.
    std::vector<results::OperationFigures> classes;
    /// By statement: its session ends after it. A slow log need not have a Quit to show that.
    std::vector<bool> endsSession;
    LoggedSeconds seconds;
    std::uint64_t unreadEntries = 0; ///< Damaged or too long, and not among the statements.
    /// What a reader of the results should know of the log.
    std::vector<std::string> notes;

    std::uint64_t statements() const { return endsSession.size(); }
};

struct SurveyedStatement {
    /// The same for all of a class, counted from 0 as they first appear.
    std::size_t classNumber = 0;
    /// As it is to be sent. For one that is left out, it is what stands in for it, or empty.
    std::string_view text;
    /// Empty unless it is left out.
    std::string_view whyLeftOut;
};

using StatementVisitor = std::function<Status(const SurveyedStatement&)>;

/// Reads no more than `limit` statements. The visitor may be empty.
Result<LogSurvey> surveyLog(const workload::NamedFile& log, std::uint64_t limit,
                            const Progress& progress, const StatementVisitor& visit = {});

/// Fails for a factor of a pace that the log does not tell.
Status checkSpeed(const Speed& speed, const LogSurvey& survey);

/// What becomes of one of the log's statements. Its text lasts until the guard's next call.
SurveyedStatement admit(const workload::LogEntry& statement, workload::StatementGuard& guard);

} // namespace fernbench::replay
