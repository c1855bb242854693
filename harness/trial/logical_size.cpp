#include "harness/trial/logical_size.h"

#include "harness/results/format.h"
#include "harness/workload/generators/random.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace fernbench::run {
namespace {

using workload::Action;

constexpr int registerBits = 14;

std::uint64_t withValue(std::uint64_t hash, const schema::Value& value) {
    if (const auto* number = std::get_if<Int128>(&value)) {
        return workload::combineSeeds(
            workload::scramble(hash ^ static_cast<std::uint64_t>(*number >> 64)),
            static_cast<std::uint64_t>(*number));
    }
    if (const auto* real = std::get_if<double>(&value)) {
        return workload::combineSeeds(hash, std::bit_cast<std::uint64_t>(*real));
    }
    if (const auto* text = std::get_if<std::string>(&value)) {
        return checksum(*text, hash);
    }
    return workload::scramble(~hash);
}

} // namespace

std::uint64_t keyHash(const schema::TableSchema& table, const schema::Row& row) {
    std::uint64_t hash = 0;
    for (const std::size_t column : table.primaryKey) {
        hash = withValue(hash, row[column]);
    }
    return hash;
}

std::uint64_t hashOf(const schema::Row& row) {
    std::uint64_t hash = 0;
    for (const schema::Value& value : row) {
        hash = withValue(hash, value);
    }
    return hash;
}

void DistinctCounter::add(std::uint64_t hash) {
    registers_.resize(std::size_t{1} << registerBits);
    std::uint8_t& slot = registers_[hash >> (64 - registerBits)];
    slot =
        std::max(slot, static_cast<std::uint8_t>(1 + std::countl_zero(hash << registerBits | 1)));
}

double DistinctCounter::count() const {
    if (registers_.empty()) {
        return 0;
    }
    std::array<int, 65> byValue{};
    for (const std::uint8_t slot : registers_) {
        ++byValue[slot];
    }
    double sum = 0;
    for (std::size_t value = 0; value < byValue.size(); ++value) {
        sum += std::ldexp(byValue[value], -static_cast<int>(value));
    }
    const auto size = static_cast<double>(registers_.size());
    const double estimate = 0.7213 * size * size / sum;
    // While many registers are empty, their share tells more.
    return estimate < 3 * size && byValue[0] > 0 ? size * std::log(size / byValue[0]) : estimate;
}

void DistinctCounter::appendTo(std::string& out) const {
    appendSized(out, std::string(registers_.begin(), registers_.end()));
}

void DistinctCounter::read(ByteReader& in) {
    const Bytes bytes = in.sized();
    registers_.assign(bytes.begin(), bytes.end());
}

LogicalSize::LogicalSize(const workload::Workload& workload) {
    for (const schema::TableSchema& table : workload.profile.tables) {
        tables_.push_back({&table, workload::RowSizer(table)});
    }
    for (const workload::Phase& phase : workload.profile.phases) {
        if (phase.builds) {
            schema::TableSchema bare = workload.profile.tables[*phase.builds];
            bare.indexes.clear();
            tables_[*phase.builds].sizerWithoutIndexes.emplace(bare);
        }
        for (const workload::Step* step : stepsOf(workload.profile, phase)) {
            tables_[step->table].hasUpserts |= step->action == Action::Upsert;
            tables_[step->table].onlyInserts &=
                step->action == Action::Insert || !writes(step->action);
        }
        hasOwnWrites_ |= std::ranges::any_of(ownStatementsOf(workload.profile, phase),
                                             &workload::OwnStatement::writes);
    }
}

