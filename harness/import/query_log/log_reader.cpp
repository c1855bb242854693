#include "harness/import/query_log/log_reader.h"

#include "harness/import/query_log/reading/log_text.h"
#include "harness/import/query_log/sql_lexer.h"

#include <cmath>
#include <map>

namespace fernbench::workload {
namespace {

/// Of a general log's open connections, whose schemas are kept. The oldest is then forgotten.
constexpr std::size_t connectionLimit = 100'000;
constexpr std::size_t schemaNameLimitBytes = 256;
/// Other connections' entries may stand between a FLUSH LOGS and the banner that it causes.
constexpr std::uint64_t entriesNearBanner = 16;
constexpr std::size_t bytesNearBanner = 8192;
constexpr int connectionIdBits = 40;

bool flushesLogs(std::string_view statement) {
    return statement == "administrator command: Refresh" ||
           (equalIgnoringCase(statement.substr(0, 6), "flush ") &&
            lowered(statement).find("logs") != std::string::npos);
}

bool startsWithLogFlush(std::string_view slowLog) {
    for (std::string_view rest = slowLog.substr(0, bytesNearBanner);
         !rest.empty() && !logBannerAt(rest); rest.remove_prefix(firstLineOf(rest).size())) {
        if (rest.starts_with("# administrator command: Refresh") ||
            flushesLogs(firstLineOf(rest))) {
            return true;
        }
    }
    return false;
}

} // namespace

class LogReader::State {
public:
    State(std::string path, LogText text) : path_(std::move(path)), text_(std::move(text)) {
        facts_.format = text_.format();
    }

    Result<bool> next(LogEntry& entry) {
        while (true) {
            const LogPiece piece = FB_TRY(within(path_, text_.next()));
            switch (piece.kind) {
            case LogPiece::Kind::End:
                return false;
            case LogPiece::Kind::Entry:
                readEntry(piece, entry);
                return true;
            case LogPiece::Kind::Banner:
                if (readBanner(piece.text)) {
                    entry = {.kind = LogEntry::Kind::Restart};
                    return true;
                }
                break;
            case LogPiece::Kind::Damaged:
                ++facts_.damaged;
                break;
            case LogPiece::Kind::TooLong:
                ++facts_.tooLong;
                break;
            }
        }
    }

    double progress() const { return text_.progress(); }
    const LogFacts& facts() const { return facts_; }

private:
    bool isSlow() const { return facts_.format == LogFacts::Format::Slow; }

    /// Whether the server has started again. It also writes a banner when its logs are flushed.
    bool readBanner(std::string_view version) {
        if (facts_.server.empty()) {
            facts_.server = version;
        }
        stampsStart_ = numberIn<int>(version.substr(0, version.find('.'))).value_or(0) >= 8;
        const bool isFlush =
            isSlow() ? startsWithLogFlush(text_.unread()) : facts_.entries < flushedUntil_;
        flushedUntil_ = 0;
        if (isFlush || facts_.entries == entriesAtRestart_) {
            return false;
        }
        entriesAtRestart_ = facts_.entries;
        ++facts_.restarts;
        schemas_.clear();
        schema_.clear();
        return true;
    }

    void readEntry(const LogPiece& piece, LogEntry& entry) {
        const EntryHead& head = piece.head;
        entry = head.figures;
        entry.statement = piece.text;
        // A slow log has a statement's text where it has any.
        if (head.command != nullptr &&
            (isSlow() || head.command->kind != LogEntry::Kind::Statement)) {
            const LogEntry::Kind kind = head.command->kind;
            entry.kind = kind == LogEntry::Kind::Statement ? LogEntry::Kind::Command : kind;
            entry.statement = head.command->text;
        }
        if (head.connection) {
            entry.connection = *head.connection + (facts_.restarts << connectionIdBits);
            facts_.namesConnections = true;
        }
        SqlLexer lexer(entry.statement);
        const SqlToken verb = lexer.nextBesideComments();
        if (verb.is("use") || (entry.kind == LogEntry::Kind::Statement && piece.hasPlaceholder)) {
            entry.kind = LogEntry::Kind::Command;
            facts_.unbound += verb.is("use") ? 0 : 1;
        }
        if (isSlow()) {
            readSlowPlace(head, entry);
        } else {
            readGeneralPlace(piece, verb.is("use") ? lexer.nextBesideComments().inner() : "",
                             entry);
        }
        ++facts_.entries;
        facts_.damaged += piece.isBeforeDamage ? 1 : 0;
        facts_.mayEndInStatement = piece.mayBeCut && entry.kind == LogEntry::Kind::Statement;
        facts_.rateLimit = std::max(facts_.rateLimit, head.rateLimit);
        if (!verb.is("set")) {
            facts_.fastestSeconds = std::fmin(facts_.fastestSeconds, entry.seconds);
        }
    }

