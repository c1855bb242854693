#include "harness/workload/files/csv_table.h"

#include "engine/base/text.h"

#include <algorithm>
#include <functional>
#include <map>
#include <span>

namespace fernbench::workload {
namespace {

constexpr std::size_t sampledRecords = 200;

/// The start of a file, read with one separator.
struct Reading {
    char separator = ',';
    std::vector<Record> records;
    /// The most common number of cells, and how many records have it.
    std::size_t width = 0;
    std::size_t agreeing = 0;
    bool broken = false;

    /// A separator must split most records alike. Then the more that agree, the better; then a
    /// reading without errors; then the wider.
    auto merit() const {
        return std::tuple(width > 1 && 2 * agreeing >= records.size(), agreeing, !broken, width);
    }
};

Result<Reading> sample(const std::string& path, char separator) {
    Reading reading{separator};
    CsvRecords records = FB_TRY(CsvRecords::open(path, separator));
    std::map<std::size_t, std::size_t> widths;
    for (Record record; reading.records.size() < sampledRecords;) {
        const Result<bool> more = records.next(record);
        reading.broken = !more;
        if (!more.value_or(false)) {
            break;
        }
        const std::size_t agreeing = ++widths[record.cells.size()];
        // Of two widths that are equally common, the earlier stands, unless it is a lone title.
        if (agreeing > reading.agreeing || (agreeing == reading.agreeing && reading.width == 1)) {
            reading.width = record.cells.size();
            reading.agreeing = agreeing;
        }
        reading.records.push_back(record);
    }
    return reading;
}

/// The cells up to the last that holds something.
std::size_t usedWidth(const Record& record) {
    return std::find_if_not(record.cells.rbegin(), record.cells.rend(), std::mem_fn(&Cell::isBlank))
               .base() -
           record.cells.begin();
}

bool readsAsValue(const Cell& cell) {
    const std::string_view text = trimmed(cell.text);
    return std::ranges::any_of(text, isDigit) &&
           text.find_first_not_of("0123456789+-.,:/ T") == std::string_view::npos;
}

/// Titles and comments above the table have a single cell, or start with `#`.
std::size_t countTitles(const Reading& reading) {
    std::size_t titles = 0;
    for (const Record& record : reading.records) {
        const bool isShort = record.cells.size() != reading.width;
        const bool isLone = usedWidth(record) == 1 && !readsAsValue(record.cells[0]) &&
                            (isShort ? reading.width > 1 : reading.width > 2);
        if (!isLone && !(isShort && record.cells[0].text.starts_with('#'))) {
            break;
        }
        ++titles;
    }
    return titles < reading.records.size() ? titles : 0;
}

bool isHeader(std::span<const Record> records, const schema::TableSchema* known) {
    const std::span first(records.front().cells.data(), usedWidth(records.front()));
    if (known != nullptr) {
        const auto namesAColumn = [&](const Cell& cell) {
            return std::ranges::any_of(known->columns, [&](const schema::Column& column) {
                return looseName(column.name) == looseName(cell.text);
            });
        };
        if (2 * std::ranges::count_if(first, namesAColumn) > std::ssize(first)) {
            return true;
        }
        const auto fitsItsColumn = [](const Cell& cell, const schema::Column& column) {
            return meansNull(cell, column.type.isString()) || parseValue(column.type, cell.text);
        };
        if (std::ranges::none_of(first, namesAColumn) && first.size() <= known->columns.size() &&
            std::equal(first.begin(), first.end(), known->columns.begin(), fitsItsColumn)) {
            return false;
        }
    }
    // A word above a column of numbers or dates settles it, even if other names are numbers.
    for (std::size_t column = 0; column < first.size(); ++column) {
        std::size_t values = 0;
        std::size_t words = 0;
        for (const Record& record : records.subspan(1)) {
            if (column < record.cells.size() && !meansNull(record.cells[column], false)) {
                ++(readsAsValue(record.cells[column]) ? values : words);
            }
        }
        if (values > 0 && words == 0 && !readsAsValue(first[column]) &&
            !meansNull(first[column], false)) {
            return true;
        }
    }
    return std::ranges::none_of(first, readsAsValue);
}

} // namespace

std::string looseName(std::string_view name) {
    std::string loose = lowered(name);
    std::erase_if(loose, [](char c) { return !isLetter(c) && !isDigit(c) && (c & 0x80) == 0; });
    return loose;
}

bool meansNull(const Cell& cell, bool inTextColumn) {
    if (inTextColumn) {
        return !cell.quoted && (cell.text.empty() || cell.text == "\\N" || cell.text == "NULL");
    }
    const std::string_view text = trimmed(cell.text);
    return text.empty() || text == "\\N" || equalIgnoringCase(text, "NULL") ||
           equalIgnoringCase(text, "NA") || equalIgnoringCase(text, "N/A");
}

Result<CsvTable> CsvTable::open(const std::string& path, const schema::TableSchema* known,
                                std::optional<bool> hasHeader) {
    Reading best = FB_TRY(sample(path, ','));
    for (const char separator : {';', '\t', '|'}) {
        Reading other = FB_TRY(sample(path, separator));
        // On a tie the comma loses, since it also occurs within numbers and sentences.
        if (std::get<0>(other.merit()) && other.merit() >= best.merit()) {
            best = std::move(other);
        }
    }
    CsvTable table(FB_TRY(CsvRecords::open(path, best.separator)));
    Record record;
    if (best.records.empty()) {
        FB_TRY(table.records_.next(record));
        return invalid("it is empty");
    }
    std::size_t skipped = countTitles(best);
    // Without a header after it, a full row with only its first cell filled is data.
    if (!hasHeader.value_or(isHeader(std::span(best.records).subspan(skipped), known))) {
        const auto isFull = [&](const Record& one) { return one.cells.size() == best.width; };
        skipped =
            std::find_if(best.records.begin(),
                         best.records.begin() + static_cast<std::ptrdiff_t>(skipped), isFull) -
            best.records.begin();
        hasHeader = false;
    }
    const bool namesColumns = hasHeader.value_or(true);
    table.titleCount_ = skipped;
    const std::span records = std::span(best.records).subspan(skipped);
    const std::vector<Cell>& first = records.front().cells;
    for (const Record& sampled : records) {
        table.width_ = std::max(table.width_, std::min(usedWidth(sampled), first.size()));
    }
    if (known != nullptr && !namesColumns) {
        table.width_ = std::max(table.width_, std::min(known->columns.size(), first.size()));
    } else if (!namesColumns) {
        table.width_ = std::max(table.width_, first.size() - 1);
    }
    for (std::size_t column = 0; namesColumns && column < table.width_; ++column) {
        table.header_.emplace_back(trimmed(first[column].text));
    }
    for (skipped += namesColumns ? 1 : 0; skipped > 0; --skipped) {
        FB_TRY(table.records_.next(record));
    }
    return table;
}

Result<bool> CsvTable::next(Record& record) {
    if (!FB_TRY(records_.next(record))) {
        return false;
    }
    if (record.cells.size() < width_ || usedWidth(record) > width_) {
        const std::size_t count =
            record.cells.size() < width_ ? record.cells.size() : usedWidth(record);
        return invalid("line {}: it has {} {}, and the {} has {}", record.line, count,
                       count == 1 ? "cell" : "cells", header_.empty() ? "first row" : "header",
                       width_);
    }
    return true;
}

} // namespace fernbench::workload
