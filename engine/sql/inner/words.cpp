#include "engine/sql/inner/words.h"

#include "engine/base/text.h"

#include <algorithm>

namespace fernbench::sql {
namespace {

std::size_t endOf(std::string_view end, std::string_view text, std::size_t from) {
    const std::size_t found = text.find(end, from);
    return found == std::string_view::npos ? text.size() : found + end.size();
}

void skipBlanks(std::string_view& text) {
    while (!text.empty()) {
        if (isSpace(text[0]) || text[0] == '\f') {
            text.remove_prefix(1);
        } else if (constexpr std::string_view mark = "\xef\xbb\xbf"; text.starts_with(mark)) {
            text.remove_prefix(mark.size());
        } else if (text.starts_with("--") || text.starts_with("/*")) {
            text.remove_prefix(endOf(text[0] == '-' ? "\n" : "*/", text, 2));
        } else {
            return;
        }
    }
}

std::size_t quotedLength(std::string_view text) {
    if (text[0] == '[') {
        return endOf("]", text, 1);
    }
    std::size_t end = 0;
    while (end < text.size() && text[end] == text[0]) {
        end = endOf(text.substr(0, 1), text, end + 1);
    }
    return end;
}

std::size_t numberLength(std::string_view text) {
    const bool isHexadecimal = equalIgnoringCase(text.substr(0, 2), "0x");
    const auto belongs = [&](std::size_t at) {
        const bool followsE = text[at - 1] == 'e' || text[at - 1] == 'E';
        return isWordCharacter(text[at]) || text[at] == '.' ||
               (followsE && !isHexadecimal && (text[at] == '+' || text[at] == '-'));
    };
    std::size_t end = 1;
    while (end < text.size() && belongs(end)) {
        ++end;
    }
    return end;
}

Word wordAtStart(std::string_view text) {
    using enum Word::Kind;
    if (text.empty()) {
        return {End, text};
    }
    const char second = text.size() > 1 ? text[1] : '\0';
    if (std::string_view("'\"`[").find(text[0]) != std::string_view::npos) {
        return {text[0] == '\'' ? String : QuotedName, text.substr(0, quotedLength(text))};
    }
    if ((text[0] == 'x' || text[0] == 'X') && second == '\'') {
        return {Blob, text.substr(0, endOf("'", text, 2))};
    }
    if (isDigit(text[0]) || (text[0] == '.' && isDigit(second))) {
        return {Number, text.substr(0, numberLength(text))};
    }
    if (isWordCharacter(text[0])) {
        return {Bare,
                text.substr(0, std::ranges::find_if_not(text, isWordCharacter) - text.begin())};
    }
    for (const std::string_view symbol :
         {"->>", "->", "||", "<<", ">>", "<=", ">=", "<>", "!=", "=="}) {
        if (text.starts_with(symbol)) {
            return {Symbol, text.substr(0, symbol.size())};
        }
    }
    return {Symbol, text.substr(0, 1)};
}

} // namespace

bool Word::is(std::string_view word) const {
    return equalIgnoringCase(source, word);
}

std::string Word::text() const {
    if (kind != Kind::String && kind != Kind::QuotedName) {
        return std::string(source);
    }
    std::string inner;
    for (std::size_t at = 1; at + 1 < source.size(); at += source[at] == source.back() ? 2 : 1) {
        inner += source[at];
    }
    return inner;
}

Word takeWord(std::string_view& text) {
    skipBlanks(text);
    const Word word = wordAtStart(text);
    text.remove_prefix(word.source.size());
    return word;
}

} // namespace fernbench::sql
