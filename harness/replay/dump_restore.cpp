#include "harness/replay/dump_restore.h"

#include "engine/base/bytes.h"
#include "engine/base/text.h"
#include "harness/import/query_log/statement_guard.h"
#include "harness/replay/dump_reader.h"

#include <algorithm>

namespace fernbench::replay {
namespace {

class Restorer {
public:
    Restorer(const workload::NamedFile& dump, const RestoreTarget& target)
        : dump_(dump), target_(target), guard_(dump.database) {}

    Result<RestoreReport> run(const Progress& progress) {
        DumpReader reader = FB_TRY(DumpReader::open(dump_.path));
        // A table may refer to one that comes later.
        FB_TRY(target_.send("SET foreign_key_checks = 0"));
        for (DumpStatement statement; FB_TRY(reader.next(statement));) {
            FB_TRY(report(progress, reader.progress()));
            FB_TRY(take(statement));
        }
        FB_TRY(commit());
        report_.dumpNotes = leftOut_.sentences();
        report_.targetNotes = refused_.sentences();
        if (report_.tables == 0 && report_.refusedTables.empty()) {
            report_.dumpNotes.emplace_back("The dump makes no table, so each target starts empty.");
        }
        if (reader.lacksEnding()) {
            report_.dumpNotes.emplace_back(
                "The dump lacks its last line, “Dump completed”, so it may be cut short.");
        }
        return std::move(report_);
    }

private:
    using Kind = DumpStatement::Kind;

    Status take(const DumpStatement& statement) {
        if (statement.kind == Kind::Setting) {
            return takeSetting(statement);
        }
        if (statement.kind == Kind::Database || statement.kind == Kind::Framing) {
            return {};
        }
        // Where the profile names no database, the dump's first is meant.
        database_ =
            database_.value_or(dump_.database.empty() ? statement.database : dump_.database);
        if (!statement.database.empty() && statement.database != database_) {
            leftOut_.add("The dump's other databases were left out:", statement.database);
            return {};
        }
        if (statement.kind == Kind::Program) {
            if (statement.verb.starts_with("CREATE ")) {
                leftOut_.add(
                    fmt::format("The dump's {}s were left out:",
                                lowered(statement.verb.substr(statement.verb.find(' ') + 1))),
                    statement.name);
            }
            return {};
        }
        if (statement.kind == Kind::Rows &&
            (!target_.sendRows || report_.refusedTables.contains(statement.name))) {
            return {};
        }
        const std::optional<std::string_view> text = guarded(statement);
        if (!text) {
            return {};
        }
        return statement.kind == Kind::Rows ? addRows(statement, *text) : define(statement, *text);
    }

    static std::string placeOf(const DumpStatement& statement) {
        return statement.name.empty() ? fmt::format("line {}", statement.line) : statement.name;
    }

    static std::string verbOf(const DumpStatement& statement) {
        return statement.verb.empty() ? "statement" : statement.verb;
    }

    std::optional<std::string_view> guarded(const DumpStatement& statement) {
        const workload::GuardedStatement checked = guard_.check(statement.text);
        if (checked.mayRun()) {
            return checked.text;
        }
        leftOut_.add(fmt::format("The dump's {} was left out at", verbOf(statement)),
                     placeOf(statement), std::string(reasonFor(checked.leftOut)));
        return std::nullopt;
    }

    void noteRefusal(const DumpStatement& statement, const targets::SqlReply& reply) {
        constexpr int notSupported = 1235;
        ++report_.refusedStatements;
        // Such a message quotes a part of a definition, and never a row.
        const bool namesLack = statement.kind == Kind::Table && reply.errorNumber == notSupported;
        refused_.add(statement.kind == Kind::Rows
                         ? "Rows of the dump are missing from"
                         : fmt::format("It refused the dump's {} at", verbOf(statement)),
                     placeOf(statement), namesLack ? reply.message : reply.reason());
    }

