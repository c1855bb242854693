#include "harness/import/csv/csv_survey.h"

#include "engine/base/bytes.h"
#include "engine/base/text.h"
#include "harness/import/csv/backslashes.h"
#include "harness/import/csv/cell_text.h"
#include "harness/import/csv/csv_columns.h"
#include "harness/import/csv/csv_notation.h"
#include "harness/import/csv/csv_pipeline.h"

#include <algorithm>
#include <map>
#include <set>

namespace fernbench::workload {

namespace {

constexpr std::size_t previewBytes = 4 * mebibyte;

struct FileEvidence {
    std::vector<ColumnEvidence> columns;
    std::uint64_t rows = 0;
    std::uint64_t blankRows = 0;
    bool hasBackslash = false;
    std::vector<std::string> encodings; ///< For each column, as in `CellDecoder`.
    std::uint64_t firstLine = 0;
};

std::string someOf(const std::vector<std::string>& names) {
    constexpr std::ptrdiff_t most = 8;
    return std::ssize(names) <= most
               ? join(names, ", ")
               : fmt::format("{} and {} more", join({names.begin(), names.begin() + most}, ", "),
                             names.size() - most);
}

Content contentOf(const schema::Column& column, const CsvOptions& options) {
    if (column.type.isNumber()) {
        return holdsBits(column, options) ? Content::Bits : Content::Number;
    }
    if (column.type.isMoment()) {
        return Content::Date;
    }
    return column.type.isBinary() ? Content::Bytes : Content::Text;
}

class Surveyor {
public:
    Surveyor(const CsvOptions& options, CsvLayout layout)
        : options_(options), layout_(std::move(layout)), names_(columnNamesFor(layout_)),
          contents_(layout_.width), isBinary_(layout_.width) {
        survey_.hasHeader = !layout_.header.empty();
        survey_.notices.push_back(layout_.describe());
    }

    Status expect(const schema::TableSchema& table) {
        const ColumnMatch match = FB_TRY(matchColumns(layout_, options_, table));
        for (const std::string& name : options_.bitColumns) {
            const auto column = table.findColumn(trimmed(name));
            if (!column || !holdsBits(table.columns[*column], options_)) {
                return invalid("--bits: table '{}' has no integer column '{}'", table.name, name);
            }
        }
        isBinary_ = match.isBinary;
        cells_ = match.cells;
        for (std::size_t column = 0; column < cells_.size(); ++column) {
            if (cells_[column]) {
                if (layout_.header.empty()) {
                    names_[*cells_[column]] = table.columns[column].name;
                }
                contents_[*cells_[column]] = contentOf(table.columns[column], options_);
                if (!table.columns[column].nullable) {
                    notNull_.insert(*cells_[column]);
                }
            }
        }
        if (!match.skipped.empty()) {
            survey_.notices.push_back(fmt::format("Columns that the table lacks are left out: {}.",
                                                  someOf(match.skipped)));
        }
        if (!match.lacking.empty()) {
            survey_.notices.push_back(fmt::format(
                "Columns that the file lacks take their defaults: {}.", someOf(match.lacking)));
        }
        survey_.table = table;
        return {};
    }

    Result<CsvSurvey> survey(const std::string& path, const Progress& progress,
                             std::uint64_t rowLimit) {
        const bool infers = survey_.table.columns.empty();
        FB_TRY(infers ? markTextColumns() : Status());
        FB_TRY(gather(path, progress, rowLimit));
        if (infers) {
            classify();
        }
        NotationFinder finder(options_, layout_, names_, contents_, seen_.columns);
        for (std::size_t column = 0; column < names_.size(); ++column) {
            const Notation notation = FB_TRY(finder.notationOf(column, notNull_.contains(column)));
            survey_.notations.push_back(notation);
            if (infers) {
                survey_.table.columns.push_back(
                    {names_[column], FB_TRY(finder.typeOf(column, notation))});
            }
        }
        if (infers) {
            keepWithinRowLimits(survey_.table);
        }
        for (const auto& [decision, columns] : finder.decisions()) {
            survey_.notices.push_back(fmt::format("In {}, {}.", someOf(columns), decision));
        }
        if (seen_.blankRows > 0) {
            survey_.notices.push_back(fmt::format("{} blank {} passed over.", seen_.blankRows,
                                                  seen_.blankRows == 1 ? "row is" : "rows are"));
        }
        for (std::size_t column = 0; column < cells_.size(); ++column) {
            if (cells_[column] && seen_.columns[*cells_[column]].zeroDate()) {
                survey_.zeroDated.push_back(column);
            }
        }
        survey_.rows = seen_.rows;
        return std::move(survey_);
    }

