// A profile: tables, generators, operations and phases. docs/profiles.md describes its TOML.

#pragma once

#include "engine/schema/table_schema.h"
#include "harness/import/csv/csv_options.h"
#include "harness/results/operation_figures.h"
#include "harness/results/published.h"
#include "harness/settings/settings.h"
#include "harness/settings/sweep.h"
#include "harness/settings/units.h"
#include "harness/workload/own_sql.h"
#include "harness/workload/sql_text.h"

#include <optional>

namespace fernbench::workload {

constexpr int profileFormatVersion = 1;

enum class Action { Insert, Upsert, Update, Delete, Get, Range, Scan };

constexpr bool writes(Action action) {
    return action <= Action::Delete;
}

/// Which row a step works on: a new one, one of those made so far, or that of the step before.
enum class Pick {
    New,
    Uniform,
    Zipfian,
    Pareto,
    Latest,
    Oldest,
    Sequential,
    Hotspot,
    Special,
    Exponential,
    Same
};

/// What a range does with the values that it selects.
enum class Reduction { None, Sum, Sort, Distinct };

struct Step {
    Action action = Action::Insert;
    std::size_t table = 0;
    Pick pick = Pick::New;
    std::vector<schema::Assignment> assignments; ///< Of an upsert or an update.
    /// By column: what is added to it, in place of a freshly drawn value.
    std::map<std::size_t, schema::Value> addends;
    std::optional<std::size_t> index; ///< Of a range; none for the primary key.
    /// A range's number of entries is drawn from `leastLimit`, if that is set, to `limit`.
    std::uint64_t limit = 100;
    std::uint64_t leastLimit = 0;
    bool favoursShort = false; ///< That draw is zipfian, and not uniform.
    /// If set, a range covers this many values of its key's first column, in place of a limit.
    std::uint64_t span = 0;
    std::optional<std::size_t> selected; ///< The one column that a get or a range reads.
    Reduction reduction = Reduction::None;
    /// For `Pick::Hotspot` and `Pick::Exponential`: this share of the rows gets that share of the
    /// picks.
    double hotRows = 0.2;
    double hotPicks = 0.8;
    /// If there are any, one of them is done in its place, chosen at random.
    std::vector<Step> variants;
};

/// One transaction: steps, or else statements of the profile's own.
struct Operation {
    std::string name;
    std::vector<Step> steps;
    OwnSql sql;

    bool writes() const;
};

struct Share {
    std::size_t operation = 0;
    double weight = 1;
};

/// Clients that do the same work: a mix of operations, or else one statement, once.
struct Group {
    std::string label;
    std::vector<Share> mix;
    std::optional<SqlText> sql;
    std::optional<std::uint64_t> threads;
    std::optional<std::uint64_t> batch;
};

/// A dump or a query log. A profile names it, and never holds its contents.
struct NamedFile {
    std::string path;
    std::string database; ///< The one in the file that stands for the run's schema; may be empty.
    std::string mark;     ///< By which a change of the file is noticed; may be empty.
};

/// It is its own first group, which sets its length and gives its figures. With a mix, its size is
/// one of `rows`, `duration` and `times`, or else the length of the data file. With both a count
/// and a duration, it ends at whichever it reaches first.
struct Phase : Group {
    std::string name;
    std::vector<Group> beside;
    std::optional<std::uint64_t> rows;
    std::optional<Duration> duration;
    std::optional<std::uint64_t> times; ///< Operations, however large the run.
    bool loadsFile = false;             ///< Then the mix is one insert, whose rows the file gives.
    /// It only inserts into one empty table, so a target may use its bulk loader.
    bool isBulk = false;
    /// The table whose secondary indexes it builds, in place of any other work.
    std::optional<std::size_t> builds;
    /// The profile vouches that its groups leave the same rows and answers in any order.
    bool isIndependent = false;
    /// The formula of `rows` or `times`, if the profile's parameters decide that.
    std::optional<GeneratorText> countFormula;
    std::optional<NamedFile> restores; ///< A dump, whose tables and rows it makes.
    std::optional<NamedFile> plays;    ///< A query log. `rows` then counts statements.

    /// This one and those beside it.
    std::vector<const Group*> groups() const;
    /// It is one piece of work, where a mix is many.
    bool isOneOff() const { return sql || builds; }
    /// Its statements come from a dump or a log, so it has no mix.
    bool readsSqlFile() const { return restores || plays; }
    /// It has a count, and may be cut short by its duration.
    bool hasTimeLimit() const { return duration && (rows || times); }
};

using results::Published;
using results::PublishedFigure;

struct Profile {
    std::string title;
    std::string description;
    /// What a reader of its results should know, such as what was left out of a schema.
    std::vector<std::string> notes;
    /// None if its first phase restores a dump, which then has them.
    std::vector<schema::TableSchema> tables;
    /// By table and column. Where the text is empty, the column's name and type decide.
    std::vector<std::vector<GeneratorText>> generators;
    std::map<std::string, std::string> parameters;
    /// The queries that give those parameters a value which the user leaves empty.
    std::map<std::string, SqlText> lookups;
    Settings settings;
    /// The settings that it sets poorly on purpose, in order to study them.
    std::vector<std::string> subjects;
    std::vector<Operation> operations;
    std::vector<Condition> conditions;
    std::vector<Phase> phases;
    std::size_t mainPhase = 0;
    /// The rows of the phase before the main one, if that is the main one's head start.
    std::uint64_t headStartRows = 0;
    /// How the data file is read.
    CsvOptions file;
    Published published;
    /// What the log that it was inferred from said of each class of statement.
    std::vector<results::ReferenceClass> referenceClasses;
    /// What `sweep` varies unless it is told otherwise.
    Sweep sweep;
    /// A timed main phase of a sweep is made long enough for so many of the longest checkpoint
    /// interval.
    std::uint64_t sweepCycles = 0;
    bool sweepTimesRecovery = true; ///< Unless it is told otherwise.

    /// Null unless the first phase restores one.
    const NamedFile* dump() const {
        return !phases.empty() && phases.front().restores ? &*phases.front().restores : nullptr;
    }
    /// Null unless the main phase plays one.
    const NamedFile* log() const {
        return !phases.empty() && phases[mainPhase].plays ? &*phases[mainPhase].plays : nullptr;
    }
};

/// Errors start with `origin` and the line.
Result<Profile> readProfile(std::string_view text, const std::string& origin);

/// The steps that a group can run.
std::vector<const Step*> stepsOf(const Profile& profile, const Group& group);
bool writes(const Profile& profile, const Group& group);
/// The same for all of a phase's groups.
std::vector<const Step*> stepsOf(const Profile& profile, const Phase& phase);
bool writes(const Profile& profile, const Phase& phase);

/// The statements of the profile's own that a phase's mixes can run.
std::vector<const OwnStatement*> ownStatementsOf(const Profile& profile, const Phase& phase);
/// Whether a target must understand MySQL's dialect to run it.
bool needsMySqlDialect(const Profile& profile);

/// Whether the main phase is a mix that can be cut short and taken up again, as a statement, a bulk
/// load or a file cannot.
bool canGoOn(const Profile& profile);

/// The new rows that the phases which are not timed give a table.
std::uint64_t plannedRows(const Profile& profile, std::size_t table);

} // namespace fernbench::workload
