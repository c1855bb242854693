// What a session's expressions can see and change.
#pragma once

#include "engine/mysql/expression/variables.h"
#include "engine/mysql/values/diagnostics.h"
#include "engine/mysql/values/type.h"

#include <atomic>
#include <optional>

namespace fernbench::mysql {

/// It belongs to the session's thread, but for `isKilled`.
struct Context {
    std::uint32_t connectionId = 0;
    std::string user;
    std::string host;
    std::string version;
    std::string database; ///< Empty if none is chosen.
    Variables variables;
    std::map<std::string, Typed, std::less<>> userVariables;

    std::uint64_t lastInsertId = 0;
    bool wasInsertIdSet = false; ///< By `LAST_INSERT_ID(x)`, in this statement.
    std::int64_t rowCount = -1;  ///< Of the statement before, as is the next.
    std::uint64_t foundRows = 0;

    // Of the statement under way.
    std::uint64_t runNumber = 0;        ///< It differs from one execution to the next.
    std::int64_t startMicroseconds = 0; ///< Since 1970. Every session's time zone is UTC.
    std::span<const Typed> parameters;
    /// Set in binding where a type depends on a parameter's value. The plan then serves only once.
    bool wasParameterAssumed = false;
    bool changesRows = false;
    Diagnostics diagnostics;
    std::optional<TimePoint> deadline;
    std::atomic<bool> isKilled = false;

    /// Long work asks this now and then. It fails once the statement is killed or out of time.
    Status mayGoOn() const {
        if (isKilled.load(std::memory_order_relaxed)) {
            return refuse(Errno::Interrupted, "Query execution was interrupted");
        }
        if (deadline && systemClock().now() > *deadline) {
            return refuse(Errno::TimedOut, "The statement took longer than its session allows");
        }
        return {};
    }
};

} // namespace fernbench::mysql
