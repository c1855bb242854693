#include "engine/base/text.h"
#include "engine/mysql/system/inner/variable.h"
#include "engine/mysql/values/conversion.h"

#include <algorithm>

namespace fernbench::mysql {
namespace {

using syntax::VariableScope;
using system::Variable;

Result<const Variable*> findVariable(std::string_view name) {
    const std::vector<Variable>& all = system::allVariables();
    const auto found = std::ranges::lower_bound(all, name, {}, &Variable::name);
    if (found == all.end() || found->name != name) {
        return refuse(Errno::UnknownVariable, "Unknown system variable '{}'", excerpt(name));
    }
    return &*found;
}

Type typeOfVariable(const Variable& variable) {
    constexpr std::array types{integerType, unsignedType, realType,
                               Type{.kind = Kind::Text, .ignoresCase = true}};
    return types[static_cast<std::size_t>(variable.shape)];
}

Failure wrongTypeFor(const Variable& variable) {
    return refuse(Errno::BadVariableType, "Incorrect argument type to variable '{}'",
                  variable.name);
}

/// The place of a word among `choices`, or of a number.
Result<std::size_t> choose(const Variable& variable, std::span<const std::string_view> choices,
                           const std::string& word, bool isNumber) {
    for (std::size_t i = 0; i < choices.size(); ++i) {
        if (isNumber ? word == std::to_string(i) : equalIgnoringCase(word, choices[i])) {
            return i;
        }
    }
    return system::badValue(variable.name, word);
}

template <typename Number>
Value withinBounds(const Variable& variable, Number number, const std::string& text,
                   Diagnostics& diagnostics) {
    const Number bounded =
        std::clamp(number, static_cast<Number>(variable.least), static_cast<Number>(variable.most));
    if (bounded != number) {
        diagnostics.warn(
            errorOf(Errno::BadValue, "Truncated incorrect {} value: '{}'", variable.name, text));
    }
    return bounded;
}

/// What a statement gave, as the variable's `set` takes it.
Result<Value> shaped(const Variable& variable, const Typed& given, Diagnostics& diagnostics) {
    const bool isFreeText = variable.shape == Variable::Shape::Text && variable.choices.empty();
    if (isNull(given.value)) {
        return isFreeText ? Result<Value>(Value()) : system::badValue(variable.name, "NULL");
    }
    std::string text;
    appendText(text, given.type, given.value);
    const bool isInteger = given.type.kind == Kind::Integer;
    if (variable.shape == Variable::Shape::Real) {
        const auto real = given.type.isNumber() ? numberIn<double>(text) : std::nullopt;
        return real ? Result<Value>(withinBounds(variable, *real, text, diagnostics))
                    : wrongTypeFor(variable);
    }
    if (!isInteger && (given.type.isNumber() || variable.shape == Variable::Shape::Number)) {
        return wrongTypeFor(variable);
    }
    if (variable.shape == Variable::Shape::Number) {
        return withinBounds(variable, std::get<Int128>(given.value), text, diagnostics);
    }
    if (variable.shape == Variable::Shape::Switch) {
        constexpr std::array<std::string_view, 4> words{"OFF", "ON", "FALSE", "TRUE"};
        const auto offered = std::span(words).first(isInteger ? 2 : 4);
        return Int128{FB_TRY(choose(variable, offered, text, isInteger)) % 2};
    }
    if (!utf8Length(text)) {
        return wrongTypeFor(variable);
    }
    return isFreeText
               ? text
               : std::string(
                     variable.choices[FB_TRY(choose(variable, variable.choices, text, isInteger))]);
}

/// One SET. Nothing outside it changes before `takeEffect`.
class VariableSetter {
public:
    /// `globals` is changed in place.
    VariableSetter(const Asker& asker, Variables& globals)
        : asker_(asker), store_(asker.instance.catalog().database().store()), globals_(globals),
          session_(asker.context.variables), options_(store_.options()),
          lastInsertId_(asker.context.lastInsertId) {}

