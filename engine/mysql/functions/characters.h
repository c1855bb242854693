// A string counted in characters: those of UTF-8 in a text, and bytes in a binary one.
#pragma once

#include "engine/base/text.h"
#include "engine/mysql/functions/call.h"

#include <algorithm>

namespace fernbench::mysql::functions {

class Characters {
public:
    /// Of an argument with the letter `s`.
    Characters(const Call& call, std::size_t at)
        : bytes_(call.string(at)), isBinary_(call.isBinary) {}

    std::string_view bytes() const { return bytes_; }
    bool isBinary() const { return isBinary_; }
    std::int64_t count() const {
        return isBinary_ ? std::ssize(bytes_) : std::ranges::count_if(bytes_, startsCharacter);
    }

    /// These two take a negative number as zero, and one that is too large as all.
    Characters first(std::int64_t number) const { return before(offsetOf(number)); }
    Characters after(std::int64_t number) const {
        return {bytes_.substr(offsetOf(number)), isBinary_};
    }
    Characters before(std::size_t offset) const { return {bytes_.substr(0, offset), isBinary_}; }

private:
    Characters(std::string_view bytes, bool isBinary) : bytes_(bytes), isBinary_(isBinary) {}

    static bool startsCharacter(char byte) { return !continuesCharacter(byte); }

    std::size_t offsetOf(std::int64_t number) const {
        if (isBinary_ || number <= 0 || number >= std::ssize(bytes_)) {
            return std::clamp<std::int64_t>(number, 0, std::ssize(bytes_));
        }
        std::size_t offset = 0;
        while (offset < bytes_.size() && (!startsCharacter(bytes_[offset]) || number-- > 0)) {
            ++offset;
        }
        return offset;
    }

    std::string_view bytes_;
    bool isBinary_;
};

} // namespace fernbench::mysql::functions
