#include "harness/results/visible_text.h"

#include "engine/base/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

namespace fernbench::results {
namespace {

bool isUnprintable(unsigned code) {
    const bool isControl = code < ' ' || (code >= 0x7F && code <= 0x9F);
    const bool turnsText = (code >= 0x202A && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
    return (isControl && code != '\n' && code != '\t') || turnsText || code == 0xFFFE ||
           code == 0xFFFF;
}

/// Of one valid character.
unsigned codePointOf(std::string_view character) {
    unsigned code = static_cast<unsigned char>(character.front()) & (0xFFU >> character.size());
    for (const char next : character.substr(1)) {
        code = (code << 6) | (static_cast<unsigned char>(next) & 0x3FU);
    }
    return code;
}

} // namespace

std::string visibleText(std::string_view text) {
    std::string shown;
    shown.reserve(text.size());
    while (!text.empty()) {
        const auto first = static_cast<unsigned char>(text.front());
        std::string_view character = text.substr(0, std::max(1, std::countl_one(first)));
        if (first >= 0x80 && !utf8Length(character)) {
            character = text.substr(0, 1);
            shown += fmt::format("\\x{:02x}", first);
        } else if (const unsigned code = codePointOf(character);
                   isUnprintable(code) && !text.starts_with("\r\n")) {
            shown += fmt::format("\\u{:04x}", code);
        } else {
            shown += character;
        }
        text.remove_prefix(character.size());
    }
    return shown;
}

std::string visibleLine(std::string_view text) {
    std::string shown = visibleText(text);
    std::ranges::replace_if(shown, isSpace, ' ');
    return shown;
}

} // namespace fernbench::results
