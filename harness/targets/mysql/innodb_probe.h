// Reads InnoDB's sizes, checkpoint age and index shapes, on MariaDB and on MySQL.
#pragma once

#include "engine/schema/table_schema.h"
#include "harness/results/record.h"
#include "harness/targets/mysql/connection.h"

namespace fernbench::targets {

/// One thread at a time may use it. What the account may not read stays absent.
class InnodbProbe {
public:
    /// The connection has `schemaName` chosen. `dataDirectory` is empty unless the server is ours.
    InnodbProbe(Connection connection, bool isMariaDb, std::string schemaName,
                std::string dataDirectory, const std::vector<schema::TableSchema>& tables)
        : connection_(std::move(connection)), isMariaDb_(isMariaDb),
          schemaName_(std::move(schemaName)), dataDirectory_(std::move(dataDirectory)),
          tables_(tables) {}

    results::Readings read();
    /// From the statistics that InnoDB keeps by itself, which lag behind a growing table.
    std::vector<results::IndexShape> shapes();
    /// Brings those statistics up to date, and on our own server reads each root page. The tables'
    /// pages must have been flushed.
    void inspect();

    const std::vector<std::string>& notes() const { return notes_; }

private:
    struct RootPage {
        double leafPages = 0; ///< The statistic when it was read, to tell when it is out of date.
        std::size_t level = 0;
        double entries = 0;
    };
    /// By "table.index", and then by the statistic's name.
    using Statistics = std::map<std::string, std::map<std::string, double>>;

    std::vector<Connection::TextRow> ask(const std::string& sql, std::string_view whatIsLost);
    Statistics statistics();
    results::IndexShape shapeOf(const std::string& name, const schema::TableSchema& table,
                                const schema::ColumnList& key,
                                const std::map<std::string, double>& figures) const;
    std::string systemTable(std::string_view name) const;

    Connection connection_;
    bool isMariaDb_;
    std::string schemaName_;
    std::string dataDirectory_;
    const std::vector<schema::TableSchema>& tables_;
    std::map<std::string, RootPage> roots_;
    std::vector<std::string> refused_;
    std::vector<std::string> notes_;
};

} // namespace fernbench::targets
