#include "engine/mysql/query/stages/subquery.h"

#include "engine/mysql/query/sorting/records.h"
#include "engine/mysql/query/sorting/sorter.h"
#include "engine/mysql/values/conversion.h"

#include <algorithm>

namespace fernbench::mysql {
namespace {

using syntax::Comparison;

/// A query's one value, or whether it has a row.
class SingleValue final : public Expression {
public:
    SingleValue(Environment& environment, SubqueryPlan plan)
        : Expression(plan.form == syntax::Form::Exists ? integerType
                                                       : detached(plan.query->columns[0].type),
                     plan.varies),
          environment_(environment), plan_(std::move(plan)) {}

    const Value& evaluate() override {
        if (std::exchange(hasRun_, true) && varies() == Varies::EachRun) {
            return value_;
        }
        const bool asksExistence = plan_.form == syntax::Form::Exists;
        bool hasRow = false;
        plan_.query->run([&](RowView values) {
            if (std::exchange(hasRow, true)) {
                return environment_.fail(
                    refuse(Errno::SubqueryRows, "Subquery returns more than 1 row"));
            }
            value_ = *values[0];
            return !asksExistence;
        });
        if (asksExistence) {
            value_ = Int128{hasRow ? 1 : 0};
        } else if (!hasRow || !environment_.isWell()) {
            value_ = schema::Null();
        }
        return value_;
    }

private:
    Environment& environment_;
    SubqueryPlan plan_;
    bool hasRun_ = false;
    Value value_;
};

Comparison opposite(Comparison comparison) {
    switch (comparison) {
    case Comparison::Equal:
        return Comparison::NotEqual;
    case Comparison::Less:
        return Comparison::GreaterOrEqual;
    case Comparison::LessOrEqual:
        return Comparison::Greater;
    case Comparison::Greater:
        return Comparison::LessOrEqual;
    case Comparison::GreaterOrEqual:
        return Comparison::Less;
    default:
        return Comparison::Equal;
    }
}

bool holds(Comparison comparison, int order) {
    using enum Comparison;
    if (order == 0) {
        return comparison == Equal || comparison == LessOrEqual || comparison == GreaterOrEqual;
    }
    return comparison == NotEqual || comparison == (order < 0 ? Less : Greater) ||
           comparison == (order < 0 ? LessOrEqual : GreaterOrEqual);
}

/// ANY. ALL is the negation of ANY with the opposite comparison.
class Quantified final : public Expression, public ListedValues {
public:
    Quantified(Environment& environment, SubqueryPlan plan, Varies overall)
        : Expression(integerType, overall), environment_(environment), plan_(std::move(plan)),
          negates_(plan_.form == syntax::Form::CompareAll),
          comparison_(negates_ ? opposite(plan_.comparison) : plan_.comparison),
          given_(plan_.subject.size()), stored_(given_.size()), subject_(given_.size()),
          element_(given_.size()), whole_(environment), withNulls_(environment) {}

    Status settleTypes() {
        for (std::size_t i = 0; i < given_.size(); ++i) {
            elements_.push_back(
                std::make_unique<SlotValue>(plan_.query->columns[i].type, Slot{&given_, i}));
            compared_.push_back({.type = FB_TRY(makeComparable(plan_.subject[i], elements_[i],
                                                               environment_.context))});
        }
        return {};
    }

    const Value& evaluate() override {
        for (std::size_t i = 0; i < subject_.size(); ++i) {
            subject_[i] = &plan_.subject[i]->evaluate();
        }
        truth_ = Truth::False;
        if (plan_.varies == Varies::EachRun) {
            searchStored();
        } else {
            plan_.query->run([this](RowView values) { return consider(convertedRow(values)); });
        }
        if (truth_ == Truth::Unknown || !environment_.isWell()) {
            return value_ = schema::Null();
        }
        return value_ = Int128{(truth_ == Truth::True) != negates_ ? 1 : 0};
    }

    bool isList() const {
        return !negates_ && comparison_ == Comparison::Equal && given_.size() == 1 &&
               plan_.varies == Varies::EachRun;
    }
    const Type& listedType() const override { return compared_[0].type; }
    void list(Visit<const Value&> visit) override {
        storeOnce();
        for (Sorter::Reader reader = whole_.read(); reader.next();) {
            readRecord(reader.payload(), stored_);
            if (!visit(stored_[0])) {
                return;
            }
        }
    }

private:
    static bool hasNull(RowView values) {
        return std::ranges::any_of(values, [](const Value* value) { return isNull(*value); });
    }

