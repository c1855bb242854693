// The statements of an operation or a condition that a profile gives in MySQL's dialect.
#pragma once

#include "engine/base/result.h"

#include <optional>
#include <set>
#include <vector>

namespace fernbench::workload {

/// A generator, and where the profile has it.
struct GeneratorText {
    std::string text;
    std::string place;
};

/// One statement. It is read as a server reads it in its usual modes.
struct OwnStatement {
    /// Refuses all but one SELECT, INSERT, REPLACE, UPDATE or DELETE, a SET of user variables, and
    /// a plain ROLLBACK. Its syntax and its names are not checked.
    static Result<OwnStatement> read(std::string_view source);

    std::string written;
    /// What is prepared: it has `?` for each `:name`.
    std::string text;
    /// The name that each `?` stands for.
    std::vector<std::string> parameters;
    /// Its names and keywords, in lower case.
    std::set<std::string> words;
    /// Of an INSERT or a REPLACE: the table that it adds to.
    std::string addsTo;
    std::string place; ///< "origin: line 7"
    bool writes = false;
    bool rollsBack = false;
    /// With the same rows and values, it may do something else at another time or on another
    /// target: it reads the clock, say.
    bool mayVary = false;

    bool mentions(std::string_view word) const;
};

struct OwnParameter {
    std::string name;
    GeneratorText generator;
};

/// Statements that are run in turns, as often as `repeat` draws. Without that, they run once.
struct OwnBlock {
    std::vector<OwnStatement> statements;
    std::optional<GeneratorText> repeat;
    /// They are drawn anew for each turn.
    std::vector<OwnParameter> parameters;
};

/// One transaction.
struct OwnSql {
    std::vector<OwnBlock> blocks;
    /// They are drawn once.
    std::vector<OwnParameter> parameters;
    /// The row numbers that it takes, of which `row` is the first.
    std::uint64_t newRows = 1;

    bool empty() const { return blocks.empty(); }
    /// Those of all blocks, each once.
    std::vector<const OwnStatement*> statements() const;
};

/// What must hold when a trial has ended.
struct Condition {
    std::string name;
    /// It gives a row for each breach. Its parameters are the profile's.
    OwnStatement breaches;
    /// The profile gave a query that must be true, so the number of breaches says nothing.
    bool isYesOrNo = false;
};

} // namespace fernbench::workload
