// What a sample of a target's rows must be after a kill, and the check that they are.
#pragma once

#include "harness/plan/control.h"
#include "harness/targets/api/client.h"

#include <optional>
#include <unordered_map>

namespace fernbench::run {

/// A hash of the primary key, or of the whole row in a table that has none.
std::uint64_t identityOf(const schema::TableSchema& table, const schema::Row& row);

struct ExpectedTable {
    /// The sample is the rows whose identity has none of these bits.
    std::uint64_t mask = 0;
    /// The target has numbered rows itself, so it may hold some that are not listed.
    bool hasUnlistedRows = false;
    /// By identity, the sum of `digestOf` its rows: zero for none, and empty if it is not known.
    std::unordered_map<std::uint64_t, std::optional<std::uint64_t>> digests;
};

using ExpectedRows = std::vector<ExpectedTable>;

/// In a trial's scratch folder, for the worker that follows a killed one.
Status saveExpectedRows(const ExpectedRows& expected, const std::string& scratch);
Result<ExpectedRows> loadExpectedRows(const std::string& scratch);

/// Reads every row. Returns how many were as expected, or else an error that counts the rest.
Result<std::uint64_t> checkRows(const ExpectedRows& expected, targets::Client& client,
                                const std::vector<schema::TableSchema>& tables,
                                const Control& control);

} // namespace fernbench::run
