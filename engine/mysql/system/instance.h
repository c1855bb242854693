// What all the sessions on one database share.
#pragma once

#include "engine/mysql/catalog/catalog.h"
#include "engine/mysql/expression/context.h"

#include <array>
#include <functional>
#include <mutex>

namespace fernbench::mysql {

/// What SHOW STATUS has beside the engine's own counters.
enum class Counter : std::uint8_t {
    Connections, ///< `Instance::enter` counts them.
    AbortedClients,
    AbortedConnects,
    BytesReceived,
    BytesSent,
    Questions,
    Selects,
    Inserts,
    Replaces,
    Updates,
    Deletes,
    Begins,
    Commits,
    Rollbacks,
    Prepares,
    Executions,
    RowsRead,
    RowsInserted,
    RowsUpdated,
    RowsDeleted,
    Count,
};

/// A number for each `Counter`.
using Counts = std::array<std::uint64_t, static_cast<std::size_t>(Counter::Count)>;

/// A session as the others see it, for SHOW PROCESSLIST, SHOW STATUS and KILL.
struct Presence {
    struct Activity {
        std::string user;
        std::string host;
        std::string database;
        std::string statement; ///< Its start; empty while it is idle.
        TimePoint since;
    };

    /// Only its own session adds to them.
    void count(Counter counter, std::uint64_t amount = 1) {
        auto& total = counts[static_cast<std::size_t>(counter)];
        total.store(total.load(std::memory_order_relaxed) + amount, std::memory_order_relaxed);
    }

    void addTo(Counts& totals) const;

    std::array<std::atomic<std::uint64_t>, static_cast<std::size_t>(Counter::Count)> counts{};
    /// Ends its statement and, unless `isQueryOnly`, its connection. Any thread may call it.
    std::function<void(bool isQueryOnly)> kill;
    mutable std::mutex mutex;
    Activity activity; ///< Guarded by `mutex`.
};

/// Any thread may call any method. It must outlive its sessions.
class Instance {
public:
    /// `scratch` is the folder for what sorts and groupings cannot hold in memory.
    Instance(table::Database& database, std::string scratch);
    ~Instance();

    Catalog& catalog() { return catalog_; }
    const std::string& scratch() const { return scratch_; }
    /// What `@@version` and the greeting say.
    static std::string version();

    /// Gives the connection's id. The presence must last until it leaves.
    std::uint32_t enter(Presence& presence);
    void leave(std::uint32_t connection);
    /// Error 1094 if there is no such connection.
    Status kill(std::uint64_t connection, bool isQueryOnly);
    /// For what no session counts.
    void count(Counter counter);

    struct Census {
        std::map<std::uint32_t, Presence::Activity> sessions; ///< By their connections' ids.
        std::size_t mostSessions = 0;                         ///< At one time.
        Counts counts{};                                      ///< Of past and present sessions.
        Duration uptime{};
    };
    Census census() const;

    /// What a new session starts with.
    Variables globals() const;
    /// Changes them to what `change` leaves, unless it fails. One change runs at a time.
    Status changeGlobals(const std::function<Status(Variables&)>& change);
    /// The prepared statements of all sessions.
    std::atomic<std::size_t> preparedCount = 0;

private:
    struct Shared;

    Catalog catalog_;
    std::string scratch_;
    std::unique_ptr<Shared> shared_;
};

} // namespace fernbench::mysql
