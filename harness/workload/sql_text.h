// A profile's SQL statement: one text that SQLite and MySQL read alike, with `:name` for a
// parameter.

#pragma once

#include "engine/base/result.h"

#include <map>
#include <set>
#include <vector>

namespace fernbench::workload {

class SqlText {
public:
    /// Refuses all but a SELECT, INSERT, UPDATE or DELETE, and whatever the two dialects would
    /// split into words differently, such as comments.
    static Result<SqlText> read(std::string_view text);

    bool writes() const { return writes_; }
    const std::vector<std::string>& parameters() const { return parameters_; }
    /// The words that stand before a bracket as a function's name would.
    const std::set<std::string>& functions() const { return functions_; }
    /// Whether it has this name or keyword, in any case.
    bool mentions(std::string_view word) const;

    /// A value that is a number is put in as one, an empty one as NULL, and any other in quotes.
    /// `007` is no number, nor is `5K` if it was looked up in the data.
    std::string with(const std::map<std::string, std::string>& values,
                     const std::set<std::string>& lookedUp = {}) const;

private:
    /// What lies before, between and after the parameters.
    std::vector<std::string> pieces_{""};
    std::vector<std::string> parameters_;
    std::set<std::string> words_;
    std::set<std::string> functions_;
    bool writes_ = false;
};

} // namespace fernbench::workload