    /// The server writes `use` when the schema differs from the last entry's, whoever sent that.
    void readSlowPlace(const EntryHead& head, LogEntry& entry) {
        if (head.schema) {
            schema_ = head.schema->substr(0, schemaNameLimitBytes);
        }
        entry.schema = schema_;

        const double seconds = results::isKnown(entry.seconds) ? entry.seconds : 0;
        const double stamp = entry.timestamp;
        const LogTime& exact = head.start.hasFraction ? head.start : head.time;
        if (exact.hasFraction) {
            entry.isStartExact = true;
            entry.start = exact.seconds - (head.start.hasFraction ? 0 : seconds);
            // A stamp outside the statement's time was set by its client.
            if (stamp >= std::floor(entry.start) && stamp <= entry.start + seconds + 1) {
                entry.timestamp = entry.start;
            }
            return;
        }
        if (results::isKnown(stamp)) {
            lastEnd_ = stamp + (stampsStart_ || head.isMariaDbs ? std::round(seconds) : 0);
            zoneOffset_ = head.time.length > 0 ? lastEnd_ - head.time.seconds : zoneOffset_;
        } else if (head.time.length > 0) {
            lastEnd_ = head.time.seconds + zoneOffset_;
        }
        entry.isStartExact = lastEnd_ > std::floor(lastEnd_);
        entry.start = lastEnd_ - (entry.isStartExact ? seconds : std::round(seconds));
        entry.timestamp = results::isKnown(stamp) ? entry.start : stamp;
    }

    void readGeneralPlace(const LogPiece& piece, std::string_view used, LogEntry& entry) {
        if (piece.head.time.length > 0) {
            lastTime_ = piece.head.time;
        }
        entry.start = lastTime_.seconds;
        entry.isStartExact = lastTime_.hasFraction;
        entry.timestamp = lastTime_.hasZone ? entry.start : results::absent;

        const std::string_view command = piece.head.command->name();
        const std::string_view argument = trimmed(firstLineOf(piece.text));
        if (command == "Connect" || command == "Change user") {
            keepSchema(entry.connection, schemaOfConnect(argument));
        } else if (command == "Init DB" || !used.empty()) {
            keepSchema(entry.connection, used.empty() ? argument : used);
        }
        if (const auto found = schemas_.find(entry.connection); found != schemas_.end()) {
            schema_ = found->second;
            entry.schema = schema_;
            if (entry.kind == LogEntry::Kind::Quit) {
                schemas_.erase(found);
            }
        }
        if (flushesLogs(entry.statement)) {
            flushedUntil_ = facts_.entries + entriesNearBanner;
        }
    }

    void keepSchema(std::uint64_t connection, std::string_view name) {
        if (schemas_.size() == connectionLimit) {
            schemas_.erase(schemas_.begin());
        }
        schemas_[connection] = name.substr(0, schemaNameLimitBytes);
    }

    std::string path_;
    LogText text_;
    LogFacts facts_;
    std::string schema_;
    std::uint64_t entriesAtRestart_ = 0;

    /// `SET timestamp` is a statement's start in MariaDB and from MySQL 8 on, and its end before.
    bool stampsStart_ = false;
    double lastEnd_ = results::absent;
    double zoneOffset_ = 0; ///< From `# Time` to `SET timestamp`.

    std::map<std::uint64_t, std::string> schemas_;
    LogTime lastTime_;
    std::uint64_t flushedUntil_ = 0;
};

LogReader::LogReader(std::unique_ptr<State> state) : state_(std::move(state)) {}
LogReader::LogReader(LogReader&&) noexcept = default;
LogReader& LogReader::operator=(LogReader&&) noexcept = default;
LogReader::~LogReader() = default;

Result<LogReader> LogReader::open(const std::string& path) {
    LogText text = FB_TRY(within(path, LogText::open(path)));
    return LogReader(std::make_unique<State>(path, std::move(text)));
}

Result<bool> LogReader::next(LogEntry& entry) {
    return state_->next(entry);
}

double LogReader::progress() const {
    return state_->progress();
}

const LogFacts& LogReader::facts() const {
    return state_->facts();
}

bool isQueryLog(const std::string& path) {
    return LogText::open(path).has_value();
}

} // namespace fernbench::workload
