#include "engine/mysql/change/assignments.h"

#include <algorithm>

namespace fernbench::mysql {

Result<Assignments> Assignments::bindAll(std::span<const syntax::Assignment> written,
                                         Source& target, NameScope& scope) {
    Assignments assignments(scope.planner.environment, target);
    std::vector<bool> isSet(target.width());
    scope.clause = "field list";
    for (const auto& [column, value] : written) {
        const auto place = FB_TRY(scope.names.find(column, scope.clause));
        if (!place) {
            return unknownColumn(column, scope.clause);
        }
        const bool isDefault = value.form == syntax::Form::Default && value.operands.empty();
        assignments.all_.push_back({.column = place->column,
                                    .value = isDefault ? nullptr : FB_TRY(bind(value, scope)),
                                    .isRepeat = isSet[place->column]});
        isSet[place->column] = true;
    }
    for (std::size_t column = 0; column < isSet.size(); ++column) {
        if (!isSet[column] && target.table->columns[column].updatesToNow) {
            assignments.timestamps_.push_back(column);
        }
    }
    return assignments;
}

bool Assignments::setsPrimaryKey() const {
    const auto isKey = [this](std::size_t column) {
        return target_.table->schema().isKeyColumn(column);
    };
    return std::ranges::any_of(all_, isKey, &One::column) ||
           std::ranges::any_of(timestamps_, isKey);
}

Assignments::Effect Assignments::apply(std::uint64_t rowNumber, bool ignores) {
    Row& row = target_.row;
    writer_.rowNumber = rowNumber;
    for (One& each : all_) {
        if (each.value) {
            writer_.put(each.column, each.value->type(), each.value->evaluate(), each.former);
            writer_.refuseNull(each.column, each.former);
        } else {
            writer_.putDefault(each.column, each.former);
            each.former =
                isNull(each.former) && !target_.table->schema().columns[each.column].nullable
                    ? Value(Int128{0}) // AUTO_INCREMENT gives no number here.
                    : each.former;
        }
        row[each.column].swap(each.former);
    }
    if (!environment_.isWell()) {
        return Effect::Failed;
    }
    if (std::ranges::all_of(all_, [&](const One& each) {
            return each.isRepeat || each.former == row[each.column];
        })) {
        return Effect::None;
    }
    for (const std::size_t column : timestamps_) {
        writer_.putNow(column, row[column]);
    }
    Status written =
        environment_.transaction.writer().replaceAt(*target_.table->table, target_.rowKey, row);
    if (!written && ignores && written.error().code == ErrorCode::DuplicateKey) {
        environment_.context.diagnostics.warn(std::move(written.error()));
        return Effect::Ignored;
    }
    if (!environment_.succeeded(written)) {
        return Effect::Failed;
    }
    environment_.presence.count(Counter::RowsUpdated);
    return Effect::Changed;
}

} // namespace fernbench::mysql
