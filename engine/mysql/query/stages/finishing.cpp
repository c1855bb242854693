#include "engine/mysql/query/stages/finishing.h"

#include "engine/mysql/query/sorting/key_set.h"
#include "engine/mysql/query/sorting/records.h"
#include "engine/mysql/query/sorting/sorter.h"

#include <algorithm>

namespace fernbench::mysql {
namespace {

class Distinct final : public Query {
public:
    Distinct(Environment& environment, QueryPtr input)
        : environment_(environment), input_(std::move(input)) {
        columns = input_->columns;
    }

    bool run(Visit<RowView> visit) override {
        KeySet seen;
        Sorter overflow(environment_);
        std::string key;
        std::string record;
        Row row;
        const auto take = [&](RowView values) {
            makeRowKey(key, columns, values);
            if (seen.find(key)) {
                return true;
            }
            if (seen.bytes() < environment_.memoryBytes()) {
                seen.add(key);
                return visit(values);
            }
            row.resize(values.size());
            record.clear();
            appendRecord(record, values);
            return overflow.add(key, record);
        };
        if (!input_->run(take)) {
            return false;
        }
        const std::vector<const Value*> view = viewOf(row);
        key.clear();
        for (Sorter::Reader reader = overflow.read(); reader.next();) {
            if (reader.key() != key) {
                key = reader.key();
                readRecord(reader.payload(), row);
                if (!visit(view)) {
                    return false;
                }
            }
        }
        return environment_.isWell();
    }

    void explain(Explanation& explanation) const override { input_->explain(explanation); }

private:
    Environment& environment_;
    QueryPtr input_;
};

class SortedAndLimited final : public Query {
public:
    SortedAndLimited(Environment& environment, QueryPtr input, std::vector<SortColumn> order,
                     Limits limits, bool countsAll)
        : environment_(environment), input_(std::move(input)), order_(std::move(order)),
          limits_(std::move(limits)), countsAll_(countsAll), row_(input_->columns.size()),
          view_(viewOf(row_)) {
        columns = input_->columns;
    }

    bool run(Visit<RowView> visit) override {
        skipped_ = 0;
        const auto rows = limits_.evaluate(environment_);
        if (!rows || (rows->given == 0 && !countsAll_)) {
            return rows.has_value();
        }
        const std::uint64_t needed = rows->needed();
        std::uint64_t count = 0;
        bool wasEnded = false;
        const auto take = [&](RowView values) {
            ++count;
            if (count > rows->skipped && count <= needed) {
                wasEnded = !visit(values);
            }
            return !wasEnded && (count < needed || countsAll_);
        };
        order_.empty() ? input_->run(take) : sort(countsAll_ ? UINT64_MAX : needed, take);
        skipped_ = std::min(count, rows->skipped);
        if (countsAll_) {
            environment_.context.foundRows = count;
        }
        return !wasEnded && environment_.isWell();
    }

    void explain(Explanation& explanation) const override {
        const std::size_t first = explanation.size();
        input_->explain(explanation);
        if (!order_.empty() && first < explanation.size()) {
            explanation[first].extras.emplace_back("Using filesort");
        }
    }

    std::uint64_t skippedRows() const override { return skipped_; }

private:
    bool sort(std::uint64_t needed, Visit<RowView> visit) {
        Sorter sorter(environment_, needed);
        const auto add = [&](RowView values) {
            key_.clear();
            for (const SortColumn& term : order_) {
                appendSortKey(key_, term.type, *values[term.value], term.isDescending);
            }
            if (!sorter.wants(key_)) {
                return true;
            }
            record_.clear();
            appendRecord(record_, values.first(columns.size()));
            return sorter.add(key_, record_);
        };
        if (!input_->run(add)) {
            return false;
        }
        for (Sorter::Reader reader = sorter.read(); reader.next();) {
            readRecord(reader.payload(), row_);
            if (!visit(view_)) {
                return false;
            }
        }
        return true;
    }

    Environment& environment_;
    QueryPtr input_;
    std::vector<SortColumn> order_;
    Limits limits_;
    bool countsAll_;
    std::uint64_t skipped_ = 0;
    Row row_;
    std::vector<const Value*> view_;
    std::string key_;
    std::string record_;
};

class MemoryQuery final : public Query {
public:
    explicit MemoryQuery(MemoryTable table) : rows_(std::move(table.rows)) {
        columns = std::move(table.columns);
    }

    bool run(Visit<RowView> visit) override {
        return std::ranges::all_of(rows_, [&](const Row& row) { return visit(viewOf(row)); });
    }
    void explain(Explanation& /*explanation*/) const override {}

private:
    std::vector<Row> rows_;
};

} // namespace

std::optional<Limits::Rows> Limits::evaluate(Environment& environment) const {
    const auto read = [](const ExpressionPtr& expression, std::uint64_t& out) {
        if (!expression) {
            return true;
        }
        const auto* number = std::get_if<Int128>(&expression->evaluate());
        out = number != nullptr ? static_cast<std::uint64_t>(*number) : 0;
        return number != nullptr && *number >= 0;
    };
    Rows rows;
    if (read(count, rows.given) && read(offset, rows.skipped)) {
        return rows;
    }
    environment.fail(refuse(Errno::WrongArguments, "Incorrect arguments to LIMIT"));
    return {};
}

QueryPtr distinct(Environment& environment, QueryPtr input) {
    return std::make_unique<Distinct>(environment, std::move(input));
}

QueryPtr sortedAndLimited(Environment& environment, QueryPtr input, std::vector<SortColumn> order,
                          Limits limits, bool countsAll) {
    if (order.empty() && !limits.count && !limits.offset && !countsAll) {
        return input;
    }
    return std::make_unique<SortedAndLimited>(environment, std::move(input), std::move(order),
                                              std::move(limits), countsAll);
}

QueryPtr queryOf(MemoryTable table) {
    return std::make_unique<MemoryQuery>(std::move(table));
}

} // namespace fernbench::mysql
