// Changes to databases and to the definitions of tables that take effect together, or not at all.
#pragma once

#include "engine/table/database.h"

namespace fernbench::table {

struct Definition {
    std::string database{mainDatabase};
    /// It must be valid, except that its AUTO_INCREMENT column may lead any index.
    schema::TableSchema schema;
    schema::TableTraits traits;
};

/// Makes a table's new row from its old one. A null AUTO_INCREMENT column is then filled in.
using RowConversion = std::function<Status(const schema::Row& old, schema::Row& made)>;

/// Whether the table's rows can stay as they are stored, if each column keeps its position.
bool fitsStoredRows(const Table& table, const schema::TableSchema& definition);

/// A table that it changes must first be claimed, and may be changed once. Nothing shows before the
/// commit. Destroying it, or a crash, leaves all as it was. One thread may use it.
///
/// A `Table` from before a renaming, an emptying or a conversion of the rows counts as dropped. For
/// writers, so does one from before a change of one of its columns.
class Redefinition {
public:
    explicit Redefinition(Database& database);
    ~Redefinition();

    /// The caller must keep all writers out with `Transaction::lock`, until this ends. False if the
    /// definition is outdated, or if another change of it is under way.
    bool claim(const Table& table);

    Status createDatabase(std::string name);
    /// Its tables must be dropped as well.
    void dropDatabase(std::string name);

    /// The first AUTO_INCREMENT number is the one after `lastNumber`.
    Status create(Definition definition, std::uint64_t lastNumber = 0);
    void drop(const Table& table);
    /// Its AUTO_INCREMENT numbers start again.
    void empty(const Table& table);

    struct Alteration {
        Definition definition;
        /// If it is empty, `fitsStoredRows` must hold, and only new indexes are built.
        RowConversion convert;
        /// AUTO_INCREMENT goes on after this number, or after the rows' greatest.
        std::optional<std::uint64_t> lastNumber;
        Progress progress;
    };
    /// It takes up to half of the store's memory budget.
    Status alter(const Table& table, Alteration alteration);

    /// Fails if a name is taken, or if a table is left without its database. It gives the new
    /// definitions, in the order of the calls that made them.
    Result<std::vector<TablePtr>> commit() &&;

    /// In place of all else: as `Database::addIndex`, and the index gets this position among the
    /// others. `letWritersIn` must end the caller's lock.
    Status addIndex(const Table& table, schema::Index index, std::size_t position,
                    const std::function<void()>& letWritersIn, const Progress& progress) &&;

private:
    struct Work;
    std::unique_ptr<Work> work_;
};

} // namespace fernbench::table
