// The system variables that change what a session does. `engine/mysql/system` reads and sets them
// by name.
#pragma once

#include "engine/base/clock.h"
#include "engine/mysql/values/sql_mode.h"

#include <map>
#include <string>

namespace fernbench::mysql {

/// Of a packet, and so of a statement or a value.
constexpr std::size_t packetLimitBytes = 64 << 20;
constexpr std::size_t connectionLimit = 512;
/// For all sessions together.
constexpr std::size_t preparedLimit = 16382;

enum class Isolation : std::uint8_t { ReadCommitted, RepeatableRead };
/// `Utf8` is also for `binary`, `ascii` and NULL, which need no conversion.
enum class CharacterSet : std::uint8_t { Utf8, Latin1 };

struct Variables {
    SqlMode mode;
    bool autocommit = true;
    Isolation isolation = Isolation::RepeatableRead;
    bool isReadOnly = false;
    bool uniqueChecks = true;
    bool foreignKeyChecks = true;
    bool blindUpserts = false;
    unsigned divisionDecimals = 4;
    std::uint64_t groupConcatBytes = 1 << 20;
    std::uint64_t selectLimit = UINT64_MAX;
    std::uint64_t recursionLimit = 1000;
    /// What one sort, grouping or stored subquery holds before it goes to disk.
    std::uint64_t sortBufferBytes = 8 << 20;
    Duration lockWait = std::chrono::seconds(50);
    /// A definition and LOCK TABLES wait no longer than this either.
    Duration tableLockWait = std::chrono::hours(24);
    Duration statementTime{}; ///< Zero for no limit.
    Duration selectTime{};    ///< Likewise. For a SELECT it stands in place of the one above.
    Duration idleTime = std::chrono::hours(8);
    Duration readTime = std::chrono::seconds(30);
    Duration writeTime = std::chrono::seconds(60);
    /// What NOW() gives, in microseconds since 1970; zero for the clock's time.
    std::int64_t timestamp = 0;
    /// The first AUTO_INCREMENT number of the next insert that may need one; zero for the table's.
    std::uint64_t insertId = 0;
    CharacterSet clientCharacters = CharacterSet::Utf8;
    CharacterSet resultCharacters = CharacterSet::Utf8;

    /// The texts that were set, by name, where no field above tells them.
    std::map<std::string, std::string, std::less<>> texts;
};

} // namespace fernbench::mysql