    Status add(const VariableChange& wish) {
        const Variable& variable = *FB_TRY(findVariable(wish.change->variable.name));
        const bool isGlobal = wish.change->variable.scope == VariableScope::Global;
        FB_TRY(checkScope(variable, isGlobal));
        Diagnostics& diagnostics = asker_.context.diagnostics;
        const Value value = wish.value ? FB_TRY(shaped(variable, *wish.value, diagnostics))
                                       : defaultOf(variable, isGlobal);
        Variables forNext;
        const bool isForNext = wish.change->isForNextTransaction;
        system::VariableDraft draft{isForNext ? forNext : (isGlobal ? globals_ : session_),
                                    options_, lastInsertId_, diagnostics};
        FB_TRY(variable.set(value, draft));
        if (isForNext && variable.shape == Variable::Shape::Switch) {
            isNextReadOnly_ = forNext.isReadOnly;
        } else if (isForNext) {
            nextIsolation_ = forNext.isolation;
        }
        if (variable.reach == Variable::Reach::Global) {
            changesOptions_ = true;
            if (const Status valid = ft::validate(options_); !valid) {
                return refuse(Errno::BadVariableValue, "Variable '{}' can't be set so: {}",
                              variable.name, valid.error().message);
            }
        }
        return {};
    }

    Status takeEffect() {
        Context& context = asker_.context;
        if (nextIsolation_ || isNextReadOnly_) {
            FB_TRY(asker_.transaction.setForNext(nextIsolation_, isNextReadOnly_));
        }
        if (session_.autocommit && !context.variables.autocommit) {
            FB_TRY(asker_.transaction.commit());
        }
        if (changesOptions_) {
            FB_TRY(store_.changeOptions(options_));
        }
        context.variables = std::move(session_);
        context.lastInsertId = lastInsertId_;
        return {};
    }

private:
    static Status checkScope(const Variable& variable, bool isGlobal) {
        if (!variable.set) {
            return refuse(Errno::ReadOnlyVariable, "Variable '{}' is a read only variable",
                          variable.name);
        }
        if (isGlobal && variable.reach == Variable::Reach::Session) {
            return refuse(Errno::SessionVariable,
                          "Variable '{}' is a SESSION variable and can't be used with SET GLOBAL",
                          variable.name);
        }
        if (!isGlobal && variable.reach == Variable::Reach::Global) {
            return refuse(Errno::GlobalVariable,
                          "Variable '{}' is a GLOBAL variable and should be set with SET GLOBAL",
                          variable.name);
        }
        return {};
    }

    /// A session's default is the global value.
    Value defaultOf(const Variable& variable, bool isGlobal) const {
        if (variable.reach == Variable::Reach::Session) {
            return variable.shape == Variable::Shape::Real ? Value(0.0) : Value(Int128{0});
        }
        const Variables builtIn;
        return variable.read({isGlobal ? builtIn : globals_, ft::Options(), asker_});
    }

    const Asker& asker_;
    ft::Store& store_;
    Variables& globals_;
    Variables session_;
    ft::Options options_;
    bool changesOptions_ = false;
    std::uint64_t lastInsertId_;
    std::optional<Isolation> nextIsolation_;
    std::optional<bool> isNextReadOnly_;
};

} // namespace

Result<Typed> readVariable(const syntax::Expr& variable, const Asker& asker) {
    const Variable& found = *FB_TRY(findVariable(variable.name));
    const bool isGlobal = variable.scope == VariableScope::Global;
    if (variable.scope != VariableScope::Unstated &&
        found.reach == (isGlobal ? Variable::Reach::Session : Variable::Reach::Global)) {
        return refuse(Errno::ReadOnlyVariable, "Variable '{}' is a {} variable", found.name,
                      isGlobal ? "SESSION" : "GLOBAL");
    }
    const ft::Options options = asker.instance.catalog().database().store().options();
    return Typed{typeOfVariable(found),
                 isGlobal ? found.read({asker.instance.globals(), options, asker})
                          : found.read({asker.context.variables, options, asker})};
}

Status setVariables(std::span<const VariableChange> changes, const Asker& asker) {
    const auto setAll = [&](Variables& globals) -> Status {
        VariableSetter setter(asker, globals);
        for (const VariableChange& change : changes) {
            FB_TRY(setter.add(change));
        }
        return setter.takeEffect();
    };
    if (std::ranges::any_of(changes, [](const VariableChange& wish) {
            return wish.change->variable.scope == VariableScope::Global;
        })) {
        return asker.instance.changeGlobals(setAll);
    }
    Variables globals = asker.instance.globals();
    return setAll(globals);
}

} // namespace fernbench::mysql
