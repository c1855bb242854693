// Dumps save sql_mode and the client's character set in user variables, and later restore them.
// Such a variable is held to the same values as its setting, so restoring it is harmless.
#include "harness/import/query_log/guard/known_words.h"
#include "harness/import/query_log/guard/passes.h"

namespace fernbench::workload::guard {
namespace {

bool isNamedAny(std::string_view name, std::initializer_list<std::string_view> names) {
    return SqlToken{TokenKind::Word, name}.isAny(names);
}

bool keepsMode(std::string_view userVariable) {
    return isNamedAny(userVariable, {"old_sql_mode", "saved_sql_mode"});
}

bool keepsCharacterSet(std::string_view userVariable) {
    return isNamedAny(userVariable, {"old_character_set_client", "saved_cs_client"});
}

/// The name in `@@name` or `@@session.name`. Another scope stays in front of it.
std::string_view sessionVariableIn(std::string_view variable) {
    for (const std::string_view scope : {"@@session.", "@@local.", "@@"}) {
        if (equalIgnoringCase(variable.substr(0, scope.size()), scope)) {
            return variable.substr(scope.size());
        }
    }
    return {};
}

bool readsSetting(const SqlToken& token, std::string_view setting,
                  bool (*keeps)(std::string_view)) {
    return token.kind == TokenKind::Variable &&
           (equalIgnoringCase(sessionVariableIn(token.text), setting) ||
            keeps(token.text.substr(1)));
}

bool namesHarmlessModes(std::string_view list) {
    return std::ranges::all_of(split(list, ','), [](const std::string& mode) {
        return mode.empty() || isHarmlessMode(mode);
    });
}

/// Joining and replacing whole harmless names cannot spell a harmful one.
LeftOut checkMode(Reading& reading) {
    for (int depth = 0; !reading.atEnd() && !(depth == 0 && reading.at(","));) {
        const SqlToken token = reading.take();
        depth += token.is("(") ? 1 : (token.is(")") ? -1 : 0);
        const bool isCall = token.isAny({"concat", "concat_ws", "replace"}) && reading.at("(");
        const bool isList = (token.kind == TokenKind::String || token.kind == TokenKind::Word) &&
                            !reading.at("(") && namesHarmlessModes(token.inner());
        if (depth < 0 ||
            !(isCall || isList || token.isAny({"(", ")", ",", "select"}) ||
              (token.is("0") && depth == 0) || readsSetting(token, "sql_mode", keepsMode))) {
            return LeftOut::TextRules;
        }
    }
    return LeftOut::No;
}

LeftOut checkCharacterSet(Reading& reading) {
    const SqlToken value = reading.take();
    if (reading.accept("collate")) {
        reading.advance();
    }
    const bool isHarmless = isHarmlessCharacterSet(value.inner()) ||
                            readsSetting(value, "character_set_client", keepsCharacterSet);
    return isHarmless && (reading.atEnd() || reading.at(",")) ? LeftOut::No : LeftOut::TextRules;
}

/// A short one would end the session while the replay waits for its next statement.
LeftOut checkIdleTimeout(Reading& reading) {
    constexpr std::uint64_t usualSeconds = 28800;
    const std::uint64_t seconds = numberIn<std::uint64_t>(reading.take().text).value_or(0);
    return seconds >= usualSeconds ? LeftOut::No : LeftOut::Setting;
}

bool acceptAssignment(Reading& reading) {
    reading.accept(":");
    return reading.accept("=");
}

LeftOut checkUserVariable(Reading& reading) {
    const std::optional<std::string_view> name = takeUserVariable(reading);
    if (!name || !acceptAssignment(reading)) {
        return LeftOut::Unclear;
    }
    if (keepsMode(*name)) {
        return checkMode(reading);
    }
    return keepsCharacterSet(*name) ? checkCharacterSet(reading) : checkValue(reading);
}

LeftOut reasonAgainstSetting(std::string_view given) {
    const std::string name = lowered(given);
    const auto has = [&](std::string_view part) { return name.find(part) != std::string::npos; };
    if (has("gtid") || has("binlog") || has("log_bin") || has("wsrep") || has("pseudo_")) {
        return LeftOut::Replication;
    }
    if (name.starts_with("global") || name.starts_with("persist")) {
        return LeftOut::Server;
    }
    return isNamedAny(name, {"password", "role", "default"}) ? LeftOut::Accounts : LeftOut::Setting;
}

LeftOut checkAssignment(Reading& reading) {
    if (reading.token().kind == TokenKind::Variable && !reading.token().text.starts_with("@@")) {
        return checkUserVariable(reading);
    }
    if (reading.acceptAny({"names", "charset"}) ||
        (reading.acceptAny({"character", "char"}) && reading.accept("set"))) {
        return checkCharacterSet(reading);
    }
    reading.acceptAny({"session", "local"});
    if (reading.accept("transaction")) {
        reading.skipAny({"isolation", "level", "read", "committed", "uncommitted", "repeatable",
                         "serializable", "only", "write", ","});
        return reading.atEnd() ? LeftOut::No : LeftOut::Unclear;
    }
    const SqlToken target = reading.take();
    const std::string_view name =
        target.kind == TokenKind::Variable ? sessionVariableIn(target.text) : target.inner();
    if (!acceptAssignment(reading)) {
        return reasonAgainstSetting(name);
    }
    if (equalIgnoringCase(name, "sql_mode")) {
        return checkMode(reading);
    }
    if (equalIgnoringCase(name, "character_set_client")) {
        return checkCharacterSet(reading);
    }
    if (isNamedAny(name, {"wait_timeout", "interactive_timeout"})) {
        return checkIdleTimeout(reading);
    }
    return isHarmlessSetting(name) ? checkValue(reading) : reasonAgainstSetting(name);
}

} // namespace

LeftOut checkSettings(Reading& reading) {
    do {
        FB_GUARD(checkAssignment(reading));
    } while (reading.accept(","));
    return reading.atEnd() ? LeftOut::No : LeftOut::Unclear;
}

bool keepsTextRules(std::string_view userVariable) {
    return keepsMode(userVariable) || keepsCharacterSet(userVariable);
}

// Servers compare these names without accents, escapes or spaces at the end.
std::optional<std::string_view> takeUserVariable(Cursor& cursor) {
    std::string_view name = cursor.take().text.substr(1);
    if (name.empty() && cursor.token().isQuoted()) {
        name = cursor.take().inner();
    }
    const auto isPlain = [](char c) { return (isWordCharacter(c) && (c & 0x80) == 0) || c == '.'; };
    return !name.empty() && std::ranges::all_of(name, isPlain) ? std::optional(name) : std::nullopt;
}

} // namespace fernbench::workload::guard
