#include "harness/inference/text_shape.h"

#include "harness/inference/distribution.h"

#include <fmt/format.h>

#include <algorithm>

namespace fernbench::inference {
namespace {

/// The generator `code` has 62 signs, and so many places of them number any table's rows.
constexpr std::uint32_t codeSigns = 62;
constexpr std::uint32_t codePlaces = 6;

bool isPlaceholder(char c) {
    return c == '#' || c == '?';
}

/// Empty unless all have their separators in the same places.
std::string commonPattern(const Observations& texts) {
    std::string common = texts.empty() ? "" : texts.front()->pattern;
    for (const Observed* text : texts) {
        if (text->pattern.size() != common.size()) {
            return {};
        }
        for (std::size_t i = 0; i < common.size(); ++i) {
            if (common[i] == text->pattern[i]) {
                continue;
            }
            if (!isPlaceholder(common[i]) || !isPlaceholder(text->pattern[i])) {
                return {};
            }
            common[i] = '?';
        }
    }
    return std::ranges::any_of(common, isPlaceholder) ? common : "";
}

std::string drawByPattern(const std::string& pattern) {
    std::string outline = pattern;
    std::ranges::replace(outline, '#', '?');
    if (outline == std::string(8, '?') + "-" + std::string(4, '?') + "-" + std::string(4, '?') +
                       "-" + std::string(4, '?') + "-" + std::string(12, '?')) {
        return "uuid()";
    }
    return pattern.find_first_not_of('?') == std::string::npos
               ? fmt::format("letters({})", pattern.size())
               : "text('" + pattern + "')";
}

/// Letters that leave `spared` characters of each length for something else.
std::string drawLetters(const Observations& texts, const TextRoom& room, std::uint32_t spared) {
    constexpr std::uint32_t usualLength = 16;
    constexpr std::uint32_t longest = 8 * mebibyte;
    const auto left = [&](std::uint32_t length) {
        return std::max(std::min({length, room.length, longest}), spared) - spared;
    };
    std::vector<double> lengths;
    lengths.reserve(texts.size());
    for (const Observed* text : texts) {
        lengths.push_back(left(text->length));
    }
    if (lengths.empty()) {
        lengths.push_back(left(usualLength));
    }
    return "letters(" + drawNumbersLike(std::move(lengths)) + ")";
}

} // namespace

std::uint64_t TextRoom::keysThatFit() const {
    std::uint64_t keys = 1;
    for (std::uint32_t place = 0; place < std::min(length, codePlaces); ++place) {
        keys *= codeSigns;
    }
    return keys;
}

std::string drawTextLike(const Observations& texts, const TextRoom& room) {
    // With so many random places, no two of a billion texts are alike.
    constexpr std::ptrdiff_t placesOfRandomKey = 24;
    if (room.isJson) {
        return fmt::format(R"(concat('["', {}, '"]'))", drawLetters(texts, room, 4));
    }
    const std::string pattern = commonPattern(texts);
    if (!pattern.empty() && pattern.size() <= room.length &&
        (!room.isKey || std::ranges::count_if(pattern, isPlaceholder) >= placesOfRandomKey)) {
        return drawByPattern(pattern);
    }
    if (!room.isKey) {
        return drawLetters(texts, room, 0);
    }
    const std::uint32_t places = std::min(room.length, codePlaces);
    const std::string start = drawLetters(texts, room, places);
    const std::string code = fmt::format("code(row, {})", places);
    return start == "letters(0)" ? code : fmt::format("concat({}, {})", start, code);
}

} // namespace fernbench::inference
