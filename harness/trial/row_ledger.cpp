#include "harness/trial/row_ledger.h"

#include "engine/base/text.h"
#include "harness/trial/read_back.h"

#include <algorithm>

namespace fernbench::run {
namespace {

/// Whether the target is left to choose a value for the row.
bool leavesNumberOpen(const schema::TableSchema& table, const workload::Step& step,
                      const schema::Row& row) {
    const auto automatic = std::ranges::find_if(table.columns, &schema::Column::autoIncrement);
    return automatic != table.columns.end() &&
           (step.action == workload::Action::Insert || step.action == workload::Action::Upsert) &&
           schema::isNull(row[static_cast<std::size_t>(automatic - table.columns.begin())]);
}

} // namespace

RowLedger::RowLedger(const std::vector<schema::TableSchema>& tables, bool keepsCommits,
                     std::uint64_t bytes)
    : keepsCommits_(keepsCommits), bytesPerTable_(bytes / std::max<std::size_t>(tables.size(), 1)) {
    for (const schema::TableSchema& table : tables) {
        pages_.emplace_back(table);
    }
}

void RowLedger::weigh(Page& page, Entry& entry) const {
    const std::uint64_t bytes = sizeof(Entry) + entry.row.size() * sizeof(schema::Value) +
                                (entry.row.empty() ? 0 : page.sizer.bytesOf(entry.row));
    page.bytes += bytes - std::exchange(entry.bytes, bytes);
    while (page.bytes > bytesPerTable_ && page.entries.size() > 1) {
        page.mask = page.mask << 1 | 1;
        std::erase_if(page.entries, [&](const auto& listed) {
            const bool goes = (listed.first & page.mask) != 0;
            page.bytes -= goes ? listed.second.bytes : 0;
            return goes;
        });
    }
}

Status RowLedger::read(targets::Client& client, const Control& control) {
    const std::lock_guard lock(mutex_);
    for (std::size_t table = 0; table < pages_.size(); ++table) {
        Page& page = pages_[table];
        FB_TRY(scanUnlessStopped(client, table, control, [&](const schema::Row& row) {
            if (const std::uint64_t identity = identityOf(page.table, row);
                (identity & page.mask) == 0) {
                Entry& entry = page.entries[identity];
                entry.row = row;
                ++entry.copies;
                weigh(page, entry);
            }
        }));
    }
    return {};
}

template <typename Visit>
void RowLedger::forEachWrite(const workload::Transaction& transaction, Visit visit) {
    std::unique_lock lock(mutex_, std::defer_lock);
    const auto hold = [&] {
        if (!lock) {
            lock.lock();
        }
    };
    for (const workload::Statement& statement : transaction.statements) {
        const workload::Step& step = *statement.step;
        Page& page = pages_[step.table];
        if (!writes(step.action)) {
            continue;
        }
        for (const schema::Row& row : statement.rows) {
            if (leavesNumberOpen(page.table, step, row)) {
                hold();
                page.hasUnlistedRows = true;
            }
            const std::uint64_t identity = identityOf(page.table, row);
            if ((identity & page.mask) != 0) {
                continue;
            }
            hold();
            if ((identity & page.mask) == 0) { // Another thread may have halved the sample.
                Entry& entry = page.entries[identity];
                visit(page, step, row, entry);
                weigh(page, entry);
            }
        }
    }
}

void RowLedger::allowFor(const workload::OwnStatement& statement) {
    const std::lock_guard lock(mutex_);
    if (!allowedFor_.insert(&statement).second) {
        return;
    }
    const bool onlyAdds = !statement.addsTo.empty() && !statement.mentions("replace") &&
                          !statement.mentions("duplicate");
    for (Page& page : pages_) {
        if (statement.addsTo.empty() ? statement.mentions(page.table.name)
                                     : equalIgnoringCase(statement.addsTo, page.table.name)) {
            page.hasUnlistedRows = true;
            // An added row may be the copy of one that has no key, or take the key of one that a
            // step deletes.
            for (auto& [identity, entry] : page.entries) {
                entry.isCertain &= onlyAdds && !page.table.primaryKey.empty() && entry.copies > 0 &&
                                   entry.openWrites == 0;
            }
        }
    }
}

bool RowLedger::begin(const workload::Transaction& transaction) {
    for (const workload::BoundStatement& bound : transaction.sql) {
        if (bound.statement->writes) {
            allowFor(*bound.statement);
        }
    }
    forEachWrite(transaction, [&](const Page& page, const workload::Step& step,
                                  const schema::Row& row, Entry& entry) {
        const bool isContested = entry.openWrites > 0 && entry.writer != &transaction;
        entry.isCertain &= keepsCommits_ && !isContested && !page.hasUnlistedRows &&
                           !leavesNumberOpen(page.table, step, row);
        ++entry.openWrites;
        entry.writer = &transaction;
    });
    return !isClosed_;
}

void RowLedger::apply(const schema::TableSchema& table, const workload::Step& step,
                      const schema::Row& row, Entry& entry) {
    using workload::Action;
    if (step.action == Action::Delete) {
        entry.copies = 0;
    } else if (step.action == Action::Insert ||
               (step.action == Action::Upsert && entry.copies == 0)) {
        // With no check for duplicates, either row may be the one that stays.
        entry.isCertain &= entry.copies == 0 || table.primaryKey.empty();
        entry.row = row;
        ++entry.copies;
    } else if (entry.copies > 0) {
        applyAssignments(table, step.assignments, row, entry.row);
    }
}

void RowLedger::commit(const workload::Transaction& transaction) {
    forEachWrite(transaction, [](const Page& page, const workload::Step& step,
                                 const schema::Row& row, Entry& entry) {
        --entry.openWrites;
        apply(page.table, step, row, entry);
    });
}

ExpectedRows RowLedger::expected() const {
    FB_CHECK(isClosed_);
    const std::lock_guard lock(mutex_);
    ExpectedRows all;
    for (const Page& page : pages_) {
        ExpectedTable& table = all.emplace_back(ExpectedTable{page.mask, page.hasUnlistedRows});
        table.digests.reserve(page.entries.size());
        for (const auto& [identity, entry] : page.entries) {
            std::optional<std::uint64_t>& digest = table.digests[identity];
            if (entry.isCertain && entry.openWrites == 0) {
                digest = entry.copies == 0 ? 0 : entry.copies * digestOf(page.table, entry.row);
            }
        }
    }
    return all;
}

} // namespace fernbench::run
