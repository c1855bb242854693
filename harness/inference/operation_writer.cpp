#include "harness/inference/operation_writer.h"

#include "engine/base/text.h"
#include "harness/inference/distribution.h"
#include "harness/inference/new_keys.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace fernbench::inference {
namespace {

std::string nameInGenerator(const std::string& name) {
    return plainName(name) == lowered(name) && lowered(name) != "row" ? name
                                                                      : schema::quotedName(name);
}

class OperationWriter {
public:
    OperationWriter(const Variant& variant, const DataModel& model, ValueDrawer& drawer)
        : variant_(variant), positions_(variant.positions), model_(model), drawer_(drawer),
          keys_(findNewKeys(variant, model, drawer)), inStatement_(positions_.size()),
          asNumber_(positions_.size()) {}

    WrittenOperation write() {
        for (std::size_t position = 0; position < positions_.size(); ++position) {
            equals_[keys_.originOf(position)].push_back(position);
            if (const auto base = baseOf(position)) {
                bases_.insert(keys_.originOf(*base));
            }
        }
        for (const AskedRows& asked : variant_.askedRows) {
            takeFromOneRow(asked);
        }
        for (const auto& [origin, equals] : equals_) {
            bind(origin, drawingAt(origin));
        }
        std::size_t position = 0;
        for (const StatementForm* form : variant_.forms) {
            std::string& text = written_.statements.emplace_back(form->pieces.front());
            for (std::size_t i = 1; i < form->pieces.size(); ++i) {
                text += inStatement_[keys_.originOf(position++)] + form->pieces[i];
            }
        }
        return std::move(written_);
    }

private:
    std::string addParameter(const std::string& stem, const std::string& formula) {
        std::string name = fmt::format("{}_{}", stem, ++namesTaken_[stem]);
        written_.parameters.emplace_back(name, formula);
        return name;
    }

    /// The earlier position whose value this one's is worked out from.
    std::optional<std::size_t> baseOf(std::size_t position) const {
        const Position& own = positions_[position];
        if (keys_.originOf(position) != position || keys_.alwaysNew.contains(position)) {
            return std::nullopt;
        }
        if (const std::optional<Tie>& tie = keys_.ties[position]) {
            return tie->root;
        }
        if (const auto before = keys_.successors.find(position); before != keys_.successors.end()) {
            return before->second;
        }
        if (!own.slot->rangeStart || own.isConstant || own.widths->empty()) {
            return std::nullopt;
        }
        const std::size_t start = own.firstOfStatement + *own.slot->rangeStart;
        const bool canAdd = isMeasure(own.kind()) && positions_[start].kind() == own.kind();
        return canAdd ? std::optional(start) : std::nullopt;
    }

    Drawing drawFrom(std::size_t base, std::size_t position) const {
        constexpr unsigned mostDecimals = 6;
        const Position& own = positions_[position];
        const std::string& start = asNumber_[keys_.originOf(base)];
        if (const std::optional<Tie>& tie = keys_.ties[position]) {
            return {tie->offset == std::round(tie->offset)
                        ? plus(start, static_cast<Int128>(tie->offset))
                        : fmt::format("round({} + {:.6f}, {})", start, tie->offset, mostDecimals),
                    own.kind()};
        }
        if (keys_.successors.contains(position)) {
            const Domain& domain = model_.of(*leadOf(position).slot->column).domain;
            const Int128 step = std::max<Int128>(domain.stepTenths / 10, 1);
            return {start + " + " + withDecimals(fmt::format("{}", step), domain.decimals),
                    own.kind()};
        }
        const unsigned decimals = std::ranges::max(*own.values, {}, &Observed::decimals)->decimals;
        return {start + " + " + drawNumbersLike(*own.widths, decimals), own.kind()};
    }

    /// The columns of a row go together, so values that must all be one row's are taken from it.
    void takeFromOneRow(const AskedRows& asked) {
        const auto isOwn = [&](std::size_t slot) {
            const std::size_t position = asked.firstOfStatement + slot;
            return !keys_.ties[position] && !bases_.contains(position) && !baseOf(position) &&
                   !keys_.alwaysNew.contains(position) && !keys_.sometimesNew.contains(position);
        };
        const auto columnOf = [&](std::size_t slot) {
            return *positions_[asked.firstOfStatement + slot].slot->column;
        };
        std::vector<std::size_t> slots = asked.match->keySlots;
        if (model_.rowsOf(asked.match->table).count == 0 || !std::ranges::all_of(slots, isOwn)) {
            return;
        }
        for (const std::size_t slot : asked.match->otherSlots) {
            if (isOwn(slot) && !positions_[asked.firstOfStatement + slot].isConstant) {
                slots.push_back(slot);
            }
        }
        const ValueDrawer::Pick& pick = drawer_.pickRow(asked, columnOf(slots.front()));
        if (slots.size() == 1 || pick.hitShare == 0) {
            return;
        }
        const schema::TableSchema& table = model_.dump().tables[asked.match->table];
        const std::string row = addParameter(plainName(table.name) + "_row", pick.formula);
        bool mayMiss = true;
        for (const std::size_t slot : slots) {
            const ColumnRef column = columnOf(slot);
            std::string formula = fmt::format("of_row({}, {}.{})", row, nameInGenerator(table.name),
                                              nameInGenerator(table.columns[column.column].name));
            const Drawing absent = drawer_.drawAbsent(column, false);
            if (absent.kind != ValueKind::Choice && std::exchange(mayMiss, false)) {
                formula = weightedChoice(
                    {{pick.hitShare, formula}, {1 - pick.hitShare, spelledOut(absent, false)}});
            }
            fromRows_[asked.firstOfStatement + slot] = {formula, ValueKind::Text};
        }
    }

