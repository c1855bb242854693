// Tells a server that is stalled from one that is idle, by what its clients are doing.
#pragma once

#include "harness/targets/mysql/client/connection.h"
#include "harness/watch/reading.h"

namespace fernbench::watch {

/// From the rows of `SHOW PROCESSLIST` and the number of waits for a row lock, at a time when no
/// row is written. A client is held up if for a second it has run a write or waited for a lock.
Holdup holdupAmong(const std::vector<targets::Connection::TextRow>& sessions, double rowLockWaits);

} // namespace fernbench::watch
