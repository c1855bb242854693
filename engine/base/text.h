// Small operations on ASCII and UTF-8 text that do not depend on the locale.
#pragma once

#include <charconv>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace fernbench {

constexpr bool isDigit(char c) {
    return c >= '0' && c <= '9';
}
constexpr bool isLetter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}
constexpr bool isSpace(char c) {
    return c == ' ' || c == '\t' || c == '\n' || c == '\r';
}

/// Whether it is a byte of a UTF-8 character, but not the first.
constexpr bool continuesCharacter(char c) {
    return (c & 0xc0) == 0x80;
}

/// Whether it can be in a name that SQL takes without quotes.
constexpr bool isWordCharacter(char c) {
    return isLetter(c) || isDigit(c) || c == '_' || c == '$' || (c & 0x80) != 0;
}

/// Empty unless all of the text is such a number.
template <typename Number>
std::optional<Number> numberIn(std::string_view text) {
    Number number{};
    const char* end = text.data() + text.size();
    return std::from_chars(text.data(), end, number) == std::from_chars_result{end, std::errc()}
               ? std::optional(number)
               : std::nullopt;
}

std::string lowered(std::string_view text);
bool equalIgnoringCase(std::string_view a, std::string_view b);
std::string_view trimmed(std::string_view text);
std::vector<std::string> split(std::string_view text, char separator);
std::string join(const std::vector<std::string>& parts, std::string_view separator);

/// Puts `quote` around the text and doubles it inside, as SQL names and CSV cells need.
std::string enclosed(std::string_view text, char quote);

/// The number of characters, or nothing if the text is not valid UTF-8.
std::optional<std::size_t> utf8Length(std::string_view text);

/// The start of a text, short enough to cite in a message.
std::string excerpt(std::string_view text);

/// For a name that is not among `known`: "did you mean 'x'?", or else a list of the choices.
std::string suggestion(std::string_view name, const std::vector<std::string>& known);

/// Appends a text to a list that does not have it yet.
void addOnce(std::vector<std::string>& list, const std::string& text);

} // namespace fernbench
