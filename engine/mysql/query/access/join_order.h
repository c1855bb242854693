// The sources of a FROM with their conditions, and the order in which to join them.
#pragma once

#include "engine/mysql/query/access/stored_access.h"

namespace fernbench::mysql {

/// Members that are joined inwardly, and so in any order.
struct Nest {
    /// A source, or the optional side of an outer join.
    struct Member {
        Source* source = nullptr;
        std::unique_ptr<Nest> optional;
        SourceSet sources = 0;
        SourceSet needs = 0; ///< Those that must come before it.
    };

    std::vector<Member> members;
    std::vector<Condition> conditions;
};

/// The equalities by which stored rows of a source would be found.
std::vector<Match> matchesOf(const Source& source, const Nest& nest, SourceSet available);

/// Whether one of the table's keys is searched by something that the available sources give.
bool isSearchedByKey(Source& source, const Nest& nest, SourceSet available);

/// The order that is likely to read the fewest rows.
std::vector<const Nest::Member*> joinOrder(Environment& environment, const Nest& nest,
                                           SourceSet available, const Wishes& wishes);

} // namespace fernbench::mysql
