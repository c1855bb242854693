#include "harness/import/text_file.h"

#include "engine/base/bytes.h"
#include "engine/base/text.h"

#include <algorithm>
#include <filesystem>

namespace fernbench::workload {
namespace {

/// What Windows-1252 has at 0x80 to 0x9f. Elsewhere it agrees with Unicode.
constexpr std::u16string_view windowsExtras = u"€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ";
static_assert(windowsExtras.size() == 32);

constexpr std::size_t wholeFileLimit = 16 * mebibyte;

void appendUtf8(std::string& out, char32_t code) {
    const int extra = code < 0x80 ? 0 : (code < 0x800 ? 1 : (code < 0x10000 ? 2 : 3));
    out.push_back(static_cast<char>((extra == 0 ? 0 : 0xff80 >> extra) | code >> 6 * extra));
    for (int k = extra - 1; k >= 0; --k) {
        out.push_back(static_cast<char>(0x80 | (code >> 6 * k & 0x3f)));
    }
}

Result<std::string> readWhole(const std::string& path) {
    TextFile file = FB_TRY(TextFile::open(path));
    std::string text;
    while (FB_TRY(file.read(text))) {
        if (text.size() > wholeFileLimit) {
            return invalid("it is larger than {} MiB", wholeFileLimit / mebibyte);
        }
    }
    std::string lines;
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (text[i] != '\r' || text[i + 1] != '\n') {
            lines.push_back(text[i] == '\r' ? '\n' : text[i]);
        }
    }
    return lines;
}

} // namespace

Result<TextFile> TextFile::open(const std::string& path) {
    TextFile text(FB_TRY(ByteFile::open(path)));
    std::string& raw = text.raw_;
    while (raw.size() < 4 && FB_TRY(text.file_.read(raw))) {
    }
    // Without a mark, UTF-16 shows by the zero halves of its first, ASCII, characters.
    const auto zerosAt = [&](std::size_t i) {
        return raw.size() >= 4 && raw[i] == 0 && raw[i + 2] == 0 && raw[1 - i] != 0;
    };
    if (raw.starts_with("\xff\xfe") || zerosAt(1)) {
        text.encoding_ = Encoding::Utf16LittleEndian;
    } else if (raw.starts_with("\xfe\xff") || zerosAt(0)) {
        text.encoding_ = Encoding::Utf16BigEndian;
    } else if (raw.find('\0') < 512) {
        return invalid("it is not a text file");
    }
    for (const std::string_view mark : {"\xff\xfe", "\xfe\xff", "\xef\xbb\xbf"}) {
        raw.erase(0, raw.starts_with(mark) ? mark.size() : 0);
    }
    return text;
}

std::size_t TextFile::decodeUtf8(std::string& out, bool isLast) const {
    std::string_view rest = raw_;
    while (true) {
        const std::size_t plain =
            std::ranges::find_if(rest, [](char c) { return (c & 0x80) != 0; }) - rest.begin();
        out += rest.substr(0, plain);
        rest.remove_prefix(plain);
        if (rest.empty() || (rest.size() < 4 && !isLast)) {
            return raw_.size() - rest.size();
        }
        const auto lead = static_cast<unsigned char>(rest[0]);
        const std::string_view character = rest.substr(0, std::countl_one(lead));
        if (utf8Length(character) == 1) {
            out += character;
            rest.remove_prefix(character.size());
        } else {
            appendUtf8(out, lead < 0xa0 ? windowsExtras[lead - 0x80] : lead);
            rest.remove_prefix(1);
        }
    }
}

Result<std::size_t> TextFile::decodeUtf16(std::string& out) const {
    const std::size_t high = encoding_ == Encoding::Utf16LittleEndian ? 1 : 0;
    const auto unitAt = [&](std::size_t i) -> char32_t {
        return static_cast<unsigned char>(raw_[i + high]) << 8 |
               static_cast<unsigned char>(raw_[i + 1 - high]);
    };
    std::size_t used = 0;
    for (; used + 2 <= raw_.size(); used += 2) {
        char32_t code = unitAt(used);
        if (code >= 0xd800 && code < 0xe000) {
            if (used + 4 > raw_.size()) {
                break;
            }
            const char32_t second = unitAt(used += 2);
            if (code >= 0xdc00 || second < 0xdc00 || second >= 0xe000) {
                return invalid("its UTF-16 text is damaged");
            }
            code = 0x10000 + ((code - 0xd800) << 10) + (second - 0xdc00);
        }
        appendUtf8(out, code);
    }
    return used;
}

Result<bool> TextFile::read(std::string& out) {
    const bool isLast = !FB_TRY(file_.read(raw_));
    if (isLast && raw_.empty()) {
        return false;
    }
    raw_.erase(0, encoding_ == Encoding::Utf8 ? decodeUtf8(out, isLast) : FB_TRY(decodeUtf16(out)));
    if (isLast && !raw_.empty()) {
        return invalid("its UTF-16 text ends in the middle of a character");
    }
    return true;
}

Result<std::string> readTextFile(const std::string& path) {
    return within(path, readWhole(path));
}

std::string stemOf(const std::string& path) {
    std::filesystem::path name = std::filesystem::path(path).filename();
    if (name.extension() == ".gz" || name.extension() == ".zst") {
        name = name.stem();
    }
    return name.stem();
}

} // namespace fernbench::workload
