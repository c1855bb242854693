// Takes readings of a whole server. It sends only SHOW and SELECT, and opens no user's table.
#pragma once

#include "harness/targets/mysql/engines/innodb_counters.h"
#include "harness/watch/reading.h"

#include <set>

namespace fernbench::watch {

/// One thread at a time may use it.
class ServerReader {
public:
    explicit ServerReader(targets::ServerAddress address) : address_(std::move(address)) {}

    /// It connects if need be, which it does after any failure. It may block for a minute.
    Result<Reading> read();

private:
    using Rows = std::vector<targets::Connection::TextRow>;

    Result<Reading> readAll();
    Result<Rows> ask(const std::string& sql);
    /// What the account or the server refuses gives no rows and a note, and is not asked again.
    Result<Rows> askIfAllowed(const std::string& sql, std::string_view whatIsLost);
    Status readVariables(const targets::InnodbCounters& counters);
    Result<double> rowsWrittenIn(const targets::InnodbCounters& counters);
    Status addMetrics(targets::InnodbCounters& counters);
    Result<std::optional<Holdup>> holdupAt(const targets::InnodbCounters& counters, double rows);
    Result<targets::CheckpointAge> checkpointAge(const targets::InnodbCounters& counters,
                                                 bool isStalled);

    targets::ServerAddress address_;
    std::optional<targets::Connection> connection_;
    std::size_t readings_ = 0; ///< On this connection.
    double ownStatements_ = 0;
    double rowsBefore_ = results::absent;
    double writesBefore_ = results::absent; ///< Rows and writing statements together.
    double spillsBefore_ = results::absent;
    /// Since the last that showed a row written, a write begun or a client held up.
    std::size_t quietReadings_ = 0;
    targets::Variables variables_;
    std::set<std::string> refused_;
    std::vector<std::string> notes_;
};

} // namespace fernbench::watch