    /// Of the positions with one value, the one that says most about it.
    const Position& leadOf(std::size_t origin) const {
        return positions_[std::ranges::max(equals_.at(origin), {}, [&](std::size_t position) {
            const Slot& slot = *positions_[position].slot;
            return std::pair(slot.use == Use::Equal, slot.column.has_value());
        })];
    }

    /// `row` lies beyond the rows of each table that is inserted into.
    std::string newCodeFor(std::size_t storing) {
        const ColumnRef column = *positions_[storing].slot->column;
        const ColumnModel& own = model_.of(column);
        const std::size_t nth = newKeysTaken_[own.root]++;
        written_.newRows = std::max(written_.newRows, nth + 1);
        const Extent& shared = model_.of(own.root).domain.extent;
        const bool reachesBeyond = model_.rowsOf(own.root.table).count > 0 &&
                                   shared.count > model_.rowsOf(column.table).count;
        const std::string place = reachesBeyond ? "row + " + shared.text() : "row";
        return own.domain.sharedCodeAt(plus(place, nth));
    }

    Drawing drawingAt(std::size_t origin) {
        if (const auto storing = keys_.alwaysNew.find(origin); storing != keys_.alwaysNew.end()) {
            const Domain& domain = model_.of(*positions_[storing->second].slot->column).domain;
            return {domain.valueOf(newCodeFor(storing->second)), domain.kind};
        }
        if (const auto base = baseOf(origin)) {
            return drawFrom(*base, origin);
        }
        if (fromRows_.contains(origin)) {
            return fromRows_[origin];
        }
        ValueDrawer::Wishes wishes;
        for (const std::size_t position : equals_[origin]) {
            if (const Position& one = positions_[position]; one.slot->use == Use::Equal) {
                wishes.staysSmall = wishes.staysSmall || model_.of(*one.slot->column).isComplete;
                wishes.isDeleted =
                    wishes.isDeleted || one.form->verb == StatementForm::Verb::Delete;
            }
        }
        if (const auto upsert = keys_.sometimesNew.find(origin);
            upsert != keys_.sometimesNew.end()) {
            wishes.newCode = [&] { return newCodeFor(upsert->second); };
            return drawer_.draw(positions_[upsert->second], wishes);
        }
        const Position& lead = leadOf(origin);
        if (lead.slot->use == Use::Stored && !lead.slot->isInserted && !lead.isConstant) {
            const ColumnModel& column = model_.of(*lead.slot->column);
            if (column.isInKey && column.role == ColumnPlan::Role::ByRow) {
                return drawer_.drawAbsent(*lead.slot->column, true);
            }
        }
        return drawer_.draw(lead, wishes);
    }

    static std::string spelledOut(const Drawing& drawing, bool isForDayOnly) {
        if (drawing.kind == ValueKind::Second && isForDayOnly) {
            return "date_text(" + timesRatio(drawing.formula, 1, schema::secondsPerDay) + ")";
        }
        if (isMoment(drawing.kind)) {
            return (drawing.kind == ValueKind::Day ? "date_text(" : "datetime_text(") +
                   drawing.formula + ")";
        }
        return drawing.formula;
    }

    void bind(std::size_t origin, Drawing drawing) {
        if (drawing.isLiteral) {
            inStatement_[origin] = asNumber_[origin] = drawing.formula;
            return;
        }
        const std::optional<ColumnRef>& column = leadOf(origin).slot->column;
        const std::string stem =
            column ? plainName(column->in(model_.dump().tables).name) : "value";
        if (isMoment(drawing.kind) && bases_.contains(origin)) {
            const char* unit = drawing.kind == ValueKind::Day ? "_days" : "_seconds";
            drawing.formula = addParameter(stem + unit, drawing.formula);
        }
        const std::string name =
            addParameter(stem, spelledOut(drawing, positions_[origin].slot->isForDayOnly));
        inStatement_[origin] = ":" + name;
        asNumber_[origin] = isMoment(drawing.kind) ? drawing.formula : name;
    }

    const Variant& variant_;
    const std::vector<Position>& positions_;
    const DataModel& model_;
    ValueDrawer& drawer_;
    const NewKeys keys_;
    WrittenOperation written_;
    std::map<std::string, std::size_t> namesTaken_;
    std::map<ColumnRef, std::size_t> newKeysTaken_;

    // These go by origin: the first of the positions that have one value.
    std::map<std::size_t, std::vector<std::size_t>> equals_;
    std::set<std::size_t> bases_; ///< Those that others are worked out from.
    std::map<std::size_t, Drawing> fromRows_;
    std::vector<std::string> inStatement_;
    std::vector<std::string> asNumber_;
};

} // namespace

std::string plainName(std::string_view name) {
    std::string plain = lowered(name);
    std::ranges::replace_if(plain, [](char c) { return !isLetter(c) && !isDigit(c); }, '_');
    return plain.empty() || isDigit(plain[0]) ? "_" + plain : plain;
}

WrittenOperation writeOperation(const Variant& variant, const DataModel& model,
                                ValueDrawer& drawer) {
    return OperationWriter(variant, model, drawer).write();
}

} // namespace fernbench::inference
