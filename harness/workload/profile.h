// A profile: tables, generators, operations and phases. docs/profiles.md describes its TOML.
#pragma once

#include "engine/schema/table_schema.h"
#include "harness/workload/settings.h"

namespace fernbench::workload {

constexpr int profileFormatVersion = 1;

enum class Action { Insert, Upsert, Update, Delete, Get, Range, Scan };

constexpr bool writes(Action action) {
    return action <= Action::Delete;
}

/// Which row a step works on: a new one, or one of those made so far.
enum class Pick { New, Uniform, Zipfian, Pareto, Latest, Oldest };

struct Step {
    Action action = Action::Insert;
    std::size_t table = 0;
    Pick pick = Pick::New;
    std::vector<schema::Assignment> assignments; ///< Of an upsert or an update.
    std::optional<std::size_t> index;            ///< Of a range; none for the primary key.
    std::uint64_t limit = 100;                   ///< Of a range.
};

/// Steps that happen in one transaction.
struct Operation {
    std::string name;
    std::vector<Step> steps;

    bool writes() const;
};

struct Share {
    std::size_t operation = 0;
    double weight = 1;
};

/// Its size is one of `rows`, `duration` and `times`, or else the length of the data file.
struct Phase {
    std::string name;
    std::vector<Share> mix;
    std::optional<std::uint64_t> rows;
    std::optional<Duration> duration;
    std::optional<std::uint64_t> times; ///< Operations, however large the run.
    bool loadsFile = false;             ///< Then the mix is one insert, whose rows the file gives.
    /// Whether the file's first row names its columns; by default that is found from the file.
    std::optional<bool> hasHeader;
    /// It only inserts into one empty table, so a target may use its bulk loader.
    bool isBulk = false;
    std::optional<std::uint64_t> threads;
    std::optional<std::uint64_t> batch;
};

/// A column's generator, and where the profile has it.
struct GeneratorText {
    std::string text;
    std::string place;
};

struct Profile {
    std::string title;
    std::string description;
    std::vector<schema::TableSchema> tables;
    /// By table and column. Where the text is empty, the column's type decides.
    std::vector<std::vector<GeneratorText>> generators;
    std::map<std::string, std::string> parameters;
    Settings settings;
    std::vector<Operation> operations;
    std::vector<Phase> phases;
    std::size_t mainPhase = 0;
};

/// Errors start with `origin` and the line.
Result<Profile> readProfile(std::string_view text, const std::string& origin);

} // namespace fernbench::workload
