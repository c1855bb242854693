#include "harness/import/text_file.h"

#include "engine/base/bytes.h"

#include <algorithm>
#include <filesystem>
#include <utility>

namespace fernbench::workload {
namespace {

constexpr std::size_t wholeFileLimit = 16 * mebibyte;
constexpr std::size_t encodingSampleBytes = 4 * kibibyte;

/// Where the text that shows the encoding starts: at the first byte beyond ASCII.
std::size_t sampleStart(std::string_view bytes) {
    return std::ranges::find_if(bytes, [](char c) { return (c & 0x80) != 0; }) - bytes.begin();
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

Result<TextFile> TextFile::open(const std::string& path, const TextReading& reading) {
    TextFile text(FB_TRY(ByteFile::open(path)), reading.badBytes);
    FB_TRY(text.fill(encodingSampleBytes));
    const std::string_view start = std::string_view(text.raw_).substr(0, encodingSampleBytes);
    const bool isNamed = !reading.encoding.empty();
    const std::string_view sample =
        reading.zerosAreValues ? start.substr(0, start.find('\0')) : start;
    Decoder decoder =
        FB_TRY(Decoder::open(isNamed ? reading.encoding : encodingOf(sample), reading.badBytes));
    text.givesBytes_ = reading.keepsBytes && !decoder.isWide();
    if (decoder.isWide() || (isNamed && !text.givesBytes_)) {
        text.decoder_ = std::move(decoder);
    } else if (!text.givesBytes_ && start.find('\0') < 512) {
        return invalid("it is not a text file");
    }
    return text;
}

Status TextFile::fill(std::size_t bytes) {
    while (raw_.size() < bytes && FB_TRY(file_.read(raw_))) {
    }
    return {};
}

Status TextFile::recogniseIfBeyondAscii() {
    if (!decoder_ && !givesBytes_ && !isAscii(raw_)) {
        const std::size_t start = sampleStart(raw_);
        FB_TRY(fill(start + encodingSampleBytes));
        decoder_ =
            FB_TRY(Decoder::open(encodingOf(raw_.substr(start, encodingSampleBytes)), badBytes_));
    }
    return {};
}

Result<bool> TextFile::read(std::string& out) {
    FB_TRY(fill(1));
    FB_TRY(recogniseIfBeyondAscii());
    const bool isLast = raw_.empty();
    const std::size_t start = out.size();
    if (decoder_) {
        FB_TRY(decoder_->decode(raw_, isLast, out));
    } else {
        out += raw_;
    }
    raw_.clear();
    if (constexpr std::string_view mark = "\ufeff";
        std::exchange(isAtStart_, false) && out.compare(start, mark.size(), mark) == 0) {
        out.erase(start, mark.size());
    }
    return !isLast || out.size() > start;
}

bool isAscii(std::string_view bytes) {
    unsigned char all = 0;
    for (const char byte : bytes) {
        all |= static_cast<unsigned char>(byte);
    }
    return all < 0x80;
}

Result<std::string> textOf(std::string_view bytes) {
    const std::string encoding = encodingOf(bytes.substr(sampleStart(bytes), encodingSampleBytes));
    std::string text;
    FB_TRY(FB_TRY(Decoder::open(encoding, Decoder::BadBytes::Replaced)).decode(bytes, true, text));
    return text;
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
