#include "harness/replay/own_database.h"

#include "engine/base/text.h"
#include "harness/import/query_log/log_reader.h"
#include "harness/replay/dump_reader.h"

#include <algorithm>
#include <vector>

namespace fernbench::replay {
namespace {

using DatabaseNames = std::vector<std::string>;

constexpr std::size_t databaseLimit = 1000;

bool isServersOwn(const std::string& database) {
    const std::string name = lowered(database);
    return name == "mysql" || name == "sys" || name == "information_schema" ||
           name == "performance_schema";
}

bool holds(const DatabaseNames& names, const std::string& name) {
    return std::ranges::count(names, name) > 0;
}

std::string someOf(DatabaseNames names) {
    constexpr std::size_t shown = 8;
    std::erase(names, "");
    if (names.size() > shown) {
        names.resize(shown);
        names.emplace_back("and others");
    }
    return names.empty() ? "none" : join(names, ", ");
}

/// Those in which it makes tables. An empty name is one that it does not tell.
Result<DatabaseNames> databasesInDump(const std::string& path, const Progress& progress) {
    using Kind = DumpStatement::Kind;
    if (workload::isQueryLog(path)) {
        return invalid("{} is a query log, and a dump is needed in its place", path);
    }
    DumpReader reader = FB_TRY(DumpReader::open(path));
    DatabaseNames names;
    bool hasTables = false;
    bool hasRows = false;
    bool hasOthers = false;
    for (DumpStatement statement; FB_TRY(reader.next(statement));) {
        FB_TRY(report(progress, reader.progress()));
        hasTables = hasTables || statement.verb == "CREATE TABLE";
        hasRows = hasRows || statement.kind == Kind::Rows;
        hasOthers = hasOthers || statement.kind == Kind::Other;
        if (statement.kind == Kind::Table && !isServersOwn(statement.database) &&
            names.size() < databaseLimit) {
            addOnce(names, statement.database);
        }
    }
    if (!hasTables && (hasRows || hasOthers)) {
        return invalid("{} {}", path,
                       hasRows ? "has rows but no CREATE TABLE; dump the tables' definitions too"
                               : "is no SQL dump: it has no CREATE TABLE");
    }
    return names;
}

Result<workload::SchemaCounts> schemasOfLog(const ReplayChoice& choice, const Progress& progress) {
    if (!choice.logSchemas.empty()) {
        return choice.logSchemas;
    }
    workload::LogReader reader = FB_TRY(workload::LogReader::open(choice.log));
    workload::SchemaCounts counts;
    std::uint64_t entries = 0;
    for (workload::LogEntry entry; FB_TRY(reader.next(entry));) {
        FB_TRY(++entries % 4096 == 0 ? report(progress, reader.progress()) : Status());
        workload::countSchema(entry, counts);
    }
    return counts;
}

/// The default databases of its statements, the busiest first. An empty name stands for none.
Result<DatabaseNames> databasesInLog(const ReplayChoice& choice, const Progress& progress) {
    const workload::SchemaCounts counts = FB_TRY(schemasOfLog(choice, progress));
    if (counts.empty()) {
        return invalid("{} has no statement to replay", choice.log);
    }
    DatabaseNames names;
    for (const auto& [name, count] : counts) {
        if (!isServersOwn(name)) {
            names.push_back(name);
        }
    }
    std::ranges::sort(names, std::greater(),
                      [&](const std::string& name) { return std::pair(counts.at(name), name); });
    return names;
}

struct DatabasesFound {
    DatabaseNames inDump;
    DatabaseNames inLog;

    static Result<DatabasesFound> in(const ReplayChoice& choice, const Progress& progress) {
        DatabaseNames logged = FB_TRY(databasesInLog(choice, partOf(progress, 0, 0.5)));
        DatabaseNames dumped = FB_TRY(databasesInDump(choice.dump, partOf(progress, 0.5, 1)));
        return DatabasesFound{std::move(dumped), std::move(logged)};
    }

    /// Those that both name, the busiest first.
    DatabaseNames shared() const {
        DatabaseNames names = inLog;
        std::erase_if(
            names, [&](const std::string& name) { return name.empty() || !holds(inDump, name); });
        return names;
    }

    /// The dump's only database, or else the one that it makes tables in without naming it.
    std::optional<std::string> onlyInDump() const {
        if (inDump.empty() || holds(inDump, "")) {
            return std::string();
        }
        return inDump.size() == 1 ? std::optional(inDump.front()) : std::nullopt;
    }

    DatabaseNames choices() const {
        DatabaseNames names = shared();
        if (names.empty()) {
            names = onlyInDump() ? inLog : inDump;
        }
        std::erase(names, "");
        return names;
    }

    /// Where only one file has that name, it stands for the other's only or busiest database.
    Result<OwnDatabase> named(const std::string& name) const {
        const bool isInDump = holds(inDump, name);
        const bool logNamesNone = inLog.empty() || inLog == DatabaseNames{""};
        const bool mayBeMeant = holds(inLog, name) || (logNamesNone && onlyInDump() == "");
        if (!isInDump && !(onlyInDump() && mayBeMeant)) {
            return invalid("the dump has no database '{}'; it names {}, and the log names {}",
                           excerpt(name), someOf(inDump), someOf(inLog));
        }
        OwnDatabase own{isInDump ? name : onlyInDump().value_or(""), name};
        if (!holds(inLog, name) && shared().empty() && !inLog.empty() && !inLog.front().empty()) {
            own.inLog = inLog.front();
        }
        return own;
    }

    Result<OwnDatabase> busiest() const {
        if (const DatabaseNames both = shared(); !both.empty()) {
            return named(both.front());
        }
        if (!onlyInDump()) {
            return invalid("the dump has several databases, and the log names none of them; choose "
                           "one with --database: {}",
                           someOf(inDump));
        }
        const std::string dumped = onlyInDump().value_or("");
        return OwnDatabase{dumped, inLog.empty() || inLog.front().empty() ? dumped : inLog.front()};
    }
};

} // namespace

Result<OwnDatabase> findOwnDatabase(const ReplayChoice& choice, const Progress& progress) {
    const DatabasesFound found = FB_TRY(DatabasesFound::in(choice, progress));
    OwnDatabase own =
        FB_TRY(choice.database.empty() ? found.busiest() : found.named(choice.database));
    DatabaseNames others = choice.database.empty() ? found.choices() : DatabaseNames();
    std::erase(others, own.inLog);
    if (own.inDump.empty()) {
        own.inDump = own.inLog;
    }
    if (own.inLog != own.inDump) {
        own.note = fmt::format("The log's database {} is played on the dump's database {}. ",
                               own.inLog, own.inDump);
    }
    if (!others.empty()) {
        own.note += fmt::format("Only the log's busiest database is played; --database chooses "
                                "another: {}.",
                                someOf(others));
    }
    own.note = std::string(trimmed(own.note));
    return own;
}

} // namespace fernbench::replay
