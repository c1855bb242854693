#include "engine/mysql/expression/subject.h"

#include "engine/mysql/expression/comparison.h"
#include "engine/mysql/expression/logic.h"
#include "engine/mysql/expression/value_list.h"

#include <algorithm>
#include <array>
#include <tuple>

namespace fernbench::mysql {
namespace {

using syntax::Comparison;

/// A value that is computed once, and then read through any number of references.
class Subject {
public:
    explicit Subject(ExpressionPtr expression) : held_(std::make_unique<Held>()) {
        held_->expression = std::move(expression);
    }

    const Expression& expression() const { return *held_->expression; }
    ExpressionPtr reference() const { return std::make_unique<Reference>(*held_); }

    /// Computes the subject, and then `body`, which holds all the references.
    ExpressionPtr before(ExpressionPtr body) && {
        return std::make_unique<Before>(std::move(held_), std::move(body));
    }
    /// Once no reference is left.
    ExpressionPtr release() && { return std::move(held_->expression); }

private:
    struct Held {
        ExpressionPtr expression;
        const Value* value = nullptr;
    };

    class Reference final : public Expression {
    public:
        explicit Reference(const Held& held)
            : Expression(held.expression->type(), held.expression->varies()), held_(held) {}

        const Value& evaluate() override { return *held_.value; }

    private:
        const Held& held_;
    };

    class Before final : public Expression {
    public:
        Before(std::unique_ptr<Held> held, ExpressionPtr body)
            : Expression(body->type(), std::max(held->expression->varies(), body->varies())),
              held_(std::move(held)), body_(std::move(body)) {}

        const Value& evaluate() override {
            held_->value = &held_->expression->evaluate();
            return body_->evaluate();
        }

    private:
        std::unique_ptr<Held> held_;
        ExpressionPtr body_;
    };

    std::unique_ptr<Held> held_;
};

/// The subject beside another value, as the type that they are compared as.
struct Pairing {
    Type type;
    ExpressionPtr subject;
    ExpressionPtr other;
    bool keepsSubject = false;

    static Result<Pairing> of(const Subject& subject, Comparison comparison, ExpressionPtr other,
                              Context& context) {
        ExpressionPtr reference = subject.reference();
        const Expression* plain = reference.get();
        Type type = FB_TRY(makeComparableInList(reference, other, context, comparison));
        type.length = 0;
        const bool isKept = reference.get() == plain;
        return Pairing{type, std::move(reference), std::move(other), isKept};
    }

    bool isOfPlainUnits() const {
        return keepsSubject && type.kind != Kind::Real && !type.isString();
    }
    ExpressionPtr comparedBy(Comparison comparison) && {
        return compared(comparison, type, std::move(subject), std::move(other));
    }
};

class UnitsBetweenNode final : public Expression {
public:
    UnitsBetweenNode(ExpressionPtr subject, ExpressionPtr least, ExpressionPtr most)
        : Expression(truthType, std::max({subject->varies(), least->varies(), most->varies()})),
          subject_(std::move(subject)), least_(std::move(least)), most_(std::move(most)) {}

    const Value& evaluate() override {
        const auto* units = std::get_if<Int128>(&subject_->evaluate());
        if (units == nullptr) {
            return nullValue;
        }
        const auto* least = std::get_if<Int128>(&least_->evaluate());
        const auto* most = std::get_if<Int128>(&most_->evaluate());
        if ((least != nullptr && *units < *least) || (most != nullptr && *units > *most)) {
            return falseValue;
        }
        return least != nullptr && most != nullptr ? trueValue : nullValue;
    }

private:
    ExpressionPtr subject_;
    ExpressionPtr least_;
    ExpressionPtr most_;
};

/// BETWEEN compares all three as one type. This converts those that its two pairs would not.
Status unifyForBetween(ExpressionPtr& subject, ExpressionPtr& least, ExpressionPtr& most,
                       Context& context) {
    const std::array all{&subject, &least, &most};
    const auto find = [&all](auto isWanted) -> const Type* {
        const auto found = std::ranges::find_if(
            all, [&](const ExpressionPtr* each) { return isWanted((*each)->type()); });
        return found == all.end() ? nullptr : &(**found)->type();
    };
    const Type* temporal = find([](const Type& type) { return type.isTemporal(); });
    const Type* date =
        find([](const Type& type) { return type.isTemporal() && type.kind != Kind::Time; });
    const bool hasNumber = find([](const Type& type) { return type.isNumber(); }) != nullptr;
    const bool hasInexact =
        find([](const Type& type) {
            return !type.isExact() && !type.isHexadecimal && type.kind != Kind::Null;
        }) != nullptr;
    const bool isColumnInRange = subject->type().kind == Kind::Integer &&
                                 subject->type().column != nullptr &&
                                 std::max(least->varies(), most->varies()) < Varies::EachRow;
    Type type;
    if (temporal != nullptr && !subject->type().isTemporal()) {
        type = FB_TRY(comparedAs(date != nullptr ? *date : *temporal, textType));
    } else if (temporal == nullptr && hasNumber && !isColumnInRange) {
        type = hasInexact ? realType : (subject->type().isHexadecimal ? unsignedType : Type());
    }
    for (ExpressionPtr* each : all) {
        if (type.kind != Kind::Null && (type.kind != Kind::Integer || each == &subject)) {
            *each = converted(std::move(*each), type, context);
        }
    }
    return {};
}

/// Gathers the rows of an IN's list that are compared as the same types.
class InBuilder {
public:
    InBuilder(Expressions subject, Context& context)
        : context_(context), firstTypes_(subject.size()) {
        for (ExpressionPtr& part : subject) {
            subjects_.emplace_back(std::move(part));
        }
    }

