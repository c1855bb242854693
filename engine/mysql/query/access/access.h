// The ways to go through the rows of sources.
#pragma once

#include "engine/mysql/query/access/restriction.h"
#include "engine/mysql/query/environment.h"

#include <map>

namespace fernbench::mysql {

/// One of the terms that AND joins in a WHERE or an ON.
struct Condition {
    /// One side of an equality. Both sides have one type.
    struct Side {
        ExpressionPtr value;
        SourceSet needs = 0;
    };

    ExpressionPtr test;
    SourceSet needs = 0;
    std::map<SourceColumn, Restriction> restrictions;
    std::vector<Side> sides; ///< Two or none.
};

struct Filter {
    std::vector<Expression*> tests;

    bool passes() const {
        for (Expression* test : tests) {
            if (truthOf(test->evaluate()) != Truth::True) {
                return false;
            }
        }
        return true;
    }
};

/// What a statement would like of the rows that it reads.
struct Wishes {
    /// Empty if any order will do, or if it is not one of plain columns in one direction.
    std::vector<SourceColumn> order;
    bool isDescending = false;
    bool mayStopEarly = false; ///< Once it has enough rows in that order.
    bool skipsNulls = false;   ///< Of the first column of the order.
    bool readsLatest = false;
    /// A locked row is read as it is now, with all its columns.
    syntax::Locking locking = syntax::Locking::None;
    bool sharesLocks = false;
    bool isStraight = false;
};

class Access {
public:
    virtual ~Access() = default;

    /// Puts each row that passes in its source, and calls `next`. False if that ended it, or if it
    /// failed.
    virtual bool run(Visit<> next) = 0;
    virtual void explain(Explanation& explanation) const = 0;
    /// Whether the rows come in the wished order.
    virtual bool isOrdered() const { return false; }
};

using AccessPtr = std::unique_ptr<Access>;

} // namespace fernbench::mysql
