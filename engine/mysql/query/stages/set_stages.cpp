#include "engine/mysql/query/stages/set_stages.h"

#include "engine/mysql/query/sorting/key_set.h"
#include "engine/mysql/query/sorting/records.h"
#include "engine/mysql/values/characters.h"
#include "engine/mysql/values/conversion.h"

#include <algorithm>
#include <array>

namespace fernbench::mysql {
namespace {

/// So many sort buffers may the rows of a recursion with UNION DISTINCT take.
constexpr std::size_t recursionBuffers = 32;

class Converted final : public Query {
public:
    Converted(Environment& environment, QueryPtr input, std::vector<ResultColumn> wanted)
        : environment_(environment), input_(std::move(input)), row_(wanted.size()),
          view_(viewOf(row_)) {
        columns = std::move(wanted);
    }

    bool run(Visit<RowView> visit) override {
        return input_->run([&](RowView values) {
            for (std::size_t i = 0; i < row_.size(); ++i) {
                convert(input_->columns[i].type, *values[i], columns[i].type, row_[i],
                        environment_.context.diagnostics);
            }
            return visit(view_);
        });
    }
    void explain(Explanation& explanation) const override { input_->explain(explanation); }

private:
    Environment& environment_;
    QueryPtr input_;
    Row row_;
    std::vector<const Value*> view_;
};

class Combination : public Query {
public:
    explicit Combination(std::vector<QueryPtr> inputs) : parts(std::move(inputs)) {
        columns = parts[0]->columns;
    }
    Combination(QueryPtr first, QueryPtr second) {
        columns = first->columns;
        parts.push_back(std::move(first));
        parts.push_back(std::move(second));
    }

    bool run(Visit<RowView> visit) override {
        return std::ranges::all_of(parts, [&](const QueryPtr& part) { return part->run(visit); });
    }
    void explain(Explanation& explanation) const final {
        for (const QueryPtr& part : parts) {
            part->explain(explanation);
        }
    }

protected:
    std::vector<QueryPtr> parts;
};

class Compared final : public Combination {
public:
    Compared(Environment& environment, QueryPtr left, QueryPtr right, bool intersects,
             bool keepsDuplicates)
        : Combination(std::move(left), std::move(right)), environment_(environment),
          intersects_(intersects), keepsDuplicates_(keepsDuplicates) {}

    bool run(Visit<RowView> visit) override {
        Sorter rows(environment_);
        if (!sortInto(rows)) {
            return false;
        }
        Row row(columns.size());
        const std::vector<const Value*> view = viewOf(row);
        Sorter::Reader reader = rows.read();
        for (bool hasRow = reader.next(); hasRow;) {
            const std::string key(reader.key());
            readRecord(reader.payload(), row);
            std::array<std::uint64_t, 2> counts{};
            for (; hasRow && reader.key() == key; hasRow = reader.next()) {
                std::uint64_t& count = counts[reader.payload().empty() ? 1 : 0];
                count = keepsDuplicates_ ? count + 1 : 1;
            }
            const std::uint64_t common = std::min(counts[0], counts[1]);
            for (std::uint64_t left = intersects_ ? common : counts[0] - common; left > 0; --left) {
                if (!environment_.goesOn() || !visit(view)) {
                    return false;
                }
            }
        }
        return environment_.isWell();
    }

private:
    // Those of the right side have no payload.
    bool sortInto(Sorter& rows) {
        std::string key;
        std::string record;
        return std::ranges::all_of(parts, [&](const QueryPtr& part) {
            return part->run([&](RowView values) {
                makeRowKey(key, columns, values);
                record.clear();
                appendRecord(record, values.first(part == parts[0] ? columns.size() : 0));
                return rows.add(key, record);
            });
        });
    }

    Environment& environment_;
    bool intersects_;
    bool keepsDuplicates_;
};

class RoundRows final : public Query {
public:
    RoundRows(LastRound round, std::vector<ResultColumn> own)
        : round_(std::move(round)), row_(own.size()), view_(viewOf(row_)) {
        columns = std::move(own);
    }

