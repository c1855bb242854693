#include "engine/table/inner/blind_upsert.h"

#include <algorithm>

namespace fernbench::table {
namespace {

using schema::Change;

void addEdit(ft::Upsert& upsert, const schema::RowCodec& codec, schema::Assignment assignment,
             const schema::Value& operand) {
    const auto [column, change] = assignment;
    const schema::RowCodec::Slot& slot = codec.slot(column);
    // Only `Set` can end a null. The other changes may alter the bytes beneath one, unseen.
    if (slot.nullOffset != 0 && (change == Change::Set || schema::isNull(operand))) {
        upsert.set({slot.nullOffset, 1}, schema::isNull(operand) ? 0 : 1);
    }
    if (schema::isNull(operand)) {
        return;
    }
    if (slot.width == 0) {
        upsert.setString(codec.fixedBytes(), slot.position, std::get<std::string>(operand));
        return;
    }
    const ft::Field field{slot.position, static_cast<std::uint8_t>(slot.width)};
    const auto ordinal = static_cast<std::uint64_t>(codec.ordinal(column, operand));
    switch (change) {
    case Change::Set:
        upsert.set(field, ordinal);
        break;
    case Change::Add:
        upsert.add(
            field, std::get<Int128>(operand),
            static_cast<std::uint64_t>(codec.table().columns[column].type.most() - slot.least));
        break;
    case Change::Min:
        upsert.min(field, ordinal);
        break;
    case Change::Max:
        upsert.max(field, ordinal);
        break;
    }
}

} // namespace

bool canBeBlind(const schema::RowCodec& codec, std::span<const schema::Assignment> assignments) {
    const auto fitsAField = [&](schema::Assignment assignment) {
        return assignment.column < codec.originalColumns() &&
               codec.slot(assignment.column).width <= sizeof(std::uint64_t) &&
               (assignment.change != Change::Add ||
                codec.table().columns[assignment.column].type.isExact());
    };
    return codec.table().indexes.empty() && std::ranges::all_of(assignments, fitsAField);
}

ft::Upsert blindUpsert(const schema::RowCodec& codec, const schema::Row& row,
                       std::span<const schema::Assignment> assignments) {
    std::string value;
    codec.appendValue(value, row);
    ft::Upsert upsert(value);
    for (const schema::Assignment assignment : assignments) {
        addEdit(upsert, codec, assignment, row[assignment.column]);
    }
    return upsert;
}

} // namespace fernbench::table
