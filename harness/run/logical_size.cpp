#include "harness/run/logical_size.h"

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

std::uint64_t keyHash(const schema::TableSchema& table, const schema::Row& row) {
    std::uint64_t hash = 0;
    for (const std::size_t column : table.primaryKey) {
        hash = withValue(hash, row[column]);
    }
    return hash;
}

} // namespace

std::uint64_t hashOf(const schema::Row& row) {
    std::uint64_t hash = 0;
    for (const schema::Value& value : row) {
        hash = withValue(hash, value);
    }
    return hash;
}

RowSizer::RowSizer(const schema::TableSchema& table) {
    for (std::size_t column = 0; column < table.columns.size(); ++column) {
        const auto holdsIt = [&](const schema::Index& index) {
            return table.isKeyColumn(column) || std::ranges::count(index.columns, column) > 0;
        };
        terms_.push_back(
            {table.columns[column].type.width(),
             1 + static_cast<std::size_t>(std::ranges::count_if(table.indexes, holdsIt))});
    }
}

std::uint64_t RowSizer::bytesOf(const schema::Row& row) const {
    std::uint64_t bytes = 0;
    for (std::size_t column = 0; column < terms_.size(); ++column) {
        const auto* text = std::get_if<std::string>(&row[column]);
        if (!schema::isNull(row[column])) {
            bytes +=
                terms_[column].copies * (text != nullptr ? text->size() : terms_[column].width);
        }
    }
    return bytes;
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

LogicalSize::LogicalSize(const workload::Workload& workload) {
    for (const schema::TableSchema& table : workload.profile.tables) {
        tables_.push_back({&table, RowSizer(table)});
    }
    for (const workload::Phase& phase : workload.profile.phases) {
        for (const workload::Step* step : workload.stepsOf(phase)) {
            tables_[step->table].hasUpserts |= step->action == Action::Upsert;
            tables_[step->table].onlyInserts &=
                step->action == Action::Insert || !writes(step->action);
        }
    }
}

void LogicalSize::add(const workload::Transaction& committed) {
    for (const workload::Statement& statement : committed.statements) {
        const Action action = statement.step->action;
        if (!writes(action) || action == Action::Update) {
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
        total += count.rows > 0 ? count.bytes * std::clamp(present / count.rows, 0.0, 1.0) : 0;
    }
    return std::round(total);
}

bool LogicalSize::isEstimate() const {
    return !std::ranges::all_of(tables_, &TableCount::onlyInserts);
}

} // namespace fernbench::run
