#include "harness/import/query_log/log_reader.h"

namespace fernbench::workload {
namespace {

/// A log of everything has some statement or command that is faster than this.
constexpr double slowestFastSeconds = 0.001;

} // namespace

bool LogFacts::isSample() const {
    return rateLimit > 1 || fastestSeconds >= slowestFastSeconds;
}

std::vector<std::string> LogFacts::notes() const {
    using results::counted;
    std::vector<std::string> said;
    if (damaged > 0) {
        said.push_back(counted(damaged, "cut or damaged entry was", "cut or damaged entries were") +
                       " passed over.");
    }
    if (tooLong > 0) {
        said.push_back(fmt::format("{} longer than the limit of {} MiB, and passed over.",
                                   counted(tooLong, "entry was", "entries were"),
                                   logEntryLimitBytes >> 20));
    }
    if (mayEndInStatement) {
        said.emplace_back("The last statement lacks its ending, so it may be cut.");
    }
    if (fastestSeconds >= slowestFastSeconds) {
        said.push_back(fmt::format(
            "The fastest statement took {}, so the log seems to be a biased sample: it was written "
            "with long_query_time above zero. Set that to 0 to log every statement.",
            results::formatFigure(fastestSeconds, results::Unit::Seconds)));
    }
    if (rateLimit > 1) {
        said.push_back(fmt::format("The log is a sample: with log_slow_rate_limit, the server "
                                   "wrote one in {} of its statements or sessions.",
                                   rateLimit));
    }
    if (unbound > 0) {
        said.push_back(counted(unbound, "statement has", "statements have") +
                       " ? in place of values, as when being prepared, and cannot be replayed.");
    }
    if (entries > 0 && format == Format::General) {
        said.emplace_back("A general log does not say how long its statements took.");
    }
    if (entries > 0 && !namesConnections) {
        said.emplace_back("The log does not say which connection sent a statement.");
    }
    return said;
}

} // namespace fernbench::workload