void LogicalSize::add(const workload::Transaction& committed) {
    const auto changesRowCount = [](const workload::BoundStatement& bound) {
        const workload::OwnStatement& own = *bound.statement;
        return own.writes && (!own.addsTo.empty() || own.mentions("delete"));
    };
    if (!committed.rollsBack && std::ranges::any_of(committed.sql, changesRowCount)) {
        loseTrack();
    }
    const std::vector<workload::Statement>& statements = committed.statements;
    for (std::size_t i = 0; i < statements.size(); ++i) {
        const workload::Statement& statement = statements[i];
        const Action action = statement.step->action;
        const workload::Step* next = i + 1 < statements.size() ? statements[i + 1].step : nullptr;
        const bool isPutBack = action == Action::Delete && next != nullptr &&
                               next->action == Action::Insert && next->pick == workload::Pick::Same;
        i += isPutBack ? 1 : 0;
        if (!writes(action) || action == Action::Update || isPutBack) {
            continue;
        }
        const std::lock_guard lock(mutex_);
        TableCount& count = tables_[statement.step->table];
        for (const schema::Row& row : statement.rows) {
            if (action == Action::Delete) {
                count.deleted.add(keyHash(*count.table, row));
                continue;
            }
            ++count.rows;
            count.bytes += static_cast<double>(count.sizer.bytesOf(row));
            count.upserts += action == Action::Upsert ? 1 : 0;
            if (count.sizerWithoutIndexes) {
                count.bytesWithoutIndexes +=
                    static_cast<double>(count.sizerWithoutIndexes->bytesOf(row));
            }
            if (count.hasUpserts) {
                count.written.add(keyHash(*count.table, row));
            }
        }
    }
}

double LogicalSize::bytes() const {
    const std::lock_guard lock(mutex_);
    double total = 0;
    for (const TableCount& count : tables_) {
        const double present =
            (count.hasUpserts ? count.written.count() : count.rows) - count.deleted.count();
        const double bytes = count.sizerWithoutIndexes ? count.bytesWithoutIndexes : count.bytes;
        total += count.rows > 0 ? bytes * std::clamp(present / count.rows, 0.0, 1.0) : 0;
    }
    return hasLostTrack_ ? results::absent : std::round(total);
}

bool LogicalSize::isEstimate() const {
    const std::lock_guard lock(mutex_);
    return (hasOwnWrites_ && !hasLostTrack_) ||
           !std::ranges::all_of(tables_, &TableCount::onlyInserts);
}

void LogicalSize::addIndexes(std::size_t table) {
    const std::lock_guard lock(mutex_);
    tables_[table].sizerWithoutIndexes.reset();
}

void LogicalSize::loseTrack() {
    const std::lock_guard lock(mutex_);
    hasLostTrack_ = true;
}

double LogicalSize::upsertHitRate() const {
    const std::lock_guard lock(mutex_);
    double upserts = 0;
    double hits = 0;
    for (const TableCount& count : tables_) {
        if (count.upserts > 0 && count.deleted.count() > 0) {
            return results::absent;
        }
        upserts += count.upserts;
        hits += std::clamp(count.rows - count.written.count(), 0.0, count.upserts);
    }
    return upserts > 0 && !hasLostTrack_ ? hits / upserts : results::absent;
}

void LogicalSize::appendTo(std::string& out) const {
    const std::lock_guard lock(mutex_);
    appendFixed(out, hasLostTrack_);
    for (const TableCount& count : tables_) {
        appendFixed(out, count.sizerWithoutIndexes.has_value());
        for (const double figure :
             {count.rows, count.upserts, count.bytes, count.bytesWithoutIndexes}) {
            appendFixed(out, figure);
        }
        count.written.appendTo(out);
        count.deleted.appendTo(out);
    }
}

void LogicalSize::read(ByteReader& in) {
    const std::lock_guard lock(mutex_);
    hasLostTrack_ = in.fixed<bool>();
    for (TableCount& count : tables_) {
        if (!in.fixed<bool>()) {
            count.sizerWithoutIndexes.reset();
        }
        for (double* figure :
             {&count.rows, &count.upserts, &count.bytes, &count.bytesWithoutIndexes}) {
            *figure = in.fixed<double>();
        }
        count.written.read(in);
        count.deleted.read(in);
    }
}

} // namespace fernbench::run