    bool sawBackslash() const { return seen_.hasBackslash; }

private:
    Status markTextColumns() {
        if (options_.binaryIsHex || !options_.bitColumns.empty()) {
            return invalid("--binary and --bits need the columns' types; give them with --schema");
        }
        if (names_.size() > schema::columnLimit) {
            return invalid("it has {} columns, and a table may have {}", names_.size(),
                           schema::columnLimit);
        }
        for (const std::string& wanted : options_.textColumns) {
            const auto found = std::ranges::find(names_, looseName(wanted), looseName);
            if (found == names_.end()) {
                return invalid("--text: it has no column '{}'; {}", wanted,
                               suggestion(wanted, names_));
            }
            contents_[found - names_.begin()] = Content::Text;
        }
        return {};
    }

    Result<FileEvidence> examine(const CsvChunk& chunk) const {
        FileEvidence part{std::vector<ColumnEvidence>(layout_.width)};
        CellDecoder decoder(options_.encoding, isBinary_);
        part.blankRows = FB_TRY(forEachRow(chunk, layout_, decoder, [&](const Record& record) {
            ++part.rows;
            for (std::size_t column = 0; column < layout_.width; ++column) {
                const Content content = contents_[column];
                if (content == Content::Bytes || content == Content::Bits) {
                    part.columns[column].addBinary(record.cells[column], record.line, options_);
                } else {
                    part.columns[column].add(record.cells[column], record.line, options_,
                                             content == Content::Date);
                }
            }
            return Status();
        }));
        part.hasBackslash = chunk.text.find('\\') != std::string::npos;
        part.encodings = decoder.encodings();
        part.firstLine = chunk.firstLine;
        return part;
    }

    Status add(const FileEvidence& part) {
        seen_.rows += part.rows;
        seen_.blankRows += part.blankRows;
        seen_.hasBackslash = seen_.hasBackslash || part.hasBackslash;
        for (std::size_t column = 0; column < layout_.width; ++column) {
            seen_.columns[column].merge(part.columns[column]);
            const std::string& later = part.encodings[column];
            std::string& encoding = seen_.encodings[column];
            if (encoding.empty()) {
                encoding = later;
            } else if (!later.empty() && later != encoding) {
                return invalid("column '{}' looks like {} before line {}, and like {} after it; "
                               "name the encoding with --encoding",
                               names_[column], encoding, part.firstLine, later);
            }
        }
        return {};
    }

    std::string describeEncodings(const std::string& ofFile) const {
        std::map<std::string, std::vector<std::string>> columns;
        for (std::size_t column = 0; column < layout_.width; ++column) {
            if (!seen_.encodings[column].empty()) {
                columns[seen_.encodings[column]].push_back(names_[column]);
            }
        }
        std::vector<std::string> parts;
        parts.reserve(columns.size());
        for (const auto& [encoding, names] : columns) {
            parts.push_back(columns.size() > 1 ? encoding + " in " + someOf(names) : encoding);
        }
        if (parts.empty()) {
            parts.push_back(!ofFile.empty()
                                ? ofFile
                                : (options_.encoding.empty() ? "ASCII" : options_.encoding));
        }
        const std::string found = join(parts, ", and as ");
        const bool mayBeOther = options_.encoding.empty() &&
                                (ofFile == westernEncoding || columns.contains(westernEncoding));
        return fmt::format("The text is read as {} (--encoding{}).", found,
                           mayBeOther ? ", if it is not Western European" : "");
    }

