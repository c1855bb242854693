#include "harness/replay/log_survey.h"

#include "harness/import/query_log/digest.h"
#include "harness/import/query_log/fingerprint.h"
#include "harness/replay/statement_effect.h"
#include "harness/targets/api/client.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <unordered_map>
#include <unordered_set>

namespace fernbench::replay {
namespace {

using workload::LogEntry;

/// The classes of a log, in bounded memory.
class ClassCounter {
public:
    /// Returns the class's number.
    std::size_t add(const LogEntry& statement, bool isPlayed) {
        workload::fingerprintInto(statement.statement, fingerprint_);
        auto found = numbers_.find(fingerprint_);
        if (found == numbers_.end()) {
            if (counts_.size() >= workload::logClassLimit ||
                textBytes_ > workload::logClassTextLimitBytes) {
                fingerprint_ = results::otherClasses;
            }
            textBytes_ += fingerprint_.size();
            found = numbers_.try_emplace(fingerprint_, counts_.size()).first;
            counts_.resize(numbers_.size());
        }
        const bool isTimed = results::isKnown(statement.seconds);
        Counts& counts = counts_[found->second];
        counts.add({{1, statement.seconds, statement.error.value_or(0) != 0 ? 1U : 0U},
                    isPlayed ? (isTimed ? statement.seconds + leastSeconds : leastSeconds) : 0});
        counts.skipsNumbers =
            counts.skipsNumbers || (isPlayed && maySkipNumbers(statement.statement));
        return found->second;
    }

    std::vector<results::OperationFigures> busiest() const {
        std::vector<const std::string*> names(counts_.size());
        for (const auto& [name, number] : numbers_) {
            names[number] = &name;
        }
        const auto countsOf = [&](const std::string* name) -> const Counts& {
            return counts_[numbers_.at(*name)];
        };
        std::ranges::sort(names, {}, [&](const std::string* name) {
            return std::pair(-countsOf(name).weight, std::string_view(*name));
        });
        std::vector<results::OperationFigures> classes;
        Counts others;
        for (const std::string* name : names) {
            if (classes.size() + 1 < results::operationLimit && *name != results::otherClasses) {
                classes.push_back(countsOf(name).figuresNamed(*name));
            } else {
                others.add(countsOf(name));
            }
        }
        if (others.logged.count > 0) {
            classes.push_back(others.figuresNamed(std::string(results::otherClasses)));
        }
        return classes;
    }

private:
    /// So that a class weighs by its count where the log has no times.
    static constexpr double leastSeconds = 1e-6;

    struct Counts {
        results::LoggedFigures logged;
        double weight = 0;
        bool skipsNumbers = false; ///< Of one class, and not of a sum.

        void add(const Counts& more) {
            logged.count += more.logged.count;
            logged.errors += more.logged.errors;
            if (results::isKnown(more.logged.seconds)) {
                logged.seconds = std::fmax(logged.seconds, 0) + more.logged.seconds;
            }
            weight += more.weight;
        }

        results::OperationFigures figuresNamed(std::string name) const {
            return {.kind = results::OperationFigures::Kind::Class,
                    .name = std::move(name),
                    .weight = weight,
                    .logged = logged,
                    .maySkipNumbers = skipsNumbers};
        }
    };

    std::unordered_map<std::string, std::size_t> numbers_;
    std::vector<Counts> counts_;
    std::size_t textBytes_ = 0;
    std::string fingerprint_;
};

/// Follows the connections that have not ended, in bounded memory.
class ConnectionEnds {
public:
    explicit ConnectionEnds(std::vector<bool>& endsSession) : endsSession_(endsSession) {}

    /// `effect` is empty for a statement that is left out.
    void addStatement(std::uint64_t connection, std::optional<Effect> effect) {
        Open& open = open_[connection];
        open.lastIndex = endsSession_.size();
        endsSession_.push_back(false);
        if (effect) {
            follow(open, *effect);
        }
        if (open_.size() > openLimit) {
            endThoseIdleSince(open.lastIndex - openLimit / 2);
        }
    }

    void end(std::uint64_t connection) {
        if (const auto found = open_.find(connection); found != open_.end()) {
            endsSession_[found->second.lastIndex] = true;
            open_.erase(found);
        }
    }

    void endAll() { endThoseIdleSince(UINT64_MAX); }

    /// Commits and rollbacks that follow a write outside any transaction that the log shows.
    std::uint64_t strayEndings() const { return strayEndings_; }
    /// Transactions that wrote, and are followed at once by the next one's start.
    std::uint64_t missingEndings() const { return missingEndings_; }

private:
    /// One that is ended too soon for this gets a new session.
    static constexpr std::size_t openLimit = 200'000;

    struct Open {
        std::uint64_t lastIndex = 0;
        TransactionState state;
        bool hasWritten = false; ///< With only reads since.
    };

    void follow(Open& open, Effect effect) {
        const bool wasOpen = open.state.isOpen();
        strayEndings_ += open.hasWritten && !wasOpen && effect == Effect::End ? 1 : 0;
        missingEndings_ += open.hasWritten && wasOpen && effect == Effect::Begin ? 1 : 0;
        open.hasWritten = effect == Effect::Write || (open.hasWritten && effect == Effect::Read);
        open.state.follow(effect);
    }

