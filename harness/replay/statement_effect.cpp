#include "harness/replay/statement_effect.h"

#include "harness/replay/leading_words.h"

namespace fernbench::replay {
namespace {

Effect effectOfEnding(LeadingWords& in) {
    in.accept({"work"});
    if (in.accept({"to"})) {
        return Effect::Savepoint;
    }
    return in.accept({"and"}) && in.accept({"chain"}) ? Effect::Begin : Effect::End;
}

Effect effectOfSetting(LeadingWords& in) {
    Effect effect = Effect::Setting;
    for (int atSigns = 0; !in.isAtEnd();) {
        // With one `@` it is a user's variable.
        const bool isAutocommit = in.word() == "autocommit" && atSigns != 1;
        atSigns = in.written() == "@" ? atSigns + 1 : 0;
        in.advance();
        if (isAutocommit && (in.written() == "=" || in.written() == ":")) {
            while (in.written() == "=" || in.written() == ":") {
                in.advance();
            }
            const std::string value = lowered(in.written());
            const bool isOff =
                value == "0" || value == "off" || value == "false" || value == "'off'";
            effect = isOff ? Effect::AutocommitOff : Effect::AutocommitOn;
        }
    }
    return effect;
}

/// It may end in a change, where MySQL lets one follow WITH.
Effect effectOfWith(LeadingWords& in) {
    for (int depth = 0; !in.isAtEnd(); in.advance()) {
        depth += (in.written() == "(" ? 1 : 0) - (in.written() == ")" ? 1 : 0);
        if (depth == 0 && in.isAmong({"select", "update", "delete"})) {
            return in.word() == "select" ? Effect::Read : Effect::Write;
        }
    }
    return Effect::Read;
}

bool hasWord(std::string_view text, LeadingWords::Words words) {
    LeadingWords in(text);
    while (!in.isAtEnd() && !in.isAmong(words)) {
        in.advance();
    }
    return !in.isAtEnd();
}

/// A table's name may stand before a bracket too, though not before an empty one.
bool hasCall(std::string_view fingerprint, LeadingWords::Words functions,
             bool takesNothing = false) {
    for (LeadingWords in(fingerprint); !in.isAtEnd();) {
        if (!in.accept(functions)) {
            in.advance();
        } else if (in.written() == "(") {
            in.advance();
            if (!takesNothing || in.written() == ")") {
                return true;
            }
        }
    }
    return false;
}

} // namespace

Effect effectOf(std::string_view statement) {
    LeadingWords in(statement);
    if (in.written() == "(" || in.isAmong({"select", "values", "table", "do"})) {
        return Effect::Read;
    }
    if (in.isAmong({"insert", "update", "delete", "replace"})) {
        return Effect::Write;
    }
    if (in.isAmong({"begin", "start"})) {
        return Effect::Begin;
    }
    if (in.accept({"commit", "rollback"})) {
        return effectOfEnding(in);
    }
    if (in.accept({"set"})) {
        return effectOfSetting(in);
    }
    if (in.accept({"with"})) {
        return effectOfWith(in);
    }
    if (in.isAmong({"savepoint", "release"})) {
        return Effect::Savepoint;
    }
    if (in.isAmong({"lock", "unlock"})) {
        return in.word() == "lock" ? Effect::Lock : Effect::Unlock;
    }
    if (in.isAmong({"show", "explain", "describe", "desc"})) {
        return Effect::Inquiry;
    }
    // A temporary table comes and goes within a transaction.
    return in.accept({"create", "drop"}) && in.word() == "temporary" ? Effect::Write
                                                                     : Effect::Definition;
}

void TransactionState::follow(Effect effect) {
    switch (effect) {
    case Effect::Read:
    case Effect::Write:
        isOpen_ = isOpen_ || !autocommit_;
        break;
    case Effect::Definition:
    case Effect::End:
        isOpen_ = false;
        break;
    case Effect::Begin:
    case Effect::Lock:
        isOpen_ = effect == Effect::Begin;
        locksTables_ = effect == Effect::Lock;
        break;
    case Effect::Unlock:
        isOpen_ = isOpen_ && !locksTables_;
        locksTables_ = false;
        break;
    case Effect::AutocommitOn:
        isOpen_ = isOpen_ && autocommit_;
        autocommit_ = true;
        break;
    case Effect::AutocommitOff:
        autocommit_ = false;
        break;
    case Effect::Savepoint:
    case Effect::Setting:
    case Effect::Inquiry:
        break;
    }
}

bool readsClock(std::string_view fingerprint) {
    return hasCall(fingerprint, {"now", "curdate", "curtime", "unix_timestamp"}) ||
           hasWord(fingerprint, {"current_timestamp", "current_date", "current_time", "localtime",
                                 "localtimestamp", "utc_timestamp", "utc_date", "utc_time"});
}

bool maySkipNumbers(std::string_view statement) {
    return LeadingWords(statement).isAmong({"insert", "replace"}) &&
           hasWord(statement, {"replace", "ignore", "duplicate", "select"});
}

std::string_view whyAnswersMayDiffer(std::string_view fingerprint) {
    if (hasCall(fingerprint, {"rand", "uuid", "uuid_short", "random_bytes", "sysdate"})) {
        return "it uses chance or the real clock";
    }
    if (effectOf(fingerprint) == Effect::Inquiry ||
        (fingerprint.find("@@") != std::string_view::npos && !fingerprint.starts_with("set ")) ||
        LeadingWords(fingerprint).isAmong({"analyze", "check", "checksum", "optimize", "repair"}) ||
        hasWord(fingerprint, {"information_schema", "current_user"}) ||
        hasCall(fingerprint,
                {"version", "connection_id", "database", "schema", "user", "session_user",
                 "system_user"},
                true)) {
        return "it asks about the server";
    }
    if (hasWord(fingerprint, {"limit", "group_concat"}) && !hasWord(fingerprint, {"order"})) {
        return "it takes rows in no stated order";
    }
    return {};
}

} // namespace fernbench::replay
