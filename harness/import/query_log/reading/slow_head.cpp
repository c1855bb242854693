#include "engine/base/text.h"
#include "harness/import/query_log/reading/entry_head.h"
#include "harness/import/query_log/sql_lexer.h"

namespace fernbench::workload {
namespace {

constexpr std::string_view slowCommandStart = "# administrator command: ";

/// The place of a line in a header, for those that every server writes in this order; or 0.
int rankInHeader(std::string_view line) {
    int rank = 0;
    for (const std::string_view start :
         {"# Time: ", "# User@Host: ", "# Thread_id: ", "# Query_time: "}) {
        ++rank;
        if (line.starts_with(start)) {
            return rank;
        }
    }
    return 0;
}

/// A clock that stepped back gives 18446744073709.
double loggedSeconds(std::string_view text) {
    const double seconds = numberIn<double>(text).value_or(results::absent);
    return seconds >= 0 && seconds < 1e10 ? seconds : results::absent;
}

void readAttribute(std::string_view key, std::string_view value, EntryHead& head) {
    if (key == "Query_time") {
        head.figures.seconds = loggedSeconds(value);
        head.isWhole = numberIn<double>(value).has_value();
    } else if (key == "Rows_sent") {
        head.figures.rowsSent = numberIn<std::uint64_t>(value);
    } else if (key == "Rows_affected") {
        head.figures.rowsAffected = numberIn<std::uint64_t>(value);
    } else if (key == "Id" || key == "Thread_id") {
        head.connection = numberIn<std::uint64_t>(value);
    } else if (key == "Schema") {
        head.schema = value;
    } else if (key == "Time") {
        head.time = logTimeAt(value);
    } else if (key == "Start") {
        head.start = logTimeAt(value);
    } else if (key == "Errno" || key == "Last_errno") {
        head.figures.error = numberIn<int>(value);
    } else if (key == "QC_hit") {
        head.isMariaDbs = true;
    } else if (key == "Log_slow_rate_limit") {
        head.rateLimit = numberIn<std::uint64_t>(value).value_or(1);
    }
}

/// "# Key: value  Key: value", where a value may be empty or hold spaces.
void readAttributes(std::string_view line, EntryHead& head) {
    std::string_view key;
    std::size_t value = 0;
    for (std::size_t colon = line.find(':'); colon != std::string_view::npos;
         colon = line.find(':', colon + 1)) {
        if (colon + 1 < line.size() && !isSpace(line[colon + 1])) {
            continue;
        }
        const std::size_t keyStart = std::max(line.find_last_of(" \t\r", colon) + 1, value);
        readAttribute(key, trimmed(line.substr(value, keyStart - value)), head);
        key = line.substr(keyStart, colon - keyStart);
        value = colon + 1;
    }
    readAttribute(key, trimmed(line.substr(value)), head);
}

/// "SET last_insert_id=1,insert_id=2,timestamp=3;". A client's own SET comes after it.
bool readServersSet(std::string_view line, LogEntry& figures) {
    if (!line.starts_with("SET ") || !line.ends_with(';')) {
        return false;
    }
    LogEntry read = figures;
    for (std::string_view rest = line.substr(4); !rest.empty();) {
        const std::string_view part = rest.substr(0, rest.find_first_of(",;"));
        rest.remove_prefix(part.size() + 1);
        const std::string_view value = part.substr(part.find('=') + 1);
        if (part.starts_with("timestamp=")) {
            read.timestamp = loggedSeconds(value);
        } else if (part.starts_with("insert_id=")) {
            read.insertId = numberIn<std::uint64_t>(value);
        } else if (part.starts_with("last_insert_id=")) {
            read.lastInsertId = numberIn<std::uint64_t>(value);
        } else {
            return false;
        }
    }
    figures = read;
    return true;
}

/// The server's own `use` has more after it; a client's stands last.
bool readServersUse(std::string_view text, EntryHead& head) {
    const std::string_view whole = firstLineOf(text);
    const std::string_view line = trimmed(whole);
    const std::string_view after = text.substr(whole.size());
    if (!text.starts_with("use ") || !line.ends_with(';') || trimmed(firstLineOf(after)).empty() ||
        rankInHeader(after) > 0) {
        return false;
    }
    const std::string_view name = line.substr(4, line.size() - 5);
    const SqlToken token = SqlLexer(name).next();
    head.schema = token.kind == SqlToken::Kind::QuotedName ? token.inner() : name;
    return true;
}

} // namespace

bool startsSlowEntry(std::string_view text, bool followsEnd) {
    if (!text.starts_with('#')) {
        return false;
    }
    if (rankInHeader(text) == 0) {
        return followsEnd && text.starts_with(slowCommandStart);
    }
    // Inside a statement it is a comment, unless a whole header follows.
    constexpr int mostLines = 6;
    for (int lines = 0; !followsEnd && lines < mostLines && text.starts_with('#'); ++lines) {
        const std::string_view line = firstLineOf(text);
        if (line.starts_with("# Query_time: ") &&
            line.find("Lock_time: ") != std::string_view::npos) {
            return true;
        }
        text.remove_prefix(line.size());
    }
    return followsEnd;
}

EntryHead slowHeadAt(std::string_view text) {
    EntryHead head{.isWhole = false};
    const auto rest = [&] { return text.substr(head.length); };
    const auto takeLine = [&] { head.length += firstLineOf(rest()).size(); };
    for (int rank = 0; rest().starts_with('#') && !rest().starts_with(slowCommandStart);) {
        const int own = rankInHeader(rest());
        if ((own != 0 && own <= rank) || (rank > 0 && logBannerAt(rest()))) {
            return head; // It was cut, and the next one starts here.
        }
        rank = std::max(rank, own);
        // MariaDB's plan and warnings may hold any text, and so may a comment of the client's.
        if (const std::string_view line = firstLineOf(rest());
            !line.starts_with("# explain") && !line.starts_with("# Note") &&
            !line.starts_with("# Warning") && !line.starts_with("# Error")) {
            readAttributes(line, head);
        }
        takeLine();
    }
    if (readServersUse(rest(), head)) {
        takeLine();
    }
    if (readServersSet(trimmed(firstLineOf(rest())), head.figures)) {
        takeLine();
    }
    if (rest().starts_with(slowCommandStart)) {
        head.command = logCommandAt(rest().substr(slowCommandStart.size()));
        head.isWhole = head.command != nullptr;
        takeLine();
    }
    return head;
}

} // namespace fernbench::workload
