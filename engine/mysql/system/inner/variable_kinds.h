// The ways in which a system variable is tied to what it stands for.
#pragma once

#include "engine/mysql/system/inner/variable.h"

namespace fernbench::mysql::system {

/// What a variable holds when nothing else tells.
struct Usual {
    Usual(bool isOn) : shape(Variable::Shape::Switch), value(Int128{isOn}) {}
    Usual(int number) : shape(Variable::Shape::Number), value(Int128{number}) {}
    Usual(std::uint64_t number) : shape(Variable::Shape::Number), value(Int128{number}) {}
    Usual(double number) : shape(Variable::Shape::Real), value(number) {}
    Usual(const char* text) : value(text) {}
    Usual(std::string_view text) : value(std::string(text)) {}

    Variable::Shape shape = Variable::Shape::Text;
    Value value;
};

/// A fact about the server. Setting it is error 1238.
Variable fact(std::string_view name, const Usual& usual);
/// It tells how we behave. Setting it to another value is error 1235.
Variable fixed(std::string_view name, const Usual& usual,
               Variable::Reach reach = Variable::Reach::Both);
/// It tunes what we do not have, or changes no answer. Any value is kept.
Variable kept(std::string_view name, const Usual& usual);

Variable switchField(std::string_view name, bool Variables::* field);
Variable timeField(std::string_view name, Duration Variables::* field, Duration unit,
                   std::uint64_t least, std::uint64_t most);

template <typename Number>
Variable numberField(std::string_view name, Number Variables::* field, std::uint64_t least,
                     std::uint64_t most) {
    return {
        .name = name,
        .shape = Variable::Shape::Number,
        .read = [=](const VariableSource& from) -> Value { return Int128{from.variables.*field}; },
        .set =
            [=](const Value& value, VariableDraft& draft) {
                draft.variables.*field = static_cast<Number>(std::get<Int128>(value));
                return Status();
            },
        .least = least,
        .most = most};
}

} // namespace fernbench::mysql::system
