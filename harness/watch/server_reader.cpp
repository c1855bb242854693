#include "harness/watch/server_reader.h"

#include "engine/base/text.h"
#include "harness/targets/mysql/engines/innodb.h"
#include "harness/watch/holdup.h"

#include <utility>

namespace fernbench::watch {
namespace {

using results::isKnown;
using targets::counterIn;
using targets::InnodbCounters;

/// After this, a connection that says nothing is given up for a new one.
constexpr std::chrono::seconds connectionPatience{60};
constexpr std::size_t readingsPerVariables = 60;
/// The report of `SHOW ENGINE` describes each open transaction.
constexpr std::size_t readingsPerReport = 5;

/// A writer that is held up has run for a second by then, even if the readings are uneven.
constexpr std::size_t quietReadingLimit = 3;

constexpr auto statusQuery =
    "SHOW GLOBAL STATUS WHERE Variable_name LIKE 'Innodb%' OR Variable_name IN ("
    "'Com_delete', 'Com_delete_multi', 'Com_insert', 'Com_insert_select', 'Com_load', "
    "'Com_replace', 'Com_replace_select', 'Com_update', 'Com_update_multi', "
    "'Created_tmp_disk_tables', 'Handler_delete', 'Handler_tmp_write', 'Handler_update', "
    "'Handler_write', 'Questions', 'Threads_running', 'Uptime')";

/// A server counts these as they begin.
double writingStatementsIn(const InnodbCounters& counters) {
    double sum = 0;
    for (const auto& [name, count] : counters) {
        sum += name.starts_with("com_") ? count : 0;
    }
    return sum;
}

} // namespace

Result<ServerReader::Rows> ServerReader::ask(const std::string& sql) {
    ++ownStatements_;
    return connection_->query(sql);
}

Result<ServerReader::Rows> ServerReader::askIfAllowed(const std::string& sql,
                                                      std::string_view whatIsLost) {
    if (refused_.contains(sql)) {
        return Rows();
    }
    Result<Rows> rows = ask(sql);
    // What worked at first and fails later, as when it is killed, is worth another try.
    if (rows || rows.error().kind == ErrorKind::ServerLost ||
        (isKnown(rowsBefore_) && !targets::isForbidden(rows.error()))) {
        return rows;
    }
    refused_.insert(sql);
    notes_.push_back(
        targets::isForbidden(rows.error())
            ? fmt::format("Without the privilege PROCESS, {} cannot be read.", whatIsLost)
            : fmt::format("It does not tell {}: {}.", whatIsLost, rows.error().message));
    return Rows();
}

Status ServerReader::readVariables(const InnodbCounters& counters) {
    const std::string query = fmt::format(
        "SHOW GLOBAL VARIABLES WHERE Variable_name IN ('version', 'log_bin', 'sync_binlog', "
        "'event_scheduler', '{}')",
        join(targets::innodbEngine()->variables(), "', '"));
    targets::Variables found;
    for (const Rows rows = FB_TRY(ask(query)); const auto& row : rows) {
        found[row.at(0).value_or("")] = row.at(1).value_or("");
    }
    if (const double capacity = counterIn(counters, lowered(targets::redoCapacityCounter));
        isKnown(capacity)) {
        found[std::string(targets::redoCapacityCounter)] = fmt::format("{:.0f}", capacity);
    }
    if (!found.contains("version")) {
        return fail(ErrorCode::Unsupported, "the server does not tell its version");
    }
    variables_ = std::move(found);
    return {};
}

Result<double> ServerReader::rowsWrittenIn(const InnodbCounters& counters) {
    const auto sumOf = [&](const char* inserted, const char* updated, const char* deleted) {
        return counterIn(counters, inserted) + counterIn(counters, updated) +
               counterIn(counters, deleted);
    };
    if (const double rows =
            sumOf("innodb_rows_inserted", "innodb_rows_updated", "innodb_rows_deleted");
        isKnown(rows)) {
        addOnce(notes_, "Its rows are those that InnoDB inserted, updated and deleted.");
        const double spills = counterIn(counters, "created_tmp_disk_tables");
        if (spills > std::exchange(spillsBefore_, spills)) {
            addOnce(notes_, "Its queries put temporary tables on disk, and InnoDB may count their "
                            "rows too, so the rows written may be too many.");
        }
        return rows;
    }
    // Only a server that counts its queries' temporary tables apart has them out of these.
    if (const double rows = sumOf("handler_write", "handler_update", "handler_delete");
        isKnown(rows) && counters.contains("handler_tmp_write")) {
        addOnce(notes_, "Its rows are the inserts, updates and deletes that it asked of any "
                        "engine. An insert that meets a duplicate counts too, and a row of a "
                        "partitioned table counts twice.");
        return rows;
    }
    return fail(ErrorCode::Unsupported,
                "the server has no counter of the rows written, so it cannot be watched");
}

Status ServerReader::addMetrics(InnodbCounters& counters) {
    const Rows rows = FB_TRY(askIfAllowed(targets::innodbMetricsQuery(),
                                          isKnown(targets::historyListLength(counters))
                                              ? "the kinds of flushing"
                                              : "the kinds of flushing and the history list"));
    if (const std::optional<std::string> lack = targets::addEnabledMetrics(counters, rows)) {
        addOnce(notes_, *lack);
    }
    return {};
}

Result<std::optional<Holdup>> ServerReader::holdupAt(const InnodbCounters& counters, double rows) {
    // The metrics need the same privilege. Without it, the list would just leave others out.
    if (refused_.contains(targets::innodbMetricsQuery())) {
        addOnce(notes_, "Stalls are not known: to tell one from idleness takes the list of its "
                        "sessions, and so PROCESS.");
        return std::optional<Holdup>();
    }
    const auto scheduler = variables_.find("event_scheduler");
    const bool countsScheduler =
        targets::flavourOf(variables_.at("version")).schedulerCountsAsRunning &&
        scheduler != variables_.end() && scheduler->second == "ON";
    // The list has a row for each connection, so a server that only reads is spared it.
    const double writes = rows + writingStatementsIn(counters);
    quietReadings_ = writes == std::exchange(writesBefore_, writes) ? quietReadings_ + 1 : 0;
    if (rows != rowsBefore_ || quietReadings_ >= quietReadingLimit ||
        counterIn(counters, "threads_running") <= (countsScheduler ? 2 : 1)) {
        return std::optional(Holdup::None);
    }
    const Holdup holdup = holdupAmong(FB_TRY(ask("SHOW PROCESSLIST")),
                                      counterIn(counters, "innodb_row_lock_current_waits"));
    quietReadings_ = holdup == Holdup::None ? quietReadings_ : 0;
    return std::optional(holdup);
}

Result<targets::CheckpointAge> ServerReader::checkpointAge(const InnodbCounters& counters,
                                                           bool isStalled) {
    targets::CheckpointAge age = targets::checkpointAgeIn(counters);
    if (isKnown(age.bytes) || (readings_ % readingsPerReport != 0 && !isStalled)) {
        return age;
    }
    for (const Rows rows = FB_TRY(askIfAllowed("SHOW ENGINE INNODB STATUS", "the checkpoint age"));
         const auto& row : rows) {
        age = targets::checkpointAgeIn(row.back().value_or(""), targets::redoCapacity(variables_));
    }
    return age;
}

Result<Reading> ServerReader::readAll() {
    if (!connection_) {
        connection_ = FB_TRY(targets::Connection::open(address_, connectionPatience));
        readings_ = 0;
    }
    Reading reading{.askedAt = systemClock().now()};
    const Rows status = FB_TRY(ask(statusQuery));
    reading.seen.time = systemClock().now();
    InnodbCounters counters = targets::statusCounters(status);
    const double statements = counterIn(counters, "questions") - ownStatements_;
    reading.rowsWritten = FB_TRY(rowsWrittenIn(counters));
    reading.uptimeSeconds = counterIn(counters, "uptime");
    if (readings_ % readingsPerVariables == 0) {
        FB_TRY(readVariables(counters));
    }
    FB_TRY(addMetrics(counters));
    reading.holdup = FB_TRY(holdupAt(counters, reading.rowsWritten));
    const targets::CheckpointAge age = FB_TRY(checkpointAge(counters, reading.isStalled()));
    reading.checkpointPosition = age.checkpointLsn;
    reading.seen.readings = targets::innodbReadings(counters, age);
    reading.seen.totals =
        targets::innodbTotals(counters, targets::flavourOf(variables_.at("version")),
                              targets::numberOf(variables_, "innodb_page_size"));
    reading.seen.totals[results::Metric::Statements] = statements;
    reading.variables = variables_;
    reading.notes = notes_;
    rowsBefore_ = reading.rowsWritten;
    ++readings_;
    return reading;
}

Result<Reading> ServerReader::read() {
    Result<Reading> reading = readAll();
    if (!reading) {
        connection_.reset();
    }
    return reading;
}

} // namespace fernbench::watch
