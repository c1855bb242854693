// Reads a log once, counts its transactions, and keeps a sample of them in bounded memory.

#pragma once

#include "engine/base/progress.h"
#include "harness/inference/transaction_cutter.h"

namespace fernbench::inference {

/// The transactions that have statements of the same classes, however often and in whatever order.
struct Family {
    std::uint64_t transactions = 0;
    std::uint64_t statements = 0;
    /// Each had the same chance to be in it. They are in the log's order, and there is at least
    /// one.
    std::vector<LoggedTransaction> sample;
};

struct CountedClass {
    std::uint64_t count = 0;
    std::optional<double> seconds;
    const StatementForm* form = nullptr; ///< That of one of its statements, if any has one.
};

struct LogSample {
    Forms forms;
    std::vector<Family> families;                             ///< Most statements first.
    std::map<std::string, CountedClass, std::less<>> classes; ///< By fingerprint.
    /// Without those that only steer a session, such as BEGIN and SET NAMES.
    std::uint64_t statements = 0;
    std::map<std::string, std::uint64_t, std::less<>> leftOut; ///< By reason.
    std::uint64_t clients = 1;
    std::vector<std::string> notes;
};

constexpr std::string_view rareReason = "a rare kind of transaction";

/// `database` is the log's name for the one that has the tables.
Status sampleLog(const std::string& path, const std::string& database, const Tables& tables,
                 const Progress& progress, LogSample& sample);

} // namespace fernbench::inference
