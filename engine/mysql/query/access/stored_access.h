// Reads the rows of a query in FROM, and keeps rows that a join would otherwise read many times.
#pragma once

#include "engine/mysql/query/access/access.h"

namespace fernbench::mysql {

/// Runs the source's query each time.
AccessPtr queryAccess(Environment& environment, Source& source, Filter filter);

/// An equality between something of a source's row, and something known before it.
struct Match {
    Expression* own = nullptr;
    Expression* known = nullptr;
};

/// Stores what `all` gives, once, and then finds the rows that match and pass the filter. It takes
/// `direct` instead, if there is one, for its first runs.
AccessPtr storedAccess(Environment& environment, Source& source, AccessPtr all,
                       std::vector<Match> matches, Filter filter, AccessPtr direct);

} // namespace fernbench::mysql
