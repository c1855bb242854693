#include "harness/workload/files/csv_survey.h"

#include "engine/base/text.h"
#include "harness/workload/files/cell_text.h"
#include "harness/workload/files/column_evidence.h"
#include "harness/workload/files/csv_columns.h"
#include "harness/workload/files/csv_pipeline.h"

#include <algorithm>
#include <set>

namespace fernbench::workload {

namespace {

enum class Content { Unused, Text, Number, Date };

struct FileEvidence {
    std::vector<ColumnEvidence> columns;
    std::uint64_t rows = 0;
    std::uint64_t blankRows = 0;
};

std::string someOf(const std::vector<std::string>& names) {
    constexpr std::ptrdiff_t most = 8;
    return std::ssize(names) <= most
               ? join(names, ", ")
               : fmt::format("{} and {} more", join({names.begin(), names.begin() + most}, ", "),
                             names.size() - most);
}

class Surveyor {
public:
    Surveyor(const CsvOptions& options, CsvLayout layout)
        : options_(options), layout_(std::move(layout)), names_(columnNamesFor(layout_)),
          contents_(layout_.width) {
        survey_.notices.push_back(layout_.describe());
    }

    Status expect(const schema::TableSchema& table) {
        const ColumnMatch match = FB_TRY(matchColumns(layout_, options_, table));
        for (std::size_t column = 0; column < match.cells.size(); ++column) {
            if (const schema::ColumnType& type = table.columns[column].type; match.cells[column]) {
                contents_[*match.cells[column]] =
                    type.isNumber() ? Content::Number
                                    : (type.isMoment() ? Content::Date : Content::Text);
                if (!table.columns[column].nullable) {
                    notNull_.insert(*match.cells[column]);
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

    Result<CsvSurvey> survey(const std::string& path, const std::atomic<bool>& cancelled,
                             std::uint64_t rowLimit) {
        const bool infers = survey_.table.columns.empty();
        FB_TRY(infers ? markTextColumns() : Status());
        FB_TRY(gather(path, cancelled, rowLimit));
        if (infers) {
            classify();
        }
        for (std::size_t column = 0; column < names_.size(); ++column) {
            survey_.notations.push_back(FB_TRY(notationOf(column)));
            if (infers) {
                survey_.table.columns.push_back({names_[column], FB_TRY(typeOf(column))});
            }
        }
        if (infers) {
            keepWithinRowLimits(survey_.table);
        }
        for (const auto& [decision, columns] : decisions_) {
            survey_.notices.push_back(fmt::format("In {}, {}.", someOf(columns), decision));
        }
        if (seen_.blankRows > 0) {
            survey_.notices.push_back(fmt::format("{} blank {} passed over.", seen_.blankRows,
                                                  seen_.blankRows == 1 ? "row is" : "rows are"));
        }
        survey_.rows = seen_.rows;
        return std::move(survey_);
    }

private:
    Status markTextColumns() {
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
        part.blankRows = FB_TRY(forEachRow(chunk, layout_, [&](const Record& record) {
            ++part.rows;
            for (std::size_t column = 0; column < layout_.width; ++column) {
                part.columns[column].add(record.cells[column], record.line, options_,
                                         contents_[column] == Content::Date);
            }
            return Status();
        }));
        return part;
    }

    Status gather(const std::string& path, const std::atomic<bool>& cancelled,
                  std::uint64_t rowLimit) {
        auto parts = FB_TRY(CsvPipeline<FileEvidence>::open(
            path, layout_, options_, [this](const CsvChunk& chunk) { return examine(chunk); }));
        seen_.columns.resize(layout_.width);
        for (FileEvidence part; FB_TRY(parts.next(part));) {
            if (cancelled) {
                return fail(ErrorCode::Cancelled, "stopped");
            }
            if (seen_.rows >= rowLimit) {
                survey_.isOfWholeFile = false;
                break;
            }
            seen_.rows += part.rows;
            seen_.blankRows += part.blankRows;
            for (std::size_t column = 0; column < layout_.width; ++column) {
                seen_.columns[column].merge(part.columns[column]);
            }
        }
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

    const TwoReadings& readingsOf(std::size_t column) const {
        return contents_[column] == Content::Number ? seen_.columns[column].numbers()
                                                    : seen_.columns[column].dates();
    }

    /// The reading that a column's own cells prove, or else all the others of its kind that prove
    /// one.
    std::optional<std::size_t> provenReading(std::size_t column) const {
        const TwoReadings& own = readingsOf(column);
        if (own.isMixed()) { // The later of the two cells is then the one at fault.
            return own.misfit[0].line < own.misfit[1].line ? 1 : 0;
        }
        if (own.proven() || !own.differing) {
            return own.proven().value_or(0);
        }
        std::set<std::size_t> others;
        for (std::size_t other = 0; other < names_.size(); ++other) {
            if (contents_[other] == contents_[column] && readingsOf(other).proven()) {
                others.insert(*readingsOf(other).proven());
            }
        }
        return others.size() == 1 ? std::optional(*others.begin()) : std::nullopt;
    }

    Failure unclear(std::size_t column, const Witness& cell, std::string_view problem) const {
        return invalid("line {}, column '{}': '{}' {}", cell.line, names_[column], cell.text,
                       problem);
    }

    Result<Notation> numberNotation(std::size_t column) {
        const ColumnEvidence& evidence = seen_.columns[column];
        std::optional<std::size_t> reading =
            options_.hasDecimalComma ? std::optional<std::size_t>(*options_.hasDecimalComma)
                                     : provenReading(column);
        // Programs write 1.234 with any separator; where a comma is the decimal mark, they separate
        // with semicolons.
        if (!reading && (layout_.dialect.separator == ',' ||
                         (layout_.dialect.separator != ';' && !evidence.grouped()))) {
            reading = 0;
        }
        if (!reading) {
            return unclear(
                column, evidence.numbers().differing,
                "may have decimals or thousands; use --decimal point or --decimal comma");
        }
        if (reading == 1 && (evidence.numbers().misfit[0] || evidence.numbers().differing)) {
            decisions_["the comma is the decimal mark (--decimal)"].push_back(names_[column]);
        } else if (reading == 0 && evidence.grouped()) {
            decisions_["commas set thousands apart (--decimal)"].push_back(names_[column]);
        }
        return reading == 1 ? Notation::DecimalComma : Notation::Plain;
    }

    Result<Notation> dateNotation(std::size_t column) {
        const ColumnEvidence& evidence = seen_.columns[column];
        const TwoReadings& dates = evidence.dates();
        if (evidence.zone()) {
            decisions_["times with a zone become UTC (--text)"].push_back(names_[column]);
        }
        if (evidence.hasShortYears()) {
            decisions_
                [options_.dateOrder
                     ? "years of two digits are from 1970 to 2069"
                     : "years of two digits stand last (--date-order), and are from 1970 to 2069"]
                    .push_back(names_[column]);
        }
        if (options_.dateOrder) {
            return std::array{Notation::DayFirst, Notation::MonthFirst, Notation::YearFirst}.at(
                static_cast<std::size_t>(*options_.dateOrder));
        }
        if (dates.isMixed()) {
            return unclear(column, dates.misfit[0],
                           fmt::format("has the month first, and '{}' on line {} the day; mend "
                                       "one, or keep the column as text with --text",
                                       dates.misfit[1].text, dates.misfit[1].line));
        }
        const auto reading =
            evidence.hasDottedDates() ? dates.proven().value_or(0) : provenReading(column);
        if (!reading) {
            return unclear(
                column, dates.differing,
                "may have the day or the month first; use --date-order dmy or --date-order mdy");
        }
        if (dates.differing || dates.proven()) {
            decisions_[fmt::format("dates have the {} first (--date-order)",
                                   reading == 0 ? "day" : "month")]
                .push_back(names_[column]);
        }
        return reading == 0 ? Notation::DayFirst : Notation::MonthFirst;
    }

    Notation textNotation(std::size_t column) {
        bool hasMissingNa = false;
        for (std::size_t other = 0; other < names_.size(); ++other) {
            hasMissingNa =
                hasMissingNa || (contents_[other] > Content::Text && seen_.columns[other].na());
        }
        const bool isText =
            notNull_.contains(column) ||
            options_.naIsText.value_or(seen_.columns[column].naLooksLikeText(hasMissingNa));
        if (seen_.columns[column].na()) {
            decisions_[isText ? "NA is read as text (--na)" : "NA is read as NULL (--na)"]
                .push_back(names_[column]);
        }
        return isText ? Notation::NaIsText : Notation::Plain;
    }

    Result<Notation> notationOf(std::size_t column) {
        if (const Witness& mark = seen_.columns[column].missingMark();
            mark && contents_[column] > Content::Text) {
            decisions_[fmt::format("'{}' is read as NULL", mark.text)].push_back(names_[column]);
        }
        switch (contents_[column]) {
        case Content::Number:
            return numberNotation(column);
        case Content::Date:
            return dateNotation(column);
        case Content::Text:
            return textNotation(column);
        default:
            return Notation::Plain;
        }
    }

    Result<schema::ColumnType> typeOf(std::size_t column) const {
        const ColumnEvidence& evidence = seen_.columns[column];
        if (contents_[column] != Content::Number) {
            return contents_[column] == Content::Date ? *evidence.dateType() : evidence.textType();
        }
        const bool hasComma = survey_.notations[column] == Notation::DecimalComma;
        if (const auto type = evidence.numberType(hasComma)) {
            return *type;
        }
        const Witness& misfit = evidence.numbers().misfit[hasComma ? 1 : 0];
        return unclear(column, misfit ? misfit : evidence.numbers().differing,
                       fmt::format("is no number with a decimal {}; change --decimal, or keep the "
                                   "column as text with --text",
                                   hasComma ? "comma" : "point"));
    }

    const CsvOptions& options_;
    const CsvLayout layout_;
    const std::vector<std::string> names_;
    std::vector<Content> contents_;
    std::set<std::size_t> notNull_;
    FileEvidence seen_;
    /// The columns that each decision was made for.
    std::map<std::string, std::vector<std::string>> decisions_;
    CsvSurvey survey_;
};

} // namespace

Result<CsvSurvey> surveyCsv(const std::string& path, const CsvOptions& options,
                            const schema::TableSchema* known, const std::atomic<bool>& cancelled,
                            std::uint64_t rowLimit) {
    Surveyor surveyor(options, FB_TRY(within(path, findLayout(path, options, known))));
    FB_TRY(within(path, known != nullptr ? surveyor.expect(*known) : Status()));
    return within(path, surveyor.survey(path, cancelled, rowLimit));
}

} // namespace fernbench::workload
