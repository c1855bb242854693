// What a user can say about a delimited file. Whatever is left open is found from the file.

#pragma once

#include "engine/base/result.h"

#include <map>
#include <optional>
#include <span>
#include <vector>

namespace fernbench::workload {

enum class Escapes { Quotes, Backslash, None };
enum class DateOrder { DayFirst, MonthFirst, YearFirst };

/// How a column's cells are written, where that takes the whole file to tell. One of the last three
/// follows those of the columns if the file's start misleads about its backslashes.
enum class Notation {
    Plain,
    DecimalComma,
    DayFirst,
    MonthFirst,
    YearFirst,
    NaIsText,
    Hexadecimal,
    RawBits,
    Unescaped,
    Escaped,
    EscapedWithNulls,
};

/// Names from `csvOptionTable`, with their values as typed.
using CsvChoices = std::vector<std::pair<std::string, std::string>>;

struct CsvOptions {
    std::string encoding;
    std::optional<char> separator;
    std::optional<bool> hasHeader;
    std::optional<std::uint64_t> skippedLines;
    std::optional<Escapes> escapes;
    std::optional<bool> quotesAreText;
    std::optional<bool> hasDecimalComma;
    std::optional<DateOrder> dateOrder;
    std::optional<bool> naIsText;
    std::vector<std::string> nullMarks;
    std::vector<std::string> textColumns;
    std::optional<bool> binaryIsHex;
    std::vector<std::string> bitColumns;
    bool skipsExtraColumns = false;
    /// Other names that a header may have for a table's column, the likeliest first.
    std::map<std::string, std::vector<std::string>> aliases;

    Status set(const std::string& name, const std::string& value);
    Status set(const CsvChoices& choices);
};

struct CsvOptionInfo {
    std::string_view name; ///< As in a profile. The command line has dashes for its underscores.
    std::string_view title;
    std::string_view choices; ///< Between commas; empty if it takes any text.
    std::string_view help;
    bool takesOtherText = false; ///< Then the choices are only the commonest.

    std::string flag() const;
};

std::span<const CsvOptionInfo> csvOptionTable();

/// The command line's words for these choices.
std::vector<std::string> flagsFor(const CsvChoices& choices);

} // namespace fernbench::workload
