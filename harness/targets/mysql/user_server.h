// What is asked of a user's server outside a trial: a look before a run, and the cleaning after
// one.
#pragma once

#include "harness/settings/settings.h"
#include "harness/targets/mysql/client/connection.h"

namespace fernbench::targets {

constexpr std::string_view howToClean =
    "Run > Find leftovers, or 'fernbench clean' with this --server";

struct ServerReport {
    /// "MariaDB 10.11.6, over TLS (TLS_AES_256_GCM_SHA384) with a verified certificate"
    std::string summary;
    /// What makes InnoDB's comparison unfair, and the figures that the account cannot read.
    std::vector<std::string> notes;
    std::vector<std::string> leftSchemas;
};

/// It only reads. An account that could not make its schema is an error, which names the grant.
Result<ServerReport> inspectServer(const ServerAddress& address,
                                   const workload::Settings& settings);

/// Marks the schema as in use for as long as the connection lasts. Where a server refuses named
/// locks, as a cluster may, the only mark is that connections have chosen the schema.
Status claimSchema(Connection& connection, const std::string& name);
/// The schemas with a name such as Fernbench makes, which no run has claimed.
Result<std::vector<std::string>> leftSchemas(const ServerAddress& address);
/// Only one with such a name, and not if a run has claimed it meanwhile.
Status dropLeftSchema(const ServerAddress& address, const std::string& name);
/// A trial's own schema, if it is there. The statements that its clients left running are ended
/// first.
Status dropSchema(const ServerAddress& address, const std::string& name);

/// What to tell the user of a schema that could not be dropped.
std::string mayBeLeft(const std::string& name);

} // namespace fernbench::targets
