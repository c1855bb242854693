// Turns InnoDB's counters into readings and totals.
#pragma once

#include "harness/targets/api/observation.h"
#include "harness/targets/mysql/client/connection.h"
#include "harness/targets/mysql/engines/flavour.h"
#include "harness/targets/mysql/engines/redo_log.h"

namespace fernbench::targets {

/// By their names in lower case: those of `SHOW GLOBAL STATUS`, and the enabled rows of
/// `INNODB_METRICS`.
using InnodbCounters = std::map<std::string, double>;

/// From the rows of `SHOW GLOBAL STATUS`.
InnodbCounters statusCounters(const std::vector<Connection::TextRow>& rows);
/// Absent if the server has none of that name.
double counterIn(const InnodbCounters& counters, std::string_view name);

/// Between commas, the rows that tell the kinds of flushing apart. A server has them disabled.
std::string flushCounterNames();
/// The query for the rows that are used. It gives all their columns, whose names differ by server.
std::string innodbMetricsQuery();
/// Adds those of that query's rows that are enabled. Returns a note if some that matter are not.
std::optional<std::string> addEnabledMetrics(InnodbCounters& counters,
                                             const std::vector<Connection::TextRow>& rows);

/// `pageBytes` is what a page takes on the disk; absent if that varies.
Totals innodbTotals(const InnodbCounters& counters, const ServerFlavour& flavour, double pageBytes);
double historyListLength(const InnodbCounters& counters);
/// The size of the log, the checkpoint age, the dirty pages and the history list.
results::Readings innodbReadings(const InnodbCounters& counters, const CheckpointAge& age);

} // namespace fernbench::targets
