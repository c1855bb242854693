// Numbers written in other ways: in a base, with commas, or as an address.
#include "engine/base/text.h"
#include "engine/mysql/functions/function_tables.h"
#include "engine/mysql/functions/rounding.h"
#include "engine/mysql/values/conversion.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace fernbench::mysql::functions {
namespace {

/// It reads as far as there are digits, and stops at the ends of the range.
std::uint64_t readInBase(std::string_view text, int base, bool isSigned) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t\n\v\f\r"), text.size()));
    const bool isNegative = text.starts_with('-');
    text.remove_prefix(isNegative || text.starts_with('+') ? 1 : 0);
    std::uint64_t number = 0;
    const bool isTooLarge =
        std::from_chars(text.data(), text.data() + text.size(), number, base).ec ==
        std::errc::result_out_of_range;
    const std::uint64_t most = isSigned ? std::uint64_t{INT64_MAX} + int{isNegative} : UINT64_MAX;
    if (isTooLarge || number > most) {
        return most;
    }
    return isNegative ? -number : number;
}

const Value& giveInBase(Call& call, std::uint64_t number, int base, bool isSigned) {
    std::string& out = call.newString();
    if (isSigned && number > INT64_MAX) {
        out.push_back('-');
        number = -number;
    }
    std::array<char, 64> digits{};
    char* end = std::to_chars(digits.begin(), digits.end(), number, base).ptr;
    std::transform(digits.begin(), end, std::back_inserter(out),
                   [](char digit) { return isDigit(digit) ? digit : digit - 'a' + 'A'; });
    return call.result;
}

/// A negative base is that of a signed number.
const Value& changeBase(Call& call, std::int64_t from, std::int64_t to) {
    const auto isBase = [](std::int64_t base) {
        return (base >= 2 && base <= 36) || (base <= -2 && base >= -36);
    };
    if (call.string(0).empty() || !isBase(from) || !isBase(to)) {
        return nullValue;
    }
    return giveInBase(call, readInBase(call.string(0), std::abs(from), from < 0), std::abs(to),
                      to < 0);
}

/// MySQL takes it as a number, and MariaDB as a text.
Status refuseHexadecimal(Call& call) {
    if (call.typeAt(0).isHexadecimal) {
        return unsupported("a hexadecimal literal in '{}'", call.source);
    }
    return {};
}

const Value& hexOfNumber(Call& call) {
    const Type& type = call.typeAt(0);
    Int128 number = -1;
    if (type.kind != Kind::Real) {
        number = withoutDigits(call.exact(0), type.scale, Rounding::Nearest);
    } else if (std::abs(call.real(0)) < 1e20) {
        number = static_cast<Int128>(std::round(call.real(0)));
    }
    const bool fits = number >= INT64_MIN + int{type.kind != Kind::Integer} && number <= UINT64_MAX;
    return giveInBase(call, fits ? static_cast<std::uint64_t>(number) : UINT64_MAX, 16, false);
}

const Value& hexOfBytes(Call& call) {
    if (!call.fits(2 * call.string(0).size())) {
        return nullValue;
    }
    constexpr std::string_view digits = "0123456789ABCDEF";
    std::string& out = call.newString();
    for (const unsigned char byte : call.string(0)) {
        out.push_back(digits[byte / 16]);
        out.push_back(digits[byte % 16]);
    }
    return call.result;
}

Status prepareHex(Call& call) {
    if (call.typeAt(0).isNumber()) {
        call.compute = hexOfNumber;
    } else {
        call.convertArgument(0, 'b');
    }
    return {};
}

const Value& bytesOfHex(Call& call) {
    std::string_view digits = call.string(0);
    std::string& out = call.newString();
    while (!digits.empty()) {
        const char* end = digits.data() + 2 - digits.size() % 2;
        unsigned char byte = 0;
        if (std::from_chars(digits.data(), end, byte, 16).ptr != end) {
            return nullValue;
        }
        out.push_back(static_cast<char>(byte));
        digits.remove_prefix(end - digits.data());
    }
    return call.result;
}

Status prepareFormat(Call& call) {
    if (call.size() == 3) {
        return unsupported("a locale in '{}'", call.source);
    }
    call.convertArgument(0, call.typeAt(0).isTemporal() ? 'r' : 'n');
    return {};
}

const Value& withCommas(Call& call) {
    const auto decimals = std::clamp<std::int64_t>(static_cast<std::int32_t>(call.exact(1)), 0,
                                                   schema::decimalDigitLimit);
    const Type& type = call.typeAt(0);
    std::string plain;
    if (type.kind == Kind::Real) {
        appendText(plain, fixedRealType(decimals),
                   roundedReal(call.real(0), decimals, Rounding::Nearest));
    } else {
        const auto kept = std::min<std::int64_t>(decimals, type.scale);
        appendText(plain, scaledType(Kind::Decimal, kept),
                   withoutDigits(call.exact(0), type.scale - kept, Rounding::Nearest));
        plain.append(kept == 0 && decimals > 0 ? "." : "").append(decimals - kept, '0');
    }
    const std::size_t first = plain.starts_with('-') ? 1 : 0;
    for (std::size_t at = std::min(plain.find('.'), plain.size()); at > first + 3; at -= 3) {
        plain.insert(at - 3, 1, ',');
    }
    return call.giveString(plain);
}

/// In a short form such as `127.1`, the last part is the last byte.
const Value& numberOfAddress(Call& call) {
    const std::string_view address = call.string(0);
    std::uint64_t number = 0;
    unsigned part = 0;
    int dots = 0;
    for (const char character : address) {
        if (character == '.') {
            number = number << 8 | std::exchange(part, 0);
            ++dots;
        } else if (part = 10 * part + (character - '0'); !isDigit(character) || part > 255) {
            return nullValue;
        }
    }
    if (address.empty() || address.ends_with('.')) {
        return nullValue;
    }
    return call.giveExact(number << 8 * std::max(4 - dots, 1) | part);
}

const Value& addressOfNumber(Call& call) {
    const std::int64_t number = call.integer(0);
    if (number < 0 || number > UINT32_MAX) {
        return nullValue;
    }
    fmt::format_to(std::back_inserter(call.newString()), "{}.{}.{}.{}", number >> 24,
                   number >> 16 & 255, number >> 8 & 255, number & 255);
    return call.result;
}

} // namespace

Functions numeralFunctions() {
    static constexpr auto table = std::to_array<Function>({
        {"conv", "bii", textType,
         [](Call& call) -> auto& { return changeBase(call, call.integer(1), call.integer(2)); },
         refuseHexadecimal},
        {"bin", "b", textType, [](Call& call) -> auto& { return changeBase(call, 10, 2); },
         refuseHexadecimal},
        {"oct", "b", textType, [](Call& call) -> auto& { return changeBase(call, 10, 8); },
         refuseHexadecimal},
        {"hex", "a", textType, hexOfBytes, prepareHex},
        {"unhex", "b", binaryType, bytesOfHex},
        {"format", "ai|b", textType, withCommas, prepareFormat},
        {"inet_aton", "b", unsignedType, numberOfAddress},
        {"inet_ntoa", "i", textType, addressOfNumber},
    });
    return table;
}

} // namespace fernbench::mysql::functions
