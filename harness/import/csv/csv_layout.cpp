#include "harness/import/csv/csv_layout.h"

#include "engine/base/text.h"
#include "harness/import/csv/cell_decoder.h"
#include "harness/import/csv/cell_text.h"
#include "harness/import/csv/csv_start.h"

#include <algorithm>
#include <functional>
#include <ranges>
#include <set>

namespace fernbench::workload {

namespace {

bool readsAsValue(const Cell& cell) {
    const std::string_view text = trimmed(cell.text);
    return std::ranges::any_of(text, isDigit) &&
           (text.find_first_not_of("0123456789+-.,:/ T") == std::string_view::npos ||
            plainNumber(text, false) || plainNumber(text, true) ||
            plainMoment(text, DateOrder::DayFirst) || plainMoment(text, DateOrder::MonthFirst));
}

/// Whether the first record has a word where all the others have numbers or dates.
bool namesAColumnOfValues(std::span<const Record> records, const CsvOptions& options) {
    const std::vector<Cell>& first = records.front().cells;
    for (std::size_t column = 0; column < first.size(); ++column) {
        std::size_t values = 0;
        std::size_t words = 0;
        for (const Record& record : records.subspan(1)) {
            if (column < record.cells.size() && !meansNull(record.cells[column], false, options)) {
                ++(readsAsValue(record.cells[column]) ? values : words);
            }
        }
        if (values > 0 && words == 0 && !readsAsValue(first[column]) &&
            !meansNull(first[column], false, options)) {
            return true;
        }
    }
    return false;
}

bool isHeader(std::span<const Record> records, const CsvOptions& options,
              const schema::TableSchema* known) {
    const std::span first(records.front().cells.data(), usedWidth(records.front()));
    if (known != nullptr) {
        std::set<std::string> names;
        for (const schema::Column& column : known->columns) {
            names.insert(looseName(column.name));
        }
        const auto namesAColumn = [&](const Cell& cell) {
            return names.contains(looseName(cell.text));
        };
        if (2 * std::ranges::count_if(first, namesAColumn) > std::ssize(first)) {
            return true;
        }
        const auto fitsItsColumn = [&](const Cell& cell, const schema::Column& column) {
            return meansNull(cell, column.type.isString(), options) || column.type.isBinary() ||
                   holdsBits(column, options) ||
                   (column.type.isMoment() && isZeroDate(cell.text)) ||
                   parseValue(column.type, cell.text);
        };
        if (std::ranges::none_of(first, namesAColumn) && first.size() <= known->columns.size() &&
            std::equal(first.begin(), first.end(), known->columns.begin(), fitsItsColumn)) {
            return false;
        }
    }
    return std::ranges::none_of(first, &Cell::isNullMark) &&
           (namesAColumnOfValues(records, options) || std::ranges::none_of(first, readsAsValue));
}

/// Titles have a single cell, or start with `#`. Above what is plainly a header, any record that
/// fills under half of it is one too.
std::size_t countTitles(const CsvStart& reading, const CsvOptions& options) {
    const std::span<const Record> records = reading.records;
    const auto isSparse = [&](const Record& record) {
        return 2 * usedWidth(record) < reading.width || (record.cells.size() + 1 < reading.width);
    };
    const auto sparse =
        static_cast<std::size_t>(std::ranges::find_if_not(records, isSparse) - records.begin());
    const auto isPlainTitle = [&](const Record& record) {
        const bool isShort = record.cells.size() != reading.width;
        const bool isLone = usedWidth(record) == 1 && !readsAsValue(record.cells[0]) &&
                            (isShort ? reading.width > 1 : reading.width > 2);
        return isLone || (isShort && record.cells[0].text.starts_with('#')) ||
               (usedWidth(record) == 1 && record.cells[0].text.starts_with("sep="));
    };
    auto titles =
        static_cast<std::size_t>(std::ranges::find_if_not(records, isPlainTitle) - records.begin());
    if (sparse > titles && sparse < records.size() &&
        namesAColumnOfValues(records.subspan(sparse), options)) {
        titles = sparse;
    }
    // Headings over groups of columns leave gaps, which the header beneath them has not.
    const auto hasGap = [](const Record& record) {
        return std::ranges::any_of(record.cells, &Cell::isBlank);
    };
    if (titles + 2 < records.size() && hasGap(records[titles]) && !hasGap(records[titles + 1]) &&
        std::ranges::none_of(records[titles].cells, readsAsValue) &&
        std::ranges::none_of(records[titles + 1].cells, readsAsValue) &&
        namesAColumnOfValues(records.subspan(titles + 1), options)) {
        ++titles;
    }
    return titles < records.size() ? titles : 0;
}

bool hasSpacedSeparators(std::span<const Record> records) {
    std::size_t spaced = 0;
    for (const Record& record : records) {
        for (const Cell& cell : record.cells | std::views::drop(1)) {
            if (!cell.quoted && !cell.text.empty() && !cell.text.starts_with(' ')) {
                return false;
            }
            spaced += cell.quoted || cell.text.empty() ? 0 : 1;
        }
    }
    return spaced > 1;
}

/// Only where no column holds numbers or dates can a dump have a row of empty cells.
bool holdsOnlyText(std::span<const Record> records, const schema::TableSchema* known) {
    if (known != nullptr) {
        return std::ranges::all_of(
            known->columns, [](const schema::Column& column) { return column.type.isString(); });
    }
    return std::ranges::none_of(records, [](const Record& record) {
        return std::ranges::any_of(record.cells, readsAsValue);
    });
}

void settleWidth(CsvLayout& layout, std::span<const Record> records, bool hasHeader,
                 const schema::TableSchema* known) {
    const std::size_t cells = records.front().cells.size();
    for (const Record& sampled : records) {
        layout.width = std::max(layout.width, std::min(usedWidth(sampled), cells));
    }
    if (!hasHeader) {
        layout.width = std::max(
            layout.width, known != nullptr ? std::min(known->columns.size(), cells) : cells - 1);
    }
}

} // namespace

std::size_t usedWidth(const Record& record) {
    return std::find_if_not(record.cells.rbegin(), record.cells.rend(), std::mem_fn(&Cell::isBlank))
               .base() -
           record.cells.begin();
}

std::string CsvLayout::describe() const {
    std::string text;
    if (titleCount > 0) {
        text += fmt::format(
            "{} title {} passed over (--skip-lines, or --separator if it is the header). ",
            titleCount, titleCount == 1 ? "line is" : "lines are");
    }
    if (dialect.hasBackslashes) {
        text += "A backslash escapes the next character (--escapes), and ";
        text += dialect.hasQuotes ? "quotes enclose cells (--quotes). "
                                  : "quotes are text (--quotes). ";
    }
    if (isDump) {
        text += "\\N is NULL, and an empty text is not (--null). ";
    }
    if (dialect.isSpaced) {
        text += "The space after each separator is dropped (--separator keeps it). ";
    }
    return text + (header.empty() ? "The first row is read as data (--header)."
                                  : "The first row is read as the header (--no-header).");
}

bool holdsBits(const schema::Column& column, const CsvOptions& options) {
    return column.type.kind == schema::TypeKind::Integer &&
           std::ranges::any_of(options.bitColumns, [&](const std::string& name) {
               return equalIgnoringCase(trimmed(name), column.name);
           });
}

Result<CsvLayout> findLayout(const std::string& path, const CsvOptions& options,
                             const schema::TableSchema* known,
                             std::optional<Notation> backslashes) {
    const bool hasBinary =
        known != nullptr && std::ranges::any_of(known->columns, [&](const schema::Column& column) {
            return column.type.isBinary() || holdsBits(column, options);
        });
    const CsvStart best = FB_TRY(readCsvStart(path, options, hasBinary, backslashes));
    std::span<const Record> records = best.records;
    std::size_t titles = options.skippedLines ? 0 : countTitles(best, options);
    const bool hasHeader =
        options.hasHeader.value_or(isHeader(records.subspan(titles), options, known));
    if (!hasHeader) { // Then a full row with only its first cells filled is data.
        const auto isFull = [&](const Record& one) { return one.cells.size() == best.width; };
        titles = std::ranges::find_if(records.first(titles), isFull) - records.begin();
    }
    records = records.subspan(titles);

    CsvLayout layout{best.dialect, titles + options.skippedLines.value_or(0)};
    layout.backslashes = best.backslashes;
    layout.givesBytes = best.givesBytes;
    layout.isDump =
        best.dialect.hasBackslashes &&
        (best.backslashes == Notation::EscapedWithNulls || (!hasHeader && !best.dialect.hasQuotes));
    const bool isBareDump = layout.isDump && !hasHeader;
    layout.dialect.isSpaced = !options.separator && !isBareDump && hasSpacedSeparators(records);
    settleWidth(layout, records, hasHeader, known);
    Record first = records.front();
    if (hasHeader && layout.givesBytes) {
        FB_TRY(decodeHeader(first, options.encoding));
    }
    for (std::size_t column = 0; hasHeader && column < layout.width; ++column) {
        layout.header.emplace_back(trimmed(first.cells[column].text));
    }
    layout.keepsBlankRows = isBareDump && titles == 0 && holdsOnlyText(records, known);
    layout.firstDataLine = layout.keepsBlankRows ? 1 : first.line + (hasHeader ? 1 : 0);
    layout.quotesEverything =
        !layout.isDump && std::ranges::all_of(records, [&](const Record& record) {
            return std::ranges::all_of(record.cells | std::views::take(layout.width),
                                       &Cell::quoted);
        });
    if (layout.isDump && best.anyCell(&Cell::quoted) && best.dialect.hasQuotes) {
        layout.dumpNulls.emplace_back("NULL");
    }
    if (options.naIsText == false) {
        layout.dumpNulls.insert(layout.dumpNulls.end(), {"NA", "N/A"});
    }
    return layout;
}

} // namespace fernbench::workload
