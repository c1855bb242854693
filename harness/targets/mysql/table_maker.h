// Makes a profile's tables in one of a server's engines, or says why that engine cannot have them.
#pragma once

#include "harness/targets/api/target.h"
#include "harness/targets/mysql/client/connection.h"
#include "harness/targets/mysql/engines/server_engine.h"

namespace fernbench::targets {

/// It refers to all that it is given, and adds to the notes. What the engine cannot do is
/// `Unavailable`.
class TableMaker {
public:
    TableMaker(Connection& connection, const ServerEngine& engine, const TargetSetup& setup,
               const ServerFlavour& flavour, std::vector<std::string>& notes)
        : connection_(connection), engine_(engine), setup_(setup), flavour_(flavour),
          notes_(notes) {}

    Status checkEngine();
    /// Makes the setup's schema anew, unless that is prepared. For a profile's tables, its text
    /// compares as our engine's does. Otherwise it has the server's usual collation.
    Status createSchema(bool isForProfilesTables);
    /// In the connection's schema. For one that is prepared, it only adds the notes.
    Status createTable(const TablePlan& plan);

private:
    void fit(schema::TableSchema& table);
    Status define(const std::string& statement);

    Connection& connection_;
    const ServerEngine& engine_;
    const TargetSetup& setup_;
    const ServerFlavour& flavour_;
    std::vector<std::string>& notes_;
};

} // namespace fernbench::targets
