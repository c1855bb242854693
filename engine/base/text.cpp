#include "engine/base/text.h"

#include "engine/base/bytes.h"

#include <algorithm>
#include <numeric>

namespace fernbench {
namespace {

char lower(char c) {
    return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}

std::size_t editDistance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char c : a) {
        std::size_t diagonal = row[0]++;
        for (std::size_t j = 1; j < row.size(); ++j) {
            const std::size_t replaced = diagonal + (lower(c) == lower(b[j - 1]) ? 0 : 1);
            diagonal = row[j];
            row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
        }
    }
    return row.back();
}

} // namespace

std::string lowered(std::string_view text) {
    std::string out(text);
    std::ranges::transform(out, out.begin(), lower);
    return out;
}

bool equalIgnoringCase(std::string_view a, std::string_view b) {
    return std::ranges::equal(a, b, {}, lower, lower);
}

std::string_view trimmed(std::string_view text) {
    while (!text.empty() && isSpace(text.front())) {
        text.remove_prefix(1);
    }
    while (!text.empty() && isSpace(text.back())) {
        text.remove_suffix(1);
    }
    return text;
}

std::vector<std::string> split(std::string_view text, char separator) {
    std::vector<std::string> parts;
    for (std::size_t start = 0; start <= text.size();) {
        const std::size_t end = std::min(text.find(separator, start), text.size());
        parts.emplace_back(trimmed(text.substr(start, end - start)));
        start = end + 1;
    }
    return parts;
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
    std::string out;
    for (std::size_t i = 0; i < parts.size(); ++i) {
        out.append(i == 0 ? std::string_view() : separator).append(parts[i]);
    }
    return out;
}

std::string enclosed(std::string_view text, char quote) {
    std::string out(1, quote);
    for (const char c : text) {
        out.append(c == quote ? 2 : 1, c);
    }
    out.push_back(quote);
    return out;
}

std::optional<std::size_t> utf8Length(std::string_view text) {
    std::uint64_t bits =
        keyPrefix(text.substr(text.size() - std::min<std::size_t>(text.size(), 8)));
    for (std::size_t i = 0; i + 8 < text.size(); i += 8) {
        bits |= keyPrefix({&text[i], 8});
    }
    if ((bits & 0x8080808080808080) == 0) {
        return text.size();
    }
    std::size_t characters = 0;
    for (std::size_t i = 0; i < text.size(); ++characters) {
        const auto lead = static_cast<unsigned char>(text[i++]);
        if (lead < 0x80) {
            continue;
        }
        if (lead < 0xc2 || lead > 0xf4) {
            return std::nullopt;
        }
        const int extra = lead < 0xe0 ? 1 : (lead < 0xf0 ? 2 : 3);
        char32_t code = lead & (0x3f >> extra);
        for (int k = 0; k < extra; ++k, ++i) {
            if (i == text.size() || !continuesCharacter(text[i])) {
                return std::nullopt;
            }
            code = code << 6 | (text[i] & 0x3f);
        }
        const bool overlong = (extra == 2 && code < 0x800) || (extra == 3 && code < 0x10000);
        if (overlong || code > 0x10ffff || (code >= 0xd800 && code < 0xe000)) {
            return std::nullopt;
        }
    }
    return characters;
}

std::string excerpt(std::string_view text) {
    std::size_t length = std::min({text.size(), std::size_t{40}, text.find_first_of("\r\n")});
    while (length > 0 && length < text.size() && continuesCharacter(text[length])) {
        --length;
    }
    return std::string(text.substr(0, length)) + (length < text.size() ? "..." : "");
}

std::string suggestion(std::string_view name, const std::vector<std::string>& known) {
    const std::string* best = nullptr;
    std::size_t bestDistance = std::max<std::size_t>(2, name.size() / 3) + 1;
    for (const std::string& candidate : known) {
        const bool lacksGroup = candidate.ends_with("." + std::string(name));
        const std::size_t distance = lacksGroup ? 0 : editDistance(name, candidate);
        if (distance < bestDistance && distance < name.size()) {
            best = &candidate;
            bestDistance = distance;
        }
    }
    if (best != nullptr) {
        return "did you mean '" + *best + "'?";
    }
    if (known.empty()) {
        return "there are none";
    }
    constexpr std::size_t most = 20;
    const auto shown = static_cast<std::ptrdiff_t>(std::min(known.size(), most));
    return "choose from " + join({known.begin(), known.begin() + shown}, ", ") +
           (known.size() > most ? ", ..." : "");
}

void addOnce(std::vector<std::string>& list, const std::string& text) {
    if (std::ranges::count(list, text) == 0) {
        list.push_back(text);
    }
}

} // namespace fernbench
