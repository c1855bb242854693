// Text encodings, which ICU recognises and converts.
#pragma once

#include "engine/base/result.h"

#include <memory>

namespace fernbench::workload {

constexpr auto westernEncoding = "windows-1252";

/// The name of the encoding that ICU finds in a sample. ICU cannot tell the encodings of one byte a
/// letter apart in names and figures, so they all count as the Western one.
std::string encodingOf(std::string_view sample);

/// Turns the pieces of a text into UTF-8.
class Decoder {
public:
    enum class BadBytes { Refused, Replaced };

    /// It takes ICU's names, and MySQL's for UTF-8 and Windows-1252. Damaged UTF-16 is always
    /// refused.
    static Result<Decoder> open(const std::string& encoding, BadBytes badBytes);
    Decoder(Decoder&&) noexcept;
    Decoder& operator=(Decoder&&) noexcept;
    ~Decoder();

    /// Appends to `out`, also the text before bad bytes, whose error is a `WrongType`. After a last
    /// piece it is ready for another text.
    Status decode(std::string_view piece, bool isLast, std::string& out);

    const std::string& encoding() const;
    /// Whether even an ASCII character takes several bytes.
    bool isWide() const;

private:
    struct State;
    explicit Decoder(std::unique_ptr<State> state);

    std::unique_ptr<State> state_;
};

} // namespace fernbench::workload
