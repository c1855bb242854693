// What the cells of one column show about its type and notation. Parts of a file add up.

#pragma once

#include "engine/schema/column_type.h"
#include "harness/import/csv/csv_records.h"

#include <array>

namespace fernbench::workload {

/// The first cell that showed something.
struct Witness {
    std::uint64_t line = 0;
    std::string text;

    explicit operator bool() const { return line > 0; }
    void note(std::uint64_t atLine, std::string_view cellText);
};

/// Cells that can be read in two ways: with a decimal point or comma, or with the day or the month
/// first.
struct TwoReadings {
    std::uint64_t count = 0;       ///< Cells that can be read in either.
    Witness other;                 ///< One that can be read in neither.
    std::array<Witness, 2> misfit; ///< One that only the other reading fits.
    Witness differing;             ///< One that both fit, with different values.

    void add(std::uint64_t line, std::string_view text, const std::string* first,
             const std::string* second);
    void merge(const TwoReadings& later);
    /// The one reading that fits all the cells, if just one does.
    std::optional<std::size_t> proven() const;
    bool isMixed() const { return misfit[0] && misfit[1]; }
};

class ColumnEvidence {
public:
    /// With `isDate`, codes such as 20190131 count as dates.
    void add(const Cell& cell, std::uint64_t line, const CsvOptions& options, bool isDate);
    /// For a column of bytes or bits.
    void addBinary(const Cell& cell, std::uint64_t line, const CsvOptions& options);
    void merge(const ColumnEvidence& later);

    const TwoReadings& numbers() const { return numbers_; }
    const TwoReadings& dates() const { return dates_; }
    const Witness& na() const { return na_; }
    const Witness& zone() const { return zone_; }
    const Witness& grouped() const { return grouped_; }
    const Witness& zeroDate() const { return zeroDate_; }
    /// Of a binary column: whether a cell is spelled as `0xCAFE`, and whether one is not.
    bool hasHex() const { return has(Hex); }
    bool hasOtherThanHex() const { return has(NotHex); }
    bool hasUnprintableBytes() const { return has(Unprintable); }
    bool hasOtherThanDigits() const { return has(NotDigits); }
    std::uint64_t values() const { return values_; }
    bool hasDottedDates() const { return has(DottedDate); }
    bool hasShortYears() const { return has(ShortYear); }
    /// A word such as NaN that is NULL among numbers or dates, and text elsewhere.
    const Witness& missingMark() const { return missingMark_; }

    /// Empty unless a numeric type holds every cell without loss.
    std::optional<schema::ColumnType> numberType(bool hasDecimalComma) const;
    std::optional<schema::ColumnType> dateType() const;
    schema::ColumnType textType() const;

    /// Whether NA looks like the other cells, as among the codes of countries. Among longer codes
    /// it does so only if the file has no NA that is known to be a missing value.
    bool naLooksLikeText(bool fileHasMissingNa) const;

private:
    enum Trait : unsigned {
        LeadingZero = 1U << 0U,
        Exponent = 1U << 1U,
        BareExponent =
            1U << 2U, ///< Codes such as 12E4 have one; a program would write a point or a sign.
        Plus = 1U << 3U,
        Minus = 1U << 4U,
        Spaced = 1U << 5U,
        DottedDate = 1U << 6U,
        Time = 1U << 7U,
        NotACode = 1U << 8U, ///< It has quotes, or anything but capitals.
        TwoLetters = 1U << 9U,
        ShortYear = 1U << 10U,
        Hex = 1U << 11U,
        NotHex = 1U << 12U,
        Unprintable = 1U << 13U,
        NotDigits = 1U << 14U,
    };

    struct Digits {
        std::size_t whole = 1;
        std::size_t decimals = 0;
        std::size_t significant = 0;
        bool fitsBigint = true;
    };

    bool has(Trait trait) const { return (traits_ & trait) != 0; }
    void mark(Trait trait, bool condition) { traits_ |= condition ? trait : 0U; }
    void measure(std::string_view number, Digits& digits);
    /// False if it is no number.
    bool addNumber(std::string_view text, std::uint64_t line);
    void addMoment(std::string_view text, std::uint64_t line, const CsvOptions& options,
                   bool isDate);

    std::uint64_t values_ = 0;
    std::size_t longest_ = 0;
    std::size_t shortestValue_ = SIZE_MAX;
    std::size_t longestValue_ = 0;
    unsigned traits_ = 0;
    TwoReadings numbers_;
    std::array<Digits, 2> digits_;
    TwoReadings dates_;
    std::size_t secondDecimals_ = 0;
    Witness na_;
    Witness missingMark_;
    Witness zone_;
    Witness grouped_;
    Witness zeroDate_;
};

} // namespace fernbench::workload
