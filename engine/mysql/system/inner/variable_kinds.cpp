#include "engine/mysql/system/inner/variable_kinds.h"

#include "engine/base/text.h"

namespace fernbench::mysql::system {

std::string shownValue(const Variable& variable, const Value& value) {
    if (isNull(value)) {
        return "";
    }
    switch (variable.shape) {
    case Variable::Shape::Switch:
        return std::get<Int128>(value) != 0 ? "ON" : "OFF";
    case Variable::Shape::Number:
        return std::to_string(static_cast<std::uint64_t>(std::get<Int128>(value)));
    case Variable::Shape::Real:
        return fmt::format("{:.6f}", std::get<double>(value));
    default:
        return std::get<std::string>(value);
    }
}

Failure badValue(std::string_view variable, std::string_view value) {
    return refuse(Errno::BadVariableValue, "Variable '{}' can't be set to the value of '{}'",
                  variable, excerpt(value));
}

std::string keptText(const Variables& variables, std::string_view name, std::string_view usual) {
    const auto found = variables.texts.find(name);
    return found != variables.texts.end() ? found->second : std::string(usual);
}

Variable fact(std::string_view name, const Usual& usual) {
    return {name, usual.shape, Variable::Reach::Global,
            [value = usual.value](const VariableSource&) { return value; }};
}

Variable fixed(std::string_view name, const Usual& usual, Variable::Reach reach) {
    Variable variable = fact(name, usual);
    variable.reach = reach;
    variable.set = [plain = variable, only = shownValue(variable, usual.value)](
                       const Value& value, VariableDraft&) -> Status {
        if (const std::string asked = shownValue(plain, value); !equalIgnoringCase(asked, only)) {
            return unsupported("{} = '{}'; it is always '{}'", plain.name, excerpt(asked), only);
        }
        return {};
    };
    return variable;
}

Variable kept(std::string_view name, const Usual& usual) {
    Variable variable{name, usual.shape};
    variable.set = [plain = variable](const Value& value, VariableDraft& draft) -> Status {
        constexpr std::size_t longestBytes = 4096;
        std::string text = shownValue(plain, value);
        if (text.size() > longestBytes) {
            return badValue(plain.name, text);
        }
        draft.variables.texts[std::string(plain.name)] = std::move(text);
        return {};
    };
    variable.read = [name, shape = usual.shape, first = shownValue(variable, usual.value)](
                        const VariableSource& from) -> Value {
        std::string text = keptText(from.variables, name, first);
        switch (shape) {
        case Variable::Shape::Switch:
            return Int128{text == "ON"};
        case Variable::Shape::Number:
            return Int128{numberIn<std::uint64_t>(text).value_or(0)};
        case Variable::Shape::Real:
            return numberIn<double>(text).value_or(0);
        default:
            return text;
        }
    };
    return variable;
}

Variable switchField(std::string_view name, bool Variables::* field) {
    Variable variable = numberField(name, field, 0, 1);
    variable.shape = Variable::Shape::Switch;
    return variable;
}

Variable timeField(std::string_view name, Duration Variables::* field, Duration unit,
                   std::uint64_t least, std::uint64_t most) {
    return {.name = name,
            .shape = Variable::Shape::Number,
            .read = [=](const VariableSource& from) -> Value {
                return Int128{from.variables.*field / unit};
            },
            .set =
                [=](const Value& value, VariableDraft& draft) {
                    draft.variables.*field =
                        unit * static_cast<std::int64_t>(std::get<Int128>(value));
                    return Status();
                },
            .least = least,
            .most = most};
}

} // namespace fernbench::mysql::system
