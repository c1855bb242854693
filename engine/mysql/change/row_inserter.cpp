#include "engine/mysql/change/row_inserter.h"

#include <algorithm>
#include <utility>

namespace fernbench::mysql {
namespace {

Error duplicateOf(const table::Table& table, const table::Conflict& conflict) {
    const auto index =
        std::ranges::find(table.indexTrees(), conflict.tree, &table::Table::IndexTree::id);
    return errorOf(Errno::DuplicateEntry, "Duplicate entry '{}' for key '{}'",
                   table.describeKey(conflict.tree, conflict.key),
                   index == table.indexTrees().end()
                       ? "PRIMARY"
                       : table.schema().indexes[index - table.indexTrees().begin()].name);
}

} // namespace

RowInserter::RowInserter(Environment& environment, const syntax::Insert& statement, Source& target,
                         bool countsFound)
    : environment_(environment), statement_(statement), target_(target),
      table_(*target.table->table), countsFound_(countsFound) {
    const auto& columns = table_.schema().columns;
    if (const auto found = std::ranges::find_if(columns, &schema::Column::autoIncrement);
        found != columns.end()) {
        autoIncrement_ = found - columns.begin();
    }
}

void RowInserter::begin() {
    counts_ = {};
    forcedNumber_ = autoIncrement_ ? std::exchange(environment_.context.variables.insertId, 0) : 0;
    writer_ = &environment_.transaction.writer();
    isBlind_ = blindly && writer_->upsertsBlindly(table_, blindly->assignments);
}

bool RowInserter::insert(Row& row) {
    ++counts_.rows;
    const bool generates = autoIncrement_ && isNull(row[*autoIncrement_]);
    if (generates && forcedNumber_ != 0) {
        row[*autoIncrement_] = forcedNumber_;
    }
    if (isBlind_ && !generates && blindly->fitsRow()) {
        return environment_.succeeded(writer_->upsert(table_, row, blindly->assignments)) &&
               noteInserted(row, false);
    }
    if (onDuplicate) {
        writer_->countUpsertThatRead();
    } else if (!statement_.replaces && !statement_.ignores) {
        Status inserted = writer_->insert(table_, row);
        if (inserted || inserted.error().code != ErrorCode::DuplicateKey) {
            return environment_.succeeded(inserted) && noteInserted(row, generates);
        }
    }
    return insertOrResolve(row, generates);
}

bool RowInserter::insertOrResolve(Row& row, bool generates) {
    for (;;) {
        auto found = writer_->insertUnlessDuplicate(table_, row, target_.row);
        if (!environment_.succeeded(found)) {
            return false;
        }
        if (!*found) {
            return noteInserted(row, generates);
        }
        table::Conflict& conflict = **found;
        if (onDuplicate) {
            return update(conflict);
        }
        if (!statement_.replaces) {
            ++counts_.duplicates;
            Diagnostics& diagnostics = environment_.context.diagnostics;
            statement_.ignores ? diagnostics.warn(duplicateOf(table_, conflict))
                               : diagnostics.fail(duplicateOf(table_, conflict));
            return statement_.ignores;
        }
        // MySQL updates the row of the last unique key in place, and counts only a change.
        const bool isLast = isLastUniqueKey(conflict.tree);
        if (isLast && target_.row == row) {
            return noteInserted(row, generates);
        }
        ++counts_.duplicates;
        ++counts_.affected;
        environment_.presence.count(Counter::RowsDeleted);
        if (isLast && conflict.tree == table_.rowTree()) {
            return environment_.succeeded(writer_->replaceAt(table_, conflict.rowKey, row)) &&
                   noteInserted(row, generates);
        }
        if (!environment_.succeeded(writer_->eraseAt(table_, conflict.rowKey))) {
            return false;
        }
    }
}

bool RowInserter::update(table::Conflict& conflict) {
    target_.rowKey = std::move(conflict.rowKey);
    const auto effect = onDuplicate->apply(counts_.rows, statement_.ignores);
    if (effect == Assignments::Effect::Changed) {
        ++counts_.duplicates;
        counts_.affected += 2;
        noteNumber(target_.row);
    } else if (effect != Assignments::Effect::Failed && countsFound_) {
        ++counts_.duplicates;
        ++counts_.affected;
    }
    return effect != Assignments::Effect::Failed;
}

bool RowInserter::isLastUniqueKey(ft::TreeId tree) const {
    for (std::size_t index = table_.indexTrees().size(); index-- > 0;) {
        if (table_.schema().indexes[index].unique) {
            return table_.indexTrees()[index].id == tree;
        }
    }
    return true;
}

bool RowInserter::noteInserted(const Row& row, bool generates) {
    ++counts_.inserted;
    ++counts_.affected;
    noteNumber(row);
    if (generates && counts_.firstGenerated == 0) {
        counts_.firstGenerated = counts_.lastNumber;
    }
    if (forcedNumber_ != 0) {
        forcedNumber_ = std::max(forcedNumber_, std::get<Int128>(row[*autoIncrement_]) + 1);
    }
    return true;
}

void RowInserter::noteNumber(const Row& row) {
    if (const auto* number =
            autoIncrement_ ? std::get_if<Int128>(&row[*autoIncrement_]) : nullptr) {
        counts_.lastNumber = static_cast<std::uint64_t>(*number);
    }
}

Outcome RowInserter::finish() {
    Context& context = environment_.context;
    environment_.presence.count(Counter::RowsInserted, counts_.inserted);
    Outcome outcome{.affectedRows = counts_.affected, .insertId = counts_.lastNumber};
    if (counts_.firstGenerated != 0 && environment_.isWell()) {
        outcome.insertId = context.lastInsertId = counts_.firstGenerated;
        context.wasInsertIdSet = false;
    }
    if (statement_.query || statement_.rowCount > 1) {
        outcome.info = fmt::format("Records: {}  Duplicates: {}  Warnings: {}", counts_.rows,
                                   counts_.duplicates, context.diagnostics.warningCount());
    }
    return outcome;
}

} // namespace fernbench::mysql
