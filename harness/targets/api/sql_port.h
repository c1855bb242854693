// The way by which a client sends an operation's own statements, whether in the process or through
// a socket.
#pragma once

#include "harness/workload/phase_stream.h"

namespace fernbench::targets {

/// Its errors have MySQL's numbers.
class SqlPort {
public:
    virtual ~SqlPort() = default;

    /// Does nothing for one that it has prepared before.
    virtual Status prepare(const workload::OwnStatement& statement) = 0;
    /// Of one that it has prepared. Returns the number of rows in the result. Unless `mustCount`,
    /// it gives zero where counting them would cost a round trip.
    virtual Result<std::uint64_t> run(const workload::BoundStatement& bound, bool mustCount) = 0;
    /// BEGIN, COMMIT or ROLLBACK.
    virtual Status control(const char* statement) = 0;
};

} // namespace fernbench::targets
