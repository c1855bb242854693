// Reads an engine's sizes from a server. This one serves any engine; others know theirs better.
#pragma once

#include "engine/schema/table_schema.h"
#include "harness/results/record.h"
#include "harness/targets/api/target.h"
#include "harness/targets/mysql/client/connection.h"
#include "harness/targets/mysql/engines/flavour.h"

namespace fernbench::targets {

struct ProbeSetup {
    const ServerFlavour& flavour;
    std::string schemaName;
    std::string dataDirectory; ///< Empty unless the server is ours.
    std::vector<schema::TableSchema> tables;
    Variables variables;
    bool hasOwnOrder = true; ///< Its tables were made in this order.
};

/// One thread at a time may use it, and another `drain`. What the account may not read stays
/// absent.
class Probe {
public:
    /// The connection has the schema chosen.
    Probe(Connection connection, ProbeSetup setup)
        : connection_(std::move(connection)), setup_(std::move(setup)) {}
    virtual ~Probe() = default;

    virtual results::Readings read();
    /// As of the last `read`.
    virtual Totals totals() const { return {}; }
    /// Likewise: where in its log the latest checkpoint lies.
    virtual double checkpointPosition() const { return results::absent; }
    virtual std::vector<results::IndexShape> shapes() { return {}; }
    /// Writes what the engine has deferred for these tables, and for nothing else on a user's
    /// server.
    virtual Status drain(Connection& connection) const;
    /// After a drain, takes the measurements that would disturb a phase.
    virtual std::vector<results::PartSize> inspect();
    const std::vector<std::string>& notes() const { return notes_; }
    /// In place of the setup's tables: those that sessions have made. Nothing else may use it
    /// meanwhile, not even `drain`.
    void follow(std::vector<schema::TableSchema> tables) {
        setup_.tables = std::move(tables);
        setup_.hasOwnOrder = false;
    }
    bool hasTables() const { return !setup_.tables.empty(); }

protected:
    const ProbeSetup& setup() const { return setup_; }
    /// A query that is refused gives no rows and a note, and is not asked again.
    std::vector<Connection::TextRow> ask(const std::string& sql, std::string_view whatIsLost);
    /// Rows of `information_schema.TABLES` for the schema, with the table's name before `columns`.
    std::vector<Connection::TextRow> askOfTables(std::string_view columns,
                                                 std::string_view whatIsLost);
    void note(const std::string& text);
    /// Tells that a table without a primary key has its rows in that index.
    void noteRowsIn(const std::string& table, const std::string& index);
    std::string tableList() const;
    static double numberIn(const std::optional<std::string>& text);
    /// What the files of a folder in the data directory have allocated, if their extension is
    /// wanted.
    double bytesIn(const std::string& folder, bool (*isWanted)(const std::string& extension)) const;
    /// Makes the parts add up to `total`.
    static void apportion(std::vector<results::PartSize>& parts, double total);

private:
    Connection connection_;
    ProbeSetup setup_;
    bool hasFreshSizes_ = false;
    std::vector<std::string> refused_;
    std::vector<std::string> notes_;
};

} // namespace fernbench::targets
