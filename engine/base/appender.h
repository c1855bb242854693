// Builds a short record from small parts, without a call into `std::string` for each.
#pragma once

#include "engine/base/bytes.h"

#include <array>

namespace fernbench {

/// What it is given reaches the string by the time that it is destroyed.
class Appender {
public:
    explicit Appender(std::string& out)
        : out_(out) {} // NOLINT(*-member-init): the stage is written before it is read
    Appender(const Appender&) = delete;
    Appender& operator=(const Appender&) = delete;
    ~Appender() { flush(); }

    /// Of the string, with all that has been added.
    std::size_t size() const { return out_.size() + used_; }

    void byte(char value) { *take(1) = value; }

    /// The low `width` bytes (1 to 8), most significant first.
    void bigEndian(std::uint64_t value, std::size_t width) {
        const std::uint64_t swapped = __builtin_bswap64(value << (64 - 8 * width));
        std::memcpy(take(width), &swapped, sizeof swapped);
    }

    void varint(std::uint64_t value) {
        for (; value >= 0x80; value >>= 7) {
            byte(static_cast<char>(value | 0x80));
        }
        byte(static_cast<char>(value));
    }

    void bytes(Bytes part) {
        if (part.size() > stageBytes) [[unlikely]] {
            flush();
            out_.append(part);
        } else {
            copyShort(take(part.size()), part);
        }
    }

    void sized(Bytes part) {
        varint(part.size());
        bytes(part);
    }

private:
    static constexpr std::size_t stageBytes = 256;

    char* take(std::size_t size) {
        if (used_ + size > stageBytes) [[unlikely]] {
            flush();
        }
        return stage_.data() + std::exchange(used_, used_ + size);
    }

    void flush() { out_.append(stage_.data(), std::exchange(used_, 0)); }

    std::string& out_;
    std::size_t used_ = 0;
    std::array<char, stageBytes + sizeof(std::uint64_t)> stage_;
};

} // namespace fernbench