    RowView convertedRow(RowView values) {
        for (std::size_t i = 0; i < given_.size(); ++i) {
            given_[i] = *values[i];
            element_[i] = &elements_[i]->evaluate();
        }
        return element_;
    }

    /// False once the answer is known.
    bool consider(RowView element) {
        int order = 0;
        bool isUnknown = false;
        for (std::size_t i = 0; i < subject_.size() && order == 0; ++i) {
            if (isNull(*subject_[i]) || isNull(*element[i])) {
                isUnknown = true;
            } else {
                order = compare(compared_[i].type, *subject_[i], *element[i]);
            }
        }
        if (isUnknown && order == 0) {
            truth_ = Truth::Unknown;
        } else if (holds(comparison_, order)) {
            truth_ = Truth::True;
        }
        return truth_ != Truth::True;
    }

    bool store(RowView element) {
        record_.clear();
        appendRecord(record_, element);
        if (hasNull(element)) {
            return (std::exchange(hasStoredNull_, true) && element.size() == 1) ||
                   withNulls_.add({}, record_);
        }
        if (element.size() == 1 && comparison_ != Comparison::Equal) {
            // The least and the greatest stand for all.
            extremes_.resize(2, *element[0]);
            for (const int side : {0, 1}) {
                if ((compare(compared_[0].type, *element[0], extremes_[side]) > 0) == (side == 1)) {
                    extremes_[side] = *element[0];
                }
            }
            return true;
        }
        makeRowKey(key_, compared_, element);
        return whole_.add(key_, record_);
    }

    void storeOnce() {
        if (!std::exchange(isStored_, true)) {
            plan_.query->run([this](RowView values) { return store(convertedRow(values)); });
        }
    }

    void searchStored() {
        storeOnce();
        for (const Value& extreme : extremes_) {
            const Value* element = &extreme;
            if (!consider({&element, 1})) {
                return;
            }
        }
        key_.clear();
        if (comparison_ == Comparison::Equal && !hasNull(subject_)) {
            makeRowKey(key_, compared_, subject_);
        }
        if (considerAll(whole_.read(key_)) && hasStoredNull_) {
            considerAll(withNulls_.read());
        }
    }

    bool considerAll(Sorter::Reader reader) {
        while (reader.next()) {
            readRecord(reader.payload(), stored_);
            std::ranges::transform(stored_, element_.begin(),
                                   [](const Value& value) { return &value; });
            // Where a null has a part, no row can be equal.
            if (!consider(element_) ||
                (truth_ == Truth::Unknown && comparison_ == Comparison::Equal)) {
                return false;
            }
        }
        return true;
    }

    Environment& environment_;
    SubqueryPlan plan_;
    bool negates_;
    Comparison comparison_;
    Row given_;
    Row stored_;
    Expressions elements_; ///< They convert `given_`.
    std::vector<ResultColumn> compared_;
    std::vector<const Value*> subject_;
    std::vector<const Value*> element_;
    Truth truth_ = Truth::False;
    Value value_;

    bool isStored_ = false;
    bool hasStoredNull_ = false;
    Sorter whole_;
    Sorter withNulls_;
    Row extremes_;
    std::string key_;
    std::string record_;
};

} // namespace

Result<ExpressionPtr> subqueryValue(Environment& environment, SubqueryPlan plan) {
    const std::size_t width = std::max<std::size_t>(plan.subject.size(), 1);
    if (plan.form != syntax::Form::Exists && plan.query->columns.size() != width) {
        return refuse(Errno::OperandColumns, "Operand should contain {} column(s)", width);
    }
    if (plan.subject.empty()) {
        return std::make_unique<SingleValue>(environment, std::move(plan));
    }
    if (width > 1 && plan.comparison != Comparison::Equal &&
        plan.comparison != Comparison::NotEqual) {
        return refuse(Errno::OperandColumns, "Operand should contain 1 column(s)");
    }
    if (plan.comparison == Comparison::NullSafeEqual) {
        return unsupported("<=> with ANY or ALL");
    }
    Varies varies = plan.varies;
    for (const ExpressionPtr& part : plan.subject) {
        varies = std::max(varies, part->varies());
    }
    auto quantified = std::make_unique<Quantified>(environment, std::move(plan), varies);
    FB_TRY(quantified->settleTypes());
    return quantified;
}

ListedValues* listedValuesOf(Expression& value) {
    auto* quantified = dynamic_cast<Quantified*>(&value);
    return quantified != nullptr && quantified->isList() ? quantified : nullptr;
}

} // namespace fernbench::mysql
