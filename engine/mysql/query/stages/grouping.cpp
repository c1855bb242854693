#include "engine/mysql/query/stages/grouping.h"

#include "engine/mysql/query/sorting/key_set.h"
#include "engine/mysql/query/sorting/records.h"
#include "engine/mysql/query/sorting/sorter.h"
#include "engine/mysql/query/stages/deferred_values.h"

#include <algorithm>
#include <numeric>

namespace fernbench::mysql {
namespace {

/// One run's groups. Those that come after the memory is full have their rows sorted on disk.
class Groups {
public:
    Groups(Environment& environment, GroupingPlan& plan)
        : environment_(environment), plan_(plan), keys_(plan.keys.size()), overflow_(environment) {
        for (const Aggregate& aggregate : plan.aggregates) {
            if (aggregate.isDeferred()) {
                deferred_.emplace_back(&aggregate, DeferredValues(environment, aggregate));
            } else {
                immediate_.push_back(
                    {&aggregate,
                     aggregate.arguments.empty() ? nullptr : aggregate.arguments[0].get(),
                     &anyValue_});
            }
        }
    }

    bool addRow() {
        for (Immediate& each : immediate_) {
            if (each.argument != nullptr) {
                each.value = &each.argument->evaluate();
            }
        }
        for (auto& [aggregate, values] : deferred_) {
            values.evaluate();
        }
        for (std::size_t i = 0; i < keys_.size(); ++i) {
            keys_[i] = &plan_.keys[i].value->evaluate();
        }
        bool isWell = addTo(keys_.size());
        for (std::size_t kept = 0; plan_.withRollup && kept < keys_.size(); ++kept) {
            isWell = isWell && addTo(kept);
        }
        return isWell;
    }

    bool give(Visit<> next) {
        if (plan_.keys.empty() && known_.size() == 0) {
            for (const Slot& slot : plan_.carried) {
                slot.value() = schema::Null();
            }
            return giveGroup({}, std::vector<Tally>(immediate_.size()).data(), next);
        }
        std::vector<std::size_t> order(known_.size());
        std::iota(order.begin(), order.end(), 0);
        std::ranges::sort(order, keyLess, [this](std::size_t group) { return known_.key(group); });
        Sorter::Reader reader = overflow_.read();
        bool hasOverflow = reader.next();
        for (auto group = order.begin(); group != order.end() || hasOverflow;) {
            if (hasOverflow && (group == order.end() || reader.key() < known_.key(*group))) {
                if (!giveOverflow(reader, hasOverflow, next)) {
                    return false;
                }
                continue;
            }
            ByteReader record(Bytes(firstRows_).substr(firstRowStarts_[*group]));
            restore(record);
            if (!giveGroup(known_.key(*group), talliesOf(*group), next)) {
                return false;
            }
            ++group;
        }
        return environment_.isWell();
    }

private:
    struct Immediate {
        const Aggregate* aggregate = nullptr;
        Expression* argument = nullptr;
        const Value* value = nullptr;
    };

    Tally* talliesOf(std::size_t group) { return tallies_.data() + group * immediate_.size(); }

    /// Adds the row to the group of its first `kept` keys.
    bool addTo(std::size_t kept) {
        key_.clear();
        for (std::size_t i = 0; i < keys_.size() && i <= kept; ++i) {
            if (plan_.withRollup) {
                key_.push_back(i == kept ? 1 : 0);
            }
            if (i < kept) {
                appendSortKey(key_, plan_.keys[i].value->type(), *keys_[i],
                              plan_.keys[i].isDescending);
            }
        }
        for (auto& [aggregate, values] : deferred_) {
            if (!values.addTo(key_)) {
                return false;
            }
        }
        if (!last_ || (!keys_.empty() && known_.key(*last_) != key_)) {
            last_ = known_.find(key_);
        }
        if (!last_ && !open(kept)) {
            return setAside(kept);
        }
        Tally* tally = talliesOf(*last_);
        for (const Immediate& each : immediate_) {
            each.aggregate->add(*tally++, *each.value, environment_.context);
        }
        return true;
    }

    bool open(std::size_t kept) {
        if (known_.size() > 0 &&
            known_.bytes() + firstRows_.size() + heldBytes_ > environment_.memoryBytes()) {
            return false;
        }
        last_ = known_.add(key_);
        firstRowStarts_.push_back(firstRows_.size());
        appendCarried(firstRows_, kept);
        tallies_.resize(tallies_.size() + immediate_.size());
        heldBytes_ += sizeof(std::size_t) + immediate_.size() * sizeof(Tally);
        for (const Immediate& each : immediate_) {
            const auto* text = std::get_if<std::string>(each.value);
            heldBytes_ += text != nullptr ? text->size() : 0;
        }
        return true;
    }

    bool setAside(std::size_t kept) {
        record_.clear();
        for (const Immediate& each : immediate_) {
            appendRecord(record_, *each.value);
        }
        appendCarried(record_, kept);
        return overflow_.add(key_, record_);
    }

