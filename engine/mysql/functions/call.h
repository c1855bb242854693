// A row of the tables of functions, and the call that its code works on.
#pragma once

#include "engine/mysql/expression/expression.h"
#include "engine/mysql/functions/time_unit.h"
#include "engine/mysql/values/calendar.h"
#include "engine/mysql/values/conversion.h"

#include <any>

namespace fernbench::mysql::functions {

struct Call;

/// Gives the result of a call for the current row.
using Compute = const Value& (*)(Call& call);
/// Runs once, when the arguments are bound. It may change them, the type and the `compute`.
using Prepare = Status (*)(Call& call);

struct Function {
    /// In lower case, with a space between its spellings.
    std::string_view names;
    /// A letter for each, which says what the argument is converted to:
    ///   s  a string. All are texts or all are binary, and so is a result of `textType`.
    ///   b  a string that has no bearing on the others
    ///   i  an Integer            r  a Real            n  a number of any kind
    ///   d  a Date or a DateTime  t  a Time            a  anything, as it is
    ///   c  a count of seconds, as any number
    ///   u  a unit, which goes to `Call::unit` and is no argument
    ///   v  the amount of an interval, as it is. Its unit goes there too.
    /// A null argument makes the result null. But one with a capital letter is left to `compute`,
    /// which calls `evaluate` if it needs it. Those after a `|` may be left out, and a last `*`
    /// repeats the one before it.
    std::string_view parameters;
    Type type;
    Compute compute = nullptr;
    Prepare prepare = nullptr;
    /// At least this, and at least as its arguments do.
    Varies varies = Varies::Never;
};

using Functions = std::span<const Function>;

struct Argument {
    ExpressionPtr expression;
    bool isLazy = false;
    /// A string that is no literal, nor made of literals alone. It decides between text and bytes.
    bool isFirm = false;
    bool isParameter = false;
    /// The decimals of a second that it has as a date or a time. Set by `convertWithDecimals`.
    unsigned decimals = 0;
    std::optional<unsigned> textDecimals; ///< Those of the call that gives it, if one does.
    const Value* value = nullptr;         ///< For the current row.
};

struct Call {
    Context& context;
    std::string name;
    std::string source; ///< The start of its text, for messages.
    std::vector<Argument> arguments;
    TimeUnit unit;
    bool isBinary = false; ///< Whether the arguments with the letter `s` are.
    Type type;
    /// Set if it gives a date as a text, always with so many decimals of a second.
    std::optional<unsigned> textDecimals;
    Varies varies = Varies::Never;
    Compute compute = nullptr;
    /// What the function keeps from row to row.
    std::any state;
    Value result;

    std::size_t size() const { return arguments.size(); }
    const Type& typeAt(std::size_t at) const { return arguments[at].expression->type(); }

    // For `prepare`.
    void convertArgument(std::size_t at, const Type& to);
    /// As a parameter's letter does.
    void convertArgument(std::size_t at, char letter);
    /// For the letters `c`, `d` and `t`, where the result's type depends on the argument's
    /// decimals.
    void convertWithDecimals(std::size_t at, char letter);
    /// Says whether these arguments are texts or binary strings together. Converts them if texts.
    Result<Type> settleStrings(std::span<const std::size_t> places);
    /// Null unless the argument never varies, or is a parameter.
    const Value* constantAt(std::size_t at);

    /// For a lazy argument. False if it is null.
    bool evaluate(std::size_t at) {
        arguments[at].value = &arguments[at].expression->evaluate();
        return !isNull(value(at));
    }

    // An argument's value in the current row.
    const Value& value(std::size_t at) const { return *arguments[at].value; }
    Int128 exact(std::size_t at) const { return std::get<Int128>(value(at)); }
    /// One above the signed range counts as its end.
    std::int64_t integer(std::size_t at) const {
        return static_cast<std::int64_t>(std::min<Int128>(exact(at), INT64_MAX));
    }
    double real(std::size_t at) const { return std::get<double>(value(at)); }
    std::string_view string(std::size_t at) const { return std::get<std::string>(value(at)); }
    Moment moment(std::size_t at) const { return momentOf(typeAt(at), value(at)); }

    // Ways for `compute` to end.
    const Value& giveExact(Int128 number) { return result = number; }
    /// One that is not finite is error 1690.
    const Value& giveReal(double number);
    const Value& giveString(std::string_view text);
    /// These three give null. A complaint is an error in a strict statement.
    const Value& warn(Error error);
    const Value& complain(Error error);
    const Value& fail(Failure failure);
    /// Error 1690, for the type of the result.
    const Value& overflow();

    /// Makes `result` an empty string, which keeps its memory from row to row.
    std::string& newString() { return emptyTextIn(result); }
    /// Whether a result may have so many bytes. If not, this complains.
    bool fits(Int128 bytes);

    template <typename State>
    State& kept() {
        return state.has_value() ? *std::any_cast<State>(&state) : state.emplace<State>();
    }
};

/// A Real that is written with so many decimals.
Type fixedRealType(unsigned decimals);

} // namespace fernbench::mysql::functions
