#include "engine/mysql/system/inner/sql_modes.h"

#include "engine/base/text.h"

#include <algorithm>
#include <bitset>

namespace fernbench::mysql::system {
namespace {

struct ModeFlag {
    std::string_view name;
    /// Null if statements mean the same with it and without it.
    bool SqlMode::* field = nullptr;
    std::string_view implies;
};

/// In the order in which `@@sql_mode` lists them.
constexpr auto modeFlags = std::to_array<ModeFlag>({
    {"PIPES_AS_CONCAT", &SqlMode::pipesAsConcat},
    {"ANSI_QUOTES", &SqlMode::ansiQuotes},
    {"IGNORE_SPACE"},
    {"IGNORE_BAD_TABLE_OPTIONS"},
    {"ONLY_FULL_GROUP_BY", &SqlMode::onlyFullGroupBy},
    {"NO_UNSIGNED_SUBTRACTION", &SqlMode::noUnsignedSubtraction},
    {"NO_DIR_IN_CREATE"},
    {"NO_AUTO_VALUE_ON_ZERO", &SqlMode::noAutoValueOnZero},
    {"NO_BACKSLASH_ESCAPES", &SqlMode::noBackslashEscapes},
    {"STRICT_TRANS_TABLES", &SqlMode::isStrict},
    {"STRICT_ALL_TABLES", &SqlMode::isStrict},
    {"NO_ZERO_IN_DATE"},
    {"NO_ZERO_DATE"},
    {"ERROR_FOR_DIVISION_BY_ZERO", &SqlMode::errorForDivisionByZero},
    {"TRADITIONAL", nullptr,
     "STRICT_TRANS_TABLES,STRICT_ALL_TABLES,NO_ZERO_IN_DATE,NO_ZERO_DATE,"
     "ERROR_FOR_DIVISION_BY_ZERO,NO_ENGINE_SUBSTITUTION"},
    {"NO_AUTO_CREATE_USER"},
    {"NO_ENGINE_SUBSTITUTION"},
    {"TIME_TRUNCATE_FRACTIONAL"},
});

constexpr auto refusedModeFlags = std::to_array<std::string_view>(
    {"ALLOW_INVALID_DATES", "ANSI", "DB2", "EMPTY_STRING_IS_NULL", "HIGH_NOT_PRECEDENCE", "MAXDB",
     "MSSQL", "MYSQL323", "MYSQL40", "NO_FIELD_OPTIONS", "NO_KEY_OPTIONS", "NO_TABLE_OPTIONS",
     "ORACLE", "PAD_CHAR_TO_FULL_LENGTH", "POSTGRESQL", "REAL_AS_FLOAT", "SIMULTANEOUS_ASSIGNMENT",
     "TIME_ROUND_FRACTIONAL"});

using ModeFlags = std::bitset<modeFlags.size()>;

Status addModeFlags(std::string_view list, ModeFlags& flags) {
    while (!list.empty()) {
        const std::string_view word = list.substr(0, list.find(','));
        list.remove_prefix(std::min(word.size() + 1, list.size()));
        const auto isWord = [&](std::string_view name) { return equalIgnoringCase(name, word); };
        if (const auto* flag = std::ranges::find_if(modeFlags, isWord, &ModeFlag::name);
            flag != modeFlags.end()) {
            flags.set(static_cast<std::size_t>(flag - modeFlags.begin()));
            FB_TRY(addModeFlags(flag->implies, flags));
        } else if (std::ranges::any_of(refusedModeFlags, isWord)) {
            return unsupported("the SQL mode {}", word);
        } else if (!word.empty() && word != "0") {
            return badValue("sql_mode", word);
        }
    }
    return {};
}

Status setSqlMode(const Value& value, VariableDraft& draft) {
    if (isNull(value)) {
        return badValue("sql_mode", "NULL");
    }
    ModeFlags flags;
    FB_TRY(addModeFlags(std::get<std::string>(value), flags));
    SqlMode mode{.isStrict = false, .errorForDivisionByZero = false};
    std::vector<std::string> names;
    for (std::size_t i = 0; i < modeFlags.size(); ++i) {
        if (flags[i]) {
            names.emplace_back(modeFlags[i].name);
        }
        if (flags[i] && modeFlags[i].field != nullptr) {
            mode.*modeFlags[i].field = true;
        }
    }
    draft.variables.mode = mode;
    draft.variables.texts["sql_mode"] = join(names, ",");
    return {};
}

} // namespace

Variable sqlModeVariable() {
    return {.name = "sql_mode",
            .read = [](const VariableSource& from) -> Value {
                return keptText(from.variables, "sql_mode",
                                "STRICT_TRANS_TABLES,ERROR_FOR_DIVISION_BY_ZERO");
            },
            .set = setSqlMode};
}

} // namespace fernbench::mysql::system
