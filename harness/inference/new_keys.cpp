#include "harness/inference/new_keys.h"

#include <algorithm>

namespace fernbench::inference {
namespace {

class NewKeyFinder {
public:
    NewKeyFinder(const Variant& variant, const DataModel& model, const ValueDrawer& drawer)
        : positions_(variant.positions), model_(model), drawer_(drawer) {
        for (const Position& position : positions_) {
            found_.ties.push_back(position.tie);
        }
    }

    NewKeys find() {
        for (std::size_t first = 0; first < positions_.size();) {
            const StatementForm& form = *positions_[first].form;
            if (form.verb == StatementForm::Verb::Insert && form.table) {
                addInsert(form, first);
            }
            for (std::size_t i = 0; i < form.slots.size(); ++i) {
                if (form.verb == StatementForm::Verb::Delete && form.slots[i].use == Use::Equal) {
                    deleted_.emplace(*form.slots[i].column, found_.originOf(first + i));
                }
            }
            first += form.slots.size();
        }
        return std::move(found_);
    }

private:
    /// The positions of a key's columns in one inserted row.
    using Parts = std::vector<std::size_t>;

    /// A key needs no help if the server numbers or computes a part of it.
    void addInsert(const StatementForm& form, std::size_t first) {
        const schema::TableSchema& table = model_.dump().tables[*form.table];
        std::vector<std::map<std::size_t, std::size_t>> rows(form.insertedRows);
        for (std::size_t i = 0; i < form.slots.size(); ++i) {
            const Slot& slot = form.slots[i];
            if (slot.isInserted && !asksForNumber(positions_[first + i])) {
                rows[slot.row][slot.column->column] = first + i;
            }
        }
        for (const schema::Index& key : uniqueKeysOf(table)) {
            for (const auto& row : rows) {
                Parts parts;
                for (const std::size_t column : key.columns) {
                    if (const auto cell = row.find(column); cell != row.end()) {
                        parts.push_back(cell->second);
                    }
                }
                if (parts.size() == key.columns.size()) {
                    addKey(parts, form.allowsDuplicates);
                }
            }
        }
    }

    bool asksForNumber(const Position& position) const {
        return position.slot->column->in(model_.dump().tables).autoIncrement &&
               position.isConstant &&
               (position.values->empty() || position.values->front()->number == 0);
    }

    bool hasRoom(std::size_t part) const {
        constexpr std::uint64_t ample = 1'000'000;
        return model_.of(*positions_[part].slot->column).domain.room >= ample;
    }

    void addKey(const Parts& parts, bool allowsDuplicates) {
        const auto isNew = [&](std::size_t part) {
            return found_.alwaysNew.contains(found_.originOf(part));
        };
        if (allowsDuplicates) {
            for (const std::size_t part : parts) {
                if (hasRoom(part)) {
                    found_.sometimesNew.emplace(found_.originOf(part), part);
                }
            }
            return;
        }
        if (wasDeleted(parts)) {
            return;
        }
        auto fresh = std::ranges::find_if(parts, isNew);
        if (fresh == parts.end()) {
            fresh = std::ranges::max_element(parts, {}, [&](std::size_t part) {
                return std::tuple(hasRoom(part), drawer_.noveltyOf(positions_[part]),
                                  !positions_[part].isConstant, part);
            });
            detach(*fresh);
            found_.alwaysNew[found_.originOf(*fresh)] = *fresh;
        }
        Parts& before = lastRows_[{*positions_[*fresh].slot->column, found_.originOf(*fresh)}];
        if (before.size() == parts.size() && before != parts) {
            keepApart(before, parts, *fresh);
        }
        before = parts;
    }

    bool wasDeleted(const Parts& parts) const {
        const auto isDeleted = [&](std::size_t part) {
            return deleted_.contains({*positions_[part].slot->column, found_.originOf(part)});
        };
        return std::ranges::any_of(parts, isDeleted) &&
               std::ranges::all_of(parts, [&](std::size_t part) {
                   return isDeleted(part) || positions_[part].isConstant;
               });
    }

    /// Frees a position from a constant distance to another, along with those that equal it.
    void detach(std::size_t position) {
        const std::optional<Tie> cut = found_.ties[position];
        if (!cut || cut->offset == 0) {
            return;
        }
        std::optional<Tie> replacement;
        for (std::size_t i = 0; i < found_.ties.size(); ++i) {
            std::optional<Tie>& tie = found_.ties[i];
            if (tie && tie->root == cut->root && tie->offset == cut->offset) {
                tie = replacement;
                replacement = replacement.value_or(Tie{i});
            }
        }
    }

    /// For two rows that share their new part: another part must differ.
    void keepApart(const Parts& before, const Parts& parts, std::size_t fresh) {
        std::optional<std::size_t> drawn;
        for (std::size_t i = 0; i < parts.size(); ++i) {
            const Position& earlier = positions_[before[i]];
            const Position& later = positions_[parts[i]];
            const std::size_t origin = found_.originOf(parts[i]);
            if (parts[i] == fresh || origin <= found_.originOf(before[i]) ||
                later.values->empty() || earlier.values->empty()) {
                continue;
            }
            if (later.isConstant) {
                if (earlier.values->front()->identity != later.values->front()->identity) {
                    return;
                }
            } else if (found_.ties[origin]) {
                return;
            } else if (isMeasure(later.kind()) && later.kind() == earlier.kind()) {
                drawn = i;
            }
        }
        if (drawn) {
            found_.successors[found_.originOf(parts[*drawn])] = before[*drawn];
        }
    }

    const std::vector<Position>& positions_;
    const DataModel& model_;
    const ValueDrawer& drawer_;
    NewKeys found_;
    /// By column and by the origin of its value.
    std::set<std::pair<ColumnRef, std::size_t>> deleted_;
    std::map<std::pair<ColumnRef, std::size_t>, Parts> lastRows_;
};

} // namespace

NewKeys findNewKeys(const Variant& variant, const DataModel& model, const ValueDrawer& drawer) {
    return NewKeyFinder(variant, model, drawer).find();
}

} // namespace fernbench::inference