    Status gather(const std::string& path, const Progress& progress, std::uint64_t rowLimit) {
        auto parts = FB_TRY(CsvPipeline<FileEvidence>::open(
            path, layout_, options_, [this](const CsvChunk& chunk) { return examine(chunk); }));
        seen_.columns.resize(layout_.width);
        seen_.encodings.resize(layout_.width);
        for (FileEvidence part; FB_TRY(parts.next(part));) {
            FB_TRY(report(progress, parts.progress()));
            if (seen_.rows >= rowLimit) {
                survey_.isOfWholeFile = false;
                break;
            }
            FB_TRY(add(part));
        }
        survey_.notices.push_back(describeEncodings(parts.file().encoding()));
        return {};
    }

    void classify() {
        for (std::size_t column = 0; column < names_.size(); ++column) {
            const ColumnEvidence& evidence = seen_.columns[column];
            if (contents_[column] == Content::Text) {
                continue;
            }
            const bool isNumber = evidence.numberType(false) || evidence.numberType(true);
            contents_[column] =
                isNumber ? Content::Number : (evidence.dateType() ? Content::Date : Content::Text);
            const TwoReadings& most = evidence.numbers().count >= evidence.dates().count
                                          ? evidence.numbers()
                                          : evidence.dates();
            const Witness odd = most.other || !most.isMixed()
                                    ? most.other
                                    : std::ranges::max(most.misfit, {}, &Witness::line);
            if (contents_[column] == Content::Text && odd && 2 * most.count >= evidence.values()) {
                survey_.notices.push_back(fmt::format("Column {} stays text, since line {} has "
                                                      "'{}' (--null, if that is a missing value).",
                                                      names_[column], odd.line, odd.text));
            }
        }
    }

    const CsvOptions& options_;
    const CsvLayout layout_;
    std::vector<std::string> names_;
    std::vector<Content> contents_;
    std::vector<bool> isBinary_;
    std::vector<std::optional<std::size_t>> cells_; ///< Of the known table's columns.
    std::set<std::size_t> notNull_;
    FileEvidence seen_;

    CsvSurvey survey_;
};

/// A file's start may not show what its backslashes are, so all of it is asked.
Result<CsvSurvey> surveyFile(const std::string& path, const CsvOptions& options,
                             const schema::TableSchema* known, const Progress& progress,
                             std::uint64_t rowLimit) {
    bool mayHaveBackslash = true;
    const auto surveyAs = [&](const CsvLayout& layout, const Progress& part) -> Result<CsvSurvey> {
        Surveyor surveyor(options, layout);
        FB_TRY(known != nullptr ? surveyor.expect(*known) : Status());
        Result<CsvSurvey> survey = surveyor.survey(path, part, rowLimit);
        mayHaveBackslash = !survey || surveyor.sawBackslash();
        return survey;
    };
    const CsvLayout layout = FB_TRY(findLayout(path, options, known));
    Result<CsvSurvey> survey = surveyAs(layout, partOf(progress, 0, 0.8));
    if (!mayHaveBackslash) {
        return survey;
    }
    const Backslashes all =
        FB_TRY(Backslashes::inFile(path, layout.dialect, partOf(progress, 0.8, 0.85),
                                   rowLimit == UINT64_MAX ? SIZE_MAX : previewBytes));
    Notation meaning = all.meaning(layout.dialect.separator, options.escapes);
    const bool needsEscapes = !survey || layout.backslashes == Notation::Escaped;
    if (meaning == Notation::Unescaped && !options.escapes && needsEscapes && all.fitEscapes()) {
        meaning = Notation::Escaped;
    }
    if (meaning != layout.backslashes) {
        const Result<CsvLayout> other = findLayout(path, options, known, meaning);
        if (Result<CsvSurvey> again =
                other ? surveyAs(*other, partOf(progress, 0.85, 1)) : Failure(other.error())) {
            again->notations.push_back(meaning);
            return again;
        }
    }
    if (survey && !options.escapes && !layout.dialect.hasBackslashes && all.fitEscapes()) {
        survey->notices.emplace_back("Backslashes are kept as text; if they are escapes, as INTO "
                                     "OUTFILE writes them, use --escapes backslash.");
    }
    return survey;
}

} // namespace

Result<CsvSurvey> surveyCsv(const std::string& path, const CsvOptions& options,
                            const schema::TableSchema* known, const Progress& progress,
                            std::uint64_t rowLimit) {
    return within(path, surveyFile(path, options, known, progress, rowLimit));
}

} // namespace fernbench::workload
