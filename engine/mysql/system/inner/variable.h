// A system variable: how it is read, and what setting it does.
#pragma once

#include "engine/mysql/system/system.h"

namespace fernbench::mysql::system {

constexpr std::string_view engineName = "Fernbench";
constexpr std::string_view serverCharacterSet = "utf8mb4";
constexpr std::string_view serverCollation = "utf8mb4_nopad_bin";

/// Where a variable's value is found: among a session's, the global ones or the defaults.
struct VariableSource {
    const Variables& variables;
    const ft::Options& options;
    const Asker& asker;
};

/// Copies that a SET works on, so that one that fails changes nothing.
struct VariableDraft {
    Variables& variables;
    ft::Options& options;
    std::uint64_t& lastInsertId;
    Diagnostics& diagnostics;
};

struct Variable {
    /// A Switch is 0 or 1, a Number is unsigned, and a Text may be null.
    enum class Shape : std::uint8_t { Switch, Number, Real, Text };
    enum class Reach : std::uint8_t { Both, Session, Global };

    std::string_view name;
    Shape shape = Shape::Text;
    Reach reach = Reach::Both;
    std::function<Value(const VariableSource&)> read;
    /// It gets a value of the shape, within the bounds or among the choices. Empty if read-only.
    std::function<Status(const Value&, VariableDraft&)> set;
    std::uint64_t least = 0;
    std::uint64_t most = UINT64_MAX;
    /// If a Text has any, it is one of them. SET takes it in any case, or by its place.
    std::vector<std::string_view> choices;
};

/// All of them, sorted by name.
const std::vector<Variable>& allVariables();
/// Those that are the engine's options.
std::vector<Variable> engineVariables();

/// As SHOW VARIABLES spells it.
std::string shownValue(const Variable& variable, const Value& value);
/// Error 1231.
Failure badValue(std::string_view variable, std::string_view value);

/// The text that was set under this name, or else `usual`.
std::string keptText(const Variables& variables, std::string_view name, std::string_view usual);

} // namespace fernbench::mysql::system
