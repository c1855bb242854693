// A raw session on a server, be it MariaDB, MySQL or our own.
#pragma once

#include "harness/targets/api/server_address.h"
#include "harness/targets/api/sql_session.h"

#include <memory>

namespace fernbench::targets {

/// It sends each statement unchanged.
Result<std::unique_ptr<SqlSession>> openServerSession(const ServerAddress& address,
                                                      const std::string& schemaName,
                                                      const SessionOptions& options);

} // namespace fernbench::targets
