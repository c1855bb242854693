#include "harness/import/query_log/digest.h"

#include "engine/base/text.h"
#include "harness/import/query_log/fingerprint.h"

#include <cmath>
#include <tuple>
#include <unordered_map>

namespace fernbench::workload {
namespace {

constexpr std::size_t schemaLimit = 1000;

/// Each class's fingerprint is its key until the end, so that it is held once.
class ClassTable {
public:
    void add(const LogEntry& entry) {
        fingerprintInto(entry.statement, fingerprint_);
        LogClass& figures = classOfFingerprint();
        ++figures.count;
        if (results::isKnown(entry.seconds)) {
            figures.seconds = entry.seconds + (figures.timed++ > 0 ? figures.seconds : 0);
            figures.longestSeconds = std::fmax(figures.longestSeconds, entry.seconds);
        }
        if (entry.rowsSent) {
            figures.rowsSent = figures.rowsSent.value_or(0) + *entry.rowsSent;
        }
        if (entry.error) {
            figures.errors = figures.errors.value_or(0) + (*entry.error != 0 ? 1 : 0);
        }
    }

    std::vector<LogClass> takeSorted() {
        std::vector<LogClass> sorted;
        sorted.reserve(classes_.size());
        while (!classes_.empty()) {
            auto node = classes_.extract(classes_.begin());
            sorted.push_back(std::move(node.mapped()));
            sorted.back().fingerprint = std::move(node.key());
        }
        std::ranges::sort(sorted, {}, [](const LogClass& each) {
            return std::tuple(each.timed > 0 ? -each.seconds : 1.0, UINT64_MAX - each.count,
                              std::string_view(each.fingerprint));
        });
        return sorted;
    }

private:
    LogClass& classOfFingerprint() {
        if (const auto found = classes_.find(fingerprint_); found != classes_.end()) {
            return found->second;
        }
        if (classes_.size() >= logClassLimit ||
            textBytes_ + fingerprint_.size() > logClassTextLimitBytes) {
            return classes_[std::string(otherLogClasses)];
        }
        textBytes_ += fingerprint_.size();
        return classes_[fingerprint_];
    }

    std::unordered_map<std::string, LogClass> classes_;
    std::size_t textBytes_ = 0;
    std::string fingerprint_;
};

} // namespace

void countSchema(const LogEntry& entry, SchemaCounts& counts) {
    if (entry.kind != LogEntry::Kind::Statement) {
        return;
    }
    if (const auto found = counts.find(entry.schema); found != counts.end()) {
        ++found->second;
    } else if (counts.size() < schemaLimit) {
        counts.emplace(entry.schema, 1);
    }
}

std::vector<std::string> LogDigest::notes() const {
    std::vector<std::string> said = facts.notes();
    if (std::ranges::count(classes, otherLogClasses, &LogClass::fingerprint) > 0) {
        said.push_back(fmt::format(
            "The log has more than {} classes, or {} MiB of them. The later ones count as {}.",
            results::formatExactly(logClassLimit), logClassTextLimitBytes >> 20, otherLogClasses));
    }
    return said;
}

Result<LogDigest> digestLog(const std::string& path, const Progress& progress) {
    constexpr std::size_t bytesBetweenReports = std::size_t{256} << 10;
    constexpr std::size_t usualHeaderBytes = 200;
    LogReader reader = FB_TRY(LogReader::open(path));
    LogDigest digest;
    ClassTable table;
    double first = results::absent;
    double last = results::absent;
    std::size_t unreported = bytesBetweenReports;
    for (LogEntry entry; FB_TRY(reader.next(entry));) {
        unreported += usualHeaderBytes + entry.statement.size();
        if (unreported >= bytesBetweenReports) {
            FB_TRY(report(progress, reader.progress()));
            unreported = 0;
        }
        if (entry.kind == LogEntry::Kind::Restart) {
            continue;
        }
        table.add(entry);
        countSchema(entry, digest.schemas);
        first = std::fmin(first, entry.start);
        last = std::fmax(last, entry.start + std::fmax(entry.seconds, 0));
    }
    FB_TRY(report(progress, 1));
    digest.facts = reader.facts();
    digest.statements = digest.facts.entries;
    digest.classes = table.takeSorted();
    digest.spanSeconds = last - first;
    return digest;
}

} // namespace fernbench::workload
