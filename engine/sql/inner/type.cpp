#include "engine/sql/inner/type.h"

#include "engine/schema/decimal.h"
#include "engine/sql/inner/moment.h"

namespace fernbench::sql {

Type typeOf(const schema::ColumnType& type) {
    using schema::TypeKind;
    const auto scale = static_cast<int>(type.scale);
    switch (type.kind) {
    case TypeKind::Integer:
        return {.sort = type.isUnsigned && type.length == 8 ? Sort::Unsigned : Sort::Integer,
                .bits = 8 * static_cast<int>(type.length) - (type.isUnsigned ? 0 : 1)};
    case TypeKind::Decimal:
        if (scale == 0 ? type.most() > INT64_MAX : type.length > realDigits) {
            return {Sort::Wide, scale, scale > 0, true};
        }
        return {scale == 0 ? Sort::Integer : Sort::Narrow, scale, scale > 0};
    case TypeKind::Date:
        return {Sort::Moment, dateLength};
    case TypeKind::DateTime:
        return {Sort::Moment, momentLength(scale)};
    case TypeKind::Enum:
        return {Sort::Enum};
    default:
        return {type.isReal() ? Sort::Real : (type.isBinary() ? Sort::Binary : Sort::Text)};
    }
}

} // namespace fernbench::sql
