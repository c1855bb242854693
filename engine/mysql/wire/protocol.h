// The numbers and the small encodings of MySQL's client/server protocol.
#pragma once

#include "engine/base/bytes.h"

namespace fernbench::mysql::wire {

/// A payload of this size goes on in the next packet.
constexpr std::size_t fullPacketBytes = 0xffffff;
constexpr std::size_t headerBytes = 4;

// The first byte of a reply.
constexpr char okMark = '\x00';
constexpr char nullMark = '\xfb';
constexpr char endMark = '\xfe';
constexpr char errorMark = '\xff';

namespace capability {
constexpr std::uint32_t longPassword = 1 << 0;
constexpr std::uint32_t foundRows = 1 << 1;
constexpr std::uint32_t longFlag = 1 << 2;
constexpr std::uint32_t connectWithDatabase = 1 << 3;
constexpr std::uint32_t protocol41 = 1 << 9;
constexpr std::uint32_t tls = 1 << 11;
constexpr std::uint32_t transactions = 1 << 13;
constexpr std::uint32_t secureConnection = 1 << 15;
constexpr std::uint32_t multiStatements = 1 << 16;
constexpr std::uint32_t multiResults = 1 << 17;
constexpr std::uint32_t pluginAuthentication = 1 << 19;
constexpr std::uint32_t longProof = 1 << 21;
constexpr std::uint32_t deprecateEof = 1 << 24;

constexpr std::uint32_t offered = longPassword | foundRows | longFlag | connectWithDatabase |
                                  protocol41 | transactions | secureConnection | multiStatements |
                                  multiResults | pluginAuthentication | longProof | deprecateEof;
} // namespace capability

namespace status {
constexpr std::uint16_t inTransaction = 1 << 0;
constexpr std::uint16_t autocommit = 1 << 1;
constexpr std::uint16_t moreResults = 1 << 3;
constexpr std::uint16_t noBackslashEscapes = 1 << 9;
} // namespace status

namespace collation {
constexpr std::uint8_t utf8 = 46;
constexpr std::uint8_t latin1 = 47;
constexpr std::uint8_t binary = 63;
} // namespace collation

enum class Command : std::uint8_t {
    Quit = 0x01,
    UseDatabase = 0x02,
    Query = 0x03,
    ListFields = 0x04,
    Shutdown = 0x08,
    Statistics = 0x09,
    Kill = 0x0c,
    Ping = 0x0e,
    ChangeUser = 0x11,
    Prepare = 0x16,
    Execute = 0x17,
    SendLongData = 0x18,
    CloseStatement = 0x19,
    ResetStatement = 0x1a,
    SetOption = 0x1b,
    Fetch = 0x1c,
    ResetConnection = 0x1f,
};

enum class FieldType : std::uint8_t {
    OldDecimal = 0,
    Tiny = 1,
    Short = 2,
    Long = 3,
    Float = 4,
    Double = 5,
    Null = 6,
    Timestamp = 7,
    LongLong = 8,
    Medium = 9,
    Date = 10,
    Time = 11,
    DateTime = 12,
    Year = 13,
    Varchar = 15,
    Json = 245,
    Decimal = 246,
    Enum = 247,
    Set = 248,
    TinyBlob = 249,
    MediumBlob = 250,
    LongBlob = 251,
    Blob = 252,
    VarString = 253,
    String = 254,
};

/// The least number that takes more than a byte as a length-encoded integer.
constexpr std::uint64_t longCount = 251;

/// A length-encoded integer.
inline void appendCount(std::string& out, std::uint64_t count) {
    if (count < longCount) [[likely]] {
        out.push_back(static_cast<char>(count));
        return;
    }
    const std::size_t width = count >> 16 == 0 ? 2 : (count >> 24 == 0 ? 3 : 8);
    out.push_back(width == 2 ? '\xfc' : (width == 3 ? '\xfd' : '\xfe'));
    out.append(reinterpret_cast<const char*>(&count), width);
}

/// A length-encoded string.
inline void appendCounted(std::string& out, Bytes bytes) {
    appendCount(out, bytes.size());
    out.append(bytes);
}

/// Makes a length-encoded string of what `append` adds to `out`.
template <typename Append>
void appendCountedBy(std::string& out, const Append& append) {
    const std::size_t start = out.size();
    out.push_back(0);
    append();
    if (const std::size_t size = out.size() - start - 1; size < longCount) [[likely]] {
        out[start] = static_cast<char>(size);
    } else {
        std::string count;
        appendCount(count, size);
        out.replace(start, 1, count);
    }
}

inline Bytes takeCounted(ByteReader& reader) {
    const auto first = reader.fixed<std::uint8_t>();
    if (first < longCount) [[likely]] {
        return reader.take(first);
    }
    std::uint64_t count = 0;
    const Bytes bytes = reader.take(first == 0xfc ? 2 : (first == 0xfd ? 3 : 8));
    bytes.copy(reinterpret_cast<char*>(&count), sizeof count);
    return reader.take(first == 0xfb || first == 0xff ? UINT64_MAX : count);
}

/// Up to a zero byte, which is dropped, or else to the end.
inline Bytes takeTerminated(ByteReader& reader) {
    const Bytes text = reader.take(std::min(reader.rest().find('\0'), reader.rest().size()));
    reader.take(reader.atEnd() ? 0 : 1);
    return text;
}

} // namespace fernbench::mysql::wire
