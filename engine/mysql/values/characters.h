// The characters of UTF-8 text.
#pragma once

#include <string>
#include <string_view>

namespace fernbench::mysql {

constexpr char foldedCase(char c) {
    return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}

/// Of the character that starts with this byte.
constexpr std::size_t characterBytes(char lead) {
    const auto byte = static_cast<unsigned char>(lead);
    return byte < 0xc0 ? 1 : (byte < 0xe0 ? 2 : (byte < 0xf0 ? 3 : 4));
}

/// The start of a valid text: at most so many characters, and so many bytes.
std::string_view firstCharacters(std::string_view text, std::size_t count,
                                 std::size_t mostBytes = std::string_view::npos);

/// Puts a question mark for each byte that is no part of a character. Gives the bytes from the
/// first such one as a message cites them, or nothing if the text was valid.
std::string mendUtf8(std::string& text);

} // namespace fernbench::mysql
