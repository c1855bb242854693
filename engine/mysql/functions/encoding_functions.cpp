// Character codes, quoting, Base64, checksums and digests.
#include "engine/base/text.h"
#include "engine/mysql/functions/characters.h"
#include "engine/mysql/functions/function_tables.h"

#include <fmt/format.h>
#include <openssl/evp.h>
#include <zlib.h>

#include <array>
#include <bit>

namespace fernbench::mysql::functions {
namespace {

const unsigned char* unsignedBytes(std::string_view text) {
    return reinterpret_cast<const unsigned char*>(text.data());
}

unsigned char* unsignedBytes(std::string& text, std::size_t offset) {
    return reinterpret_cast<unsigned char*>(text.data() + offset);
}

const Value& giveCode(Call& call, std::string_view bytes) {
    std::uint32_t code = 0;
    for (const unsigned char byte : bytes) {
        code = code << 8 | byte;
    }
    return call.giveExact(code);
}

const Value& bytesOfCodes(Call& call) {
    std::string& out = call.newString();
    for (std::size_t at = 0; at < call.size(); ++at) {
        if (call.evaluate(at)) {
            const auto code = static_cast<std::uint32_t>(call.exact(at));
            const std::size_t width = (std::bit_width(code | 1) + 7) / 8;
            out.resize(out.size() + width);
            storeBigEndian(out.data() + out.size() - width, code, width);
        }
    }
    return call.result;
}

const Value& asLiteral(Call& call) {
    if (!call.evaluate(0)) {
        return call.giveString("NULL");
    }
    constexpr std::string_view special("\\'\0\x1a", 4);
    constexpr std::string_view escaped = "\\'0Z";
    const std::string_view text = call.string(0);
    const auto escapes = std::ranges::count_if(
        text, [&](char byte) { return special.find(byte) != std::string_view::npos; });
    if (!call.fits(text.size() + escapes + 2)) {
        return nullValue;
    }
    std::string& out = call.newString().append("'");
    for (const char byte : text) {
        if (const std::size_t which = special.find(byte); which != std::string_view::npos) {
            out.append({'\\', escaped[which]});
        } else {
            out.push_back(byte);
        }
    }
    out.push_back('\'');
    return call.result;
}

const Value& toBase64(Call& call) {
    constexpr std::size_t lineBytes = 57;
    const std::string_view bytes = call.string(0);
    const std::size_t breaks = bytes.empty() ? 0 : (bytes.size() - 1) / lineBytes;
    const std::size_t size = (bytes.size() + 2) / 3 * 4 + breaks;
    if (!call.fits(size)) {
        return nullValue;
    }
    std::string& out = call.newString();
    out.resize(size + 1); // Each line gets a zero after it, which becomes its break.
    std::size_t written = 0;
    for (std::size_t at = 0; at < bytes.size(); at += lineBytes) {
        const std::string_view line = bytes.substr(at, lineBytes);
        written += EVP_EncodeBlock(unsignedBytes(out, written), unsignedBytes(line), line.size());
        out[written++] = '\n';
    }
    out.resize(size);
    return call.result;
}

const Value& fromBase64(Call& call) {
    std::string digits(call.string(0));
    std::erase_if(digits, [](char byte) { return isSpace(byte) || byte == '\v' || byte == '\f'; });
    const auto firstOther = std::ranges::find_if_not(digits, [](char byte) {
        return isLetter(byte) || isDigit(byte) || byte == '+' || byte == '/';
    });
    const std::string_view padding(firstOther, digits.end());
    if (digits.size() % 4 != 0 || !std::string_view("==").starts_with(padding)) {
        return call.complain(errorOf(Errno::BadBase64, "Bad base64 data in '{}'", call.source));
    }
    std::string& out = call.newString();
    out.resize(digits.size() / 4 * 3);
    EVP_DecodeBlock(unsignedBytes(out, 0), unsignedBytes(digits), digits.size());
    out.resize(out.size() - padding.size());
    return call.result;
}

const Value& giveDigest(Call& call, const EVP_MD* method) {
    std::array<unsigned char, EVP_MAX_MD_SIZE> digest{};
    unsigned size = 0;
    const std::string_view bytes = call.string(0);
    if (EVP_Digest(bytes.data(), bytes.size(), digest.data(), &size, method, nullptr) != 1) {
        return call.fail(unsupported("the function {} with this system's OpenSSL", call.name));
    }
    fmt::format_to(std::back_inserter(call.newString()), "{:02x}",
                   fmt::join(digest.begin(), digest.begin() + size, ""));
    return call.result;
}

const Value& sha2Digest(Call& call) {
    switch (call.evaluate(1) ? call.integer(1) : 0) {
    case 224:
        return giveDigest(call, EVP_sha224());
    case 0:
    case 256:
        return giveDigest(call, EVP_sha256());
    case 384:
        return giveDigest(call, EVP_sha384());
    case 512:
        return giveDigest(call, EVP_sha512());
    default:
        return call.complain(errorOf(Errno::WrongParameters,
                                     "Incorrect parameters in the call to native function 'sha2'"));
    }
}

/// With two arguments, the first is the checksum so far.
Status prepareChecksum(Call& call) {
    call.convertArgument(0, call.size() == 1 ? 'b' : 'i');
    return {};
}

const Value& cyclicChecksum(Call& call) {
    const std::string_view bytes = call.string(call.size() - 1);
    const std::uint32_t before = call.size() == 1 ? 0 : static_cast<std::uint32_t>(call.exact(0));
    return call.giveExact(crc32_z(before, unsignedBytes(bytes), bytes.size()));
}

/// MySQL's mysqldump calls it on a table of `information_schema` that has no rows here.
Status prepareJsonExtraction(Call& call) {
    return call.typeAt(0).ignoresCase ? Status() : unsupported("the function {}", call.name);
}

} // namespace

Functions encodingFunctions() {
    static constexpr auto table = std::to_array<Function>({
        {"ascii", "b", integerType,
         [](Call& call) -> auto& { return giveCode(call, call.string(0).substr(0, 1)); }},
        {"ord", "s", integerType,
         [](Call& call) -> auto& { return giveCode(call, Characters(call, 0).first(1).bytes()); }},
        {"char", "I*", binaryType, bytesOfCodes},
        {"quote", "S", textType, asLiteral},
        {"to_base64", "b", textType, toBase64},
        {"from_base64", "b", binaryType, fromBase64},
        {"md5", "b", textType, [](Call& call) -> auto& { return giveDigest(call, EVP_md5()); }},
        {"sha1 sha", "b", textType,
         [](Call& call) -> auto& { return giveDigest(call, EVP_sha1()); }},
        {"sha2", "bI", textType, sha2Digest},
        {"crc32", "a|b", unsignedType, cyclicChecksum, prepareChecksum},
        {"json_extract", "aa*", textType,
         [](Call& call) -> auto& { return call.fail(unsupported("the function {}", call.name)); },
         prepareJsonExtraction},
    });
    return table;
}

} // namespace fernbench::mysql::functions
