#include "harness/import/csv/csv_layout.h"

#include "engine/base/text.h"
#include "harness/import/csv/cell_text.h"

#include <algorithm>
#include <functional>
#include <ranges>

namespace fernbench::workload {

namespace {

constexpr std::size_t sampledRecords = 200;

/// The start of a file, read in one dialect.
struct Reading {
    CsvDialect dialect;
    std::vector<Record> records;
    /// The most common number of cells, and how many records have it.
    std::size_t width = 0;
    std::size_t agreeing = 0;
    Status outcome;

    /// A separator must split most records alike. Then the more that agree, the better; then a
    /// reading without errors; then the wider.
    auto merit() const {
        return std::tuple(width > 1 && (2 * agreeing >= records.size() ||
                                        (agreeing > 1 && records.back().cells.size() == width)),
                          agreeing, outcome.has_value(), width);
    }

    bool anyCell(const std::function<bool(const Cell&)>& matches) const {
        return std::ranges::any_of(records, [&](const Record& record) {
            return std::ranges::any_of(record.cells, matches);
        });
    }
};

Status readStart(CsvCutter& cutter, Reading& reading) {
    std::map<std::size_t, std::size_t> widths;
    for (CsvChunk chunk;
         reading.records.size() < sampledRecords / 10 && FB_TRY(cutter.next(chunk));) {
        CsvRecords records(chunk, reading.dialect);
        for (Record record;
             reading.records.size() < sampledRecords && FB_TRY(records.next(record));) {
            if (record.isBlank()) {
                continue;
            }
            const std::size_t agreeing = ++widths[record.cells.size()];
            // Of two widths that are equally common, the earlier stands, unless it is a lone title.
            if (agreeing > reading.agreeing ||
                (agreeing == reading.agreeing && reading.width == 1)) {
                reading.width = record.cells.size();
                reading.agreeing = agreeing;
            }
            reading.records.push_back(record);
        }
    }
    return {};
}

Result<Reading> sample(const std::string& path, const CsvOptions& options, char separator) {
    const auto readWith = [&](Escapes escapes) -> Result<Reading> {
        Reading reading{{separator, escapes}};
        CsvCutter cutter =
            FB_TRY(CsvCutter::open(path, reading.dialect, options.skippedLines.value_or(0)));
        reading.outcome = readStart(cutter, reading);
        return reading;
    };
    Reading usual = FB_TRY(readWith(options.escapes.value_or(Escapes::Quotes)));
    // Tabs with \N are what MySQL and PostgreSQL write, and they escape with backslashes.
    const bool isDump =
        separator == '\t' && usual.anyCell([](const Cell& cell) { return cell.text == "\\N"; });
    if (!options.escapes && (isDump || !usual.outcome)) {
        Reading escaped = FB_TRY(readWith(Escapes::Backslash));
        if (escaped.outcome && escaped.agreeing >= usual.agreeing) {
            return escaped;
        }
    }
    return usual;
}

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
        const auto namesAColumn = [&](const Cell& cell) {
            return std::ranges::any_of(known->columns, [&](const schema::Column& column) {
                return looseName(column.name) == looseName(cell.text);
            });
        };
        if (2 * std::ranges::count_if(first, namesAColumn) > std::ssize(first)) {
            return true;
        }
        const auto fitsItsColumn = [&](const Cell& cell, const schema::Column& column) {
            return meansNull(cell, column.type.isString(), options) ||
                   parseValue(column.type, cell.text);
        };
        if (std::ranges::none_of(first, namesAColumn) && first.size() <= known->columns.size() &&
            std::equal(first.begin(), first.end(), known->columns.begin(), fitsItsColumn)) {
            return false;
        }
    }
    return namesAColumnOfValues(records, options) || std::ranges::none_of(first, readsAsValue);
}

/// Titles have a single cell, or start with `#`. Above what is plainly a header, any record that
/// fills under half of it is one too.
std::size_t countTitles(const Reading& reading, const CsvOptions& options) {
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

Result<Reading> bestReading(const std::string& path, const CsvOptions& options) {
    Reading best = FB_TRY(sample(path, options, options.separator.value_or(',')));
    for (const char separator : std::string_view(options.separator ? "" : ";\t|")) {
        Reading other = FB_TRY(sample(path, options, separator));
        // On a tie the comma loses, since it also occurs within numbers and sentences. Without a
        // header, decimal commas can even make it split the wider.
        const bool tiesWithComma =
            best.dialect.separator == ',' && other.outcome && other.agreeing == best.agreeing &&
            other.agreeing == other.records.size() && other.anyCell([](const Cell& cell) {
                return plainNumber(cell.text, true).has_value();
            });
        if (std::get<0>(other.merit()) && (other.merit() >= best.merit() || tiesWithComma)) {
            best = std::move(other);
        }
    }
    if (best.records.empty()) {
        FB_TRY(best.outcome);
        return invalid("it is empty");
    }
    return best;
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
    if (dialect.escapes == Escapes::Backslash) {
        text += "A backslash escapes the next character (--escapes). ";
    }
    if (dialect.isSpaced) {
        text += "The space after each separator is dropped (--separator keeps it). ";
    }
    return text + (header.empty() ? "The first row is read as data (--header)."
                                  : "The first row is read as the header (--no-header).");
}

Result<CsvLayout> findLayout(const std::string& path, const CsvOptions& options,
                             const schema::TableSchema* known) {
    const Reading best = FB_TRY(bestReading(path, options));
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
    layout.dialect.isSpaced = !options.separator && hasSpacedSeparators(records);
    const std::vector<Cell>& first = records.front().cells;
    for (const Record& sampled : records) {
        layout.width = std::max(layout.width, std::min(usedWidth(sampled), first.size()));
    }
    if (!hasHeader) {
        layout.width =
            std::max(layout.width, known != nullptr ? std::min(known->columns.size(), first.size())
                                                    : first.size() - 1);
    }
    for (std::size_t column = 0; hasHeader && column < layout.width; ++column) {
        layout.header.emplace_back(trimmed(first[column].text));
    }
    layout.firstDataLine = records.front().line + (hasHeader ? 1 : 0);
    layout.quotesEverything = std::ranges::all_of(records, [&](const Record& record) {
        return std::ranges::all_of(record.cells | std::views::take(layout.width), &Cell::quoted);
    });
    return layout;
}

} // namespace fernbench::workload
