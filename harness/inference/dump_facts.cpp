#include "harness/inference/dump_facts.h"

#include "engine/base/text.h"
#include "engine/mysql/syntax/parser.h"
#include "engine/schema/dump.h"
#include "harness/replay/dump_reader.h"
#include "harness/workload/generators/random.h"

#include <fmt/format.h>

#include <algorithm>

namespace fernbench::inference {
namespace {

constexpr std::size_t keptValueLimit = 1024;
constexpr std::uint64_t sampledRowLimit = 1024;

bool isOfDatabase(const replay::DumpStatement& statement, const std::string& database) {
    return statement.database.empty() || statement.database == database;
}

void noteRow(SoughtValues& sought, std::uint64_t identity, std::uint64_t row) {
    if (const auto found = sought.find(identity); found != sought.end() && !found->second) {
        found->second = row;
    }
}

/// Adds the rows of one INSERT to its table's facts.
class RowCounter {
public:
    RowCounter(const schema::TableSchema& table, TableFacts& facts)
        : table_(table), facts_(facts), keys_(uniqueKeysOf(table)), row_(table.columns.size()) {}

    /// False if its columns are not the table's.
    bool add(const mysql::syntax::Insert& insert) {
        const std::size_t width = insert.cells.size() / insert.rowCount;
        std::vector<std::optional<std::size_t>> cellOf(table_.columns.size());
        for (std::size_t cell = 0; cell < width; ++cell) {
            const std::size_t column =
                insert.columns.empty() ? cell
                                       : table_.findColumn(insert.columns[cell]).value_or(SIZE_MAX);
            if (column >= cellOf.size()) {
                return false;
            }
            cellOf[column] = cell;
        }
        for (std::size_t row = 0; row < insert.rowCount; ++row) {
            const std::uint64_t lot = facts_.rows < sampledRowLimit
                                          ? facts_.rows
                                          : workload::scramble(facts_.rows) % (facts_.rows + 1);
            for (std::size_t column = 0; column < cellOf.size(); ++column) {
                const auto* cell =
                    cellOf[column] ? &insert.cells[row * width + *cellOf[column]] : nullptr;
                row_[column] = observeCell(column, cell, lot < sampledRowLimit);
                addValue(facts_.columns[column], row_[column], lot);
            }
            addKeys();
            ++facts_.rows;
        }
        return true;
    }

private:
    /// A cell that is computed counts as NULL, and a missing one has its column's default.
    Observed observeCell(std::size_t position, const mysql::syntax::Cell* cell,
                         bool wantsPattern) const {
        const schema::Column& column = table_.columns[position];
        const auto* given = std::get_if<mysql::Typed>(cell);
        const schema::Value* value = given != nullptr ? &given->value : nullptr;
        value = cell == nullptr ? &column.defaultValue : value;
        if (value == nullptr || schema::isNull(*value)) {
            return column.autoIncrement
                       ? observe(fmt::format("{:.0f}", facts_.columns[position].most + 1), false,
                                 &column.type)
                       : Observed();
        }
        const auto* text = std::get_if<std::string>(value);
        std::string written;
        if (text == nullptr && given == nullptr) {
            written = schema::formatValue(column.type, *value);
        } else if (text == nullptr) {
            written = schema::formatValue(
                {schema::TypeKind::Decimal, schema::decimalDigitLimit, given->type.scale}, *value);
        }
        const std::string& shown = text != nullptr ? *text : written;
        Observed seen = observe(shown, text != nullptr || given == nullptr, &column.type);
        if (wantsPattern && seen.kind == ValueKind::Text) {
            seen.pattern = patternOf(shown);
        }
        return seen;
    }

    void addValue(ColumnFacts& column, Observed& value, std::uint64_t lot) const {
        value.turn = facts_.rows;
        if (lot < sampledRowLimit) {
            (lot < column.sample.size() ? column.sample[lot] : column.sample.emplace_back()) =
                value;
        }
        if (value.kind == ValueKind::Unknown) {
            return;
        }
        const bool isFirst = column.filled++ == 0;
        column.least = isFirst ? value.number : std::min(column.least, value.number);
        column.most = isFirst ? value.number : std::max(column.most, value.number);
        column.distinct.add(value.identity, value.number);
        noteRow(column.sought, value.identity, facts_.rows);
    }

    void addKeys() {
        for (std::size_t key = 0; key < keys_.size(); ++key) {
            KeyFacts& facts = facts_.keys[key];
            std::uint64_t identity = 0;
            for (std::size_t part = 0; part < keys_[key].columns.size(); ++part) {
                identity = keyIdentity(identity, row_[keys_[key].columns[part]]);
                if (part < facts.prefixes.size()) {
                    facts.prefixes[part].add(identity);
                }
            }
            noteRow(facts.sought, identity, facts_.rows);
        }
    }

