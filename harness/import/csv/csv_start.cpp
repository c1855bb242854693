#include "harness/import/csv/csv_start.h"

#include "harness/import/csv/backslashes.h"
#include "harness/import/csv/cell_text.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

namespace fernbench::workload {

namespace {

constexpr std::size_t sampledRecords = 200;
constexpr std::size_t sampledBytes = 100'000;

/// A separator must split most records alike. Then the more that agree, the better; then a reading
/// without errors; then the wider.
auto meritOf(const CsvStart& start) {
    const bool splitsAlike =
        2 * start.agreeing >= start.records.size() ||
        (start.agreeing > 1 && start.records.back().cells.size() == start.width);
    return std::tuple(start.width > 1 && splitsAlike, start.agreeing, start.outcome.has_value(),
                      start.width);
}

/// How far a reading is from a table: first by an error, then by the records of another width.
auto flawsOf(const CsvStart& start) {
    return std::pair(!start.outcome, start.records.size() - start.agreeing);
}

Status readRecords(CsvCutter& cutter, CsvStart& start) {
    std::map<std::size_t, std::size_t> widths;
    for (CsvChunk chunk;
         start.records.size() < sampledRecords / 10 && FB_TRY(cutter.next(chunk));) {
        CsvRecords records(chunk, start.dialect);
        for (Record record;
             start.records.size() < sampledRecords && FB_TRY(records.next(record));) {
            if (record.isBlank()) {
                continue;
            }
            const std::size_t agreeing = ++widths[record.cells.size()];
            // Of two widths that are equally common, the earlier stands, unless it is a lone title.
            if (agreeing > start.agreeing || (agreeing == start.agreeing && start.width == 1)) {
                start.width = record.cells.size();
                start.agreeing = agreeing;
            }
            start.records.push_back(record);
        }
    }
    return {};
}

/// A server encloses these no more than it does numbers.
bool looksLikeBits(const Cell& cell) {
    return cell.text.size() <= sizeof(std::uint64_t) && std::ranges::any_of(cell.text, [](char c) {
               return static_cast<unsigned char>(c) < '\t';
           });
}

/// A dump encloses all its text or none. Between commas, other programs enclose a cell that needs
/// it, or whole columns.
bool quotesLookLikeText(const CsvStart& quoted) {
    const char separator = quoted.dialect.separator;
    std::set<std::size_t> bareColumns;
    std::set<std::size_t> quotedColumns;
    bool needsQuotes = false;
    for (const Record& record : quoted.records) {
        for (std::size_t column = 0; column < record.cells.size(); ++column) {
            const Cell& cell = record.cells[column];
            const bool hasMark =
                cell.text.find_first_of(std::string{separator, '\n'}) != std::string::npos;
            if (cell.quoted) {
                quotedColumns.insert(column);
                needsQuotes = needsQuotes || hasMark || cell.text.empty() ||
                              cell.text.find('"') != std::string::npos;
            } else if (hasMark) {
                return true;
            } else if (!cell.isNullMark() && !plainNumber(cell.text, false) &&
                       !looksLikeBits(cell) &&
                       (&record != quoted.records.data() || !quotedColumns.empty())) {
                bareColumns.insert(column);
            }
        }
    }
    if (separator == '\t') {
        return quotedColumns.empty() || !bareColumns.empty();
    }
    return !needsQuotes && std::ranges::any_of(quotedColumns, [&](std::size_t column) {
        return bareColumns.contains(column);
    });
}

class StartReader {
public:
    StartReader(const std::string& path, const CsvOptions& options,
                std::optional<Notation> backslashes)
        : path_(path), options_(options), settled_(backslashes),
          text_{options.encoding, Decoder::BadBytes::Refused, true, !options.bitColumns.empty()} {}

    Status glance(bool hasBinary) {
        std::string head;
        FB_TRY(FB_TRY(TextFile::open(path_, text_)).read(head));
        hasLf_ = head.find('\n') != std::string::npos;
        hasCrLf_ = head.find("\r\n") != std::string::npos;
        seen_ = FB_TRY(Backslashes::inFile(
            path_, {.separator = options_.separator.value_or(','), .text = text_}, {},
            sampledBytes));
        const bool mayBeDump = settled_
                                   ? settled_ != Notation::Unescaped
                                   : seen_.marksNull() || options_.escapes == Escapes::Backslash;
        text_.keepsBytes = hasBinary || (mayBeDump && options_.encoding.empty());
        return {};
    }

