#include "engine/mysql/expression/value_list.h"

#include "engine/mysql/values/conversion.h"

#include <algorithm>

namespace fernbench::mysql {
namespace {

class ListNode : public Expression {
protected:
    ListNode(ValueList list, const Context& context)
        : Expression(truthType, std::max(mostVarying(list.subject), mostVarying(list.values))),
          list_(std::move(list)), context_(context) {}

    const ValueList& list() const { return list_; }
    /// True the first time in each run.
    bool beginsRun() { return std::exchange(runNumber_, context_.runNumber) != context_.runNumber; }

private:
    ValueList list_;
    const Context& context_;
    std::optional<std::uint64_t> runNumber_;
};

/// For single values, held as `Held`, in the order of their `Key`.
template <typename Held, typename Key>
class KeyListNode final : public ListNode {
public:
    KeyListNode(ValueList values, const Context& context) : ListNode(std::move(values), context) {}

    const Value& evaluate() override {
        const auto* sought = std::get_if<Held>(&list().subject.front()->evaluate());
        if (sought == nullptr) {
            return nullValue;
        }
        if (beginsRun()) {
            sort();
        }
        if (std::ranges::binary_search(keys_, Key(*sought))) {
            return trueValue;
        }
        return keys_.size() == list().values.size() ? falseValue : nullValue;
    }

private:
    void sort() {
        keys_.clear();
        for (const ExpressionPtr& value : list().values) {
            if (const auto* held = std::get_if<Held>(&value->evaluate())) {
                keys_.emplace_back(*held);
            }
        }
        std::ranges::sort(keys_);
    }

    std::vector<Key> keys_;
};

class RowListNode final : public ListNode {
public:
    RowListNode(ValueList values, const Context& context)
        : ListNode(std::move(values), context), sought_(list().subject.size()),
          values_(list().values.size()) {}

    const Value& evaluate() override {
        if (beginsRun()) {
            sort();
        }
        computeAll(list().subject, sought_);
        const auto isLess = [this](Parts a, Parts b) { return order(a, b) < 0; };
        const bool isWhole = !hasNull(sought_);
        if (isWhole && std::ranges::binary_search(whole_, Parts(sought_), isLess)) {
            return trueValue;
        }
        const auto mayBeEqual = [this](Parts row) { return order(row, sought_) == 0; };
        return std::ranges::any_of(withNulls_, mayBeEqual) ||
                       (!isWhole && std::ranges::any_of(whole_, mayBeEqual))
                   ? nullValue
                   : falseValue;
    }

private:
    using Parts = std::span<const Value* const>;

    static void computeAll(const Expressions& expressions, std::vector<const Value*>& values) {
        std::ranges::transform(expressions, values.begin(),
                               [](const ExpressionPtr& each) { return &each->evaluate(); });
    }
    static bool hasNull(Parts row) {
        return std::ranges::any_of(row, [](const Value* value) { return isNull(*value); });
    }

    /// It passes over nulls.
    int order(Parts a, Parts b) const {
        int found = 0;
        for (std::size_t i = 0; i < a.size() && found == 0; ++i) {
            found = isNull(*a[i]) || isNull(*b[i]) ? 0 : compare(list().types[i], *a[i], *b[i]);
        }
        return found;
    }

    void sort() {
        computeAll(list().values, values_);
        whole_.clear();
        withNulls_.clear();
        for (std::size_t at = 0; at < values_.size(); at += sought_.size()) {
            const Parts row = Parts(values_).subspan(at, sought_.size());
            (hasNull(row) ? withNulls_ : whole_).push_back(row);
        }
        std::ranges::sort(whole_, [this](Parts a, Parts b) { return order(a, b) < 0; });
    }

    std::vector<const Value*> sought_;
    std::vector<const Value*> values_;
    std::vector<Parts> whole_; ///< Sorted.
    std::vector<Parts> withNulls_;
};

} // namespace

ExpressionPtr isAmong(ValueList list, Context& context) {
    const Type type = list.types.front();
    if (list.types.size() > 1 || type.ignoresCase || type.kind == Kind::Real) {
        return std::make_unique<RowListNode>(std::move(list), context);
    }
    if (type.isString()) {
        return std::make_unique<KeyListNode<std::string, std::string_view>>(std::move(list),
                                                                            context);
    }
    return std::make_unique<KeyListNode<Int128, Int128>>(std::move(list), context);
}

} // namespace fernbench::mysql
