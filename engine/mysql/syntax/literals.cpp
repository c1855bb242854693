#include "engine/base/text.h"
#include "engine/mysql/syntax/grammar.h"
#include "engine/mysql/values/calendar.h"

namespace fernbench::mysql::syntax {
namespace {

void readReal(Cursor& in, bool isNegative, Typed& literal) {
    auto real = numberIn<double>(in.written());
    if (!real) {
        // One that is too small for a double is zero.
        const std::string_view text = in.written();
        if (text.find('-') == std::string_view::npos || text.size() > 300) {
            return in.fail(refuse(Errno::IllegalNumber,
                                  "Illegal double '{}' value found during parsing", excerpt(text)));
        }
        real = 0;
    }
    literal = {realType, isNegative ? -*real : *real};
}

/// An Integer if it has no point and fits 64 bits, and else a Decimal with the decimals it shows.
void readExact(Cursor& in, bool isNegative, Typed& literal) {
    Int128 units = 0;
    unsigned digits = 0;
    unsigned scale = 0;
    bool hasPoint = false;
    for (const char c : in.written()) {
        if (c == '.' && !hasPoint) {
            hasPoint = true;
        } else if (!isDigit(c)) {
            return in.reject();
        } else if (hasPoint || digits > 0 || c != '0') {
            if (++digits > schema::decimalDigitLimit) {
                return in.fail(
                    unsupported("numbers of more than {} digits", schema::decimalDigitLimit));
            }
            units = 10 * units + (c - '0');
            scale += hasPoint ? 1 : 0;
        }
    }
    units = isNegative ? -units : units;
    literal.type = hasPoint || units < INT64_MIN || units > UINT64_MAX
                       ? scaledType(Kind::Decimal, scale)
                       : (units > INT64_MAX ? unsignedType : integerType);
    literal.type.length = std::max(digits, 1U);
    literal.value = units;
}

void readNumber(Cursor& in, bool isNegative, Typed& literal) {
    if (std::ranges::any_of(in.written(), [](char c) { return c == 'e' || c == 'E'; })) {
        readReal(in, isNegative, literal);
    } else {
        readExact(in, isNegative, literal);
    }
    in.advance();
}

/// Strings that follow each other are one.
std::string readStrings(Cursor& in) {
    std::string bytes = in.unquoted();
    for (in.advance(); in.kind() == TokenKind::String; in.advance()) {
        bytes += in.unquoted();
    }
    return bytes;
}

/// Of digits of four bits or of one. Zeros in front fill the first byte.
std::optional<std::string> bytesOfDigits(std::string_view digits, std::size_t bitsEach) {
    std::string bytes((digits.size() * bitsEach + 7) / 8, '\0');
    std::size_t bit = 8 * bytes.size() - digits.size() * bitsEach;
    for (const char c : digits) {
        const int digit = isDigit(c) ? c - '0' : (isLetter(c) ? (c | 0x20) - 'a' + 10 : 16);
        if (digit >> bitsEach != 0) {
            return std::nullopt;
        }
        bytes[bit / 8] = static_cast<char>(bytes[bit / 8] << bitsEach | digit);
        bit += bitsEach;
    }
    return bytes;
}

/// `0x41`, `x'41'`, `0b1` or `b'1'`. As in MariaDB, only `x'41'` is never a number.
bool readDigitString(Cursor& in, Typed& literal) {
    const std::string_view word = in.written();
    std::optional<std::string> bytes;
    bool isNumberToo = true;
    if (word.size() > 2 && word[0] == '0' && (word[1] == 'x' || word[1] == 'b')) {
        bytes = bytesOfDigits(word.substr(2), word[1] == 'x' ? 4 : 1);
    } else if (in.rest().starts_with('\'') && in.atAny({"x", "b"})) {
        isNumberToo = in.at("b");
        if (const schema::Lexeme digits = in.peek();
            digits.kind == TokenKind::String && (isNumberToo || digits.text.size() % 2 == 0)) {
            bytes =
                bytesOfDigits(digits.text.substr(1, digits.text.size() - 2), isNumberToo ? 1 : 4);
        }
        bytes ? in.advance() : in.reject();
    }
    if (!bytes) {
        return false;
    }
    in.advance();
    literal.type = {.kind = Kind::Binary,
                    .isHexadecimal = isNumberToo,
                    .length = static_cast<std::uint32_t>(bytes->size())};
    literal.value = std::move(*bytes);
    return true;
}

bool atIntroducer(const Cursor& in) {
    if (!in.spelling().starts_with('_')) {
        return in.rest().starts_with('\'') && in.at("n");
    }
    return in.atAny({"_binary",   "_utf8mb4", "_utf8",    "_utf8mb3",  "_latin1",  "_ascii",
                     "_armscii8", "_big5",    "_cp1250",  "_cp1251",   "_cp1256",  "_cp1257",
                     "_cp850",    "_cp852",   "_cp866",   "_cp932",    "_dec8",    "_eucjpms",
                     "_euckr",    "_gb18030", "_gb2312",  "_gbk",      "_geostd8", "_greek",
                     "_hebrew",   "_hp8",     "_keybcs2", "_koi8r",    "_koi8u",   "_latin2",
                     "_latin5",   "_latin7",  "_macce",   "_macroman", "_sjis",    "_swe7",
                     "_tis620",   "_ucs2",    "_ujis",    "_utf16",    "_utf16le", "_utf32"});
}

void readIntroduced(Cursor& in, Typed& literal) {
    const bool isBinary = in.at("_binary");
    const bool isUtf8 = in.atAny({"n", "_utf8mb4", "_utf8", "_utf8mb3"});
    const bool extendsAscii = in.atAny({"_latin1", "_ascii"});
    const std::string_view introducer = in.written();
    in.advance();
    if (in.kind() == TokenKind::String) {
        literal.value = readStrings(in);
    } else if (in.kind() != TokenKind::Word || !readDigitString(in, literal)) {
        return in.reject();
    }
    const std::size_t size = std::get<std::string>(literal.value).size();
    if (isBinary) {
        literal.type = {.kind = Kind::Binary, .length = static_cast<std::uint32_t>(size)};
        return;
    }
    literal = stringConstant(std::get<std::string>(std::move(literal.value)));
    const bool isText = literal.type.kind == Kind::Text;
    if (isUtf8 && !isText) {
        in.fail(
            refuse(Errno::InvalidString, "Invalid utf8mb4 character string after {}", introducer));
    } else if (!isUtf8 && !(extendsAscii && isText && literal.type.length == size)) {
        in.fail(unsupported("text in the character set {}", introducer.substr(1)));
    }
}

void readTemporal(Cursor& in, Typed& literal) {
    const Kind kind = in.at("date") ? Kind::Date : (in.at("time") ? Kind::Time : Kind::DateTime);
    const std::string word = kind == Kind::DateTime ? "DATETIME" : inCapitals(in.spelling());
    in.advance();
    const std::string text = in.string();
    auto read = kind == Kind::Time ? readTime(text) : readDateTime(text);
    if (!read) {
        in.fail(Failure(std::move(read.error())));
    } else if (!*read || (*read)->type.kind != kind) {
        in.fail(refuse(Errno::BadLiteral, "Incorrect {} value: '{}'", word, excerpt(text)));
    } else {
        literal = std::move(**read);
    }
}

bool readWordLiteral(Cursor& in, Typed& literal) {
    if (in.accept("null")) {
        literal = {};
    } else if (in.at("true") || in.at("false")) {
        literal = wholeConstant(in.at("true") ? 1 : 0);
        literal.type.length = 1;
        in.advance();
    } else if (atIntroducer(in)) {
        readIntroduced(in, literal);
    } else if ((in.at("date") || in.at("time") || in.at("timestamp")) &&
               in.peek().kind == TokenKind::String) {
        readTemporal(in, literal);
    } else {
        return readDigitString(in, literal);
    }
    return true;
}

} // namespace

bool readLiteral(Cursor& in, Typed& literal) {
    switch (in.kind()) {
    case TokenKind::Number:
        readNumber(in, false, literal);
        return true;
    case TokenKind::String:
        literal = stringConstant(readStrings(in));
        return true;
    case TokenKind::Word:
        return readWordLiteral(in, literal);
    default:
        if (!in.at("-") || in.peek().kind != TokenKind::Number) {
            return false;
        }
        in.advance();
        readNumber(in, true, literal);
        return true;
    }
}

Expr literalOf(Typed constant, std::string_view source) {
    return {.constant = std::move(constant), .source = source};
}

Typed wholeConstant(Int128 number) {
    return {number > INT64_MAX ? unsignedType : integerType, number};
}

Typed stringConstant(std::string bytes) {
    const auto characters = utf8Length(bytes);
    const Type type{.kind = characters ? Kind::Text : Kind::Binary,
                    .length = static_cast<std::uint32_t>(characters.value_or(bytes.size()))};
    return {type, std::move(bytes)};
}

} // namespace fernbench::mysql::syntax
