#include "engine/mysql/query/access/stored_access.h"

#include "engine/mysql/query/sorting/records.h"
#include "engine/mysql/query/sorting/sorter.h"

namespace fernbench::mysql {
namespace {

/// Storing costs about as much as so many scans.
constexpr int directRuns = 3;

class QueryAccess final : public Access {
public:
    QueryAccess(Environment& environment, Source& source, Filter filter)
        : environment_(environment), source_(source), filter_(std::move(filter)) {}

    bool run(Visit<> next) override {
        return source_.query->run([&](RowView values) {
            for (const std::size_t column : source_.wanted) {
                source_.row[column] = *values[column];
            }
            return filter_.passes() ? next() : environment_.goesOn();
        });
    }

    void explain(Explanation& explanation) const override {
        explanation.push_back({.table = source_.alias, .type = "ALL"});
        source_.query->explain(explanation);
    }

private:
    Environment& environment_;
    Source& source_;
    Filter filter_;
};

class StoredAccess final : public Access {
public:
    StoredAccess(Environment& environment, Source& source, AccessPtr all,
                 std::vector<Match> matches, Filter filter, AccessPtr direct)
        : environment_(environment), source_(source), all_(std::move(all)),
          matches_(std::move(matches)), filter_(std::move(filter)), direct_(std::move(direct)),
          rows_(environment) {}

    bool run(Visit<> next) override {
        if (!isStored_ && direct_ && runs_++ < directRuns) {
            return direct_->run(next);
        }
        if (!std::exchange(isStored_, true) && !store()) {
            return false;
        }
        if (!makeKey(&Match::known)) {
            return environment_.isWell();
        }
        for (Sorter::Reader reader = rows_.read(key_); reader.next();) {
            ByteReader record(reader.payload());
            for (const std::size_t column : source_.wanted) {
                readRecord(record, source_.row[column]);
            }
            if (filter_.passes() && !next()) {
                return false;
            }
        }
        return environment_.isWell();
    }

    void explain(Explanation& explanation) const override {
        const std::size_t first = explanation.size();
        all_->explain(explanation);
        explanation[first].extras.emplace_back(matches_.empty() ? "Using join buffer"
                                                                : "Using temporary key");
    }

private:
    /// False if a value is null, which matches nothing.
    bool makeKey(Expression* Match::* side) {
        key_.clear();
        for (const Match& match : matches_) {
            const Value& value = (match.*side)->evaluate();
            if (isNull(value)) {
                return false;
            }
            const bool ignoresCase =
                match.own->type().ignoresCase || match.known->type().ignoresCase;
            appendSortKey(key_, {.ignoresCase = ignoresCase}, value);
        }
        return true;
    }

    bool store() {
        std::string record;
        return all_->run([&] {
            record.clear();
            for (const std::size_t column : source_.wanted) {
                appendRecord(record, source_.row[column]);
            }
            return !makeKey(&Match::own) || rows_.add(key_, record);
        });
    }

    Environment& environment_;
    Source& source_;
    AccessPtr all_;
    std::vector<Match> matches_;
    Filter filter_;
    AccessPtr direct_;
    Sorter rows_;
    int runs_ = 0;
    bool isStored_ = false;
    std::string key_;
};

} // namespace

AccessPtr queryAccess(Environment& environment, Source& source, Filter filter) {
    return std::make_unique<QueryAccess>(environment, source, std::move(filter));
}

AccessPtr storedAccess(Environment& environment, Source& source, AccessPtr all,
                       std::vector<Match> matches, Filter filter, AccessPtr direct) {
    return std::make_unique<StoredAccess>(environment, source, std::move(all), std::move(matches),
                                          std::move(filter), std::move(direct));
}

} // namespace fernbench::mysql
