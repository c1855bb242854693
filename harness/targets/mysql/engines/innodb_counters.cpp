#include "harness/targets/mysql/engines/innodb_counters.h"

#include "engine/base/text.h"

#include <fmt/core.h>

#include <array>

namespace fernbench::targets {
namespace {

using results::Metric;

constexpr auto flushCounters = std::to_array<std::pair<Metric, std::string_view>>(
    {{Metric::FlushedAdaptive, "buffer_flush_adaptive_total_pages"},
     {Metric::FlushedSync, "buffer_flush_sync_total_pages"},
     {Metric::FlushedBackground, "buffer_flush_background_total_pages"},
     {Metric::FlushedLru, "buffer_lru_batch_flush_total_pages"}});
constexpr std::string_view historyCounter = "trx_rseg_history_len";

void addCounter(InnodbCounters& counters, const Connection::TextRow& row, std::size_t column) {
    counters[lowered(row.at(0).value_or(""))] =
        numberIn<double>(row.at(column).value_or("")).value_or(results::absent);
}

std::string joinedFlushCounters(std::string_view separator) {
    std::vector<std::string> names;
    names.reserve(flushCounters.size());
    for (const auto& [metric, name] : flushCounters) {
        names.emplace_back(name);
    }
    return join(names, separator);
}

void addFlushedPages(Totals& totals, const InnodbCounters& counters) {
    const double all = totals[Metric::PagesFlushed] =
        counterIn(counters, "innodb_buffer_pool_pages_flushed");
    bool isListSplit = false;
    for (const auto& [metric, name] : flushCounters) {
        totals[metric] = counterIn(counters, name);
        isListSplit =
            isListSplit || (metric != Metric::FlushedLru && results::isKnown(totals[metric]));
    }
    // MariaDB has this beside the sum, so the rest is known without any row being enabled.
    if (const double lru = counterIn(counters, "innodb_buffer_pool_pages_lru_flushed");
        results::isKnown(lru)) {
        totals[Metric::FlushedLru] = lru;
        totals[Metric::FlushedList] = isListSplit ? results::absent : all - lru;
    }
}

} // namespace

InnodbCounters statusCounters(const std::vector<Connection::TextRow>& rows) {
    InnodbCounters counters;
    for (const Connection::TextRow& row : rows) {
        addCounter(counters, row, 1);
    }
    return counters;
}

double counterIn(const InnodbCounters& counters, std::string_view name) {
    const auto found = counters.find(std::string(name));
    return found != counters.end() ? found->second : results::absent;
}

std::string flushCounterNames() {
    return joinedFlushCounters(",");
}

std::string innodbMetricsQuery() {
    return fmt::format(
        "SELECT * FROM information_schema.INNODB_METRICS WHERE LOWER(NAME) IN ('{}', '{}')",
        joinedFlushCounters("', '"), historyCounter);
}

std::optional<std::string> addEnabledMetrics(InnodbCounters& counters,
                                             const std::vector<Connection::TextRow>& rows) {
    constexpr std::size_t countColumn = 2;
    constexpr std::size_t statusColumn = 14;
    std::optional<std::string> note;
    for (const Connection::TextRow& row : rows) {
        if (row.size() > statusColumn &&
            (row[statusColumn] == "enabled" || row[statusColumn] == "1")) {
            addCounter(counters, row, countColumn);
        } else if (row[0].value_or("").starts_with("buffer_")) {
            note = "Not all kinds of flushing are told apart, since their rows in INNODB_METRICS "
                   "are disabled. innodb_monitor_enable='module_buffer' enables them.";
        }
    }
    return note;
}

Totals innodbTotals(const InnodbCounters& counters, const ServerFlavour& flavour,
                    double pageBytes) {
    const auto status = [&](const char* name) {
        return counterIn(counters, std::string("innodb_") + name);
    };
    Totals totals;
    totals[Metric::ReadRate] = status("data_read");
    // Servers disagree on whether `data_written` has the log and the doublewrite buffer.
    totals[Metric::WriteRate] =
        (status("pages_written") + status("dblwr_pages_written")) * pageBytes +
        status("os_log_written");
    totals[Metric::IoPerOperation] = totals[Metric::ReadRate] + totals[Metric::WriteRate];
    totals.cacheRequests = status("buffer_pool_read_requests");
    totals[Metric::CacheMisses] = status("buffer_pool_reads");
    totals[Metric::FreePageWaits] = status("buffer_pool_wait_free");
    totals[Metric::LogWaits] = status("log_waits");
    totals[Metric::LogWriteRate] = status("os_log_written");
    totals[Metric::Syncs] = status("data_fsyncs");
    totals[Metric::Ios] =
        status("data_reads") +
        (flavour.countsLogWritesAsData
             ? status("data_writes")
             : status("pages_written") + status("dblwr_writes") + status("log_writes"));
    totals[Metric::LockWaits] = status("row_lock_waits");
    totals[results::Wait::Lock] = status("row_lock_time") / 1000;
    addFlushedPages(totals, counters);
    return totals;
}

double historyListLength(const InnodbCounters& counters) {
    const double length = counterIn(counters, "innodb_history_list_length");
    return results::isKnown(length) ? length : counterIn(counters, historyCounter);
}

results::Readings innodbReadings(const InnodbCounters& counters, const CheckpointAge& age) {
    results::Readings readings;
    readings[Metric::LogBytes] = age.bytes;
    readings[Metric::CheckpointAge] = 100 * age.bytes / age.limitBytes;
    readings[Metric::DirtyPages] = 100 * counterIn(counters, "innodb_buffer_pool_pages_dirty") /
                                   counterIn(counters, "innodb_buffer_pool_pages_total");
    readings[Metric::HistoryLength] = historyListLength(counters);
    return readings;
}

} // namespace fernbench::targets
