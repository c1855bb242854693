#include "engine/mysql/definition/row_conversion.h"

#include "engine/base/text.h"
#include "engine/mysql/values/conversion.h"
#include "engine/mysql/values/numbers.h"

namespace fernbench::mysql {
namespace {

/// ALTER TABLE reads some values otherwise than INSERT does, before it stores them.
void storeAsAlteration(const Type& from, const Value& old, const Destination& destination,
                       Value& value, Diagnostics& diagnostics) {
    const Type& to = destination.type;
    const auto* text = std::get_if<std::string>(&old);
    if (text != nullptr && to.kind == Kind::Integer && !to.isYear()) {
        const NumberText number(*text, true);
        if (!number.hasDigits() || number.hasRest()) {
            diagnostics.complain(errorOf(Errno::BadValue,
                                         "Truncated incorrect INTEGER value: '{}' for column '{}'",
                                         excerpt(*text), destination.column.name));
        }
        store(scaledType(Kind::Decimal, 0), number.cut(0).units, destination, value, diagnostics);
    } else if ((from.isFloat && to.isString()) ||
               (from.kind == Kind::Decimal && to.kind == Kind::Enum)) {
        const Type& between = from.isFloat ? textType : integerType;
        Value read;
        convert(from, old, between, read, diagnostics);
        store(between, read, destination, value, diagnostics);
    } else {
        store(from, old, destination, value, diagnostics);
    }
}

/// For some values that do not fit, ALTER TABLE has other numbers than INSERT.
Error asAlterationHasIt(Error error, const schema::ColumnType& from, const schema::ColumnType& to) {
    const Errno number = numberOf(error);
    if (number == Errno::DataTooLong && from.kind == to.kind && !to.isLarge()) {
        error.serverNumber = static_cast<int>(Errno::DataTruncated);
    } else if (from.isString() && to.isNumber() && to.kind != schema::TypeKind::Integer &&
               (number == Errno::BadValueForColumn || number == Errno::DataTruncated)) {
        error.serverNumber = static_cast<int>(Errno::BadValue);
    }
    return error;
}

} // namespace

bool keepsRows(const TableInfo& before, const SettledTable& after) {
    for (std::size_t column = 0; column < after.sources.size(); ++column) {
        const schema::ColumnTraits& traits = after.definition.traits.columns[column];
        const bool stays = column < before.columns.size()
                               ? after.sources[column] == column &&
                                     traits.meaning == before.table->traits().of(column).meaning
                               : !after.sources[column] && !traits.defaultsToNow;
        if (!stays) {
            return false;
        }
    }
    return table::fitsStoredRows(*before.table, after.definition.schema);
}

RowConverter::RowConverter(const TableInfo& before, const SettledTable& after, Context& context)
    : before_(before), after_(after), context_(context) {
    const table::Definition& definition = after.definition;
    for (std::size_t column = 0; column < after.sources.size(); ++column) {
        const schema::ColumnTraits& traits = definition.traits.columns[column];
        const schema::Column& made = definition.schema.columns[column];
        const std::optional<std::size_t> source = after.sources[column];
        types_.push_back(describeColumn(made, traits).type);
        isConverted_.push_back(source &&
                               (made.type != before.schema().columns[*source].type ||
                                traits.meaning != before.table->traits().of(*source).meaning));
        changesType_ = changesType_ || isConverted_.back();
    }
}

Status RowConverter::convert(const Row& old, Row& made) {
    ++rowNumber_;
    for (std::size_t column = 0; column < made.size(); ++column) {
        const std::optional<std::size_t> source = after_.sources[column];
        FB_TRY(source ? carry(column, *source, old[*source], made[column])
                      : fill(column, made[column]));
    }
    return {};
}

Status RowConverter::fill(std::size_t column, Value& value) const {
    constexpr unsigned microsecondDecimals = 6;
    const schema::Column& definition = after_.definition.schema.columns[column];
    if (after_.definition.traits.columns[column].defaultsToNow) {
        value = context_.startMicroseconds /
                schema::powerOfTen(microsecondDecimals - definition.type.scale);
    } else if (definition.nullable || definition.autoIncrement ||
               !isNull(definition.defaultValue)) {
        value = definition.defaultValue;
    } else {
        value = FB_TRY(implicitDefault(definition, types_[column]));
    }
    return {};
}

Status RowConverter::carry(std::size_t column, std::size_t source, const Value& old,
                           Value& value) const {
    const schema::Column& definition = after_.definition.schema.columns[column];
    const schema::Column& former = before_.schema().columns[source];
    Diagnostics& diagnostics = context_.diagnostics;
    if (isNull(old) && !definition.nullable && !definition.autoIncrement) {
        diagnostics.complain(errorOf(Errno::DataTruncated,
                                     "Data truncated for column '{}' at row {}: it is NULL",
                                     definition.name, rowNumber_));
        FB_TRY(diagnostics.status());
        value = FB_TRY(implicitDefault(definition, types_[column]));
    } else if (isConverted_[column]) {
        storeAsAlteration(before_.columns[source].type, old,
                          {definition, types_[column], rowNumber_}, value, diagnostics);
        if (diagnostics.hasFailed()) {
            Error error = diagnostics.status().error();
            diagnostics.begin(true); // The statement fails with the next, not with that.
            return Failure(asAlterationHasIt(std::move(error), former.type, definition.type));
        }
    } else {
        value = old;
    }
    if (definition.autoIncrement && !former.autoIncrement && value == Value(Int128{0}) &&
        !context_.variables.mode.noAutoValueOnZero) {
        value = schema::Null();
    }
    return {};
}

} // namespace fernbench::mysql
