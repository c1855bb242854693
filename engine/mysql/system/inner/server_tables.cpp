#include "engine/mysql/system/inner/server_tables.h"

#include "engine/mysql/system/inner/listing.h"
#include "engine/mysql/system/inner/variable.h"
#include "engine/mysql/values/characters.h"

#include <algorithm>

namespace fernbench::mysql::system {
namespace {

using Figures = std::vector<std::pair<std::string_view, std::uint64_t>>;

struct CounterName {
    Counter counter;
    std::string_view name;
    bool isGlobalOnly = false;
};

constexpr auto counterNames = std::to_array<CounterName>({
    {Counter::Connections, "Connections", true},
    {Counter::Connections, "Threads_created", true},
    {Counter::AbortedClients, "Aborted_clients", true},
    {Counter::AbortedConnects, "Aborted_connects", true},
    {Counter::BytesReceived, "Bytes_received"},
    {Counter::BytesSent, "Bytes_sent"},
    {Counter::Questions, "Questions"},
    {Counter::Questions, "Queries", true},
    {Counter::Selects, "Com_select"},
    {Counter::Inserts, "Com_insert"},
    {Counter::Replaces, "Com_replace"},
    {Counter::Updates, "Com_update"},
    {Counter::Deletes, "Com_delete"},
    {Counter::Begins, "Com_begin"},
    {Counter::Commits, "Com_commit"},
    {Counter::Rollbacks, "Com_rollback"},
    {Counter::Prepares, "Com_stmt_prepare"},
    {Counter::Executions, "Com_stmt_execute"},
    {Counter::RowsRead, "Rows_read"},
    {Counter::RowsInserted, "Handler_write"},
    {Counter::RowsUpdated, "Handler_update"},
    {Counter::RowsDeleted, "Handler_delete"},
});

template <typename Unit>
std::uint64_t wholeUnits(Duration duration) {
    return static_cast<std::uint64_t>(
        std::chrono::duration_cast<Unit>(std::max(duration, Duration())).count());
}

Figures engineFigures(const table::Database& database) {
    using std::chrono::microseconds;
    const ft::Statistics store = database.store().statistics();
    const table::Statistics tables = database.statistics();
    return {
        {"Fernbench_blind_upserts", tables.blindUpserts},
        {"Fernbench_buffered_bytes", store.bufferedBytes},
        {"Fernbench_cache_hits", store.cacheHits},
        {"Fernbench_cache_misses", store.cacheMisses},
        {"Fernbench_conflicts", tables.conflicts},
        {"Fernbench_dirty_bytes", store.dirtyBytes},
        {"Fernbench_disk_bytes", store.diskBytes},
        {"Fernbench_lock_current_waits", tables.waitingTransactions},
        {"Fernbench_lock_wait_microseconds", wholeUnits<microseconds>(tables.lockWait)},
        {"Fernbench_lock_waits", tables.lockWaits},
        {"Fernbench_log_bytes", store.logBytes},
        {"Fernbench_logged_bytes", store.loggedBytes},
        {"Fernbench_memory_bytes", store.memoryBytes},
        {"Fernbench_read_bytes", store.readBytes},
        {"Fernbench_read_wait_microseconds", wholeUnits<microseconds>(store.readWait)},
        {"Fernbench_reads", store.reads},
        {"Fernbench_replayed_commits", database.store().recovery().replayedCommits},
        {"Fernbench_syncs", store.syncs},
        {"Fernbench_upserts_that_read", tables.upsertsThatRead},
        {"Fernbench_writes", store.writes},
        {"Fernbench_written_bytes", store.writtenBytes},
    };
}

Figures serverFigures(const Asker& asker, bool isGlobal) {
    const Instance::Census census = asker.instance.census();
    const auto running = std::ranges::count_if(census.sessions, [&](const auto& session) {
        return session.first == asker.context.connectionId || !session.second.statement.empty();
    });
    Figures figures{{"Max_used_connections", census.mostSessions},
                    {"Prepared_stmt_count", asker.instance.preparedCount.load()},
                    {"Threads_cached", 0},
                    {"Threads_connected", census.sessions.size()},
                    {"Threads_running", running},
                    {"Uptime", wholeUnits<std::chrono::seconds>(census.uptime)}};
    Counts own{};
    asker.presence.addTo(own);
    for (const auto& [counter, name, isGlobalOnly] : counterNames) {
        const Counts& counts = isGlobal || isGlobalOnly ? census.counts : own;
        figures.emplace_back(name, counts[static_cast<std::size_t>(counter)]);
    }
    return figures;
}

std::string readableStart(std::string text, std::size_t characters) {
    mendUtf8(text);
    return std::string(firstCharacters(text, characters));
}

} // namespace

MemoryTable variablesTable(const Asker& asker, bool isGlobal) {
    const Variables variables = isGlobal ? asker.instance.globals() : asker.context.variables;
    const ft::Options options = asker.instance.catalog().database().store().options();
    Listing listing("VARIABLE_NAME,VARIABLE_VALUE");
    for (const Variable& variable : allVariables()) {
        if (variable.name != "names" && (!isGlobal || variable.reach != Variable::Reach::Session)) {
            listing.add(variable.name,
                        shownValue(variable, variable.read({variables, options, asker})));
        }
    }
    return std::move(listing).table();
}

MemoryTable statusTable(const Asker& asker, bool isGlobal) {
    std::map<std::string_view, std::string> texts{{"Ssl_cipher", ""}, {"Ssl_version", ""}};
    for (const Figures& figures :
         {serverFigures(asker, isGlobal), engineFigures(asker.instance.catalog().database())}) {
        for (const auto& [name, figure] : figures) {
            texts[name] = std::to_string(figure);
        }
    }
    Listing listing("VARIABLE_NAME,VARIABLE_VALUE");
    for (const auto& [name, text] : texts) {
        listing.add(name, text);
    }
    return std::move(listing).table();
}

MemoryTable processesTable(const Asker& asker, std::size_t statementCharacters) {
    Listing listing("#ID,USER,HOST,DB,COMMAND,#TIME,STATE,INFO");
    const Instance::Census census = asker.instance.census();
    for (const auto& [id, activity] : census.sessions) {
        const bool isBusy = !activity.statement.empty();
        listing.add(id, activity.user, activity.host,
                    onlyIf(!activity.database.empty(), activity.database),
                    isBusy ? "Query" : "Sleep",
                    wholeUnits<std::chrono::seconds>(systemClock().now() - activity.since),
                    isBusy ? "executing" : "",
                    onlyIf(isBusy, readableStart(activity.statement, statementCharacters)));
    }
    return std::move(listing).table();
}

MemoryTable enginesTable() {
    Listing listing("ENGINE,SUPPORT,COMMENT,TRANSACTIONS,XA,SAVEPOINTS");
    listing.add(engineName, "DEFAULT", "Fractal trees, with transactions and row locks", "YES",
                "NO", "YES");
    return std::move(listing).table();
}

std::string engineReport(const Asker& asker) {
    std::string report;
    for (const auto& [name, figure] : engineFigures(asker.instance.catalog().database())) {
        report += fmt::format("{} {}\n", name.substr(engineName.size() + 1), figure);
    }
    return report;
}

} // namespace fernbench::mysql::system
