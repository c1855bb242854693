#include "engine/mysql/wire/characters.h"

#include "engine/base/text.h"
#include "engine/mysql/values/errors.h"

#include <unicode/utf8.h>

#include <algorithm>
#include <array>

namespace fernbench::mysql::wire {
namespace {

/// MySQL's latin1 is Windows-1252. It differs from Unicode's first 256 only in these, from 0x80 on.
constexpr std::u16string_view windowsCharacters =
    u"€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ";
static_assert(windowsCharacters.size() == 32);

UChar32 unicodeOf(char latin1) {
    const auto code = static_cast<std::uint8_t>(latin1);
    return code >= 0x80 && code < 0xa0 ? windowsCharacters[code - 0x80] : code;
}

char latin1Of(UChar32 code) {
    if ((code >= 0 && code < 0x80) || (code >= 0xa0 && code <= 0xff)) {
        return static_cast<char>(code);
    }
    const auto* found = std::ranges::find(windowsCharacters, code);
    return found == windowsCharacters.end()
               ? '?'
               : static_cast<char>(0x80 + (found - windowsCharacters.begin()));
}

/// Whether it has the likes of `_binary'...'`, whose bytes a conversion would change.
bool hasIntroducer(std::string_view sent) {
    for (std::size_t at = sent.find('_'); at != std::string_view::npos;
         at = sent.find('_', at + 1)) {
        if (at > 0 && isWordCharacter(sent[at - 1])) {
            continue;
        }
        for (const std::string_view name : {"_binary", "_utf8", "_utf8mb3", "_utf8mb4"}) {
            if (equalIgnoringCase(sent.substr(at, name.size()), name)) {
                const std::string_view after = sent.substr(at + name.size());
                const auto* next = std::ranges::find_if_not(after, isSpace);
                if (next != after.end() && (*next == '\'' || *next == '"')) {
                    return true;
                }
            }
        }
    }
    return false;
}

} // namespace

Result<CharacterSet> characterSetOf(unsigned collationNumber) {
    const auto isAmong = [collationNumber](std::initializer_list<unsigned> numbers) {
        return std::ranges::count(numbers, collationNumber) > 0;
    };
    const auto isBetween = [collationNumber](unsigned least, unsigned most) {
        return collationNumber >= least && collationNumber <= most;
    };
    if (isAmong({5, 8, 15, 31, 47, 48, 49, 94})) {
        return CharacterSet::Latin1;
    }
    // None, ascii and binary; then utf8mb3, and utf8mb4.
    if (isAmong({0, 11, 65, 63}) || isAmong({33, 76, 83, 223}) || isBetween(192, 215) ||
        isAmong({45, 46}) || isBetween(224, 247) || isBetween(255, 323)) {
        return CharacterSet::Utf8;
    }
    return unsupported("the character set of collation {}: connect with utf8mb4 or latin1",
                       collationNumber);
}

void appendDecoded(std::string& out, CharacterSet from, std::string_view text) {
    if (from == CharacterSet::Utf8 || utf8Length(text) == text.size()) {
        out.append(text);
        return;
    }
    for (const char latin1 : text) {
        std::array<char, U8_MAX_LENGTH> bytes{};
        std::size_t size = 0;
        U8_APPEND_UNSAFE(bytes, size, unicodeOf(latin1));
        out.append(bytes.data(), size);
    }
}

std::string decoded(CharacterSet from, std::string_view text) {
    std::string out;
    appendDecoded(out, from, text);
    return out;
}

void appendEncoded(std::string& out, CharacterSet to, std::string_view text) {
    if (to == CharacterSet::Utf8 || utf8Length(text) == text.size()) {
        out.append(text);
        return;
    }
    for (std::size_t at = 0; at < text.size();) {
        UChar32 code = 0;
        U8_NEXT(text, at, text.size(), code); // NOLINT(bugprone-inc-dec-in-conditions)
        out.push_back(latin1Of(code));
    }
}

Result<std::string_view> StatementText::rest(CharacterSet characters) {
    gaveDecoded_ = characters == CharacterSet::Latin1;
    if (!gaveDecoded_) {
        return sent_;
    }
    if (!decoded_) {
        decoded_ = decoded(characters, sent_);
        if (decoded_->size() != sent_.size() && hasIntroducer(sent_)) {
            return unsupported("_binary or _utf8mb4 before a string from a latin1 client: use "
                               "SET NAMES utf8mb4, or a hexadecimal literal");
        }
    }
    return std::string_view(*decoded_).substr(decodedStart_);
}

void StatementText::drop(std::size_t size) {
    if (gaveDecoded_) {
        sent_.remove_prefix(
            std::ranges::count_if(std::string_view(*decoded_).substr(decodedStart_, size),
                                  [](char byte) { return !U8_IS_TRAIL(byte); }));
        decodedStart_ += size;
        return;
    }
    if (decoded_) {
        decodedStart_ += decoded(CharacterSet::Latin1, sent_.substr(0, size)).size();
    }
    sent_.remove_prefix(size);
}

} // namespace fernbench::mysql::wire
