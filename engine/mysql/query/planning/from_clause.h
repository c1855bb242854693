// The sources of a statement, and how they are joined.
#pragma once

#include "engine/mysql/query/access/join_order.h"
#include "engine/mysql/query/planning/name_scope.h"

#include <list>

namespace fernbench::mysql {

/// Each of these gives the scope its names.
class FromClause {
public:
    Status bindTo(const syntax::Source& written, NameScope& scope);
    /// The one table that a statement changes.
    Result<Source*> bindTarget(const syntax::Source& written, NameScope& scope);
    /// One source without a name.
    void bindQuery(QueryPtr query, NameScope& scope);

    Nest nest;
    bool isStraight = false;
    bool isRecursive = false;

private:
    Result<Names> bindInto(Nest& into, const syntax::Source& written, NameScope& scope);
    Result<Names> bindJoin(Nest& into, const syntax::Source& written, NameScope& scope);
    Result<Names> add(Nest& into, Source source);

    std::list<Source> sources_;
};

} // namespace fernbench::mysql