    void endThoseIdleSince(std::uint64_t index) {
        for (auto one = open_.begin(); one != open_.end();) {
            const bool isIdle = one->second.lastIndex < index;
            endsSession_[one->second.lastIndex] = isIdle;
            one = isIdle ? open_.erase(one) : std::next(one);
        }
    }

    std::vector<bool>& endsSession_;
    std::unordered_map<std::uint64_t, Open> open_;
    std::uint64_t strayEndings_ = 0;
    std::uint64_t missingEndings_ = 0;
};

/// Counts the connections that began before a general log, which so names no schema for them.
class UnplacedConnections {
public:
    /// Takes an entry that is no statement, or a statement that is played and may use a table.
    void add(const LogEntry& entry) {
        if (known_.size() > knownLimit) {
            known_.clear();
        }
        if (entry.kind == LogEntry::Kind::Quit) {
            known_.erase(entry.connection);
        } else if (entry.schema.empty() && entry.kind == LogEntry::Kind::Connect) {
            known_.insert(entry.connection);
        } else if (entry.schema.empty() && entry.kind == LogEntry::Kind::Statement) {
            count_ += known_.insert(entry.connection).second ? 1 : 0;
        }
    }

    std::uint64_t count() const { return count_; }

private:
    static constexpr std::size_t knownLimit = 200'000;

    /// Those that are counted, or that connected without a schema.
    std::unordered_set<std::uint64_t> known_;
    std::uint64_t count_ = 0;
};

} // namespace

SurveyedStatement admit(const LogEntry& statement, workload::StatementGuard& guard) {
    const int error = statement.error.value_or(0);
    // These did nothing then, and would not fail in the same way now.
    constexpr std::array cutOff{targets::lockWaitError, 1317, 1969, 3024, 3572};
    // For want of a privilege, by a server that was read-only, or by a trigger.
    constexpr std::array refusals{1044, 1142, 1143, 1227, 1290, 1644, 1836};
    if (targets::losesTransaction(error)) {
        return {.text = "ROLLBACK", .whyLeftOut = "it was rolled back in the log"};
    }
    if (std::ranges::count(refusals, error) > 0) {
        // A server rolls back the transaction whose COMMIT it refuses.
        return {.text = effectOf(statement.statement) == Effect::End ? "ROLLBACK" : "",
                .whyLeftOut = "it was refused in the log"};
    }
    if (std::ranges::count(cutOff, error) > 0) {
        return {.whyLeftOut = "it was cut off in the log"};
    }
    const workload::GuardedStatement checked = guard.check(statement.statement, statement.schema);
    return checked.mayRun() ? SurveyedStatement{.text = checked.text}
                            : SurveyedStatement{.whyLeftOut = reasonFor(checked.leftOut)};
}

Status checkSpeed(const Speed& speed, const LogSurvey& survey) {
    return speed.isPaced() && survey.seconds.all().empty()
               ? invalid("the log has no times, so its speed can only be serial or max")
               : Status();
}

Result<LogSurvey> surveyLog(const workload::NamedFile& log, std::uint64_t limit,
                            const Progress& progress, const StatementVisitor& visit) {
    workload::LogReader reader = FB_TRY(workload::LogReader::open(log.path));
    workload::StatementGuard guard(log.database);
    LogSurvey survey;
    ClassCounter classes;
    ConnectionEnds ends(survey.endsSession);
    UnplacedConnections unplaced;
    std::uint64_t entries = 0;
    for (LogEntry entry; survey.statements() < limit && FB_TRY(reader.next(entry));) {
        FB_TRY(entries++ % 1024 == 0 ? report(progress, reader.progress()) : Status());
        if (entry.kind == LogEntry::Kind::Statement) {
            SurveyedStatement statement = admit(entry, guard);
            statement.classNumber = classes.add(entry, statement.whyLeftOut.empty());
            const std::optional<Effect> effect =
                statement.text.empty() ? std::nullopt : std::optional(effectOf(statement.text));
            ends.addStatement(entry.connection, effect);
            if (effect == Effect::Read || effect == Effect::Write || effect == Effect::Definition) {
                unplaced.add(entry);
            }
            survey.seconds.add(entry);
            FB_TRY(visit ? visit(statement) : Status());
        } else if (entry.kind == LogEntry::Kind::Restart) {
            ends.endAll();
        } else if (entry.kind != LogEntry::Kind::Command) {
            ends.end(entry.connection);
            unplaced.add(entry);
        }
    }
    ends.endAll();
    survey.classes = classes.busiest();
    survey.unreadEntries = reader.facts().damaged + reader.facts().tooLong;
    survey.notes = reader.facts().notes();
    if (reader.facts().format == workload::LogFacts::Format::General && unplaced.count() > 0) {
        survey.notes.push_back(fmt::format(
            "The log names no database for {} that began before it. Such statements are played on "
            "the run's tables, though they may have been for another database.",
            results::counted(unplaced.count(), "connection")));
    }
    if (ends.strayEndings() > 0) {
        survey.notes.push_back(fmt::format(
            "The log lacks the start of {}, whose statements therefore commit one by one. Let the "
            "application connect anew after the log is turned on.",
            results::counted(ends.strayEndings(), "transaction")));
    }
    if (ends.missingEndings() > 0) {
        survey.notes.push_back(fmt::format(
            "The log lacks the end of {}, which the next BEGIN commits. The server may have rolled "
            "such a one back, in a deadlock that the log does not mark.",
            results::counted(ends.missingEndings(), "transaction")));
    }
    return survey;
}

} // namespace fernbench::replay
