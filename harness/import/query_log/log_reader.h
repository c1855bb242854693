// Streams the entries of a slow or general log of MySQL, Percona Server or MariaDB.
#pragma once

#include "engine/base/result.h"
#include "harness/import/query_log/log_entry.h"

#include <memory>
#include <string>
#include <vector>

namespace fernbench::workload {

/// A longer entry is counted and passed over.
constexpr std::size_t logEntryLimitBytes = std::size_t{16} << 20;

/// What has been learnt of a log so far. It holds no literal.
struct LogFacts {
    enum class Format { Slow, General };

    Format format = Format::Slow; ///< A general log does not say how long a statement took.
    std::string server;           ///< The version in its first banner, if it has one.
    std::uint64_t entries = 0;    ///< Those given out, but for restarts.
    std::uint64_t damaged = 0;    ///< Cut or damaged entries, which were passed over.
    std::uint64_t tooLong = 0;    ///< Passed over too, and not among `damaged`.
    std::uint64_t unbound = 0;    ///< Statements with a `?`, which are given out as commands.
    std::uint64_t restarts = 0;
    bool namesConnections = false;           ///< MySQL 5.5's slow log does not.
    bool mayEndInStatement = false;          ///< The last one was given out, but may be cut.
    std::uint64_t rateLimit = 1;             ///< One in so many statements or sessions was logged.
    double fastestSeconds = results::absent; ///< Of the statements other than `SET`.

    /// Whether it seems to hold only some statements: the slow ones, or one in so many.
    bool isSample() const;
    /// What a user should know before trusting it, in whole sentences.
    std::vector<std::string> notes() const;
};

class LogReader {
public:
    /// The file may be packed with gzip or zstd. One that is no log is refused, with what it seems
    /// to be. Errors name the file, and cite nothing from it.
    static Result<LogReader> open(const std::string& path);
    LogReader(LogReader&&) noexcept;
    LogReader& operator=(LogReader&&) noexcept;
    ~LogReader();

    /// In the log's order; false at the end.
    Result<bool> next(LogEntry& entry);
    /// The share of the file that has been read.
    double progress() const;
    const LogFacts& facts() const;

private:
    class State;
    explicit LogReader(std::unique_ptr<State> state);

    std::unique_ptr<State> state_;
};

/// By its first lines.
bool isQueryLog(const std::string& path);

} // namespace fernbench::workload
