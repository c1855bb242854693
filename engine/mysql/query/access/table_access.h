// Reads a table's rows through one of its keys, and locks them if that is wished.
#pragma once

#include "engine/mysql/query/access/key_path.h"

namespace fernbench::mysql {

class TableAccess final : public Access {
public:
    /// The sources that are `available` have their rows when it runs.
    TableAccess(Environment& environment, Source& source, std::span<const Condition> conditions,
                SourceSet available, Filter filter, Wishes wishes);

    bool run(Visit<> next) override;
    void explain(Explanation& explanation) const override;
    bool isOrdered() const override { return paths_[0].isOrdered; }

private:
    struct Choice {
        const KeyPath* path = nullptr;
        Spans spans;
    };

    /// LOCK TABLES keeps other writers out, so a reader then needs no lock of a row.
    bool locks() const {
        return wishes_.locking != syntax::Locking::None &&
               !(wishes_.sharesLocks && environment_.transaction.hasLockedTables());
    }
    Result<Choice> race(const ft::Snapshot& view);
    bool fetch(const ft::Snapshot& view, Bytes key, Visit<> next);
    bool scan(const ft::Snapshot& view, const KeyPath& path, Span span, Visit<> next);
    /// Passes on the row with this key, if the filter lets it. `isRead` if the source has it.
    bool offerLocked(Bytes key, bool isRead, Visit<> next);

    Environment& environment_;
    Source& source_;
    const table::Table& table_;
    Restrictions restrictions_;
    Filter filter_;
    Wishes wishes_;
    bool isInner_;
    std::vector<KeyPath> paths_;
    table::Scan scan_;
    Row latest_;
};

} // namespace fernbench::mysql
