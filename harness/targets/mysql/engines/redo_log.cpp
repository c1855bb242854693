#include "harness/targets/mysql/engines/redo_log.h"

#include "engine/base/text.h"

#include <cmath>

namespace fernbench::targets {
namespace {

// InnoDB keeps part of the log in reserve. These are the shares that it lets the age reach.
constexpr double usableOfResizableLog = 0.84;
constexpr double usableOfFixedLog = 0.803;

/// The last such line counts, since the text of running statements comes before.
double numberAfter(std::string_view report, std::string_view label) {
    const std::size_t start = report.rfind(label);
    if (start == std::string_view::npos) {
        return results::absent;
    }
    report.remove_prefix(start + label.size());
    return numberIn<double>(trimmed(report.substr(0, report.find('\n')))).value_or(results::absent);
}

} // namespace

double redoCapacity(const Variables& variables) {
    if (const double resized = numberOf(variables, redoCapacityCounter);
        results::isKnown(resized)) {
        return resized;
    }
    return numberOf(variables, "innodb_log_file_size") *
           std::fmax(numberOf(variables, "innodb_log_files_in_group"), 1);
}

CheckpointAge checkpointAgeIn(const std::map<std::string, double>& status) {
    const auto counter = [&](const std::string& name) {
        return status.contains(name) ? status.at(name) : results::absent;
    };
    if (const double capacity = counter(lowered(redoCapacityCounter)); results::isKnown(capacity)) {
        return {counter("innodb_redo_log_current_lsn") - counter("innodb_redo_log_checkpoint_lsn"),
                usableOfResizableLog * capacity};
    }
    return {counter("innodb_checkpoint_age"), counter("innodb_checkpoint_max_age")};
}

CheckpointAge checkpointAgeIn(std::string_view report, double capacityBytes) {
    return {numberAfter(report, "\nLog sequence number") -
                numberAfter(report, "\nLast checkpoint at"),
            usableOfFixedLog * capacityBytes};
}

} // namespace fernbench::targets