    Result<CsvStart> readWith(char separator) const {
        const Notation meaning = settled_.value_or(seen_.meaning(separator, options_.escapes));
        const bool isSettled = settled_ || options_.escapes;
        if (isSettled && meaning != Notation::Unescaped) {
            return readEscaped(separator, meaning);
        }
        const bool hasQuotes = !options_.quotesAreText.value_or(options_.escapes == Escapes::None);
        CsvStart usual = FB_TRY(read({.separator = separator, .hasQuotes = hasQuotes}));
        const bool isLikely = meaning != Notation::Unescaped;
        if (isSettled || !(isLikely || !usual.outcome || seen_.fitEscapes())) {
            return usual;
        }
        CsvStart escaped = FB_TRY(readEscaped(separator, isLikely ? meaning : Notation::Escaped));
        const bool fits = isLikely ? flawsOf(escaped) <= flawsOf(usual)
                                   : flawsOf(escaped) < flawsOf(usual) && escaped.outcome &&
                                         escaped.width >= usual.width;
        return std::move(fits ? escaped : usual);
    }

private:
    Result<CsvStart> read(CsvDialect dialect) const {
        dialect.text = text_;
        CsvCutter cutter =
            FB_TRY(CsvCutter::open(path_, dialect, options_.skippedLines.value_or(0)));
        CsvStart start{.dialect = std::move(dialect), .givesBytes = cutter.file().givesBytes()};
        start.outcome = readRecords(cutter, start);
        return start;
    }

    Result<CsvStart> readEscaped(char separator, bool hasQuotes, Notation meaning) const {
        CsvStart start =
            FB_TRY(read({separator, hasQuotes, true, hasLf_ ? LineEnd::Lf : LineEnd::Any}));
        if (hasCrLf_) {
            CsvStart other = FB_TRY(read({separator, hasQuotes, true, LineEnd::CrLf}));
            // A CR that ends a value now and then would join the lines between.
            if (flawsOf(other) < flawsOf(start) ||
                (flawsOf(other) == flawsOf(start) && other.agreeing >= start.agreeing)) {
                start = std::move(other);
            }
        }
        start.backslashes = meaning;
        return start;
    }

    Result<CsvStart> readEscaped(char separator, Notation meaning) const {
        if (options_.quotesAreText) {
            return readEscaped(separator, !*options_.quotesAreText, meaning);
        }
        CsvStart quoted = FB_TRY(readEscaped(separator, true, meaning));
        // Unless the file is known for a dump, a quote that is not closed is a mistake.
        if (!settled_ && !options_.escapes && meaning != Notation::EscapedWithNulls &&
            !seen_.fitEscapes()) {
            return quoted;
        }
        CsvStart bare = FB_TRY(readEscaped(separator, false, meaning));
        const bool isBare = flawsOf(bare) == flawsOf(quoted)
                                ? bare.width == quoted.width && quotesLookLikeText(quoted)
                                : flawsOf(bare) < flawsOf(quoted);
        return std::move(isBare ? bare : quoted);
    }

    const std::string& path_;
    const CsvOptions& options_;
    std::optional<Notation> settled_;
    TextReading text_;
    Backslashes seen_;
    bool hasLf_ = false;
    bool hasCrLf_ = false;
};

} // namespace

bool CsvStart::anyCell(const std::function<bool(const Cell&)>& matches) const {
    return std::ranges::any_of(
        records, [&](const Record& record) { return std::ranges::any_of(record.cells, matches); });
}

Result<CsvStart> readCsvStart(const std::string& path, const CsvOptions& options, bool hasBinary,
                              std::optional<Notation> backslashes) {
    StartReader reader(path, options, backslashes);
    FB_TRY(reader.glance(hasBinary));
    CsvStart best = FB_TRY(reader.readWith(options.separator.value_or(',')));
    for (const char separator : std::string_view(options.separator ? "" : ";\t|")) {
        CsvStart other = FB_TRY(reader.readWith(separator));
        // On a tie the comma loses, since it also occurs within numbers and sentences. Without a
        // header, decimal commas can even make it split the wider.
        const bool tiesWithComma =
            best.dialect.separator == ',' && other.outcome && other.agreeing == best.agreeing &&
            other.agreeing == other.records.size() && other.anyCell([](const Cell& cell) {
                return plainNumber(cell.text, true).has_value() || cell.isNullMark();
            });
        if (std::get<0>(meritOf(other)) && (meritOf(other) >= meritOf(best) || tiesWithComma)) {
            best = std::move(other);
        }
    }
    if (best.records.empty()) {
        FB_TRY(best.outcome);
        return invalid("it is empty");
    }
    return best;
}

} // namespace fernbench::workload