    void appendCarried(std::string& out, std::size_t kept) const {
        for (const Slot& slot : plan_.carried) {
            appendRecord(out, slot.value());
        }
        for (std::size_t i = 0; i < plan_.keyValues.size(); ++i) {
            appendRecord(out, i < kept ? *keys_[i] : Value());
        }
    }

    void restore(ByteReader& record) {
        for (const Slot& slot : plan_.carried) {
            readRecord(record, slot.value());
        }
        for (Value& value : plan_.keyValues) {
            readRecord(record, value);
        }
    }

    bool giveOverflow(Sorter::Reader& reader, bool& hasRow, Visit<> next) {
        key_ = reader.key();
        std::vector<Tally> tallies(immediate_.size());
        Value value;
        for (bool isFirst = true; hasRow && reader.key() == key_; hasRow = reader.next()) {
            ByteReader record(reader.payload());
            for (std::size_t i = 0; i < tallies.size(); ++i) {
                readRecord(record, value);
                immediate_[i].aggregate->add(tallies[i], value, environment_.context);
            }
            if (std::exchange(isFirst, false)) {
                restore(record);
            }
        }
        return giveGroup(key_, tallies.data(), next);
    }

    bool giveGroup(Bytes key, const Tally* tallies, Visit<> next) {
        for (const Immediate& each : immediate_) {
            each.aggregate->finish(*tallies++);
        }
        for (auto& [aggregate, values] : deferred_) {
            aggregate->finish(values.tallyOf(key));
        }
        return environment_.goesOn() && next();
    }

    Environment& environment_;
    GroupingPlan& plan_;
    const Value anyValue_ = Int128{1};
    std::vector<Immediate> immediate_;
    std::vector<std::pair<const Aggregate*, DeferredValues>> deferred_;
    std::vector<const Value*> keys_;
    std::string key_;
    std::string record_;

    KeySet known_;
    std::optional<std::size_t> last_;
    std::vector<Tally> tallies_;
    std::string firstRows_;
    std::vector<std::size_t> firstRowStarts_;
    std::size_t heldBytes_ = 0;
    Sorter overflow_;
};

class Grouped final : public Access {
public:
    Grouped(Environment& environment, AccessPtr input, GroupingPlan& plan)
        : environment_(environment), input_(std::move(input)), plan_(plan) {}

    bool run(Visit<> next) override {
        Groups groups(environment_, plan_);
        return input_->run([&groups] { return groups.addRow(); }) && groups.give(next);
    }

    void explain(Explanation& explanation) const override {
        const std::size_t first = explanation.size();
        input_->explain(explanation);
        if (!plan_.keys.empty() && first < explanation.size()) {
            explanation[first].extras.emplace_back("Using temporary");
        }
    }

private:
    Environment& environment_;
    AccessPtr input_;
    GroupingPlan& plan_;
};

class FirstOfEach final : public Access {
public:
    FirstOfEach(Environment& environment, std::vector<AccessPtr> inputs, GroupingPlan& plan)
        : environment_(environment), inputs_(std::move(inputs)), plan_(plan) {}

    bool run(Visit<> next) override {
        for (std::size_t i = 0; i < inputs_.size(); ++i) {
            const Aggregate& aggregate = plan_.aggregates[i];
            Tally tally;
            inputs_[i]->run([&] {
                aggregate.add(tally, aggregate.arguments[0]->evaluate(), environment_.context);
                return tally.count == 0;
            });
            aggregate.finish(tally);
        }
        return environment_.isWell() && next();
    }

    void explain(Explanation& explanation) const override {
        for (const AccessPtr& input : inputs_) {
            input->explain(explanation);
            explanation.back().extras.emplace_back("Reads one end");
        }
    }

private:
    Environment& environment_;
    std::vector<AccessPtr> inputs_;
    GroupingPlan& plan_;
};

class Filtered final : public Access {
public:
    Filtered(AccessPtr input, ExpressionPtr test)
        : input_(std::move(input)), test_(std::move(test)) {}

    bool run(Visit<> next) override {
        return input_->run([&] { return truthOf(test_->evaluate()) != Truth::True || next(); });
    }
    void explain(Explanation& explanation) const override { input_->explain(explanation); }
    bool isOrdered() const override { return input_->isOrdered(); }

private:
    AccessPtr input_;
    ExpressionPtr test_;
};

} // namespace

AccessPtr grouped(Environment& environment, AccessPtr input, GroupingPlan& plan) {
    return std::make_unique<Grouped>(environment, std::move(input), plan);
}

AccessPtr firstOfEach(Environment& environment, std::vector<AccessPtr> inputs, GroupingPlan& plan) {
    return std::make_unique<FirstOfEach>(environment, std::move(inputs), plan);
}

AccessPtr filtered(AccessPtr input, ExpressionPtr test) {
    return std::make_unique<Filtered>(std::move(input), std::move(test));
}

} // namespace fernbench::mysql
