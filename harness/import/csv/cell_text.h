// Numbers, dates and NULLs as people write them, brought to the one form that `parseValue` reads.

#pragma once

#include "harness/import/csv/csv_records.h"

namespace fernbench::workload {

/// `1.234,5` or `1 234,5` with a decimal comma, and `1,234.5` without, give `1234.5`. Thousands
/// must be set apart where they belong.
std::optional<std::string> plainNumber(std::string_view text, bool hasDecimalComma);

struct PlainMoment {
    std::string text; ///< `2019-01-31 13:05:00.25`, without zeros that say nothing, and in UTC.
    bool hadZone = false;
    bool hadShortYear = false;
    /// As in `03-04-05` or `20190131`, which are as likely to be codes.
    bool isDoubtful = false;
};

/// `order` matters where the text leaves it open. A year of two digits is from 1970 to 2069.
std::optional<PlainMoment> plainMoment(std::string_view text, DateOrder order);

/// MySQL's `0000-00-00`, with or without a time of zeros.
bool isZeroDate(std::string_view text);

/// The bytes that `0xCAFE` or `CAFE` spells.
std::optional<std::string> bytesOfHex(std::string_view text);

/// `NA` or `N/A`, without quotes.
bool isNa(const Cell& cell);

/// In a text column, `\N`, `NULL` and nothing at all are NULL, but only without quotes. Elsewhere
/// quotes and case do not matter, and `NA` is NULL too.
bool meansNull(const Cell& cell, bool inTextColumn, const CsvOptions& options);

/// A name without case, spaces and punctuation, for matching a header with a table.
std::string looseName(std::string_view name);

} // namespace fernbench::workload
