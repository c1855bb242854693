#include "engine/mysql/values/like.h"

#include "engine/base/text.h"
#include "engine/mysql/values/characters.h"

#include <algorithm>
#include <cstring>

namespace fernbench::mysql {
namespace {

constexpr std::size_t noMatch = std::string_view::npos;

} // namespace

LikePattern::LikePattern(std::string_view pattern, const Rules& rules)
    : pieces_(1), isBinary_(rules.isBinary), ignoresCase_(rules.ignoresCase) {
    while (!pattern.empty()) {
        if (pattern.front() == '%') {
            if (pieces_.size() == 1 || !pieces_.back().bytes.empty()) {
                pieces_.emplace_back();
            }
            pattern.remove_prefix(1);
            continue;
        }
        const bool isEscaped = !rules.escape.empty() && pattern.size() > rules.escape.size() &&
                               pattern.starts_with(rules.escape);
        pattern.remove_prefix(isEscaped ? rules.escape.size() : 0);
        const std::string_view character = pattern.substr(0, widthOf(pattern.front()));
        const bool isAny = !isEscaped && character == "_";
        Piece& piece = pieces_.back();
        piece.plainBytes += !isAny && piece.plainBytes == piece.bytes.size() ? character.size() : 0;
        piece.bytes += ignoresCase_ ? lowered(character) : character;
        piece.isAny.resize(piece.bytes.size(), isAny);
        ++piece.characters;
        pattern.remove_prefix(character.size());
    }
}

std::size_t LikePattern::widthOf(char lead) const {
    return isBinary_ ? 1 : characterBytes(lead);
}

std::size_t LikePattern::matchAt(const Piece& piece, std::string_view text, std::size_t at) const {
    if (text.compare(at, piece.plainBytes, piece.bytes.data(), piece.plainBytes) != 0) {
        return noMatch;
    }
    at += piece.plainBytes;
    for (std::size_t i = piece.plainBytes; i < piece.bytes.size(); ++i) {
        if (at >= text.size() || (!piece.isAny[i] && text[at] != piece.bytes[i])) {
            return noMatch;
        }
        at += piece.isAny[i] ? widthOf(text[at]) : 1;
    }
    return std::min(at, text.size());
}

std::size_t LikePattern::matchFrom(const Piece& piece, std::string_view text,
                                   std::size_t at) const {
    for (; at + piece.bytes.size() <= text.size(); at += widthOf(text[at])) {
        if (piece.plainBytes > 0) {
            const void* found =
                memmem(text.data() + at, text.size() - at, piece.bytes.data(), piece.plainBytes);
            if (found == nullptr) {
                break;
            }
            at = static_cast<const char*>(found) - text.data();
        }
        if (const std::size_t end = matchAt(piece, text, at); end != noMatch) {
            return end;
        }
    }
    return noMatch;
}

bool LikePattern::matchesEnd(const Piece& piece, std::string_view text) const {
    std::size_t at = text.size();
    std::size_t wanted = piece.characters;
    while (wanted > 0 && at > 0) {
        --at;
        wanted -= isBinary_ || !continuesCharacter(text[at]) ? 1 : 0;
    }
    return matchAt(piece, text, at) == text.size();
}

bool LikePattern::matchesAsItIs(std::string_view text) const {
    std::size_t at = matchAt(pieces_.front(), text, 0);
    if (pieces_.size() == 1) {
        return at == text.size();
    }
    for (std::size_t i = 1; i + 1 < pieces_.size() && at != noMatch; ++i) {
        at = matchFrom(pieces_[i], text, at);
    }
    return at != noMatch && matchesEnd(pieces_.back(), text.substr(at));
}

bool LikePattern::matches(std::string_view text) const {
    return ignoresCase_ ? matchesAsItIs(lowered(text)) : matchesAsItIs(text);
}

bool matchesLike(std::string_view text, std::string_view pattern, bool ignoresCase) {
    return LikePattern(pattern, {.ignoresCase = ignoresCase}).matches(text);
}

} // namespace fernbench::mysql
