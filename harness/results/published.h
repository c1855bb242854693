// What others have published about an experiment.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace fernbench::results {

/// A figure that was published for several engines.
struct PublishedFigure {
    enum class Measure { Rate, Time, Size };
    /// Both ends are the same unless a range was published.
    struct Value {
        std::string target;
        double least = 0;
        double most = 0;
    };

    /// The target that a profile files TokuDB's figures under, to set them beside its own.
    static constexpr std::string_view standsForTokuDb = "ft";

    std::string title;
    std::string phase;
    Measure measure = Measure::Rate;
    std::string table; ///< For a size; empty for all tables.
    /// The settings and parameters that it holds for. In a run's record, only those that the run
    /// did not meet.
    std::map<std::string, std::string> conditions;
    std::vector<Value> values;
};

struct Published {
    std::string source;
    std::string summary;
    std::vector<PublishedFigure> figures;
};

} // namespace fernbench::results
