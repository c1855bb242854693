// Streams a dump, and keeps in bounded memory what its tables and rows are like.

#pragma once

#include "engine/base/progress.h"
#include "harness/inference/observed.h"
#include "harness/inference/tables.h"

#include <map>
#include <unordered_map>

namespace fernbench::inference {

/// Counts different values: exactly up to about a thousand or if they come sorted, and else within
/// a few percent.
class DistinctValues {
public:
    struct Kept {
        double number = 0;
        std::uint64_t rows = 0;
    };

    void add(std::uint64_t identity, double number = 0);
    std::uint64_t count() const;
    /// Those with the lowest identities, which are a fair sample.
    const std::map<std::uint64_t, Kept>& kept() const { return kept_; }
    bool keepsAll() const { return keepsAll_; }

private:
    std::map<std::uint64_t, Kept> kept_;
    bool keepsAll_ = true;
    std::uint64_t last_ = 0;
    std::uint64_t runs_ = 0; ///< Of equal values.
};

/// The values that the log asked for, by identity, and the first row that has each.
using SoughtValues = std::unordered_map<std::uint64_t, std::optional<std::uint64_t>>;

std::optional<std::uint64_t> rowWith(const SoughtValues& sought, const Observed& value);

struct ColumnFacts {
    std::uint64_t filled = 0; ///< The rows in which it is not NULL.
    double least = 0;
    double most = 0;
    DistinctValues distinct;
    std::vector<Observed> sample; ///< Of the rows; NULLs too.
    SoughtValues sought;
};

struct KeyFacts {
    /// The values of its first column, of its first two, and so on, but not of all.
    std::vector<DistinctValues> prefixes;
    SoughtValues sought; ///< By `keyIdentity`.
};

struct TableFacts {
    std::uint64_t rows = 0;
    std::vector<ColumnFacts> columns;
    std::vector<KeyFacts> keys; ///< As `uniqueKeysOf` has them.
};

/// That of a key's columns so far, with one more. It starts from zero.
std::uint64_t keyIdentity(std::uint64_t soFar, const Observed& next);

struct DumpFacts {
    Tables tables;
    std::vector<TableFacts> ofTables;
    std::vector<std::string> notes;

    /// Reads the definitions of one database. Errors name the file.
    static Result<DumpFacts> readTables(const std::string& path, const std::string& database,
                                        const Progress& progress);
    /// Reads the file again, once all that is sought has been entered.
    Status readRows(const std::string& path, const std::string& database, const Progress& progress);

    const ColumnFacts& of(ColumnRef column) const {
        return ofTables[column.table].columns[column.column];
    }
};

} // namespace fernbench::inference
