#include "harness/import/encoding.h"

#include "engine/base/text.h"

#include <unicode/ucnv.h>
#include <unicode/ucsdet.h>

#include <algorithm>
#include <array>
#include <span>

namespace fernbench::workload {
namespace {

/// Those whose byte sequences ICU checks. Its other matches rest on the letters' frequencies in
/// prose. Big5 is left out: its common characters include Western pairs such as "µM" and "©M".
constexpr auto checkedEncodings =
    std::to_array<std::string_view>({"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE",
                                     "Shift_JIS", "EUC-JP", "EUC-KR", "GB18030"});

/// With less, ICU says only that the encoding is possible.
constexpr int leastConfidence = 25;

std::string icuNameFor(const std::string& encoding) {
    const std::string name = lowered(encoding);
    if (name == "utf8mb4" || name == "utf8mb3") {
        return "UTF-8";
    }
    return name == "latin1" ? westernEncoding : encoding;
}

} // namespace

std::string encodingOf(std::string_view sample) {
    UErrorCode status = U_ZERO_ERROR;
    const auto length = static_cast<std::int32_t>(sample.size());
    if (const char* marked = ucnv_detectUnicodeSignature(sample.data(), length, nullptr, &status);
        marked != nullptr && std::ranges::count(checkedEncodings, marked) > 0) {
        return marked;
    }
    const icu::LocalUCharsetDetectorPointer detector(ucsdet_open(&status));
    ucsdet_setText(detector.getAlias(), sample.data(), length, &status);
    std::int32_t count = 0;
    const UCharsetMatch** matches = ucsdet_detectAll(detector.getAlias(), &count, &status);
    for (const UCharsetMatch* match : std::span(matches, count)) {
        const char* name = ucsdet_getName(match, &status);
        if (ucsdet_getConfidence(match, &status) >= leastConfidence &&
            std::ranges::count(checkedEncodings, name) > 0) {
            return name;
        }
    }
    return westernEncoding;
}

struct Decoder::State {
    std::string encoding;
    icu::LocalUConverterPointer from;
    icu::LocalUConverterPointer to;
    /// ICU's store of UTF-16 between the two, and the part of it that is in use.
    std::array<UChar, 1024> pivot{};
    UChar* pivotStart = pivot.data();
    UChar* pivotEnd = pivot.data();
};

Decoder::Decoder(std::unique_ptr<State> state) : state_(std::move(state)) {}
Decoder::Decoder(Decoder&&) noexcept = default;
Decoder& Decoder::operator=(Decoder&&) noexcept = default;
Decoder::~Decoder() = default;

Result<Decoder> Decoder::open(const std::string& encoding, BadBytes badBytes) {
    auto state = std::make_unique<State>();
    state->encoding = icuNameFor(encoding);
    UErrorCode status = U_ZERO_ERROR;
    // Given another name, ICU would look for a file of that name.
    if (!encoding.empty() && ucnv_countAliases(state->encoding.c_str(), &status) > 0) {
        state->from.adoptInstead(ucnv_open(state->encoding.c_str(), &status));
        state->to.adoptInstead(ucnv_open("UTF-8", &status));
    }
    if (state->from.getAlias() == nullptr || state->to.getAlias() == nullptr) {
        return invalid("'{}' is not a known encoding; use a name such as utf-8, utf-16le, "
                       "windows-1251 or shift_jis",
                       excerpt(encoding));
    }
    if (badBytes == BadBytes::Refused || ucnv_getMinCharSize(state->from.getAlias()) > 1) {
        ucnv_setToUCallBack(state->from.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr,
                            nullptr, &status);
    }
    return Decoder(std::move(state));
}

Status Decoder::decode(std::string_view piece, bool isLast, std::string& out) {
    State& state = *state_;
    const char* source = piece.empty() ? "" : piece.data();
    const char* const sourceEnd = source + piece.size();
    UErrorCode status = U_BUFFER_OVERFLOW_ERROR;
    while (status == U_BUFFER_OVERFLOW_ERROR) {
        status = U_ZERO_ERROR;
        const std::size_t start = out.size();
        out.resize(start + (sourceEnd - source) + 64);
        char* target = out.data() + start;
        ucnv_convertEx(state.to.getAlias(), state.from.getAlias(), &target, out.data() + out.size(),
                       &source, sourceEnd, state.pivot.data(), &state.pivotStart, &state.pivotEnd,
                       state.pivot.data() + state.pivot.size(), 0, static_cast<UBool>(isLast),
                       &status);
        out.resize(target - out.data());
    }
    if (status == U_TRUNCATED_CHAR_FOUND) {
        return invalid(ErrorKind::WrongType, "its {} text ends in the middle of a character",
                       state.encoding);
    }
    if (status > U_ZERO_ERROR) {
        return invalid(ErrorKind::WrongType, "it has bytes that are not {} text", state.encoding);
    }
    return {};
}

const std::string& Decoder::encoding() const {
    return state_->encoding;
}

bool Decoder::isWide() const {
    return ucnv_getMinCharSize(state_->from.getAlias()) > 1;
}

} // namespace fernbench::workload
