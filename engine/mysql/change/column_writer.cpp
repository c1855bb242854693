#include "engine/mysql/change/column_writer.h"

namespace fernbench::mysql {

void ColumnWriter::putDefault(std::size_t column, Value& out) const {
    const schema::Column& definition = definitions_[column];
    if (table_.columns[column].defaultsToNow) {
        return putNow(column, out);
    }
    out = definition.defaultValue;
    if (!isNull(out) || definition.nullable || definition.autoIncrement) {
        return;
    }
    if (definition.type.kind == schema::TypeKind::Enum) {
        out = Int128{1};
        return;
    }
    context_.diagnostics.complain(
        errorOf(Errno::NoDefault, "Field '{}' doesn't have a default value", definition.name));
    putZero(column, out);
}

void ColumnWriter::putNow(std::size_t column, Value& out) const {
    const unsigned scale = table_.columns[column].type.scale;
    put(column, scaledType(Kind::DateTime, scale),
        context_.startMicroseconds / schema::powerOfTen(6 - scale), out);
}

void ColumnWriter::replaceNull(std::size_t column, Value& value, bool isFatal) const {
    Error error =
        errorOf(Errno::NullNotAllowed, "Column '{}' cannot be null", definitions_[column].name);
    isFatal ? context_.diagnostics.fail(std::move(error))
            : context_.diagnostics.complain(std::move(error));
    putZero(column, value);
}

void ColumnWriter::putZero(std::size_t column, Value& out) const {
    if (auto zero = implicitDefault(definitions_[column], table_.columns[column].type)) {
        out = std::move(*zero);
    } else {
        context_.diagnostics.fail(std::move(zero.error()));
    }
}

} // namespace fernbench::mysql
