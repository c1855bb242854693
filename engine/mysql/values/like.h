// The patterns of LIKE.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace fernbench::mysql {

class LikePattern {
public:
    struct Rules {
        std::string_view escape = "\\"; ///< A character, or nothing.
        bool isBinary = false;          ///< Whether `_` is a byte, and not a character.
        bool ignoresCase = false;       ///< That of ASCII.
    };

    LikePattern(std::string_view pattern, const Rules& rules);

    /// It never goes back past a `%`, so it takes at most the text's length times the pattern's.
    bool matches(std::string_view text) const;

private:
    /// What lies between two `%`.
    struct Piece {
        std::string bytes;
        std::vector<bool> isAny; ///< For each byte, whether it stands for a `_`.
        std::size_t characters = 0;
        std::size_t plainBytes = 0; ///< Before the first `_`.
    };

    /// These give where the piece ends in the text, or `npos`.
    std::size_t matchAt(const Piece& piece, std::string_view text, std::size_t at) const;
    std::size_t matchFrom(const Piece& piece, std::string_view text, std::size_t at) const;
    bool matchesEnd(const Piece& piece, std::string_view text) const;
    bool matchesAsItIs(std::string_view text) const;
    std::size_t widthOf(char lead) const;

    std::vector<Piece> pieces_;
    bool isBinary_;
    bool ignoresCase_;
};

/// With a backslash as the escape.
bool matchesLike(std::string_view text, std::string_view pattern, bool ignoresCase);

} // namespace fernbench::mysql