    const schema::TableSchema& table_;
    TableFacts& facts_;
    const std::vector<schema::Index> keys_;
    std::vector<Observed> row_;
};

} // namespace

void DistinctValues::add(std::uint64_t identity, double number) {
    runs_ += runs_ == 0 || identity != last_ ? 1 : 0;
    last_ = identity;
    if (!keepsAll_ && identity > kept_.rbegin()->first) {
        return;
    }
    ++kept_.try_emplace(identity, Kept{number}).first->second.rows;
    if (kept_.size() > keptValueLimit) {
        kept_.erase(std::prev(kept_.end()));
        keepsAll_ = false;
    }
}

std::uint64_t DistinctValues::count() const {
    if (keepsAll_) {
        return kept_.size();
    }
    const double share = static_cast<double>(kept_.rbegin()->first) * 0x1p-64;
    const double estimate = static_cast<double>(keptValueLimit - 1) / share;
    return static_cast<double>(runs_) < 1.12 * estimate ? runs_
                                                        : static_cast<std::uint64_t>(estimate);
}

std::optional<std::uint64_t> rowWith(const SoughtValues& sought, const Observed& value) {
    const auto found = sought.find(value.identity);
    return found != sought.end() ? found->second : std::nullopt;
}

std::uint64_t keyIdentity(std::uint64_t soFar, const Observed& next) {
    return workload::combineSeeds(soFar, next.identity);
}

Result<DumpFacts> DumpFacts::readTables(const std::string& path, const std::string& database,
                                        const Progress& progress) {
    replay::DumpReader reader = FB_TRY(replay::DumpReader::open(path));
    replay::DumpStatement statement;
    std::uint64_t line = 1;
    // The definitions keep their lines' numbers, which an error gives.
    const auto read = [&](std::string& out) -> Result<bool> {
        if (!FB_TRY(reader.next(statement))) {
            return false;
        }
        FB_TRY(report(progress, reader.progress()));
        if (statement.line > line) {
            out.append(statement.line - line, '\n');
            line = statement.line;
        }
        if (statement.kind == replay::DumpStatement::Kind::Table &&
            isOfDatabase(statement, database)) {
            out += statement.text + "\n;";
            line += static_cast<std::uint64_t>(std::ranges::count(statement.text, '\n')) + 1;
        }
        return true;
    };
    const auto convert = [](std::string_view text) -> Result<std::string> {
        return utf8Length(text) ? Result<std::string>(std::string(text)) : workload::textOf(text);
    };
    schema::Dump dump = FB_TRY(within(path, schema::readDump({read, convert})));

    DumpFacts facts{.tables = std::move(dump.tables)};
    for (const schema::TableSchema& table : facts.tables) {
        TableFacts& ofTable = facts.ofTables.emplace_back();
        ofTable.columns.resize(table.columns.size());
        for (const schema::Index& key : uniqueKeysOf(table)) {
            ofTable.keys.push_back({std::vector<DistinctValues>(key.columns.size() - 1)});
        }
    }
    // A notice may cite a default or a check, so it is not passed on.
    if (!dump.notices.empty()) {
        facts.notes.emplace_back("The dump's tables are simplified: a profile has no collations, "
                                 "foreign keys, checks or computed defaults.");
    }
    for (const auto& [name, cause] : dump.leftOut) {
        facts.notes.push_back(fmt::format("Table {} cannot be in a profile.", name));
    }
    return facts;
}

Status DumpFacts::readRows(const std::string& path, const std::string& database,
                           const Progress& progress) {
    replay::DumpReader reader = FB_TRY(replay::DumpReader::open(path));
    std::uint64_t unread = 0;
    for (replay::DumpStatement statement; FB_TRY(reader.next(statement));) {
        FB_TRY(report(progress, reader.progress()));
        const auto table = findTable(tables, statement.name);
        if (statement.kind != replay::DumpStatement::Kind::Rows || !table ||
            !isOfDatabase(statement, database)) {
            continue;
        }
        std::string_view text = statement.text;
        const auto parsed = mysql::syntax::parse(text, {});
        const auto* insert = parsed ? std::get_if<mysql::syntax::Insert>(&parsed->body) : nullptr;
        if (insert == nullptr || insert->rowCount == 0 ||
            !RowCounter(tables[*table], ofTables[*table]).add(*insert)) {
            ++unread;
        }
    }
    if (unread > 0) {
        notes.push_back(fmt::format(
            "The rows of {} of the dump's INSERT statements could not be read, and are missing.",
            unread));
    }
    if (std::ranges::all_of(ofTables, [](const TableFacts& table) { return table.rows == 0; })) {
        notes.emplace_back("The dump has no rows, so the tables start empty.");
    }
    return {};
}

} // namespace fernbench::inference
