#include "harness/import/csv/csv_survey.h"

#include "engine/base/text.h"
#include "harness/import/csv/cell_text.h"
#include "harness/import/csv/csv_columns.h"
#include "harness/import/csv/csv_notation.h"
#include "harness/import/csv/csv_pipeline.h"

#include <algorithm>
#include <set>

namespace fernbench::workload {

namespace {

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
        NotationFinder finder(options_, layout_.dialect.separator, names_, contents_,
                              seen_.columns);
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

    const CsvOptions& options_;
    const CsvLayout layout_;
    const std::vector<std::string> names_;
    std::vector<Content> contents_;
    std::set<std::size_t> notNull_;
    FileEvidence seen_;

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
