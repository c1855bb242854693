// Functions that measure, cut and join strings.
#include "engine/mysql/functions/characters.h"
#include "engine/mysql/functions/function_tables.h"

#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include <array>

namespace fernbench::mysql::functions {
namespace {

const Value& concatenated(Call& call) {
    std::string& out = call.newString();
    for (std::size_t at = 0; at < call.size(); ++at) {
        if (!call.evaluate(at) || !call.fits(out.size() + call.string(at).size())) {
            return nullValue;
        }
        out.append(call.string(at));
    }
    return call.result;
}

/// Joins those arguments after the first that are wanted and not null.
template <typename Wanted>
const Value& joinArguments(Call& call, std::string_view separator, Wanted isWanted) {
    std::string& out = call.newString();
    std::string_view before;
    for (std::size_t at = 1; at < call.size(); ++at) {
        if (isWanted(at) && call.evaluate(at)) {
            if (!call.fits(out.size() + before.size() + call.string(at).size())) {
                return nullValue;
            }
            out.append(before).append(call.string(at));
            before = separator;
        }
    }
    return call.result;
}

const Value& joinedWithSeparator(Call& call) {
    return joinArguments(call, call.string(0), [](std::size_t) { return true; });
}

const Value& joinedByBits(Call& call) {
    const auto bits = static_cast<std::uint64_t>(call.exact(0));
    return joinArguments(
        call, ",", [bits](std::size_t at) { return at <= 64 && (bits >> (at - 1) & 1) != 0; });
}

/// The collation knows the cases of Unicode 3.0.
bool hasKnownCase(UChar32 character) {
    std::array<std::uint8_t, U_MAX_VERSION_LENGTH> age{};
    u_charAge(character, age.data());
    return std::pair<int, int>(age[0], age[1]) <= std::pair(3, 0);
}

UChar32 upperCaseOf(UChar32 character) {
    constexpr UChar32 lunateSigma = 0x3F2; // Its capital was then that of the usual sigma.
    return u_toupper(character == lunateSigma ? U'σ' : character);
}

template <UChar32 (*Map)(UChar32)>
const Value& inOtherCase(Call& call) {
    if (call.type.kind == Kind::Binary) {
        return call.value(0);
    }
    const std::string_view text = call.string(0);
    std::string& out = call.newString();
    for (std::size_t at = 0; at < text.size();) {
        UChar32 character = 0;
        U8_NEXT_OR_FFFD(text, at, text.size(), character); // NOLINT(bugprone-inc-dec-in-conditions)
        const UChar32 mapped = Map(character);
        if (character < 0x80) {
            out.push_back(static_cast<char>(mapped));
            continue;
        }
        const bool isMapped =
            mapped != character && hasKnownCase(character) && hasKnownCase(mapped);
        std::array<char, U8_MAX_LENGTH> bytes{};
        std::size_t size = 0;
        U8_APPEND_UNSAFE(bytes, size, isMapped ? mapped : character);
        out.append(bytes.data(), size);
    }
    return call.result;
}

const Value& leftPart(Call& call) {
    return call.giveString(Characters(call, 0).first(call.integer(1)).bytes());
}

const Value& rightPart(Call& call) {
    const Characters text(call, 0);
    return call.giveString(
        text.after(text.count() - std::max<std::int64_t>(call.integer(1), 0)).bytes());
}

const Value& middlePart(Call& call) {
    const Characters text(call, 0);
    const std::int64_t place = call.integer(1);
    const std::int64_t skipped = place < 0 ? text.count() + place : place - 1;
    if (skipped < 0) {
        return call.giveString({});
    }
    const Characters rest = text.after(skipped);
    return call.giveString((call.size() == 3 ? rest.first(call.integer(2)) : rest).bytes());
}

const Value& withPartReplaced(Call& call) {
    const Characters text(call, 0);
    const std::int64_t place = call.integer(1);
    if (place < 1 || place > text.count()) {
        return call.value(0);
    }
    const std::string_view head = text.first(place - 1).bytes();
    const std::string_view tail =
        call.integer(2) < 0 ? "" : text.after(place - 1).after(call.integer(2)).bytes();
    if (!call.fits(head.size() + call.string(3).size() + tail.size())) {
        return nullValue;
    }
    call.newString().append(head).append(call.string(3)).append(tail);
    return call.result;
}

void appendRepeated(std::string& out, std::string_view text, std::int64_t times) {
    if (text.size() == 1 && times > 0) {
        out.append(times, text[0]);
        return;
    }
    for (; times > 0 && !text.empty(); --times) {
        out.append(text);
    }
}

const Value& giveRepeated(Call& call, std::string_view text, std::int64_t times) {
    if (!call.fits(Int128{times} * std::ssize(text))) {
        return nullValue;
    }
    appendRepeated(call.newString(), text, times);
    return call.result;
}

const Value& reversed(Call& call) {
    std::string& out = call.newString();
    out.resize(call.string(0).size());
    for (Characters rest(call, 0); !rest.bytes().empty();) {
        const std::string_view character = rest.first(1).bytes();
        rest = rest.after(1);
        character.copy(out.data() + rest.bytes().size(), character.size());
    }
    return call.result;
}

Status addSpaceAsPadding(Call& call) {
    if (call.size() == 2) {
        call.arguments.push_back({.expression = constant({call.type, " "})});
    }
    return {};
}

template <bool OnTheLeft>
const Value& padded(Call& call) {
    const Characters text(call, 0);
    const Characters padding(call, 2);
    if (call.integer(1) < 0) {
        return nullValue;
    }
    const std::int64_t missing = call.integer(1) - text.count();
    if (missing <= 0) {
        return leftPart(call);
    }
    const std::int64_t each = padding.count();
    if (each == 0) {
        return nullValue;
    }
    const std::string_view rest = padding.first(missing % each).bytes();
    if (!call.fits(Int128{missing / each} * std::ssize(padding.bytes()) + rest.size() +
                   text.bytes().size())) {
        return nullValue;
    }
    std::string& out = call.newString().append(OnTheLeft ? "" : text.bytes());
    appendRepeated(out, padding.bytes(), missing / each);
    out.append(rest).append(OnTheLeft ? text.bytes() : "");
    return call.result;
}

template <bool Leading, bool Trailing>
const Value& withoutEnds(Call& call) {
    std::string_view text = call.string(0);
    const std::string_view end = call.size() == 2 ? call.string(1) : " ";
    while (Leading && !end.empty() && text.starts_with(end)) {
        text.remove_prefix(end.size());
    }
    while (Trailing && !end.empty() && text.ends_with(end)) {
        text.remove_suffix(end.size());
    }
    return call.giveString(text);
}

} // namespace

Functions stringFunctions() {
    static constexpr auto table = std::to_array<Function>({
        {"concat", "S*", textType, concatenated},
        {"concat_ws", "sS*", textType, joinedWithSeparator},
        {"make_set", "iS*", textType, joinedByBits},
        {"length octet_length lengthb", "b", integerType,
         [](Call& call) -> auto& { return call.giveExact(call.string(0).size()); }},
        {"bit_length", "b", integerType,
         [](Call& call) -> auto& { return call.giveExact(8 * call.string(0).size()); }},
        {"char_length character_length", "s", integerType,
         [](Call& call) -> auto& { return call.giveExact(Characters(call, 0).count()); }},
        {"upper ucase", "s", textType, inOtherCase<upperCaseOf>},
        {"lower lcase", "s", textType, inOtherCase<u_tolower>},
        {"left", "si", textType, leftPart},
        {"right", "si", textType, rightPart},
        {"substring substr mid", "si|i", textType, middlePart},
        {"insert", "siis", textType, withPartReplaced},
        {"repeat", "si", textType,
         [](Call& call) -> auto& { return giveRepeated(call, call.string(0), call.integer(1)); }},
        {"space", "i", textType,
         [](Call& call) -> auto& { return giveRepeated(call, " ", call.integer(0)); }},
        {"reverse", "s", textType, reversed},
        {"lpad", "si|s", textType, padded<true>, addSpaceAsPadding},
        {"rpad", "si|s", textType, padded<false>, addSpaceAsPadding},
        {"ltrim", "s", textType, withoutEnds<true, false>},
        {"rtrim", "s", textType, withoutEnds<false, true>},
        {"trim", "s", textType, withoutEnds<true, true>},
        {"trim_leading", "ss", textType, withoutEnds<true, false>},
        {"trim_trailing", "ss", textType, withoutEnds<false, true>},
        {"trim_both", "ss", textType, withoutEnds<true, true>},
    });
    return table;
}

} // namespace fernbench::mysql::functions
