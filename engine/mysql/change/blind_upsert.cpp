#include "engine/mysql/change/blind_upsert.h"

#include "engine/base/text.h"
#include "engine/mysql/values/conversion.h"

#include <algorithm>

namespace fernbench::mysql {
namespace {

using syntax::Expr;
using syntax::Form;

/// What a value does to its column, and with which operand.
std::pair<schema::Change, const Expr*> changeIn(const Expr& value, const Expr& column,
                                                std::string_view rowAlias) {
    const auto isOld = [&](const Expr& each) {
        return each.form == Form::Column && equalIgnoringCase(each.name, column.name) &&
               (rowAlias.empty() || !equalIgnoringCase(each.table, rowAlias));
    };
    const bool isBound =
        value.form == Form::Call && (value.name == "least" || value.name == "greatest");
    const auto old = std::ranges::find_if(value.operands, isOld);
    if ((value.form != Form::Add && !isBound) || value.operands.size() != 2 ||
        old == value.operands.end()) {
        return {schema::Change::Set, &value};
    }
    const auto bound = value.name == "least" ? schema::Change::Min : schema::Change::Max;
    return {isBound ? bound : schema::Change::Add,
            &value.operands[old == value.operands.begin() ? 1 : 0]};
}

bool isNewValueOf(const Expr& operand, const Expr& column, std::string_view rowAlias) {
    if (operand.form == Form::InsertedValue) {
        return equalIgnoringCase(operand.operands[0].name, column.name);
    }
    return operand.form == Form::Column && !rowAlias.empty() &&
           equalIgnoringCase(operand.table, rowAlias) &&
           equalIgnoringCase(operand.name, column.name);
}

} // namespace

Result<std::optional<BlindUpsert>> BlindUpsert::recognise(const syntax::Insert& statement,
                                                          const TableInfo& table, Row& inserted,
                                                          NameScope& scope) {
    if (table.schema().primaryKey.empty() ||
        std::ranges::any_of(table.columns, &TableInfo::Column::updatesToNow)) {
        return std::nullopt;
    }
    BlindUpsert upsert;
    for (const auto& [name, value] : statement.onDuplicate) {
        const auto [change, operand] = changeIn(value, name, statement.rowAlias);
        const schema::Assignment assignment{FB_TRY(table.schema().findColumn(name.name)), change};
        const Type& type = table.columns[assignment.column].type;
        const bool suitsType = change == schema::Change::Set || type.isNumber() ||
                               (change != schema::Change::Add && type.kind != Kind::Enum);
        if (!suitsType || !validate(table.schema(), assignment) ||
            std::ranges::count(upsert.assignments, assignment.column, &schema::Assignment::column) >
                0) {
            return std::nullopt;
        }
        upsert.assignments.push_back(assignment);
        if (isNewValueOf(*operand, name, statement.rowAlias)) {
            continue;
        }
        if (operand->form != Form::Literal && operand->form != Form::Parameter) {
            return std::nullopt;
        }
        Constant constant{
            .value = FB_TRY(bind(*operand, scope)),
            .inserted = std::make_unique<SlotValue>(type, Slot{&inserted, assignment.column})};
        const Type& given = constant.value->type();
        if (given.kind != type.kind && given.kind != Kind::Null &&
            !(given.isExact() && type.isNumber())) {
            return std::nullopt;
        }
        constant.type = FB_TRY(makeComparable(constant.inserted, constant.value, scope.context()));
        upsert.constants_.push_back(std::move(constant));
    }
    return upsert;
}

bool BlindUpsert::fitsRow() const {
    return std::ranges::all_of(constants_, [](const Constant& constant) {
        const Value& value = constant.value->evaluate();
        const Value& inserted = constant.inserted->evaluate();
        return !isNull(value) && !isNull(inserted) && compare(constant.type, value, inserted) == 0;
    });
}

} // namespace fernbench::mysql