    /// Around each definition, a dump saves some settings, changes them, and puts them back. Most
    /// of that is for the programs that are left out, so a failure there is not worth a note.
    Status takeSetting(const DumpStatement& statement) {
        const std::string text = lowered(statement.text);
        savesSettings_ = savesSettings_ || text.find("@saved_") != std::string::npos;
        if (text.find("autocommit") != std::string::npos) {
            return {};
        }
        if (savesSettings_ && !guard_.check(statement.text).mayRun()) {
            return {};
        }
        if (const std::optional<std::string_view> allowed = guarded(statement)) {
            if (const targets::SqlReply reply = FB_TRY(target_.send(*allowed));
                reply.errorNumber != 0 && !savesSettings_) {
                noteRefusal(statement, reply);
            }
        }
        return {};
    }

    Status define(const DumpStatement& statement, std::string_view text) {
        FB_TRY(commit());
        const bool makesTable = statement.verb == "CREATE TABLE";
        const targets::SqlReply reply = FB_TRY(target_.send(text));
        if (reply.errorNumber == 0 && makesTable) {
            ++report_.tables;
            report_.refusedTables.erase(statement.name);
            return target_.onTable ? target_.onTable(statement.name) : Status();
        }
        if (reply.errorNumber != 0 && !report_.refusedTables.contains(statement.name)) {
            noteRefusal(statement, reply);
            if (makesTable) {
                report_.refusedTables.insert(statement.name);
            }
        }
        return {};
    }

    /// A dump may have a statement for each row, so small ones share a transaction.
    Status addRows(const DumpStatement& statement, std::string_view text) {
        constexpr std::size_t transactionBytes = 512 * kibibyte;
        if (uncommittedBytes_ > 0) {
            uncommittedBytes_ += text.size();
        } else if (text.size() < transactionBytes / 32) {
            FB_TRY(target_.send("BEGIN"));
            uncommittedBytes_ = text.size();
        }
        if (const targets::SqlReply reply = FB_TRY(target_.sendRows(text));
            reply.errorNumber != 0) {
            noteRefusal(statement, reply);
        }
        return uncommittedBytes_ >= transactionBytes ? commit() : Status();
    }

    Status commit() {
        if (std::exchange(uncommittedBytes_, 0) == 0) {
            return {};
        }
        const targets::SqlReply reply = FB_TRY(target_.send("COMMIT"));
        return reply.errorNumber == 0
                   ? Status()
                   : fail(ErrorCode::Io, "the dump's rows were not committed: {}", reply.reason());
    }

    const workload::NamedFile& dump_;
    const RestoreTarget& target_;
    workload::StatementGuard guard_;
    RestoreReport report_;
    NamesByRemark leftOut_;
    NamesByRemark refused_;
    std::optional<std::string> database_;
    bool savesSettings_ = false;
    std::size_t uncommittedBytes_ = 0;
};

} // namespace

void NamesByRemark::add(const std::string& opening, const std::string& name,
                        const std::string& reason) {
    constexpr std::size_t remarkLimit = 20;
    constexpr std::size_t nameLimit = 8;
    std::pair remark(opening, reason);
    if (byRemark_.size() >= remarkLimit && !byRemark_.contains(remark)) {
        remark = {"For other reasons, parts of the dump are missing at", ""};
    }
    Names& names = byRemark_[remark];
    const std::string shown = utf8Length(name) ? excerpt(name) : "a name that is not UTF-8";
    if (std::exchange(names.last, shown) == shown || std::ranges::count(names.first, shown) > 0) {
        return;
    }
    if (names.first.size() < nameLimit) {
        names.first.push_back(shown);
    } else {
        ++names.more;
    }
}

std::vector<std::string> NamesByRemark::sentences() const {
    std::vector<std::string> all;
    all.reserve(byRemark_.size());
    for (const auto& [remark, names] : byRemark_) {
        all.push_back(fmt::format("{} {}{}{}.", remark.first, join(names.first, ", "),
                                  names.more > 0 ? fmt::format(" and {} more", names.more) : "",
                                  remark.second.empty() ? "" : ": " + remark.second));
    }
    return all;
}

Result<RestoreReport> restoreDump(const workload::NamedFile& dump, const RestoreTarget& target,
                                  const Progress& progress) {
    return Restorer(dump, target).run(progress);
}

} // namespace fernbench::replay