    Status add(std::span<ExpressionPtr> row) {
        const bool variesByRow = mostVarying(row) >= Varies::EachRow;
        std::vector<Pairing> pairings;
        for (std::size_t i = 0; i < row.size(); ++i) {
            if (row.size() > 1) {
                FB_TRY(checkAlike(i, row[i]->type()));
            }
            pairings.push_back(
                FB_TRY(Pairing::of(subjects_[i], Comparison::Equal, std::move(row[i]), context_)));
        }

        if (variesByRow) {
            Expressions equalities;
            for (Pairing& pairing : pairings) {
                equalities.push_back(std::move(pairing).comparedBy(Comparison::Equal));
            }
            tests_.push_back(allOf(std::move(equalities)));
            return {};
        }
        ValueList& list = listFor(pairings);
        for (Pairing& pairing : pairings) {
            list.values.push_back(std::move(pairing.other));
        }
        return {};
    }

    ExpressionPtr finish() {
        for (ValueList& list : lists_) {
            tests_.push_back(isAmong(std::move(list), context_));
        }
        ExpressionPtr test = anyOf(std::move(tests_));
        for (Subject& subject : subjects_) {
            test = std::move(subject).before(std::move(test));
        }
        return test;
    }

private:
    /// The server compares each column of a list of rows as one type.
    Status checkAlike(std::size_t column, const Type& type) {
        Type& first = firstTypes_[column];
        if (first.kind == Kind::Null) {
            first = type;
        }
        const auto family = [](const Type& each) {
            return std::tuple(each.isNumber(), each.isTemporal(), each.isHexadecimal);
        };
        if (type.kind != Kind::Null && family(type) != family(first)) {
            return unsupported("a list of rows with numbers, dates and texts in one column");
        }
        return {};
    }

    ValueList& listFor(std::vector<Pairing>& pairings) {
        const auto found = std::ranges::find_if(lists_, [&](const ValueList& list) {
            return std::ranges::equal(list.types, pairings, {}, {}, &Pairing::type);
        });
        if (found != lists_.end()) {
            return *found;
        }
        ValueList& list = lists_.emplace_back();
        for (Pairing& pairing : pairings) {
            list.types.push_back(pairing.type);
            list.subject.push_back(std::move(pairing.subject));
        }
        return list;
    }

    Context& context_;
    std::vector<Type> firstTypes_;
    std::vector<Subject> subjects_;
    std::vector<ValueList> lists_;
    Expressions tests_;
};

} // namespace

Result<ExpressionPtr> bindBetween(ExpressionPtr subject, ExpressionPtr least, ExpressionPtr most,
                                  Context& context) {
    FB_TRY(unifyForBetween(subject, least, most, context));
    Subject held(std::move(subject));
    Pairing from = FB_TRY(Pairing::of(held, Comparison::GreaterOrEqual, std::move(least), context));
    Pairing to = FB_TRY(Pairing::of(held, Comparison::LessOrEqual, std::move(most), context));
    if (from.isOfPlainUnits() && to.isOfPlainUnits()) {
        return std::make_unique<UnitsBetweenNode>(std::move(held).release(), std::move(from.other),
                                                  std::move(to.other));
    }
    Expressions both;
    both.push_back(std::move(from).comparedBy(Comparison::GreaterOrEqual));
    both.push_back(std::move(to).comparedBy(Comparison::LessOrEqual));
    return std::move(held).before(allOf(std::move(both)));
}

Result<ExpressionPtr> bindIn(Expressions subject, Expressions list, Context& context) {
    const std::size_t width = subject.size();
    if (list.size() == width) {
        return bindRowComparison(Comparison::Equal, std::move(subject), std::move(list), context);
    }
    InBuilder builder(std::move(subject), context);
    for (std::size_t at = 0; at < list.size(); at += width) {
        FB_TRY(builder.add(std::span(list).subspan(at, width)));
    }
    return builder.finish();
}

Result<ExpressionPtr> bindCaseOf(ExpressionPtr subject, Expressions values, Expressions results,
                                 Context& context) {
    Subject held(std::move(subject));
    for (ExpressionPtr& value : values) {
        value = FB_TRY(Pairing::of(held, Comparison::Equal, std::move(value), context))
                    .comparedBy(Comparison::Equal);
    }
    return std::move(held).before(
        FB_TRY(firstChosen(std::move(values), std::move(results), context)));
}

} // namespace fernbench::mysql
