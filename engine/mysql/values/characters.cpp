#include "engine/mysql/values/characters.h"

#include "engine/base/text.h"

#include <fmt/format.h>

namespace fernbench::mysql {

std::string_view firstCharacters(std::string_view text, std::size_t count, std::size_t mostBytes) {
    std::size_t end = 0;
    for (; count > 0 && end < text.size() && end + characterBytes(text[end]) <= mostBytes;
         --count) {
        end += characterBytes(text[end]);
    }
    return text.substr(0, end);
}

std::string mendUtf8(std::string& text) {
    std::string cited;
    for (std::size_t at = utf8Length(text) ? text.size() : 0; at < text.size();) {
        const std::string_view rest = std::string_view(text).substr(at);
        if (const std::size_t size = characterBytes(rest[0]); utf8Length(rest.substr(0, size))) {
            at += size;
            continue;
        }
        for (const char byte : rest.substr(0, cited.empty() ? 6 : 0)) {
            cited += fmt::format("\\x{:02X}", static_cast<unsigned char>(byte));
        }
        text[at++] = '?';
    }
    return cited;
}

} // namespace fernbench::mysql