    bool run(Visit<RowView> visit) override {
        for (Sorter::Reader reader = (*round_)->read(); reader.next();) {
            readRecord(reader.payload(), row_);
            if (!visit(view_)) {
                return false;
            }
        }
        return true;
    }
    void explain(Explanation& /*explanation*/) const override {}

private:
    LastRound round_;
    Row row_;
    std::vector<const Value*> view_;
};

class Repeated final : public Combination {
public:
    Repeated(Environment& environment, QueryPtr start, QueryPtr step, LastRound round,
             bool keepsDuplicates)
        : Combination(std::move(start), std::move(step)), environment_(environment),
          round_(std::move(round)), keepsDuplicates_(keepsDuplicates) {}

    bool run(Visit<RowView> visit) override {
        KeySet seen;
        std::string record;
        for (std::uint64_t rounds = 0;; ++rounds) {
            if (rounds > environment_.context.variables.recursionLimit) {
                return environment_.fail(
                    refuse(Errno::RecursionTooDeep,
                           "Recursive query aborted after {} iterations. Try increasing "
                           "@@cte_max_recursion_depth to a larger value.",
                           rounds));
            }
            Sorter made(environment_);
            bool isEmpty = true;
            const auto take = [&](RowView values) {
                if (!fits(values) || (!keepsDuplicates_ && !isNew(seen, values, record))) {
                    return environment_.isWell();
                }
                isEmpty = false;
                record.clear();
                appendRecord(record, values.first(columns.size()));
                return made.add({}, record) && visit(values);
            };
            if (!parts[rounds == 0 ? 0 : 1]->run(take) || !environment_.isWell()) {
                return false;
            }
            if (isEmpty) {
                return true;
            }
            round_->emplace(std::move(made));
        }
    }

private:
    /// MySQL would cut a longer text, or fail, as the mode says.
    bool fits(RowView values) const {
        for (std::size_t i = 0; i < columns.size(); ++i) {
            const Type& type = columns[i].type;
            const auto* text = std::get_if<std::string>(values[i]);
            if (text != nullptr && type.length > 0 && text->size() > type.length &&
                (type.kind == Kind::Binary || firstCharacters(*text, type.length) != *text)) {
                return environment_.fail(
                    unsupported("a recursive query whose column '{}' grows longer than its first "
                                "part allows. CAST that to a longer type",
                                columns[i].name));
            }
        }
        return true;
    }

    bool isNew(KeySet& seen, RowView values, std::string& key) {
        makeRowKey(key, columns, values);
        if (seen.find(key)) {
            return false;
        }
        seen.add(key);
        return seen.bytes() <= recursionBuffers * environment_.memoryBytes() ||
               environment_.fail(refuse(Errno::OutOfSortMemory,
                                        "A recursive UNION takes over {} times sort_buffer_size",
                                        recursionBuffers));
    }

    Environment& environment_;
    LastRound round_;
    bool keepsDuplicates_;
};

} // namespace

QueryPtr convertedTo(Environment& environment, QueryPtr input, std::vector<ResultColumn> columns) {
    return std::make_unique<Converted>(environment, std::move(input), std::move(columns));
}

QueryPtr concatenated(std::vector<QueryPtr> parts) {
    return parts.size() == 1 ? std::move(parts[0])
                             : std::make_unique<Combination>(std::move(parts));
}

QueryPtr compared(Environment& environment, QueryPtr left, QueryPtr right,
                  syntax::SetOperation operation, bool keepsDuplicates) {
    return std::make_unique<Compared>(environment, std::move(left), std::move(right),
                                      operation == syntax::SetOperation::Intersect,
                                      keepsDuplicates);
}

QueryPtr rowsOfRound(LastRound round, std::vector<ResultColumn> columns) {
    return std::make_unique<RoundRows>(std::move(round), std::move(columns));
}

QueryPtr repeated(Environment& environment, QueryPtr start, QueryPtr step, LastRound round,
                  bool keepsDuplicates) {
    return std::make_unique<Repeated>(environment, std::move(start), std::move(step),
                                      std::move(round), keepsDuplicates);
}

} // namespace fernbench::mysql
