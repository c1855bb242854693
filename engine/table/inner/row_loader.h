// Turns rows into the entries of a table's empty trees, for a loader to sort.
#pragma once

#include "engine/ft/loader.h"
#include "engine/table/inner/write_set.h"

namespace fernbench::table {

class RowLoader {
public:
    /// `trees` are those of the table that are to be filled.
    static Result<RowLoader> open(ft::Store& store, HeldTable held,
                                  const std::vector<ft::TreeId>& trees, unsigned threads);

    /// Conforms the row, and gives it any automatic number. If it does not fit, the load can go on.
    Status add(schema::Row& row);
    /// For a row that is stored already: its entries in the indexes.
    Status addEntries(const schema::Row& row, Bytes key);
    Result<ft::Draft> finish(const Progress& progress) &&;

private:
    RowLoader(HeldTable held, ft::Loader loader)
        : held_(std::move(held)), loader_(std::move(loader)) {}

    HeldTable held_;
    ft::Loader loader_;
    std::vector<std::size_t> indexes_;
    std::string key_;
    std::string value_;
    schema::IndexEntry entry_;
};

} // namespace fernbench::table
