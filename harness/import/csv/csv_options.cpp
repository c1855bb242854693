#include "harness/import/csv/csv_options.h"

#include "engine/base/text.h"
#include "harness/import/encoding.h"
#include "harness/settings/units.h"

#include <algorithm>
#include <array>

namespace fernbench::workload {

namespace {

constexpr auto csvOptions = std::to_array<CsvOptionInfo>({
    {"encoding", "Encoding",
     "utf-8,utf-16le,utf-16be,windows-1250,windows-1251,windows-1252,windows-1253,windows-1254,"
     "iso-8859-2,iso-8859-15,koi8-r,shift_jis,euc-jp,euc-kr,gb18030,big5",
     "The text's encoding, such as utf-8, windows-1251 or shift_jis", true},
    {"separator", "Separator", "comma,semicolon,tab,pipe", "What stands between the cells"},
    {"header", "Header", "yes,no", "Whether the first row names the columns"},
    {"skip_lines", "Title lines", "", "How many lines stand above the table"},
    {"escapes", "Escapes", "quotes,backslash,none",
     "How a cell holds a separator or a quote: in quotes, after a backslash, or never"},
    {"quotes", "Quotes", "enclose,text", "Whether quotes enclose a cell, or are part of its text"},
    {"decimal", "Decimal mark", "point,comma",
     "The decimal mark; the other one then sets thousands apart"},
    {"date_order", "Date order", "dmy,mdy,ymd", "The order of day, month and year in 03/04/19"},
    {"na", "NA in text", "null,text", "What NA and N/A mean in a text column"},
    {"null", "Also NULL", "", "Other cells that mean NULL, between commas"},
    {"text", "Keep as text", "", "Columns whose type is not to be inferred, between commas"},
    {"binary", "Binary cells", "raw,hex",
     "How the cells of BLOB, BINARY and BIT columns are written"},
    {"bits", "BIT columns", "", "Integer columns that were dumped from a BIT, between commas"},
    {"extra_columns", "Extra columns", "refuse,skip",
     "What to do with columns that the table lacks"},
});

Result<std::size_t> choiceOf(const CsvOptionInfo& info, const std::string& value) {
    const std::vector<std::string> choices = split(info.choices, ',');
    const auto found = std::ranges::find(choices, lowered(trimmed(value)));
    if (found == choices.end()) {
        return invalid("{}: '{}' is not one of {}", info.flag(), excerpt(value),
                       join(choices, ", "));
    }
    return found - choices.begin();
}

} // namespace

std::span<const CsvOptionInfo> csvOptionTable() {
    return csvOptions;
}

std::string CsvOptionInfo::flag() const {
    std::string dashed = fmt::format("--{}", name);
    std::ranges::replace(dashed, '_', '-');
    return dashed;
}

Status CsvOptions::set(const std::string& name, const std::string& value) {
    const auto* info = std::ranges::find(csvOptions, name, &CsvOptionInfo::name);
    if (info == csvOptions.end()) {
        std::vector<std::string> names(csvOptions.size());
        std::ranges::transform(csvOptions, names.begin(), &CsvOptionInfo::name);
        return invalid("a file has no option '{}'; {}", name, suggestion(name, names));
    }
    if (name == "encoding") {
        encoding = trimmed(value);
        FB_TRY(within(info->flag(), Decoder::open(encoding, Decoder::BadBytes::Refused)));
    } else if (name == "separator") {
        const std::string mark = value == "\\t" ? "\t" : value;
        const bool isMark = mark.size() == 1 && !isLetter(mark[0]) && !isDigit(mark[0]) &&
                            mark.find_first_of("\"\\\r\n ") == std::string::npos;
        separator = isMark ? mark[0] : ",;\t|"[FB_TRY(choiceOf(*info, value))];
    } else if (name == "header") {
        hasHeader = FB_TRY(within(info->flag(), parseSwitch(value)));
    } else if (name == "skip_lines") {
        skippedLines = FB_TRY(within(info->flag(), parseCount(value)));
    } else if (name == "escapes") {
        escapes = static_cast<Escapes>(FB_TRY(choiceOf(*info, value)));
    } else if (name == "quotes") {
        quotesAreText = FB_TRY(choiceOf(*info, value)) == 1;
    } else if (name == "binary") {
        binaryIsHex = FB_TRY(choiceOf(*info, value)) == 1;
    } else if (name == "bits") {
        bitColumns = split(value, ',');
    } else if (name == "decimal") {
        hasDecimalComma = FB_TRY(choiceOf(*info, value)) == 1;
    } else if (name == "date_order") {
        dateOrder = static_cast<DateOrder>(FB_TRY(choiceOf(*info, value)));
    } else if (name == "na") {
        naIsText = FB_TRY(choiceOf(*info, value)) == 1;
    } else if (name == "extra_columns") {
        skipsExtraColumns = FB_TRY(choiceOf(*info, value)) == 1;
    } else {
        (name == "null" ? nullMarks : textColumns) = split(value, ',');
    }
    return {};
}

Status CsvOptions::set(const CsvChoices& choices) {
    for (const auto& [name, value] : choices) {
        FB_TRY(set(name, value));
    }
    return {};
}

std::vector<std::string> flagsFor(const CsvChoices& choices) {
    std::vector<std::string> words;
    for (const auto& [name, value] : choices) {
        if (name == "header") {
            words.emplace_back(parseSwitch(value).value_or(true) ? "--header" : "--no-header");
        } else {
            words.push_back(CsvOptionInfo{name}.flag() + "=" + value);
        }
    }
    return words;
}

} // namespace fernbench::workload
