#include "engine/mysql/wire/parameters.h"

#include "engine/base/text.h"
#include "engine/mysql/values/calendar.h"
#include "engine/mysql/wire/characters.h"
#include "engine/mysql/wire/protocol.h"
#include "engine/schema/decimal.h"

#include <cmath>

namespace fernbench::mysql::wire {
namespace {

template <typename Signed>
void bindInteger(ByteReader& reader, bool isUnsigned, Typed& bound) {
    const auto bits = reader.fixed<std::make_unsigned_t<Signed>>();
    bound.type = isUnsigned ? unsignedType : integerType;
    bound.value = isUnsigned ? Int128{bits} : Int128{static_cast<Signed>(bits)};
}

Status bindReal(double real, Typed& bound) {
    if (!std::isfinite(real)) {
        return refuse(Errno::IllegalNumber, "Illegal double '{}' value in a parameter", real);
    }
    bound = {realType, real};
    return {};
}

Status bindDecimal(std::string_view text, Typed& bound) {
    // Reading drops the zeros at its end, which count for the decimals of a result.
    const std::size_t point = text.find('.');
    const bool isPlain = point != std::string_view::npos && std::ranges::none_of(text, isLetter);
    const auto number = schema::Decimal::read(text);
    const std::size_t scale = isPlain ? text.size() - point - 1 : (number ? number->scale : 0);
    Int128 units = 0;
    const Int128 tooMany = schema::powerOfTen(schema::decimalDigitLimit);
    if (!number || scale > schema::decimalDigitLimit ||
        __builtin_mul_overflow(number->units, schema::powerOfTen(scale - number->scale), &units) ||
        units >= tooMany || units <= -tooMany) {
        return unsupported("the DECIMAL parameter '{}', which is no number of up to {} digits",
                           excerpt(text), schema::decimalDigitLimit);
    }
    bound = {scaledType(Kind::Decimal, scale), units};
    return {};
}

/// Parts that are left out at the end are zero.
Status bindMoment(Bytes bytes, Kind kind, Typed& bound) {
    ByteReader reader(bytes);
    Moment moment;
    constexpr std::uint32_t pastEveryRange = 10'000'000;
    if (kind == Kind::Time) {
        moment.isNegative = reader.fixed<std::uint8_t>() != 0;
        moment.hour =
            24 * static_cast<int>(std::min(reader.fixed<std::uint32_t>(), pastEveryRange));
    } else {
        moment.year = reader.fixed<std::uint16_t>();
        moment.month = reader.fixed<std::uint8_t>();
        moment.day = reader.fixed<std::uint8_t>();
        if (moment.month == 0 || moment.day == 0) {
            return unsupported("a zero date, or one with a zero month or day");
        }
    }
    if (kind != Kind::Date) {
        moment.hour += reader.fixed<std::uint8_t>();
        moment.minute = reader.fixed<std::uint8_t>();
        moment.second = reader.fixed<std::uint8_t>();
        moment.microsecond =
            static_cast<int>(std::min(reader.fixed<std::uint32_t>(), pastEveryRange));
    }
    const Type type = scaledType(kind, moment.microsecond != 0 ? 6 : 0);
    const bool isOnClock = (kind == Kind::Time || moment.hour < 24) && moment.minute < 60 &&
                           moment.second < 60 && moment.microsecond < 1'000'000;
    const auto units = isOnClock ? unitsOf(type, moment) : std::nullopt;
    if (!units) {
        return refuse(Errno::BadValue, "Incorrect {} value in a parameter",
                      kind == Kind::Time ? "time" : "date");
    }
    bound = {type, *units};
    return {};
}

bool isBlob(FieldType type) {
    return type >= FieldType::TinyBlob && type <= FieldType::Blob;
}

void bindString(Bytes bytes, FieldType type, CharacterSet characters, Typed& bound) {
    auto* kept = std::get_if<std::string>(&bound.value);
    std::string& text = kept != nullptr ? *kept : bound.value.emplace<std::string>();
    if (isBlob(type) || characters == CharacterSet::Utf8) {
        text.assign(bytes);
        bound.type = !isBlob(type) && utf8Length(bytes) ? textType : binaryType;
    } else {
        text.clear();
        appendDecoded(text, characters, bytes);
        bound.type = textType;
    }
}

/// False, with nothing read, for a type that takes `bindRare`.
bool bindCommon(ByteReader& reader, FieldType type, bool isUnsigned, CharacterSet characters,
                Typed& bound) {
    switch (type) {
    case FieldType::Tiny:
        bindInteger<std::int8_t>(reader, isUnsigned, bound);
        return true;
    case FieldType::Short:
    case FieldType::Year:
        bindInteger<std::int16_t>(reader, isUnsigned, bound);
        return true;
    case FieldType::Long:
    case FieldType::Medium:
        bindInteger<std::int32_t>(reader, isUnsigned, bound);
        return true;
    case FieldType::LongLong:
        bindInteger<std::int64_t>(reader, isUnsigned, bound);
        return true;
    case FieldType::Varchar:
    case FieldType::Json:
    case FieldType::Enum:
    case FieldType::Set:
    case FieldType::TinyBlob:
    case FieldType::MediumBlob:
    case FieldType::LongBlob:
    case FieldType::Blob:
    case FieldType::VarString:
    case FieldType::String:
        bindString(takeCounted(reader), type, characters, bound);
        return true;
    default:
        return false;
    }
}

Status bindRare(ByteReader& reader, FieldType type, Typed& bound) {
    switch (type) {
    case FieldType::Float:
        return bindReal(reader.fixed<float>(), bound);
    case FieldType::Double:
        return bindReal(reader.fixed<double>(), bound);
    case FieldType::OldDecimal:
    case FieldType::Decimal:
        return bindDecimal(takeCounted(reader), bound);
    case FieldType::Date:
        return bindMoment(takeCounted(reader), Kind::Date, bound);
    case FieldType::Timestamp:
    case FieldType::DateTime:
        return bindMoment(takeCounted(reader), Kind::DateTime, bound);
    case FieldType::Time:
        return bindMoment(takeCounted(reader), Kind::Time, bound);
    default:
        return unsupported("a parameter of the protocol's type {}", static_cast<int>(type));
    }
}

} // namespace

Failure malformedPacket() {
    return refuse(Errno::MalformedPacket, "Malformed communication packet");
}

void Bindings::addLongData(std::size_t parameter, Bytes part, std::size_t roomBytes) {
    if (longDataError_) {
        return;
    }
    if (parameter >= count_) {
        longDataError_ = errorOf(Errno::WrongArguments,
                                 "Long data came for parameter {} of a statement that has {}",
                                 parameter + 1, count_);
    } else if (part.size() > roomBytes) {
        forgetLongData();
        longDataError_ =
            errorOf(Errno::PacketTooLarge,
                    "A connection's long data is bigger than 'max_allowed_packet' bytes ({})",
                    packetLimitBytes);
    } else {
        longData_[parameter].append(part);
        longDataBytes_ += part.size();
    }
}

void Bindings::forgetLongData() {
    longData_.clear();
    longDataBytes_ = 0;
    longDataError_.reset();
}

Status Bindings::read(ByteReader& reader, CharacterSet characters, std::span<Typed> values) {
    const Bytes nulls = reader.take((count_ + 7) / 8);
    if (count_ > 0 && reader.fixed<std::uint8_t>() != 0) {
        types_ = reader.take(2 * count_);
    }
    if (longDataError_) {
        return Failure(*longDataError_);
    }
    if (!reader.ok() || types_.size() != 2 * count_) {
        return malformedPacket();
    }
    auto longData = longData_.begin();
    for (std::size_t i = 0; i < count_; ++i) {
        const auto type = static_cast<FieldType>(types_[2 * i]);
        const bool isUnsigned = (types_[2 * i + 1] & 0x80) != 0;
        if (longData != longData_.end() && longData->first == i) {
            bindString(longData->second, type, characters, values[i]);
            ++longData;
        } else if ((nulls[i / 8] >> i % 8 & 1) != 0 || type == FieldType::Null) {
            values[i] = {};
        } else if (!bindCommon(reader, type, isUnsigned, characters, values[i])) {
            if (Status bound = bindRare(reader, type, values[i]); !bound) {
                return reader.ok() ? bound : malformedPacket();
            }
        }
    }
    return reader.ok() ? Status() : malformedPacket();
}

} // namespace fernbench::mysql::wire
